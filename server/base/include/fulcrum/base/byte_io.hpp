// Little-endian integers and raw bytes, to and from a buffer.
#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum {

/// Reads past the end give zeros and clear `ok`, so a parser checks once, when it is done.
class ByteReader {
public:
    explicit ByteReader(ByteView bytes) : rest_(bytes) {}

    ByteView take(std::size_t size) {
        if (size > rest_.size()) {
            ok_ = false;
            rest_ = {};
            return {};
        }
        const ByteView taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    template <std::unsigned_integral T>
    T read() {
        std::uint64_t value = 0;
        unsigned shift = 0;
        for (const std::uint8_t byte : take(sizeof(T))) {
            value |= std::uint64_t{byte} << shift;
            shift += 8;
        }
        return static_cast<T>(value);
    }

    [[nodiscard]] ByteView rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    ByteView rest_;
    bool ok_ = true;
};

/// The caller checks `room` first: writing past the end is a bug.
class ByteWriter {
public:
    explicit ByteWriter(std::span<std::uint8_t> buffer) : buffer_(buffer) {}

    void put(ByteView bytes) {
        assert(bytes.size() <= room());
        std::ranges::copy(bytes, buffer_.subspan(size_).begin());
        size_ += bytes.size();
    }

    template <std::unsigned_integral T>
    void write(T value) {
        assert(sizeof(T) <= room());
        for (std::size_t i = 0; i < sizeof(T); ++i) {
            buffer_[size_++] = static_cast<std::uint8_t>(std::uint64_t{value} >> (8 * i));
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t room() const { return buffer_.size() - size_; }
    [[nodiscard]] std::span<std::uint8_t> written() const { return buffer_.first(size_); }

private:
    std::span<std::uint8_t> buffer_;
    std::size_t size_ = 0;
};

}  // namespace fulcrum
