// Reads typed values, and the members of objects, with a message for each way to get them wrong.
#pragma once

#include <concepts>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fulcrum/json/document.hpp>
#include <fulcrum/physics/body.hpp>

namespace fulcrum::json {

// A reader is any function from a `Value` to what it means.

bool as_bool(Value value);
std::string as_text(Value value);
/// Any value, kept as JSON.
std::string as_json(Value value);
float as_float(Value value);
float as_positive(Value value);
float as_non_negative(Value value);
Vec3 as_vector(Value value);
DVec3 as_point(Value value);
/// Refuses zero, and scales the rest to length 1.
Vec3 as_direction(Value value);
Quat as_rotation(Value value);
/// One number for all three axes, or one for each.
Vec3 as_per_axis(Value value);
AxisLocks as_locks(Value value);
/// A list of layer numbers, as bits.
std::uint32_t as_layers(Value value);

/// Refuses `value`, or its member that the engine's error names.
[[noreturn]] void refuse_within(Value value, const Error& error);

/// Fills `numbers` from a list of just that many.
void read_numbers(Value list, std::span<double> numbers);
double number_within(Value value, double min, double max);
std::int64_t integer_within(Value value, std::int64_t min, std::int64_t max);
std::size_t word_among(Value value, std::span<const std::string_view> words);

inline auto within(double min, double max) {
    return [=](Value value) { return static_cast<float>(number_within(value, min, max)); };
}

template <std::integral Int>
auto whole(Int min = 0, Int max = std::numeric_limits<Int>::max()) {
    return [=](Value value) { return static_cast<Int>(integer_within(value, min, max)); };
}

/// `words` spells the enumerators in order, and must outlive the reader.
template <class Enum>
auto word_for(std::span<const std::string_view> words = model::words<Enum>) {
    return [=](Value value) { return static_cast<Enum>(word_among(value, words)); };
}

template <class Reader>
auto list_of(Reader reader) {
    return [=](Value value) {
        std::vector<decltype(reader(value))> list;
        list.reserve(value.items().size());
        for (const Value item : value.items()) list.push_back(reader(item));
        return list;
    };
}

/// An object being read. The keys that are asked for are the keys that it may have, so one line
/// both defines a key and makes it known to `finish`.
class Fields {
public:
    explicit Fields(Value object);

    [[nodiscard]] Value object() const { return object_; }
    [[nodiscard]] std::optional<Value> find(std::string_view key);
    [[nodiscard]] Value require(std::string_view key);

    /// Leaves `out` at its default if the key is not there.
    template <class T, class Reader>
    void read(std::string_view key, T& out, const Reader& reader) {
        if (const std::optional<Value> value = find(key)) out = reader(*value);
    }

    /// Refuses a key that was not asked for.
    void finish() const;

private:
    Value object_;
    std::vector<std::pair<std::string_view, Value>> unread_;
    std::vector<std::string_view> asked_;
};

}  // namespace fulcrum::json
