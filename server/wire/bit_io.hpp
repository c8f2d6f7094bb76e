// Integers of any number of bits, lowest first, to and from a buffer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum::wire {

/// 0, -1, 1, -2 become 0, 1, 2, 3.
constexpr std::uint32_t zigzag(std::int32_t value) {
    return static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
}
constexpr std::int32_t unzigzag(std::uint32_t code) {
    return static_cast<std::int32_t>(code >> 1 ^ (0 - (code & 1)));
}

class BitWriter {
public:
    /// Appends to `out`.
    explicit BitWriter(Bytes& out) : out_(out) {}

    /// The lowest `count` bits of `value`.
    void bits(unsigned count, std::uint64_t value) {
        while (count > 0) {
            if (used_ == 0) out_.push_back(0);
            const unsigned taken = std::min(count, 8 - used_);
            out_.back() |= static_cast<std::uint8_t>((value & ((1u << taken) - 1)) << used_);
            value >>= taken;
            count -= taken;
            used_ = (used_ + taken) % 8;
        }
    }
    bool flag(bool value) {
        bits(1, value ? 1 : 0);
        return value;
    }
    /// An exponential Golomb code: below 2^`order`, a value takes `order` + 1 bits.
    void golomb(unsigned order, std::uint32_t value) {
        const std::uint64_t raised = value + (std::uint64_t{1} << order);
        const auto length = static_cast<unsigned>(std::bit_width(raised)) - 1;
        bits(length - order, 0);
        flag(true);
        bits(length, raised);
    }

private:
    Bytes& out_;
    unsigned used_ = 0;  ///< Of the last byte.
};

/// Reads past the end give zeros and clear `ok`, so a parser checks once, when it is done.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_(bytes) {}

    /// At most 32.
    std::uint32_t bits(unsigned count) {
        for (; waiting_ < count; waiting_ += 8, ++read_) {
            if (read_ < bytes_.size()) word_ |= std::uint64_t{bytes_[read_]} << waiting_;
        }
        const std::uint64_t value = word_ & ((std::uint64_t{1} << count) - 1);
        word_ >>= count;
        waiting_ -= count;
        return static_cast<std::uint32_t>(value);
    }
    bool flag() { return bits(1) != 0; }
    /// A value above `most` clears `ok`, and gives 0.
    std::uint32_t golomb(unsigned order, std::uint32_t most = UINT32_MAX) {
        unsigned length = order;
        while (length <= 32 && !flag()) ++length;
        const std::uint64_t value =
            length > 32 ? UINT64_MAX
                        : (std::uint64_t{1} << length) + bits(length) - (std::uint64_t{1} << order);
        if (value <= most) return static_cast<std::uint32_t>(value);
        fail();
        return 0;
    }

    [[nodiscard]] bool at_end() const { return waiting_ == 0 && read_ >= bytes_.size(); }
    void fail() { failed_ = true; }
    [[nodiscard]] bool ok() const { return !failed_ && read_ <= bytes_.size(); }

private:
    ByteView bytes_;
    std::size_t read_ = 0;
    std::uint64_t word_ = 0;
    unsigned waiting_ = 0;  ///< Bits in `word_`.
    bool failed_ = false;
};

}  // namespace fulcrum::wire
