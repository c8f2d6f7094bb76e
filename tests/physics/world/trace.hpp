// Plays the sampler, to compare one run with another.
#pragma once

#include <algorithm>

#include "sampler.hpp"

namespace fulcrum::test {

/// The hash of each tick, with its events and changed bodies in their order.
inline std::vector<std::uint64_t> play(World& world, int ticks, const StepOptions& options = {}) {
    std::vector<std::uint64_t> trace;
    for (int i = 0; i < ticks; ++i) {
        stir(world);
        world.step(options);
        std::uint64_t sum = world.hash() ^ world.tick_hash();
        const auto add = [&](BodyId id, bool flag) { sum = sum * 31 + id.index + (flag ? 7 : 0); };
        const Events& events = world.events();
        for (const ContactEvent& event : events.contacts) add(event.a, event.began);
        for (const SensorEvent& event : events.sensors) add(event.visitor, event.entered);
        for (const SleepEvent& event : events.sleeps) add(event.body, event.asleep);
        for (const JointBreakEvent& event : events.joint_breaks) add(event.b, true);
        trace.push_back(sum);
    }
    return trace;
}

inline std::size_t ticks_alike(const std::vector<std::uint64_t>& a,
                               const std::vector<std::uint64_t>& b) {
    return static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin());
}

/// With no tiered body, a step takes other paths, and keeps its plan from tick to tick.
inline World sampler(int copies, bool tiered) {
    World world = sampler_world(copies);
    if (tiered) return world;
    for (const BodyId id : world.bodies()) {
        BodyDef def = world.body_def(id).value();
        def.tiering = Tiering::off;
        world.redefine_body(id, def).value();
    }
    return world;
}

}  // namespace fulcrum::test
