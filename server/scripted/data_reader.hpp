#pragma once

#include <array>
#include <bit>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/physics/body.hpp>

namespace fulcrum::scripted {

/// The first byte of each value.
enum class Tag : std::uint8_t { no, yes, integer, real, text, list, table, vec, quat, body };

inline constexpr int max_data_depth = 8;

/// Takes the parts of values in turn. After a fault it gives zeros, and is not `ok`.
class DataReader {
public:
    explicit DataReader(ByteView data) : in_(data) {}

    Tag tag(int depth) {
        const auto byte = in_.read<std::uint8_t>();
        ok_ = ok_ && depth <= max_data_depth && byte <= static_cast<std::uint8_t>(Tag::body);
        return ok() ? static_cast<Tag>(byte) : Tag::no;
    }

    /// LEB128
    std::uint64_t whole() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const auto byte = in_.read<std::uint8_t>();
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) break;
        }
        return value;
    }

    /// Of what follows, each of which takes a byte or more.
    std::size_t count() {
        const std::uint64_t told = whole();
        ok_ = ok_ && told <= in_.rest().size();
        return ok_ ? static_cast<std::size_t>(told) : 0;
    }

    std::int64_t integer() {
        const std::uint64_t zigzag = whole();
        return static_cast<std::int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
    }

    double real() { return std::bit_cast<double>(in_.read<std::uint64_t>()); }
    std::string_view text() { return as_text(in_.take(count())); }

    /// Of a vector or a rotation.
    std::array<double, 4> components(Tag tag) {
        return {real(), real(), real(), tag == Tag::quat ? real() : 0};
    }

    BodyId body() {
        constexpr std::uint32_t index_mask = (1U << 30) - 1;
        return {static_cast<std::uint32_t>(whole()) & index_mask,
                static_cast<std::uint32_t>(whole())};
    }

    [[nodiscard]] bool ok() const { return ok_ && in_.ok(); }

private:
    ByteReader in_;
    bool ok_ = true;
};

inline void append_whole(Bytes& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
    out.push_back(static_cast<std::uint8_t>(value));
}

inline void append_word(Bytes& out, std::uint64_t bits) {
    std::array<std::uint8_t, sizeof bits> bytes{};
    ByteWriter(bytes).write(bits);
    append(out, bytes);
}

}  // namespace fulcrum::scripted
