// A struct is described once, by a table that stands beside it. Readers, writers, checks and the
// manual walk that table; docs/architecture.md shows how.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace fulcrum::model {

inline constexpr double no_bound = std::numeric_limits<double>::infinity();

/// Of a number, of each part of a vector, or of the length of a list. Both ends are allowed.
struct Range {
    double min = -no_bound;
    double max = no_bound;

    [[nodiscard]] constexpr bool is_bounded() const { return min > -no_bound || max < no_bound; }
};

/// A field's range and flags. They are joined with `|`.
template <unsigned Flags = 0>
struct Rule {
    Range range{};
};

template <unsigned A, unsigned B>
constexpr Rule<A | B> operator|(Rule<A> a, Rule<B> b) {
    return {a.range.is_bounded() ? a.range : b.range};
}

constexpr Rule<> within(double min, double max) {
    return {{min, max}};
}

constexpr Rule<> up_to(double magnitude) {
    return within(-magnitude, magnitude);
}

inline constexpr Rule<> any{};
inline constexpr Rule<> non_negative = within(0, no_bound);
inline constexpr Rule<> positive = within(std::numeric_limits<float>::denorm_min(), no_bound);

// How a field is written in a scene, a script or a request.
inline constexpr Rule<1U << 0> required{};
inline constexpr Rule<1U << 1> inlined{};     ///< Its own fields stand in its place.
inline constexpr Rule<1U << 2> by_hand{};     ///< Its key is read by code of its own.
inline constexpr Rule<1U << 3> no_key{};      ///< It cannot be written.
inline constexpr Rule<1U << 4> layer_list{};  ///< Bits, as a list of their numbers.
inline constexpr Rule<1U << 5> per_axis{};    ///< A vector, or one number for all three axes.
inline constexpr Rule<1U << 6> json_text{};   ///< Any value, kept as JSON.
inline constexpr Rule<1U << 7> player_id{};

// How it is sent and stored. By default that is in the FlatBuffers field, or slot, of its name.
inline constexpr Rule<1U << 8> no_slot{};    ///< By hand, or not at all.
inline constexpr Rule<1U << 9> flattened{};  ///< Its own fields have slots in its place.

// For a body.
inline constexpr Rule<1U << 10> shown{};  ///< Scripts and the API can read it back.
inline constexpr Rule<1U << 11> kept{};   ///< The engine keeps it in `Body::settings`.

/// One row of a table. Its type is the member's, and its default is the member's initialiser.
template <class Owner, class T, unsigned Flags>
struct Field {
    using Type = T;

    constexpr Field(const char* key, T Owner::* pointer, Rule<Flags> rule, const char* text = "")
        : name(key), member(pointer), range(rule.range), help(text) {}

    /// Whether it has any of these flags.
    template <unsigned Asked>
    static constexpr bool is(Rule<Asked> /*flags*/) {
        return (Flags & Asked) != 0;
    }

    std::string_view name;
    T Owner::* member;
    Range range;
    const char* help;  ///< One line for the manual, which starts with the unit if there is one.
};

template <class Rows>
struct Table {
    std::string_view name;  ///< For one of a variant's alternatives, this is its `type`.
    const char* help;
    Rows with_rows;  ///< Calls its argument with them all. A tuple is far slower to compile.
};

template <class... Fields>
constexpr auto table(std::string_view name, const char* help, const Fields&... rows) {
    const auto with_rows = [rows...](auto&& use) { return use(rows...); };
    return Table<decltype(with_rows)>{name, help, with_rows};
}

/// Is specialised with each struct's `table`.
template <class T>
inline constexpr auto fields = nullptr;

/// Is specialised with the spelling of each enum's values, in order.
template <class Enum>
inline constexpr auto words = nullptr;

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> spelt(const Words&... each) {
    return {each...};
}

template <class Enum>
constexpr std::string_view word_of(Enum value) {
    return words<Enum>.at(static_cast<std::size_t>(value));
}

template <class T>
concept Described = requires { fields<T>.with_rows; };

template <Described T, class Visit>
constexpr void for_each_field(Visit&& visit) {
    fields<T>.with_rows([&](const auto&... row) { (visit(row), ...); });
}

template <Described T>
inline constexpr std::size_t row_count =
    fields<T>.with_rows([](const auto&... row) { return sizeof...(row); });

template <Described T, std::size_t Index>
inline constexpr auto row_at =
    fields<T>.with_rows([](const auto&... row) { return std::get<Index>(std::tie(row...)); });

/// Calls `visit` with the `std::type_identity` of each of a variant's or a tuple's types.
template <class Types, class Visit>
constexpr void for_each_type(Visit&& visit) {
    [&]<template <class...> class Of, class... Each>(const Of<Each...>* /*types*/) {
        (visit(std::type_identity<Each>{}), ...);
    }(static_cast<const Types*>(nullptr));
}

/// Its `type`, as the scene format names it.
template <class Variant>
std::string_view name_of(const Variant& value) {
    return std::visit([]<class Kind>(const Kind&) { return fields<Kind>.name; }, value);
}

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>> ||
               std::is_same_v<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;

}  // namespace fulcrum::model
