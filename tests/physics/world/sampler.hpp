// A scene with every shape and joint, and a script that uses every way of changing a world.
#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::test {

/// Each copy adds about 100 bodies. From ten on, one island is large enough to be shared by
/// threads.
World sampler_world(int copies);

/// Makes the calls that are due before the world's next step. They follow from its state alone, so
/// a restored world is given the same ones again.
void stir(World& world);

}  // namespace fulcrum::test
