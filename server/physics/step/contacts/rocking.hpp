// A curved body that rocks is turned back by its contact moving along its surface. A contact that
// stays where it was found always lags, which feeds the rocking: a roly-poly toy would swing
// itself over. So such a contact is found afresh each tick, where it will be in mid-step.
#pragma once

#include "physics/state/contact_patch.hpp"

namespace fulcrum::physics {

/// Whether a pair's contact may be all that lets one of its bodies rock.
bool may_rock(const State& state, const Pair& pair);

/// The rotation vector that takes a body to the middle of a step of `time`; zero if it cannot rock.
Vec3 turn_to_mid_step(const State& state, Index body, float time, float margin);

/// Takes a contact that was found with its bodies turned ahead, and gives it the present gaps.
void set_back(Contact& contact, int count, Vec3 turn_a, Vec3 turn_b);

/// Such a body rolls or rocks across creases. It would run on past each along the old slope, and
/// then be lifted for nothing onto the new.
bool is_loose_on_surface(const State& state, const Pair& pair);

}  // namespace fulcrum::physics
