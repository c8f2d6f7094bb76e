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

inline Input east(std::uint32_t buttons = 0) {
    return stick({{Axis::x, 1}}, buttons);
}

/// 1.8 m high, and 0.6 m wide.
inline BodyDef person(DVec3 feet = {}) {
    return {.shape = Capsule{0.3f, 0.6f}, .position = feet + DVec3{0, 0.9, 0}, .mass = 80};
}

inline BodyDef block(Vec3 half, Vec3 centre, Quat rotation = {}) {
    return {.type = BodyType::static_,
            .shape = Box{half},
            .position = widen(centre),
            .rotation = rotation};
}

/// Its surface is at y = 0.
inline BodyDef pool(float depth, Fluid fluid = {}) {
    BodyDef water = block({200, depth / 2, 200}, {0, -depth / 2, 0});
    water.sensor = true;
    water.fluid = fluid;
    return water;
}

/// The gravity of a planet at the origin.
inline BodyDef pull_to_origin(float reach, float strength = earth_gravity) {
    return {.type = BodyType::static_,
            .shape = Sphere{reach},
            .sensor = true,
            .gravity = GravityZone{.strength = strength}};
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
        ControlReport report = controller.drive(world, body, input);
        status = report.status;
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
    [[nodiscard]] Vec3 axis(Vec3 own) const { return rotate(state().rotation, own); }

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
    ControlStatus status;  ///< Of the last tick.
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
