#pragma once

#include "physics/step/step.hpp"

namespace fulcrum {

struct World::Impl {
    physics::State state;
    physics::Scratch scratch;
};

namespace physics {

/// For the parts of the engine that are not members of `World`.
struct Access {
    static State& state(World& world) { return world.impl_->state; }
    static const State& state(const World& world) { return world.impl_->state; }
};

inline Error no_such_body(const char* field = "body") {
    return {field, "names no body; it may have been destroyed"};
}

}  // namespace physics
}  // namespace fulcrum
