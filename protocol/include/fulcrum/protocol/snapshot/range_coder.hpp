// A range coder (G. N. N. Martin, 1979) in two levels. A body's symbols narrow one short interval,
// which depends on nothing round it. A datagram's coder then takes that interval in a single step,
// so a body is modelled once however many clients are sent it, and no bit is lost to padding.
//
// Bits that need no model go in a second stream, from the datagram's last byte backwards.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace fulcrum::snapshot {

inline constexpr std::uint32_t probability_bits = 12;
inline constexpr std::uint32_t probability_total = 1u << probability_bits;
inline constexpr std::size_t max_symbols = 27;
/// After a symbol of its own, a datagram's coder has at least this many bits of range.
inline constexpr std::uint32_t interval_bits = 44;
inline constexpr std::uint64_t whole_interval = std::uint64_t{1} << interval_bits;

/// Symbol s owns [starts[s], starts[s + 1]) of `probability_total`.
struct Distribution {
    std::array<std::uint16_t, max_symbols + 1> starts{};
};

constexpr std::uint32_t bit_length(std::uint64_t value) {
    return static_cast<std::uint32_t>(std::bit_width(value << 1 | 1)) - 1;
}

/// A part of `whole_interval`.
struct Interval {
    std::uint64_t start = 0;
    std::uint64_t width = whole_interval;

    /// Too narrow to give every symbol a share.
    [[nodiscard]] bool is_spent() const { return width < probability_total; }
    void narrow(const Distribution& odds, std::uint32_t symbol) {
        const std::uint64_t low = width * odds.starts[symbol] >> probability_bits;
        width = (width * odds.starts[symbol + 1] >> probability_bits) - low;
        start += low;
    }
};

/// Writes one datagram. It is a few words, so that a loop can keep a copy in registers.
class RangeEncoder {
public:
    /// `buffer` is resized to hold `capacity` bytes, and must outlive the encoder.
    RangeEncoder(std::vector<std::byte>& buffer, std::size_t capacity) {
        // Each stream has its own part, since both store whole words ahead of themselves.
        constexpr std::size_t slack = 32;
        buffer.resize(std::max(buffer.size(), 2 * (capacity + slack)));
        begin_ = front_ = buffer.data() + 1;
        end_ = back_ = buffer.data() + buffer.size();
    }

    /// `interval` or `renormalise` must follow.
    void symbol(const Distribution& odds, std::uint32_t value) {
        narrow(probability_bits, odds.starts[value], odds.starts[value + 1] - odds.starts[value]);
    }
    void interval(const Interval& part) {
        narrow(interval_bits, part.start, part.width);
        renormalise();
    }
    void renormalise() {
        // Whether there is a carry is as good as random, so it is added without a branch.
        const unsigned sum = static_cast<unsigned>(front_[-1]) + std::exchange(carry_, 0);
        front_[-1] = static_cast<std::byte>(sum);
        if (sum > 0xff) [[unlikely]] {
            carry_into(front_ - 2);
        }
        const std::uint32_t shift = static_cast<std::uint32_t>(std::countl_zero(range_ | 1)) & 56;
        store_big_endian(front_, low_);
        front_ += shift / 8;
        low_ <<= shift;
        range_ <<= shift;
    }
    /// `value` has `count` bits, at most 56.
    void bits(std::uint32_t count, std::uint64_t value) {
        raw_ |= value << raw_count_;
        raw_count_ += count;
        store_big_endian(back_ - 8, raw_);
        back_ -= raw_count_ / 8;
        raw_ >>= raw_count_ & 56;
        raw_count_ &= 7;
    }

    /// Whole bytes so far. `finish` adds at most `final_bytes`.
    [[nodiscard]] std::size_t size() const {
        return static_cast<std::size_t>((front_ - begin_) + (end_ - back_));
    }
    static constexpr std::size_t final_bytes = 3;
    /// Bytes between the two streams, now and once `size` is `used`. A loop compares them quicker.
    [[nodiscard]] std::ptrdiff_t gap() const { return back_ - front_; }
    [[nodiscard]] std::ptrdiff_t gap_at(std::size_t used) const {
        return end_ - begin_ - static_cast<std::ptrdiff_t>(used);
    }

