// Pairs the rows of a field table with the slots of a FlatBuffers table, and a variant with a
// union, by name and at compile time.
#pragma once

#include <algorithm>

#include <fulcrum/base/field.hpp>

namespace fulcrum::wire {

inline constexpr std::size_t nowhere = static_cast<std::size_t>(-1);

template <class Fb>
concept IsTable = requires { typename Fb::Builder; };

template <class Fb>
using Slots = std::make_index_sequence<Fb::Traits::fields_number>;

template <class Fb, std::size_t Slot>
inline constexpr std::string_view slot_name = Fb::Traits::field_names[Slot];

template <class Fb, std::size_t Slot>
using SlotType = typename Fb::Traits::template FieldType<Slot>;

template <class Fb>
constexpr bool is_required(std::string_view name) {
    if constexpr (IsTable<Fb>) {
        for (std::string_view rest = required_fields(static_cast<Fb*>(nullptr)); !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find(' '));
            if (word == name) return true;
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        }
    }
    return !IsTable<Fb>;
}

/// The row that has this slot, or within which it is flattened.
template <class T>
constexpr std::size_t row_for(std::string_view slot) {
    std::size_t found = nowhere, index = 0;
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        if constexpr (Row::is(model::flattened)) {
            if (row_for<typename Row::Type>(slot) != nowhere) found = index;
        } else if (!Row::is(model::no_slot) && row.name == slot) {
            found = index;
        }
        ++index;
    });
    return found;
}

template <class Fb, std::size_t Slot, class T>
auto& member_for(T& value) {
    using Plain = std::remove_const_t<T>;
    constexpr auto row = model::row_at<Plain, row_for<Plain>(slot_name<Fb, Slot>)>;
    if constexpr (row.is(model::flattened)) {
        return member_for<Fb, Slot>(value.*row.member);
    } else {
        return value.*row.member;
    }
}

template <class Fb, class T>
constexpr bool has_every_slot() {
    bool all = true;
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        if constexpr (Row::is(model::flattened)) {
            all = all && has_every_slot<Fb, typename Row::Type>();
        } else if (!Row::is(model::no_slot)) {
            const auto& names = Fb::Traits::field_names;
            all = all && std::find(names.begin(), names.end(), row.name) != names.end();
        }
    });
    return all;
}

template <class Union>
using TablesOf = std::remove_pointer_t<decltype(union_tables(Union{}))>;

/// As "six_axis" does "SixAxis" or "SixAxisJoint". Gives the letters that are left over.
constexpr std::size_t spells(std::string_view name, std::string_view table) {
    for (const char letter : name) {
        if (letter == '_') continue;
        if (table.empty() || (table.front() | 0x20) != letter) return nowhere;
        table.remove_prefix(1);
    }
    return table.size();
}

template <class Kind, template <class...> class Of, class... Tables>
auto table_named(const Of<Tables...>* /*tables*/) {
    constexpr std::array left{spells(model::fields<Kind>.name, Tables::Traits::name)...};
    constexpr auto best =
        static_cast<std::size_t>(std::min_element(left.begin(), left.end()) - left.begin());
    static_assert(left[best] != nowhere, "add a table of this name to the union in its schema");
    return std::tuple_element<best, std::tuple<Tables...>>{};
}

/// The member of a union that stands for one of a variant's types.
template <class Union, class Kind>
using TableFor = typename decltype(table_named<Kind>(union_tables(Union{})))::type;

template <class Union, class Table>
constexpr Union tag_of() {
    int tag = 0, count = 0;
    model::for_each_type<TablesOf<Union>>([&]<class Each>(std::type_identity<Each>) {
        ++count;
        if (std::is_same_v<Each, Table>) tag = count;
    });
    return static_cast<Union>(tag);
}

}  // namespace fulcrum::wire
