// Steps a scene and keeps what the laws need of each tick.
#pragma once

#include "scene.hpp"

namespace fulcrum::search {

struct BodySample : BodyState {
    DVec3 centre{};    ///< m, of mass
    double speed = 0;  ///< m/s; no point of the body is faster
};

/// How far any joint is from what it allows.
struct JointError {
    double amount = 0;  ///< m or rad
    int joint = 0;
};

struct Sample {
    std::vector<BodySample> bodies;  ///< In the scene's order.
    double kinetic = 0, energy = 0;  ///< J; `energy` adds that of height and of springs
    DVec3 momentum{};                ///< N s
    DVec3 angular_momentum{};        ///< N m s, about the centre of mass of all
    /// The sums of the sizes of the terms of those two, which do not cancel.
    double momentum_scale = 0, angular_momentum_scale = 0;
    JointError gap, bend;
    int awake = 0;
    unsigned substeps = 0;
};

struct Run {
    std::vector<Sample> samples;  ///< The start, then each tick until the end or until all sleep.
    std::vector<double> radii;    ///< m, round each body; 0 for a static one
    double mass = 0;              ///< kg, of all dynamic bodies

    [[nodiscard]] int last_tick() const { return static_cast<int>(samples.size()) - 1; }
    [[nodiscard]] const Sample& at(int tick) const { return samples[std::min(tick, last_tick())]; }
};

Run run_scene(const Scene& scene);

}  // namespace fulcrum::search
