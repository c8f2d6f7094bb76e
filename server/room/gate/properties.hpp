// Changes to properties, and to who may read them. Each player is told just how their own view has
// changed, so that nothing downstream need know of audiences.
#pragma once

#include "room/state/state.hpp"

namespace fulcrum::room {

/// An empty value removes it. The holder must exist.
Status set_property(State& state, const PropertyHolder& holder, PrivateProperty wanted);
/// For a holder that is going. No one is told.
void erase_properties(State& state, const PropertyHolder& holder);

/// Call these just after the change.
void announce_new_owner(State& state, BodyId body, PlayerId old_owner);
void announce_new_team(State& state, const Player& player, const std::string& old_team);

/// Whether a property of this holder may have that audience.
Status check_audience(const PropertyHolder& holder, const PropertyAudience& audience);

}  // namespace fulcrum::room
