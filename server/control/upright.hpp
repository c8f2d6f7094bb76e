#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::control {

/// Stands a body that is tilted up on its lowest point, with its heading kept.
void stand_up(World& world, BodyId body);

}  // namespace fulcrum::control
