// A gear joint ties together the hinges or sliders that its two bodies are mounted on.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// A body's oldest hinge or slider, of those that have it as `b` if any do; or `none`.
Index mount_of(const State& state, Index body);
/// Gives a gear, whose bodies exist, the frames of their mounts.
Status mount_gear(const State& state, JointDef& def);

}  // namespace fulcrum::physics
