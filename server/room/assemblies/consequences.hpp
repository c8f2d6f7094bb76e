// What the rest of a room asks of its assemblies.
#pragma once

#include <fulcrum/room/assemblies.hpp>

namespace fulcrum::room {

/// Gives the commands that must come before this one: riders leave a vehicle that is removed, and
/// limbs go where their pelvis goes. A recording has those too, so a replay must not call this.
void prepare_for(Room& room, const Command& command);
/// Notes which bodies belong together, once those of `assembly` have been made.
void note_instances(Room& room, const Assembly& assembly, const Spawned& ids);
/// As `leave_seat`, but with no free place the rider stays where it is. It need not be in a seat.
void throw_off(Room& room, BodyId rider, bool vehicle_stays = true);
/// Frees the rider where it is, and takes back a vehicle that was lent with the seat.
void unseat(Room& room, BodyId rider);
/// As `get_up`, at that pose. It need not be a ragdoll.
Status stand_at(Room& room, BodyId body, const Pose& pose);
/// For a body below the kill plane. False unless it is a vehicle that has been lent.
bool send_home(Room& room, BodyId body);

}  // namespace fulcrum::room
