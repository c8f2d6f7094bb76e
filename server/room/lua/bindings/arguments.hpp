// Reads a script's arguments by their field tables. The gate checks the ranges.
#pragma once

#include <fulcrum/scene/definitions.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {

template <class T>
void add_keys(std::vector<std::string_view>& keys) {
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        if constexpr (Row::is(model::inlined)) {
            add_keys<typename Row::Type>(keys);
        } else if constexpr (!Row::is(model::no_key)) {
            keys.push_back(row.name);
        }
    });
}

/// With `more`.
template <class T>
std::vector<std::string_view> keys_of(std::vector<std::string_view> more = {}) {
    add_keys<T>(more);
    return more;
}

template <class T>
void read_table(const StackValue& table, T& out);

template <class Row, class T>
void read_argument(const StackValue& value, T& out) {
    if constexpr (model::Optional<T>) {
        read_argument<Row>(value, out.emplace());
    } else if constexpr (model::Described<T>) {
        read_table(value, out);
    } else if constexpr (Row::is(model::layer_list)) {
        out = value.layers();
    } else if constexpr (Row::is(model::player_id)) {
        out = as_player(value).id;
    } else if constexpr (std::is_same_v<T, BodyId>) {
        out = as_body(value);
    } else if constexpr (std::is_same_v<T, JointId>) {
        out = as_joint(value);
    } else if constexpr (std::is_same_v<T, ControllerDef>) {
        out = parse_table(value, parse_controller);
    } else if constexpr (std::is_same_v<T, std::string>) {
        out = Row::is(model::json_text) ? to_json(value) : utf8_text(value);
    } else if constexpr (std::is_same_v<T, bool>) {
        out = value.boolean();
    } else if constexpr (std::is_enum_v<T>) {
        out = static_cast<T>(value.word(model::words<T>));
    } else if constexpr (std::is_same_v<T, Quat>) {
        out = value.rotation();
    } else if constexpr (std::is_same_v<T, DVec3>) {
        out = value.point();
    } else if constexpr (std::is_same_v<T, Vec3>) {
        out = value.vector();
    } else {
        static_assert(std::is_floating_point_v<T>, "say how a script gives this type");
        out = value.number();
    }
}

/// Leaves the member as it is for nil, unless it is required.
template <class Row, class T>
void read_member(const StackValue& value, const Row& row, T& out) {
    if (value.given() || Row::is(model::required)) read_argument<Row>(value, out.*row.member);
}

template <class T>
void read_options(const Options& options, T& out) {
    model::for_each_field<T>([&]<class Row>(const Row& row) {
        if constexpr (Row::is(model::inlined)) {
            read_options(options, out.*row.member);
        } else if constexpr (!Row::is(model::no_key)) {
            read_member(options[row.name.data()], row, out);
        }
    });
}

template <class T>
void read_table(const StackValue& table, T& out) {
    static const std::vector<std::string_view> keys = keys_of<T>();
    read_options(Options(table, keys), out);
}

}  // namespace fulcrum::lua
