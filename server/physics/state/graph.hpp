// The graph of bodies, pairs and contacts, and which part of it is awake.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// Whether an overlap of the two may go on. To begin one, the visitor must also not be static.
bool can_hold_visitor(const State& state, Index sensor, Index visitor);
/// The pair's two bodies in their stored order, or 0 if they have nothing to do with each other.
std::uint64_t pair_key(const State& state, Index a, Index b);
/// Whether a joint between them says that they do not collide.
bool joint_forbids(const State& state, Index a, Index b);
/// `none` if they have no pair.
Index find_pair(const State& state, Index a, Index b);
void create_pair(State& state, Index a, Index b);
void destroy_pair(State& state, Index index);
/// Has the next step look at the pair afresh.
void activate_pair(State& state, Index index);
void deactivate_pair(State& state, Index index);
/// Sets whether the bodies collide, from the joints between them.
void update_muting(State& state, Index a, Index b);

void add_contact(State& state, Index pair, const Contact& contact, const ContactNode& node);
void remove_contacts(State& state, Index pair);
/// Reports the end of a touch or an overlap, if its beginning was reported.
void report_parting(State& state, Index index);
/// Where a contact is in the world.
DVec3 contact_centre(const State& state, Index contact);
void wake_contact(State& state, Index contact);
/// With a colour that neither body has.
void wake_contact(State& state, Index contact, std::uint8_t colour);
void sleep_contact(State& state, Index contact);

/// The lowest or highest colour that is not in `used`; `colour_count` if all are.
std::uint8_t free_colour(std::uint32_t used, bool from_top);

/// Wakes a body, with all that it touches or is joined to. Static bodies pass nothing on.
void wake(State& state, Index body);
/// Wakes what a body of any type touches or is joined to.
void wake_neighbours(State& state, Index body);
/// Its whole island must follow before the next step.
void put_to_sleep(State& state, Index body);
void tidy_awake(State& state);
/// Begins a step: the stances that were taken replace the last ones.
void renew_stances(State& state);

/// Notes that a call has changed a body.
void touch(State& state, Index body);

}  // namespace fulcrum::physics
