// A range coder with 32-bit state that moves a byte at a time (G. N. N. Martin, 1979).
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace fulcrum::snapshot {

inline constexpr std::uint32_t probability_bits = 12;
inline constexpr std::uint32_t probability_total = 1u << probability_bits;
inline constexpr std::size_t max_symbols = 24;
inline constexpr std::uint32_t min_range = 1u << 24;
inline constexpr std::uint32_t max_raw_bits = 16;

/// Symbol s owns [starts[s], starts[s + 1]) of `probability_total`.
struct Distribution {
    std::array<std::uint16_t, max_symbols + 1> starts{};
};

/// It never changes a byte that it has written, so assigning a copy back undoes what came after.
class RangeEncoder {
public:
    explicit RangeEncoder(std::span<std::byte> buffer) : buffer_(buffer) {}

    std::uint32_t symbol(const Distribution& odds, std::uint32_t value) {
        narrow(probability_bits, odds.starts[value], odds.starts[value + 1] - odds.starts[value]);
        return value;
    }
    /// `value` has `count` bits, at most `max_raw_bits`.
    std::uint32_t bits(std::uint32_t count, std::uint32_t value) {
        narrow(count, value, 1);
        return value;
    }

    /// What `finish` would return now. It may be more than the buffer holds.
    [[nodiscard]] std::size_t size() const { return written_ + waiting_ + 1; }
    [[nodiscard]] std::size_t capacity() const { return buffer_.size(); }

    /// Some multiple of 2^24 lies in the range, so one more byte settles it.
    std::span<const std::byte> finish() {
        low_ = (low_ + min_range - 1) & ~std::uint64_t{min_range - 1};
        shift();
        shift();
        return buffer_.first(written_);
    }

private:
    void narrow(std::uint32_t total_bits, std::uint32_t start, std::uint32_t width) {
        const std::uint32_t unit = range_ >> total_bits;
        low_ += std::uint64_t{unit} * start;
        range_ = unit * width;
        for (; range_ < min_range; range_ <<= 8) shift();
    }

    /// A byte waits, with any 0xff bytes after it, until no carry can reach it.
    void shift() {
        const auto top = static_cast<std::uint32_t>(low_ >> 24);
        if (top != 0xff || waiting_ == 0) {
            for (; waiting_ != 0; --waiting_, ++written_) {
                if (written_ < buffer_.size()) {
                    buffer_[written_] = static_cast<std::byte>(first_waiting_ + (top >> 8));
                }
                first_waiting_ = 0xff;
            }
            first_waiting_ = top & 0xff;
        }
        ++waiting_;
        low_ = (low_ & (min_range - 1)) << 8;
    }

    std::span<std::byte> buffer_;
    std::uint64_t low_ = 0;  ///< Bit 32 is a carry.
    std::uint32_t range_ = 0xffffffff;
    std::uint32_t first_waiting_ = 0;
    std::size_t waiting_ = 0;
    std::size_t written_ = 0;
};

/// Its calls mirror the encoder's, so that one routine can drive either. They ignore `value`.
class RangeDecoder {
public:
    explicit RangeDecoder(std::span<const std::byte> bytes) : bytes_(bytes) {
        for (int i = 0; i < 4; ++i) shift();
    }

    std::uint32_t symbol(const Distribution& odds, std::uint32_t /*value*/) {
        const std::uint32_t point = locate(probability_bits);
        std::uint32_t value = 0;
        for (std::size_t s = 1; s <= max_symbols; ++s) value += odds.starts[s] <= point ? 1 : 0;
        narrow(odds.starts[value], odds.starts[value + 1] - odds.starts[value]);
        return value;
    }
    std::uint32_t bits(std::uint32_t count, std::uint32_t /*value*/) {
        const std::uint32_t value = locate(count);
        narrow(value, 1);
        return value;
    }

    /// No encoder can have written what was read.
    [[nodiscard]] bool failed() const { return failed_ || read_ > bytes_.size() + padding; }
    [[nodiscard]] bool at_end() const { return read_ == bytes_.size() + padding; }

private:
    static constexpr std::size_t padding = 3;  ///< The zeros that the encoder leaves out.

    std::uint32_t locate(std::uint32_t total_bits) {
        range_ >>= total_bits;
        const std::uint32_t point = code_ / range_;
        const std::uint32_t last = (1u << total_bits) - 1;
        failed_ |= point > last;
        return std::min(point, last);
    }
    void narrow(std::uint32_t start, std::uint32_t width) {
        code_ -= range_ * start;
        range_ *= width;
        for (; range_ < min_range; range_ <<= 8) shift();
    }
    void shift() {
        code_ =
            code_ << 8 | (read_ < bytes_.size() ? static_cast<std::uint32_t>(bytes_[read_]) : 0);
        ++read_;
    }

    std::span<const std::byte> bytes_;
    std::size_t read_ = 0;
    std::uint32_t code_ = 0;
    std::uint32_t range_ = 0xffffffff;
    bool failed_ = false;
};

}  // namespace fulcrum::snapshot
