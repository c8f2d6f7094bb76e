#pragma once

#include <fulcrum/control/controller.hpp>

#include "tests/support/near.hpp"

namespace fulcrum {

inline constexpr float earth_gravity = 9.81f;
inline constexpr std::array tick_rates{20.0f, 60.0f, 128.0f};

inline Input stick(std::initializer_list<std::pair<Axis, float>> axes, std::uint32_t buttons = 0) {
    Input input{.buttons = buttons};
    for (const auto& [axis, value] : axes) input.set_axis(axis, value);
    return input;
}

/// A world with one controlled body. It is a value, as they are.
struct Rig {
    Rig(const WorldDef& world_def, const BodyDef& body_def, const ControllerDef& def)
        : world(World::create(world_def).value()), controller(def), body(add(body_def)) {
        validate(def).value();
    }

    BodyId add(const BodyDef& def) { return world.create_body(def).value(); }
    BodyId add_ground(Vec3 normal = {0, 1, 0}, float friction = 0.5f) {
        return add({.type = BodyType::static_, .shape = Plane{normal}, .friction = friction});
    }

    ControlReport tick(const Input& input = {}) {
        const ControlReport report = controller.drive(world, body, input);
        world.step();
        return report;
    }

    /// Calls `watch` after every tick.
    template <class Watch = void (*)()>
    void run(float seconds, const Input& input = {}, Watch watch = [] {}) {
        for (long n = std::lround(seconds * world.def().tick_rate); n > 0; --n)
            tick(input), watch();
    }

    [[nodiscard]] BodyState state() const { return world.state(body).value(); }
    [[nodiscard]] DVec3 position() const { return state().position; }

    /// Copies the world and the controller's floats, as a predicting client does, and replays.
    void check_replay(const Input& input) {
        Rig copy = *this;
        copy.controller = Controller(controller.def());
        copy.controller.set_state(controller.state()).value();
        run(1, input);
        copy.run(1, input);
        CHECK(copy.world.hash() == world.hash());
    }

    World world;
    Controller controller;
    BodyId body;
};

/// How far a body that starts with the platform's motion moves over it in a minute.
inline double drift_on_turntable(BodyDef body, const ControllerDef& def, float tick_rate) {
    const Vec3 spin{0, 0.5f, 0};
    body.velocity = cross(spin, narrow(body.position)), body.angular_velocity = spin;
    Rig rig({.tick_rate = tick_rate}, body, def);
    const BodyId disc = rig.add({.type = BodyType::kinematic,
                                 .shape = Box{{20, 0.2f, 20}},
                                 .position = {0, -0.2, 0},
                                 .angular_velocity = spin});
    rig.run(60);
    const Vec3 spot = unrotate(rig.world.state(disc)->rotation, narrow(rig.position()));
    return length(widen(spot) - body.position);
}

}  // namespace fulcrum
