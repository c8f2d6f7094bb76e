// What the rest of a room asks of its assemblies, and they of one another.
#pragma once

#include <fulcrum/room/assemblies.hpp>

#include "room/state/assemblies.hpp"

namespace fulcrum::room {

/// Gives the commands that must come before this one: riders leave a vehicle that is removed, and
/// limbs go where their pelvis goes. A recording has those too, so a replay must not call this.
void prepare_for(Room& room, const Command& command);

/// Notes which bodies belong together, once those of `assembly` have been made.
void note_instances(Room& room, const Assembly& assembly, const Spawned& ids);
/// That for a scene or a level, which is no whole: only each of its `instances` is.
void note_placed_prefabs(Room& room, const Assembly& assembly, const Spawned& ids);
void add_instance(Room& room, Instance instance);
/// Empty if the scene has none of that name.
[[nodiscard]] const Assembly& prefab_of(const Room& room, const Instance& instance);

/// As `leave_seat`, but with no free place the rider stays where it is. It need not be in a seat.
void throw_off(Room& room, BodyId rider, bool vehicle_stays = true);
/// Frees the rider where it is, and takes back a vehicle that was lent with the seat.
void unseat(Room& room, BodyId rider);
/// As `get_up`, at that pose. It need not be a ragdoll.
Status stand_at(Room& room, BodyId body, const Pose& pose);

Status check_target(const Pose& pose);
/// The body, and then the dynamic ones that joints tie to it, directly or through one another.
[[nodiscard]] std::vector<BodyId> with_joined(const World& world, BodyId body);
/// Before the body is put at `pose`: the rest of its prefab goes along, with its joints to the
/// world. Nothing is moved unless all can be.
Status move_other_parts(Room& room, BodyId body, const Pose& pose);
/// The same for only those parts that hang on it.
Status move_joined_parts(Room& room, BodyId body, const Pose& pose);
/// For a body below the kill plane. False unless it is a vehicle with a home, or is joined to one.
bool send_home(Room& room, BodyId body);

}  // namespace fulcrum::room
