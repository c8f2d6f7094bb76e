#include <fulcrum/json/fields.hpp>

#include <algorithm>
#include <array>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/writer.hpp>

namespace fulcrum::json {
namespace {

std::string shown(double number) {
    std::string out;
    append_json(out, static_cast<float>(number));
    return out;
}

/// Anything larger would overflow a float when it is squared.
double usable_number(Value value) {
    constexpr double largest = 1e18;
    const double number = value.number();
    if (std::abs(number) > largest) value.refuse("is too large");
    return number;
}

template <std::size_t Size>
std::array<double, Size> as_unit(Value value) {
    std::array<double, Size> parts{};
    read_numbers(value, parts);
    double squared = 0;
    for (const double part : parts) squared += part * part;
    if (squared < 1e-24) value.refuse("must not be zero");
    for (double& part : parts) part /= std::sqrt(squared);
    return parts;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> words) {
    const std::string_view nearest = nearest_word(typed, words);
    return nearest.empty() ? "expected " + one_of(words)
                           : "did you mean " + in_quotes(nearest) + '?';
}

}  // namespace

bool as_bool(Value value) {
    return value.boolean();
}

std::string as_text(Value value) {
    return std::string(value.text());
}

std::string as_json(Value value) {
    return value.dump();
}

float as_float(Value value) {
    return static_cast<float>(usable_number(value));
}

float as_positive(Value value) {
    const float number = as_float(value);
    if (number <= 0) value.refuse("must be positive, not " + shown(number));
    return number;
}

float as_non_negative(Value value) {
    const float number = as_float(value);
    if (number < 0) value.refuse("must not be negative, and is " + shown(number));
    return number;
}

Vec3 as_vector(Value value) {
    return narrow(as_point(value));
}

DVec3 as_point(Value value) {
    std::array<double, 3> v{};
    read_numbers(value, v);
    return {v[0], v[1], v[2]};
}

Vec3 as_direction(Value value) {
    const auto v = as_unit<3>(value);
    return narrow({v[0], v[1], v[2]});
}

Quat as_rotation(Value value) {
    if (value.kind() == Kind::list && value.items().size() == 3) {
        value.refuse("must be a quaternion [x, y, z, w], not three angles");
    }
    const auto q = as_unit<4>(value);
    return {static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2]),
            static_cast<float>(q[3])};
}

AxisLocks as_locks(Value value) {
    if (value.kind() == Kind::boolean) return {value.boolean(), value.boolean(), value.boolean()};
    if (value.kind() != Kind::list)
        value.refuse_kind(R"(true, or a list of axes as in ["x", "z"])");
    constexpr auto axes = model::spelt("x", "y", "z");
    std::array<bool, 3> locked{};
    for (const Value axis : value.items()) locked[word_among(axis, axes)] = true;
    return {locked[0], locked[1], locked[2]};
}

std::uint32_t as_layers(Value value) {
    if (value.kind() != Kind::list) value.refuse_kind("a list of layer numbers, as in [0, 3]");
    std::uint32_t bits = 0;
    for (const Value layer : value.items()) bits |= 1U << integer_within(layer, 0, 31);
    return bits;
}

Vec3 as_per_axis(Value value) {
    if (value.kind() == Kind::list) return as_vector(value);
    const float all = as_float(value);
    return {all, all, all};
}

void refuse_within(Value value, const Error& error) {
    const std::string_view key =
        std::string_view(error.field).substr(0, error.field.find_first_of(".["));
    for (const Value member : value.members()) {
        if (member.key() != key) continue;
        const std::string place = member.place();
        throw InputError(place + error.field.substr(key.size()), error.cause);
    }
    value.refuse(error.message());
}

void read_numbers(Value list, std::span<double> numbers) {
    const auto wanted = [&] { return "a list of " + std::to_string(numbers.size()) + " numbers"; };
    if (list.kind() != Kind::list) list.refuse_kind(wanted());
    const Value::Children items = list.items();
    if (items.size() != numbers.size()) {
        list.refuse("must be " + wanted() + ", not " + std::to_string(items.size()) +
                    (items.size() > numbers.size() ? "; is there a decimal comma?" : ""));
    }
    auto out = numbers.begin();
    for (const Value item : items) *out++ = usable_number(item);
}

double number_within(Value value, double min, double max) {
    const double number = value.number();
    if (number < min || number > max) {
        value.refuse("must be from " + shown(min) + " to " + shown(max) + ", not " + value.dump());
    }
    return number;
}

std::int64_t integer_within(Value value, std::int64_t min, std::int64_t max) {
    const double number = value.number();
    if (number != std::floor(number) || number < static_cast<double>(min) ||
        number > static_cast<double>(max)) {
        value.refuse_kind("a whole number from " + std::to_string(min) + " to " +
                          std::to_string(max));
    }
    return static_cast<std::int64_t>(number);
}

std::size_t word_among(Value value, std::span<const std::string_view> words) {
    if (value.kind() != Kind::text) value.refuse_kind(one_of(words));
    const auto found = std::ranges::find(words, value.text());
    if (found == words.end()) {
        value.refuse(in_quotes(value.text()) + " is unknown; " + suggestion(value.text(), words));
    }
    return static_cast<std::size_t>(found - words.begin());
}

Fields::Fields(Value object) : object_(object) {
    constexpr std::size_t usual_keys = 40;
    asked_.reserve(usual_keys);
    unread_.reserve(object.members().size());
    for (const Value member : object.members()) unread_.emplace_back(member.key(), member);
}

std::optional<Value> Fields::find(std::string_view key) {
    asked_.push_back(key);
    for (auto member = unread_.begin(); member != unread_.end(); ++member) {
        if (member->first != key) continue;
        const Value value = member->second;
        unread_.erase(member);
        return value;
    }
    return std::nullopt;
}

Value Fields::require(std::string_view key) {
    if (const std::optional<Value> value = find(key)) return *value;
    const std::array wanted{key};
    for (const auto& [typed, value] : unread_) {
        if (nearest_word(typed, wanted).empty()) continue;
        value.refuse("unknown key; " + suggestion(typed, wanted));
    }
    return object_.at(key);
}

void Fields::finish() const {
    if (unread_.empty()) return;
    const auto& [typed, value] = unread_.front();
    value.refuse("unknown key; " + suggestion(typed, asked_));
}

}  // namespace fulcrum::json
