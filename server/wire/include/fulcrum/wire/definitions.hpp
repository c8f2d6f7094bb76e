// Definitions of worlds, bodies and joints, to and from FlatBuffers, bit for bit. Reading checks
// only the form: the world that is given a definition checks its numbers.
#pragma once

#include <fulcrum/model/art.hpp>
#include <fulcrum/physics/world.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

Offset<fb::WorldDef> write(Builder& out, const WorldDef& def);
WorldDef read(const fb::WorldDef& in);

/// `shape` is the `EncodedShape::hash` of `def.shape`, which travels apart.
Offset<fb::BodyDef> write(Builder& out, const BodyDef& def, std::uint64_t shape);
/// `shape` is the one that `in.shape()` names.
Result<BodyDef> read(const fb::BodyDef& in, Shape shape);

// A zone that is empty is absent.
Offset<fb::Fluid> write(Builder& out, const std::optional<Fluid>& fluid);
Offset<fb::GravityZone> write(Builder& out, const std::optional<GravityZone>& gravity);
Offset<fb::Wind> write(Builder& out, const std::optional<Wind>& wind);
std::optional<Fluid> read(const fb::Fluid* in);
std::optional<GravityZone> read(const fb::GravityZone* in);
std::optional<Wind> read(const fb::Wind* in);

Offset<fb::JointDef> write(Builder& out, const JointDef& def);
Result<JointDef> read(const fb::JointDef& in);

Offset<fb::Model> write(Builder& out, const SharedModel& model);
SharedModel read(const fb::Model* in);

}  // namespace fulcrum::wire
