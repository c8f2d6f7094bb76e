// The small values of the game schemas, to and from the engine's.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/physics/body.hpp>
#include <fulcrum/wire/limits.hpp>

#include "schemas/game_generated.h"

namespace fulcrum::wire {

using Builder = flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

inline fb::Vec3 write(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline fb::DVec3 write(const DVec3& v) {
    return {v.x, v.y, v.z};
}
inline fb::Quat write(Quat q) {
    return {q.x, q.y, q.z, q.w};
}
inline fb::BodyRef write(BodyId id) {
    return {id.index, id.generation};
}
inline fb::Pose write(const Pose& pose) {
    return {write(pose.position), write(pose.rotation)};
}
inline std::uint8_t write(AxisLocks locks) {
    return (locks.x ? 1 : 0) | (locks.y ? 2 : 0) | (locks.z ? 4 : 0);
}
inline fb::Axes write(const std::array<std::int16_t, 6>& a) {
    return {a[0], a[1], a[2], a[3], a[4], a[5]};
}

// An absent field reads as the default value.

inline Vec3 read(const fb::Vec3* v) {
    return v ? Vec3{v->x(), v->y(), v->z()} : Vec3{};
}
inline DVec3 read(const fb::DVec3* v) {
    return v ? DVec3{v->x(), v->y(), v->z()} : DVec3{};
}
inline Quat read(const fb::Quat* q) {
    return q ? Quat{q->x(), q->y(), q->z(), q->w()} : Quat{};
}
inline BodyId read(const fb::BodyRef* id) {
    return id ? BodyId{id->id(), id->generation()} : BodyId{};
}
inline Pose read(const fb::Pose* in) {
    return in ? Pose{read(&in->position()), read(&in->rotation())} : Pose{};
}
inline std::array<std::int16_t, 6> read(const fb::Axes* a) {
    if (!a) return {};
    return {a->x(), a->y(), a->z(), a->pitch(), a->yaw(), a->roll()};
}
inline AxisLocks read(std::same_as<std::uint8_t> auto bits) {
    return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
}
/// A role from a later version reads as a spectator.
inline Role read(fb::PlayerRole role) {
    return role <= fb::PlayerRole::MAX ? static_cast<Role>(role) : Role::spectator;
}
inline std::string read(const flatbuffers::String* text) {
    return text ? text->str() : std::string();
}

/// A struct field for a generated `Create` function. Use it within one expression.
template <class Struct>
class Field {
public:
    Field() = default;
    Field(const Struct& value, bool present) : value_(value), present_(present) {}
    operator const Struct*() const { return present_ ? &value_ : nullptr; }

private:
    Struct value_;
    bool present_ = false;
};

template <class T>
auto field(const T& value) {
    return Field(write(value), true);
}

/// Is left out when `value` is the default.
template <class T>
auto optional_field(const T& value) {
    return Field(write(value), !(value == T{}));
}

/// Is left out only if it has the very bits of `absent`, so that -0 stays -0.
template <class Struct>
Field<Struct> unless(const Struct& value, const Struct& absent) {
    using Bits = std::array<std::uint8_t, sizeof(Struct)>;
    return {value, std::bit_cast<Bits>(value) != std::bit_cast<Bits>(absent)};
}

inline Offset<flatbuffers::String> optional_text(Builder& builder, std::string_view text) {
    if (text.empty() || text.size() > max_text_size) return 0;
    return builder.CreateString(text.data(), text.size());
}

template <class T>
Offset<flatbuffers::Vector<Offset<T>>> optional_list(Builder& builder,
                                                     const std::vector<Offset<T>>& tables) {
    return tables.empty() ? 0 : builder.CreateVector(tables);
}

template <class T>
Offset<flatbuffers::Vector<const T*>> optional_list(Builder& builder,
                                                    const std::vector<T>& structs) {
    return structs.empty() ? 0 : builder.CreateVectorOfStructs(structs);
}

/// Calls `visit` with each element of a list that may be absent.
template <class T, class Visit>
void for_each(const flatbuffers::Vector<T>* list, Visit&& visit) {
    for (flatbuffers::uoffset_t i = 0; list && i < list->size(); ++i) visit(*list->Get(i));
}

/// The tick nearest to `nearby` that has these low bits, and is not before tick 0.
constexpr std::uint64_t unwrap_tick(std::uint32_t low, std::uint64_t nearby) {
    const std::int64_t ahead = static_cast<std::int32_t>(low - static_cast<std::uint32_t>(nearby));
    const std::int64_t tick = static_cast<std::int64_t>(nearby) + ahead;
    return tick < 0 ? 0 : static_cast<std::uint64_t>(tick);
}

constexpr std::uint32_t wrap_tick(std::uint64_t tick) {
    return static_cast<std::uint32_t>(tick);
}

/// `Receipt.lead` until a message has come.
inline constexpr std::int16_t no_lead = INT16_MIN;

/// The `teleports` field of a state, which also tells one holder of an id from the next.
constexpr std::uint8_t continuity(std::uint32_t generation, unsigned teleports) {
    return static_cast<std::uint8_t>((generation - 1) << 4 | (teleports & 15));
}

constexpr bool is_of_generation(std::uint8_t teleports, std::uint32_t generation) {
    return continuity(generation, teleports) == teleports;
}

}  // namespace fulcrum::wire
