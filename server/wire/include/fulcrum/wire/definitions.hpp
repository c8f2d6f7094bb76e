// Definitions of worlds, bodies and joints, to and from FlatBuffers, bit for bit. Reading checks
// only the form: the world that is given a definition checks its numbers.
#pragma once

#include <bit>

#include <fulcrum/physics/world.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

/// Is left out only if it has the very bits of the default, so that -0 stays -0.
template <class Struct>
Field<Struct> unless(const Struct& value, const Struct& absent) {
    using Bits = std::array<std::uint8_t, sizeof(Struct)>;
    return {value, std::bit_cast<Bits>(value) != std::bit_cast<Bits>(absent)};
}

template <class T>
auto exact_field(const T& value) {
    return unless(wire::write(value), wire::write(T{}));
}

Offset<fb::WorldDef> write(Builder& out, const WorldDef& def);
WorldDef read(const fb::WorldDef& in);

/// `shape` is the `EncodedShape::hash` of `def.shape`, which travels apart.
Offset<fb::BodyDef> write(Builder& out, const BodyDef& def, std::uint64_t shape);
/// `shape` is the one that `in.shape()` names.
Result<BodyDef> read(const fb::BodyDef& in, Shape shape);

Offset<fb::JointDef> write(Builder& out, const JointDef& def);
Result<JointDef> read(const fb::JointDef& in);

inline fb::Pose write(const Pose& pose) {
    return {write(pose.position), write(pose.rotation)};
}
inline Pose read(const fb::Pose* in) {
    return in ? Pose{read(&in->position()), read(&in->rotation())} : Pose{};
}

}  // namespace fulcrum::wire
