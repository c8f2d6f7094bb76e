// A range coder with 32-bit state that moves a byte at a time (G. N. N. Martin, 1979).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace fulcrum::snapshot {

inline constexpr std::uint32_t probability_bits = 12;
inline constexpr std::uint32_t probability_total = 1u << probability_bits;
inline constexpr std::size_t max_symbols = 30;
inline constexpr std::uint32_t min_range = 1u << 24;
inline constexpr std::uint32_t max_raw_bits = 16;

/// Symbol s owns [starts[s], starts[s + 1]) of `probability_total`.
struct Distribution {
    std::array<std::uint16_t, max_symbols + 1> starts{};
};

/// A symbol is always followed by some raw bits, if only zero of them, and only then is the range
/// widened again. It never changes a byte that it has written, so assigning a copy back undoes what
/// came after.
class RangeEncoder {
public:
    static constexpr bool writes = true;

    explicit RangeEncoder(std::span<std::byte> buffer) : buffer_(buffer) {}

    std::uint32_t symbol(const Distribution& odds, std::uint32_t value) {
        const std::uint32_t unit = range_ >> probability_bits;
        low_ += std::uint64_t{unit} * odds.starts[value];
        range_ = unit * (odds.starts[value + 1] - odds.starts[value]);
        return value;
    }
    /// `value` has `count` bits: at most 12 after a symbol, and otherwise `max_raw_bits`.
    std::uint32_t bits(std::uint32_t count, std::uint32_t value) {
        range_ >>= count;
        low_ += std::uint64_t{range_} * value;
        const auto shift = static_cast<std::uint32_t>(std::countl_zero(range_ | 1)) & 24;
        range_ <<= shift;
        shift_out(shift);
        return value;
    }

    /// What `finish` would return now. It may be more than the buffer holds.
    [[nodiscard]] std::size_t size() const { return 4 * (written_ + waiting_) + out_bits_ / 8 + 1; }
    [[nodiscard]] std::size_t capacity() const { return buffer_.size(); }

    /// Some multiple of 2^24 lies in the range, so one more byte settles it.
    std::span<const std::byte> finish() {
        const std::size_t used = size();
        low_ = (low_ + min_range - 1) & ~std::uint64_t{min_range - 1};
        while (4 * written_ < used) shift_out(24);
        return buffer_.first(used);
    }

private:
    static constexpr std::uint64_t word_mask = 0xffffffff;

    /// Bytes leave a word at a time, since a branch for each of them would often be mispredicted.
    void shift_out(std::uint32_t shift) {
        const std::uint64_t shifted = (low_ & word_mask) << shift;
        out_ = (out_ + (low_ >> 32)) << shift | shifted >> 32;
        low_ = shifted & word_mask;
        out_bits_ += shift;
        if (out_bits_ < 32) return;
        out_bits_ -= 32;
        release(out_ >> out_bits_);
        out_ &= (std::uint64_t{1} << out_bits_) - 1;
    }

    /// A word waits, with any words of all ones after it, until no carry can reach it.
    void release(std::uint64_t word) {
        if (word != word_mask || waiting_ == 0) {
            for (; waiting_ != 0; --waiting_) {
                write(buffer_, 4 * written_++, first_waiting_ + (word >> 32));
                first_waiting_ = word_mask;
            }
            first_waiting_ = word & word_mask;
        }
        ++waiting_;
    }

    /// Writes as much of a big-endian word as fits.
    static void write(std::span<std::byte> buffer, std::size_t at, std::uint64_t word) {
        for (std::size_t i = 0; i < 4 && at + i < buffer.size(); ++i) {
            buffer[at + i] = static_cast<std::byte>(word >> (24 - 8 * i));
        }
    }

    std::span<std::byte> buffer_;
    std::uint64_t low_ = 0;  ///< Bit 32 is a carry.
    std::uint64_t out_ = 0;  ///< Bit `out_bits_` is a carry.
    std::uint64_t first_waiting_ = 0;
    std::uint32_t range_ = 0xffffffff;
    std::uint32_t out_bits_ = 0;
    std::size_t waiting_ = 0;  ///< words
    std::size_t written_ = 0;  ///< words
};

/// Its calls mirror the encoder's, so that one routine can drive either. They ignore `value`.
class RangeDecoder {
public:
    static constexpr bool writes = false;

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
        for (; range_ < min_range; range_ <<= 8) shift();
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
