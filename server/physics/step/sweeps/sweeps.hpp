// The parts of the sweeps, which `sweeps.cpp` drives.
#pragma once

#include "physics/step/step.hpp"

namespace fulcrum::physics {

// hit_search.cpp

/// Whether a pair was known to be further apart than its bodies have since moved.
bool kept_apart(const State& state, const Pair& pair);
/// The first thing that a dynamic body hits from `now` on. It changes nothing.
std::optional<SweepHit> next_hit(const Step& step, Index body, float now);

// hit_response.cpp

/// Changes the courses of those concerned, and lists them in `SweepMemory::redirected`.
void respond_to(const Step& step, const SweepHit& hit);

// linkage.cpp

/// Bodies that are joined, and that go through the rest of the step as one, without turning.
struct Linkage {
    Index first = 0, end = 0;  ///< Its members' places in `SweepMemory::redirected`.
    Vec3 inverse_mass;         ///< 1/kg along each world axis
    bool anchored = false;     ///< A joint holds it to the world, or to an obstacle.
};

/// Stops the motion within a body's linkage at `now`, on courses that end with its joints shut.
Linkage stiffen_linkage(const Step& step, Index body, float now);
/// Takes away part of the motion that its members will leave the step with, but not their momentum.
void calm_linkage(const Step& step, const Linkage& linkage);

}  // namespace fulcrum::physics
