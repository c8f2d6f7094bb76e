// Reads a struct by its field table.
//
// `own` stands for the readers that the caller has of its own: if `own(value, member)` can be
// called, that is how such a member is read.
#pragma once

#include <algorithm>

#include <fulcrum/json/fields.hpp>
#include <fulcrum/physics/validation.hpp>

namespace fulcrum::json {

template <class T, class Own = std::nullptr_t>
void read_object(Value value, T& out, const Own& own = {});

/// Which of a variant's types an object names by its `type`.
template <class Variant>
std::size_t read_type(Fields& fields) {
    std::array<std::string_view, std::variant_size_v<Variant>> names;
    auto name = names.begin();
    model::for_each_type<Variant>(
        [&]<class Kind>(std::type_identity<Kind>) { *name++ = model::fields<Kind>.name; });
    return word_among(fields.require("type"), names);
}

/// Calls `make` with the `std::type_identity` of the variant's type at `index`.
template <class Variant, class Make>
Variant make_type(std::size_t index, const Make& make) {
    Variant made;
    model::for_each_type<Variant>([&, each = std::size_t{0}](auto type) mutable {
        if (each++ == index) made = make(type);
    });
    return made;
}

template <class Row, class T, class Own>
void read_value(Value value, T& out, model::Range range, const Own& own) {
    if constexpr (std::is_invocable_v<Own, Value, T&>) {
        own(value, out);
    } else if constexpr (model::Optional<T>) {
        read_value<Row>(value, out.emplace(), range, own);
    } else if constexpr (model::Described<T>) {
        read_object(value, out, own);
    } else if constexpr (model::List<T>) {
        out.assign(value.items().size(), {});
        for (auto next = out.begin(); const Value item : value.items())
            read_value<Row>(item, *next++, {}, own);
    } else if constexpr (Row::is(model::layer_list)) {
        out = as_layers(value);
    } else if constexpr (Row::is(model::player_id)) {
        out = value.kind() == Kind::null ? T{} : whole<T>(1)(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        out = Row::is(model::json_text) ? as_json(value) : as_text(value);
    } else if constexpr (std::is_same_v<T, bool>) {
        out = as_bool(value);
    } else if constexpr (std::is_enum_v<T>) {
        out = word_for<T>()(value);
    } else if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        out = whole(static_cast<T>(std::max<double>(range.min, Limits::min())),
                    static_cast<T>(std::min<double>(range.max, Limits::max())))(value);
    } else if constexpr (std::is_same_v<T, Quat>) {
        out = as_rotation(value);
    } else if constexpr (std::is_same_v<T, AxisLocks>) {
        out = as_locks(value);
    } else {
        if constexpr (std::is_same_v<T, DVec3>) {
            out = as_point(value);
        } else if constexpr (std::is_same_v<T, Vec3>) {
            out = Row::is(model::per_axis) ? as_per_axis(value) : as_vector(value);
        } else {
            out = as_float(value);
        }
        if (const Status fits = physics::check_value(out, range); !fits)
            value.refuse(fits.error().cause);
    }
}

template <class T, class Own = std::nullptr_t>
void read_fields(Fields& fields, T& out, const Own& own = {});

template <class Row, class T, class Own = std::nullptr_t>
void read_field(Fields& fields, const Row& row, T& out, const Own& own = {}) {
    if constexpr (Row::is(model::by_hand | model::no_key)) {
        return;
    } else if constexpr (Row::is(model::inlined)) {
        read_fields(fields, out.*row.member, own);
    } else if (const auto value =
                   Row::is(model::required) ? fields.require(row.name) : fields.find(row.name)) {
        read_value<Row>(*value, out.*row.member, row.range, own);
    }
}

/// Changes those members whose keys are there.
template <class T, class Own>
void read_fields(Fields& fields, T& out, const Own& own) {
    model::for_each_field<T>([&](const auto& row) { read_field(fields, row, out, own); });
}

/// The same for an object that may have no other keys.
template <class T, class Own>
void read_object(Value value, T& out, const Own& own) {
    Fields fields(value);
    read_fields(fields, out, own);
    fields.finish();
}

}  // namespace fulcrum::json
