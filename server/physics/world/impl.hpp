#pragma once

#include "physics/step/step.hpp"

namespace fulcrum {

struct World::Impl {
    physics::State state;
    physics::Scratch scratch;
};

namespace physics {

inline Error no_such_body(const char* field = "body") {
    return {field, "names no body; it may have been destroyed"};
}

}  // namespace physics
}  // namespace fulcrum
