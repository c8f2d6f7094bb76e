#pragma once

#include <concepts>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum::web {

/// Text that the host is to parse. Empty text is `undefined`.
struct Json {
    std::string_view text;
};

/// Encodes one JavaScript value, which the SDK's `value-reader.ts` decodes. A value is its tag and
/// then its contents, little-endian and unaligned. Those of no fixed size start with a 32-bit
/// count.
///
/// A type that has no overload here needs a function `describe(ValueWriter&, const T&)`.
class ValueWriter {
public:
    enum class Tag : std::uint8_t {
        undefined,
        boolean,
        number,
        big_integer,
        text,
        json,
        bytes,
        floats,
        indices,
        list,
        object,      ///< Keys and values in turn, as are the next two.
        dictionary,  ///< An object with no prototype, whose keys may be anything.
        map,
    };

    /// Begins another value.
    ValueWriter& clear() {
        constexpr std::size_t kept_capacity = std::size_t{1} << 20;
        bytes_.clear();
        if (bytes_.capacity() > kept_capacity) bytes_.shrink_to_fit();
        return *this;
    }
    [[nodiscard]] const std::uint8_t* data() const { return bytes_.data(); }

    template <class T>
    void put(const T& value) {
        if constexpr (std::same_as<T, bool>) {
            scalar(Tag::boolean, value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            scalar(Tag::number, static_cast<double>(value));
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            text(value);
        } else if constexpr (std::invocable<T>) {
            value();
        } else {
            describe(*this, value);
        }
    }
    template <class T>
    void put(const std::optional<T>& value) {
        value ? put(*value) : undefined();
    }
    void put(Json json) { run(Tag::json, json.text.data(), json.text.size(), 1); }

    /// A value may be a function that writes one.
    template <class... T>
    void object(const T&... keys_and_values) {
        begin(Tag::object, sizeof...(T) / 2);
        (put(keys_and_values), ...);
    }
    template <class... T>
    void tuple(const T&... items) {
        begin(Tag::list, sizeof...(T));
        (put(items), ...);
    }
    template <std::ranges::sized_range Range>
    void list(const Range& items) {
        begin(Tag::list, std::ranges::size(items));
        for (const auto& item : items) put(item);
    }
    /// The caller puts `count` items, or pairs of them.
    void begin(Tag tag, std::size_t count) { scalar(tag, static_cast<std::uint32_t>(count)); }

    void undefined() { bytes_.push_back(static_cast<std::uint8_t>(Tag::undefined)); }
    void big_integer(std::uint64_t value) { scalar(Tag::big_integer, value); }
    void bytes(ByteView bytes) { run(Tag::bytes, bytes.data(), bytes.size(), 1); }
    /// For `floats` or `indices`: `items` must be made of those alone.
    template <class T>
    void words(Tag tag, const std::vector<T>& items) {
        run(tag, items.data(), items.size() * sizeof(T) / 4, 4);
    }

private:
    void text(std::string_view text) { run(Tag::text, text.data(), text.size(), 1); }

    template <class T>
    void scalar(Tag tag, T value) {
        write(&tag, 1);
        write(&value, sizeof value);
    }
    void run(Tag tag, const void* items, std::size_t count, std::size_t item_size) {
        begin(tag, count);
        write(items, count * item_size);
    }
    void write(const void* data, std::size_t size) {
        append(bytes_, ByteView(static_cast<const std::uint8_t*>(data), size));
    }

    Bytes bytes_;
};

}  // namespace fulcrum::web
