// Writes and reads a struct as the FlatBuffers table whose slots have its rows' names. A row with
// no slot does not compile. Include it only where a table is converted, since it is slow to expand.
//
// A writer is like `Writer` and a reader like `Reader`. Where one has its own `write(value)` or
// `read(table)` for something that is nested, that is used.
#pragma once

#include <cmath>
#include <concepts>

#include <fulcrum/wire/reflection.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

struct Writer {
    Builder& out;

    [[nodiscard]] auto text(std::string_view text) const { return optional_text(out, text); }
};

struct Reader {
    Status status;  ///< The first fault.

    void refuse(Error error) {
        if (status) status = std::move(error);
    }
    static std::string text(const flatbuffers::String* in) { return wire::read(in); }

    template <class Element, class Read>
    static auto list(const flatbuffers::Vector<Element>* in, const Read& read_one) {
        std::vector<decltype(read_one(*in->Get(0)))> items;
        for_each(in, [&](const auto& item) { items.push_back(read_one(item)); });
        return items;
    }
};

/// What to write in a slot that has no row.
template <std::size_t Slot, class T>
struct Given {
    T value;
};

/// As in `given<fb::BodyDef::VT_SHAPE>(hash)`.
template <auto VTableOffset, class T>
Given<VTableOffset / 2 - 2, T> given(T value) {
    return {std::move(value)};
}

template <class Fb, class W, class T, class... Extra>
auto write_table(W& writer, const T& value, const Extra&... extra);
template <class T, class R, class Fb>
T read_table(R& reader, const Fb& in);

/// Gives a table's offset, or a struct.
template <class Fb, class W, class T>
auto write_as(W& writer, const T& value) {
    using Written = std::conditional_t<IsTable<Fb>, Offset<Fb>, Fb>;
    if constexpr (requires {
                      { writer.write(value) } -> std::same_as<Written>;
                  }) {
        return writer.write(value);
    } else if constexpr (requires {
                             { wire::write(value) } -> std::same_as<Written>;
                         }) {
        return wire::write(value);
    } else {
        return write_table<Fb>(writer, value);
    }
}

template <class T, class R, class Fb>
T read_as(R& reader, const Fb& in) {
    if constexpr (requires {
                      { reader.read(in) } -> std::same_as<T>;
                  }) {
        return reader.read(in);
    } else if constexpr (requires {
                             { wire::read(&in) } -> std::same_as<T>;
                         }) {
        return wire::read(&in);
    } else {
        return read_table<T>(reader, in);
    }
}

