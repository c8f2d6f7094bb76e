#include <fulcrum/control/ship.hpp>

#include "control/steering.hpp"

namespace fulcrum {
namespace {

using control::capped;

/// Below these, in rad/s and m/s, the thrusters rest, so that the ship can fall asleep.
constexpr float still_spin = 1e-4f, still_drift = 1e-4f;
/// The part of the torque that holding a spin may take. The rest is for reaching it.
constexpr float holding_share = 0.8f;

Vec3 within(Vec3 v, Vec3 limits) {
    return {capped(v.x, limits.x), capped(v.y, limits.y), capped(v.z, limits.z)};
}

/// The largest part of its limit that any component takes.
float load(Vec3 v, Vec3 limits) {
    return std::max({std::abs(v.x) / limits.x, std::abs(v.y) / limits.y, std::abs(v.z) / limits.z});
}

/// Euler's equations in the body frame:  torque = I dw/dt + w x I w + damping I w.
struct Gyro {
    Mat3 inertia;
    float damping = 0;
    Vec3 limits;
    float dt = 0;

    [[nodiscard]] Vec3 to_hold(Vec3 spin) const {
        const Vec3 momentum = inertia * spin;
        return cross(spin, momentum) + momentum * damping;
    }

    /// A spin off the principal axes needs torque that grows with its square, and may be too much.
    [[nodiscard]] Vec3 sustainable(Vec3 spin) const {
        const float excess = load(cross(spin, inertia * spin), limits) / holding_share;
        return excess > 1 ? spin / std::sqrt(excess) : spin;
    }

    /// Shortens each component of `change` until the torque allows it. Clipping the torque instead
    /// would leave the axes coupled, and one would push another past its target.
    [[nodiscard]] Vec3 affordable(Vec3 change, Vec3 holding) const {
        const auto share = [&](int axis, float torque) {
            const float room = limits[axis] - (torque > 0 ? holding[axis] : -holding[axis]);
            return std::abs(torque) > room ? room / std::abs(torque) : 1;
        };
        for (int axis = 0; axis < 3; ++axis) {
            change[axis] *= share(axis, inertia[axis][axis] * change[axis] / dt);
        }
        const Vec3 torque = inertia * change / dt;
        return change * std::min({share(0, torque.x), share(1, torque.y), share(2, torque.z)});
    }

    /// The torque that changes `spin` by as much of `wanted` as it can in one tick.
    [[nodiscard]] Vec3 torque(Vec3 spin, Vec3 wanted) const {
        Vec3 change{};
        // The holding torque is that of the middle of the tick, which depends on the change.
        for (int pass = 0; pass < 3; ++pass) {
            const Vec3 holding = to_hold(spin + change * 0.5f);
            // It tumbles too fast to be held, so all the torque goes against the error in momentum.
            if (load(holding, limits) >= 1) return within(inertia * wanted / dt, limits);
            change = affordable(wanted, holding);
        }
        return within(inertia * change / dt + to_hold(spin + change * 0.5f), limits);
    }
};

/// In the body frame.
Vec3 thrust(const ShipDef& def, const BodyDef& body, const Input& input, float dt) {
    const Vec3 velocity = unrotate(body.rotation, body.velocity);
    const float to_force = body.mass / dt;
    if ((input.buttons & button::brake) != 0) {
        return length(velocity) > still_drift ? within(velocity * -to_force, def.max_force)
                                              : Vec3{};
    }
    const Vec3 stick{input.axis(Axis::x), input.axis(Axis::y), input.axis(Axis::z)};
    const Vec3 force = scale(stick, def.max_force);
    const Vec3 next = velocity + force / to_force;
    const float limit = std::max(def.max_speed, length(velocity));
    if (stick == Vec3{} || length(next) <= limit) return force;
    return within((capped(next, limit) - velocity) * to_force, def.max_force);
}

}  // namespace

ControlReport ShipDef::step(State& /*state*/, const ControlTick& tick) const {
    const auto& [world, body, input, pushes] = tick;
    ControlReport report = control::refuse_forces(input, pushes);
    const auto now = world.body_def(body);
    const auto mass = world.mass_properties(body);
    if (!now || !mass || now->type != BodyType::dynamic) return report;

    const float dt = 1 / world.def().tick_rate;
    const Gyro gyro{mass->inertia.matrix(), now->angular_damping, max_torque, dt};
    const Vec3 spin = unrotate(now->rotation, now->angular_velocity);
    const Vec3 stick{input.axis(Axis::pitch), input.axis(Axis::yaw), input.axis(Axis::roll)};
    Vec3 target = gyro.sustainable(scale(stick, max_spin));
    for (int axis = 0; axis < 3; ++axis) {
        if (!stabiliser && stick[axis] == 0) target[axis] = spin[axis];
    }
    report.target_spin = rotate(now->rotation, target);

    // The world holds a force still while the ship turns, so it is aimed for the middle of the
    // tick.
    const Quat midway = now->rotation * from_rotation_vector(spin * (dt / 2));
    (void)world.add_force(body, rotate(midway, thrust(*this, *now, input, dt)));
    if (stick != Vec3{} || (stabiliser && length(spin) > still_spin)) {
        const Vec3 wanted = (target - spin) * control::closed_within(dt, response);
        (void)world.add_torque(body, rotate(midway, gyro.torque(spin, wanted)));
    }
    return report;
}

}  // namespace fulcrum
