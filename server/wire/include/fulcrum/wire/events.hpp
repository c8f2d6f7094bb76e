#pragma once

#include <optional>

#include <fulcrum/model/events.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

Offset<fb::Event> write(Builder& out, const RoomEvent& event);
/// Takes its tick to be the one nearest to `tick`. Empty for a kind from a later version.
std::optional<RoomEvent> read(const fb::Event& in, std::uint64_t tick);

Offset<fb::Custom> write(Builder& out, const CustomMessage& message);
CustomMessage read(const fb::Custom& in);

/// Of the room or of a body.
using PropertyList = flatbuffers::Vector<Offset<fb::Property>>;
Offset<PropertyList> write(Builder& out, const Properties& properties);
Properties read(const PropertyList* in);

}  // namespace fulcrum::wire
