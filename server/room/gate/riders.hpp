// The gate's part of seats: what the commands do to a rider, and how one follows its vehicle.
#pragma once

#include "room/state/state.hpp"

namespace fulcrum::room {

Status attach(State& state, const command::Attach& command);
Status detach(State& state, BodyId body);
/// A type or a mask that is given meanwhile is the rider's own, for when it leaves its seat.
Status redefine_rider(State& state, const command::Redefine& command);
/// After a step.
void carry_riders(State& state);
/// After the vehicle has been put somewhere else.
void bring_riders_along(State& state, BodyId vehicle);
/// Before the vehicle is removed, for any that are still in it.
void detach_riders(State& state, BodyId vehicle);

}  // namespace fulcrum::room