namespace detail {

template <class Held>
using Pointee = std::remove_cv_t<std::remove_pointer_t<Held>>;

template <class Held>
using Item = Pointee<typename Pointee<Held>::return_type>;

template <class Held>
concept HoldsList = requires { typename Pointee<Held>::return_type; } &&
                    !std::is_same_v<Held, const flatbuffers::String*>;

template <class T>
const T& defaults() {
    static const T value{};
    return value;
}

/// Gives what the table's `Create` takes for a slot whose accessor returns `Held`. Unless it
/// `must` be there, it is left out if it is empty or has the very bits that `absent` gives.
template <class Held, class W, class T, class Absent>
auto write_slot(W& writer, const T& value, bool must, const Absent& absent) {
    using Fb = Pointee<Held>;
    if constexpr (model::Optional<T> && !std::is_pointer_v<Held>) {
        return value ? Held(*value) : Held();
    } else if constexpr (model::Optional<T>) {
        const auto write_value = [&] {
            return write_slot<Held>(writer, *value, true, [&] { return *value; });
        };
        return value ? write_value() : decltype(write_value()){};
    } else if constexpr (std::is_scalar_v<T>) {
        return static_cast<Held>(value);
    } else if constexpr (!std::is_pointer_v<Held>) {
        return write_as<Held>(writer, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return must ? writer.out.CreateString(value) : writer.text(value);
    } else if constexpr (HoldsList<Held>) {
        std::vector<decltype(write_as<Item<Held>>(writer, value[0]))> items;
        items.reserve(value.size());
        for (const auto& item : value) items.push_back(write_as<Item<Held>>(writer, item));
        if constexpr (IsTable<Item<Held>>) {
            return must || !items.empty() ? writer.out.CreateVector(items) : 0;
        } else {
            return must || !items.empty() ? writer.out.CreateVectorOfStructs(items) : 0;
        }
    } else if constexpr (IsTable<Fb>) {
        return write_as<Fb>(writer, value);
    } else {
        const Fb written = write_as<Fb>(writer, value);
        return must ? Field(written, true) : unless(written, write_as<Fb>(writer, absent()));
    }
}

template <std::size_t Slot, class T>
const T& value_given(const Given<Slot, T>& extra) {
    return extra.value;
}

template <class Fb, std::size_t Slot, class W, class T, class Extra>
auto write_slot_of(W& writer, const T& value, const Extra& extra) {
    if constexpr (requires { value_given<Slot>(extra); }) {
        return value_given<Slot>(extra);
    } else {
        static_assert(row_for<T>(slot_name<Fb, Slot>) != nowhere, "add a row for this slot");
        constexpr bool must = is_required<Fb>(slot_name<Fb, Slot>);
        return write_slot<SlotType<Fb, Slot>>(
            writer, member_for<Fb, Slot>(value), must,
            []() -> auto& { return member_for<Fb, Slot>(defaults<T>()); });
    }
}

template <class T>
bool is_negative_zero(const T& value) {
    if constexpr (std::is_floating_point_v<T>) return value == 0 && std::signbit(value);
    return false;
}

/// A constructor, since arguments in braces are evaluated in the same order by every compiler.
template <class Fb>
struct Created {
    template <class... Slot>
    explicit Created(Builder& out, const Slot&... slot) {
        // The builder takes -0 for a default of 0 and leaves it out, unless told to write all.
        out.ForceDefaults((is_negative_zero(slot) || ...));
        table = Fb::Traits::Create(out, slot...);
        out.ForceDefaults(false);
    }

    Offset<Fb> table;
};

template <class... Extra>
struct AllGiven : Extra... {};

/// What is absent stays at its default. False if it is not one that this release knows.
template <class R, class Held, class T>
bool read_slot(R& reader, const Held& in, T& value) {
    if constexpr (model::Optional<T>) {
        if constexpr (std::is_pointer_v<Held>) {
            return !in || read_slot(reader, in, value.emplace());
        } else if (in) {
            value = *in;
        }
    } else if constexpr (requires {
                             { wire::read(in) } -> std::same_as<T>;
                         } && !std::is_pointer_v<Held>) {
        value = wire::read(in);
    } else if constexpr (std::is_scalar_v<T>) {
        value = static_cast<T>(in);
        if constexpr (std::is_enum_v<T>) return in <= Held::MAX;
    } else if constexpr (!std::is_pointer_v<Held>) {
        value = read_as<T>(reader, in);
    } else if constexpr (std::is_same_v<T, std::string>) {
        if (in) value = reader.text(in);
    } else if constexpr (HoldsList<Held>) {
        auto items = reader.list(in, [&](const Item<Held>& item) {
            return read_as<typename T::value_type>(reader, item);
        });
        if constexpr (std::is_same_v<T, decltype(items)>) {
            value = std::move(items);
        } else {
            if (items.size() != value.size()) return false;
            std::move(items.begin(), items.end(), value.begin());
        }
    } else if (in) {
        value = read_as<T>(reader, *in);
    }
    return true;
}

template <std::size_t Slot, class R, class Fb, class T>
void read_slot_of(R& reader, const Fb& in, T& value) {
    if constexpr (row_for<T>(slot_name<Fb, Slot>) != nowhere) {
        if (read_slot(reader, in.template get_field<Slot>(), member_for<Fb, Slot>(value))) return;
        reader.refuse({std::string(slot_name<Fb, Slot>), "is unknown to this release"});
    }
}

}  // namespace detail

template <class Fb, class W, class T, class... Extra>
auto write_table(W& writer, const T& value, const Extra&... extra) {
    static_assert(has_every_slot<Fb, T>(), "add a field for each row to the table in its schema");
    [[maybe_unused]] const detail::AllGiven<Extra...> all{extra...};
    return [&]<std::size_t... Slot>(std::index_sequence<Slot...>) {
        if constexpr (IsTable<Fb>) {
            return detail::Created<Fb>{writer.out,
                                       detail::write_slot_of<Fb, Slot>(writer, value, all)...}
                .table;
        } else {
            return Fb{detail::write_slot_of<Fb, Slot>(writer, value, all)...};
        }
    }(Slots<Fb>{});
}

/// Checks only the form. A slot with no row is left to the caller.
template <class T, class R, class Fb>
T read_table([[maybe_unused]] R& reader, [[maybe_unused]] const Fb& in) {
    static_assert(has_every_slot<Fb, T>(), "add a field for each row to the table in its schema");
    T value{};
    [&]<std::size_t... Slot>(std::index_sequence<Slot...>) {
        (detail::read_slot_of<Slot>(reader, in, value), ...);
    }(Slots<Fb>{});
    return value;
}

template <class T, class Fb>
Result<T> read_table(const Fb& in) {
    Reader reader;
    T value = read_table<T>(reader, in);
    if (!reader.status) return reader.status.error();
    return value;
}

/// Gives the two slots of a union.
template <class Union, class W, class Variant>
std::pair<Union, Offset<void>> write_union(W& writer, const Variant& value) {
    const auto write_kind = [&]<class Kind>(const Kind& kind) {
        using Table = TableFor<Union, Kind>;
        constexpr Union tag = tag_of<Union, Table>();
        return std::pair(tag, write_as<Table>(writer, kind).Union());
    };
    return std::visit(write_kind, value);
}

/// Empty if it is absent, or is none of the variant's types. Of two for one table, the first.
template <class Variant, class R, class Union>
std::optional<Variant> read_union(R& reader, Union type, const void* table) {
    std::optional<Variant> value;
    model::for_each_type<Variant>([&]<class Kind>(std::type_identity<Kind>) {
        using Table = TableFor<Union, Kind>;
        constexpr Union tag = tag_of<Union, Table>();
        if (type != tag || !table || value) return;
        value.emplace(read_as<Kind>(reader, *static_cast<const Table*>(table)));
    });
    return value;
}

}  // namespace fulcrum::wire