    /// The other stream follows, so the last bytes must stay in the range whatever comes after.
    std::span<const std::byte> finish() {
        constexpr std::uint64_t byte = std::uint64_t{1} << 56;
        const bool one_is_enough = range_ - byte >= (0 - low_) % byte;
        const std::uint64_t step = one_is_enough ? byte : byte >> 8;
        advance((0 - low_) % step);
        range_ = step >> 1;
        renormalise();
        if (raw_count_ > 0) --back_;
        std::memmove(front_, back_, static_cast<std::size_t>(end_ - back_));
        return {begin_, size()};
    }

private:
    void narrow(std::uint32_t total_bits, std::uint64_t start, std::uint64_t width) {
        const std::uint64_t share = range_ >> total_bits;
        advance(share * start);
        range_ = share * width;
    }
    void advance(std::uint64_t distance) {
        low_ += distance;
        carry_ += low_ < distance ? 1 : 0;
    }
    static void carry_into(std::byte* last) {
        for (; *last == std::byte{0xff}; --last) *last = {};
        *last = static_cast<std::byte>(static_cast<unsigned>(*last) + 1);
    }
    static void store_big_endian(std::byte* place, std::uint64_t word) {
        if constexpr (std::endian::native == std::endian::little) word = __builtin_bswap64(word);
        std::memcpy(place, &word, sizeof word);
    }

    std::uint64_t low_ = 0;
    std::uint64_t range_ = ~std::uint64_t{0};
    std::uint64_t raw_ = 0;
    std::uint32_t raw_count_ = 0;
    unsigned carry_ = 0;
    std::byte *begin_, *front_, *back_, *end_;
};

/// Its `symbol` and `bits` mirror those of a body's encoder, so that one routine can drive either.
/// They ignore `value`.
class RangeDecoder {
public:
    static constexpr bool writes = false;

    explicit RangeDecoder(std::span<const std::byte> bytes) : bytes_(bytes) {
        for (int i = 0; i < 8; ++i) shift();
    }

    /// One that `RangeEncoder::symbol` wrote. `begin_body` or `renormalise` must follow.
    std::uint32_t outer_symbol(const Distribution& odds) {
        const std::uint32_t value = find(odds, locate(probability_bits));
        narrow({odds.starts[value], std::uint64_t{odds.starts[value + 1]} - odds.starts[value]});
        return value;
    }
    void renormalise() {
        for (; range_ >> 56 == 0; range_ <<= 8) shift();
    }

    void begin_body() {
        point_ = locate(interval_bits);
        interval_ = {};
    }
    std::uint32_t symbol(const Distribution& odds, std::uint32_t /*value*/) {
        if (interval_.is_spent()) {
            end_body();
            begin_body();
        }
        const std::uint64_t end = (point_ - interval_.start + 1) << probability_bits;
        const std::uint32_t value = find(odds, (end - 1) / interval_.width);
        interval_.narrow(odds, value);
        return value;
    }
    void end_body() {
        narrow(interval_);
        renormalise();
    }

    /// At most 32.
    std::uint32_t bits(std::uint32_t count, std::uint32_t /*value*/) {
        for (; raw_count_ < count; raw_count_ += 8) {
            raw_ |= byte_at(bytes_.size() - ++read_back_) << raw_count_;
        }
        const std::uint64_t value = raw_ & ((std::uint64_t{1} << count) - 1);
        raw_ >>= count;
        raw_count_ -= count;
        return static_cast<std::uint32_t>(value);
    }

    /// No encoder can have written what was read.
    [[nodiscard]] bool failed() const { return failed_ || consumed() >= bytes_.size(); }
    /// Only the one or two bytes that end the first stream are left.
    [[nodiscard]] bool at_end() const { return consumed() + 2 >= bytes_.size() && raw_ == 0; }

private:
    static std::uint32_t find(const Distribution& odds, std::uint64_t point) {
        const auto place = static_cast<std::uint16_t>(point);
        std::uint32_t value = 0;
        for (std::size_t s = 1; s <= max_symbols; ++s) value += odds.starts[s] <= place ? 1 : 0;
        return value;
    }
    std::uint64_t locate(std::uint32_t total_bits) {
        range_ >>= total_bits;
        const std::uint64_t point = code_ / range_;
        const std::uint64_t last = (std::uint64_t{1} << total_bits) - 1;
        failed_ |= point > last;
        return std::min(point, last);
    }
    void narrow(const Interval& part) {
        code_ -= range_ * part.start;
        range_ *= part.width;
    }
    void shift() { code_ = code_ << 8 | byte_at(read_++); }
    [[nodiscard]] std::uint64_t byte_at(std::size_t place) const {
        return place < bytes_.size() ? static_cast<std::uint64_t>(bytes_[place]) : 0;
    }
    [[nodiscard]] std::size_t consumed() const { return read_ - 8 + read_back_; }

    std::span<const std::byte> bytes_;
    std::size_t read_ = 0;
    std::size_t read_back_ = 0;
    std::uint64_t code_ = 0;
    std::uint64_t range_ = ~std::uint64_t{0};
    std::uint64_t point_ = 0;  ///< In `whole_interval`.
    Interval interval_;
    std::uint64_t raw_ = 0;
    std::uint32_t raw_count_ = 0;
    bool failed_ = false;
};

}  // namespace fulcrum::snapshot
