#include <fulcrum/control/car.hpp>

#include "control/intent.hpp"
#include "control/kinds.hpp"
#include "control/tyres.hpp"
#include "physics/world/lull.hpp"

namespace fulcrum {
namespace {

using control::Rigid, control::Tyre, control::capped, control::check, control::feel,
    control::find_grip, control::refuse_forces;

constexpr float steering_rate = 6;     // Full locks a second.
constexpr float cornering = 0.85f;     // The share of the grip that full lock asks for at speed.
constexpr float parking_speed = 0.5f;  // m/s, below which the brakes hold a car left alone
constexpr float coasting = 0.15f;      // The share of the brakes that acts with no throttle.
constexpr float skidding = 0.45f;      // The share of its side grip that a handbraked wheel keeps.
/// Grip acts this share of the way from the centre of mass down to the road. At 1, tyres that
/// grip as well as players expect would roll most cars over.
constexpr float leverage = 0.3f;
/// m/s^2. A wheel presses no body harder, so that a pebble is not fired through the road.
constexpr float max_press = 200;

/// What the driver asks of the whole car. The pedals are in m/s^2.
struct Controls {
    float drive = 0, brake = 0, boost = 0;
    float curvature = 0;  ///< 1/m, to the left
    bool handbrake = false;
};

Controls read_controls(const CarDef& def, const Input& input, float steering, float speed,
                       float gravity) {
    const auto fading = [](float now, float top) {
        return std::clamp((top - now) / (0.1f * top), 0.0f, 1.0f);
    };
    const float throttle = -input.axis(Axis::z);
    const bool boosts = (input.buttons & button::boost) != 0 && def.boost > 0;
    const bool slow = std::abs(speed) < parking_speed;

    Controls controls;
    if (boosts) controls.boost = def.boost * fading(speed, 1.5f * def.max_speed);
    controls.handbrake = (input.buttons & button::handbrake) != 0;
    if ((input.buttons & button::brake) != 0) {
        controls.brake = def.braking;
    } else if (throttle * speed < 0 && !slow) {
        controls.brake = def.braking * std::abs(throttle);
    } else if (throttle != 0) {
        const float top = throttle > 0 ? def.max_speed : def.max_speed / 2;
        controls.drive = def.acceleration * throttle * fading(std::abs(speed), top);
    } else if (!boosts) {
        controls.brake = def.braking * (slow ? 1 : coasting);
    }

    // A bend of curvature k takes the acceleration k v^2, so the lock narrows with speed.
    const float sideways = def.grip * gravity * (controls.handbrake ? 2 : cornering);
    controls.curvature =
        steering * std::min(1 / def.turn_radius, sideways / std::max(speed * speed, 1e-3f));
    return controls;
}

float friction_at(const BodyDef& ground, const Hit& hit) {
    const auto* compound = std::get_if<Compound>(&ground.shape);
    if (!compound) return ground.friction;
    return compound->children()[hit.child].material.value_or(Material{ground.friction}).friction;
}

/// The body, as its wheels need to know it.
struct Chassis {
    const CarDef& def;
    const BodyDef& body;
    Rigid rigid;
    float dt = 0;

    /// Casts a wheel's ray and works out its spring. Empty if the wheel is in the air.
    [[nodiscard]] std::optional<Tyre> touch_down(const World& world, const Wheel& wheel) const {
        const Vec3 up = rotate(body.rotation, Vec3{0, 1, 0});
        const float reach = def.suspension_travel + def.wheel_radius;
        const DVec3 hub = body.position + widen(rotate(body.rotation, wheel.position));
        const auto hit = feel(world, {hub, up * -reach}, rigid.id, body.filter);
        if (!hit || dot(hit->normal, up) < 0.3f) return std::nullopt;

        const BodyDef ground = world.body_def(hit->body).value();
        Tyre tyre;
        tyre.ground = Rigid(world, hit->body, ground);
        tyre.patch = hit->point;
        tyre.normal = hit->normal;
        const float height = dot(narrow(rigid.centre - tyre.patch), up);
        tyre.anchor = tyre.patch + widen(up * (height * (1 - leverage)));

        // Each wheel bears a share m of the mass:  F = m w^2 x + 2 m zeta w dx/dt.  Both rates are
        // kept below what would overshoot within a tick.
        const auto count = static_cast<float>(def.wheels.size());
        const float omega = 2 * pi * def.suspension_frequency, share = body.mass / count;
        const float most = 1 / (rigid.mobility(tyre.patch, tyre.normal) * count * dt);
        const float stiffness = std::min(share * omega * omega, most / dt);
        const float damping = std::min(2 * share * def.suspension_damping * omega, most);
        const float parting =
            dot(rigid.velocity_at(tyre.patch) - tyre.ground.velocity_at(tyre.patch), tyre.normal);
        tyre.load = std::max(stiffness * reach * (1 - hit->fraction) - damping * parting, 0.0f);
        tyre.grip =
            tyre.load * def.grip * std::sqrt(friction_at(ground, *hit) / Material{}.friction);
        return tyre;
    }

    /// Points a wheel along its own circle round the centre of the bend (Ackermann steering).
    void aim(Tyre& tyre, const Wheel& wheel, float curvature) const {
        Vec3 heading{0, 0, -1};
        if (wheel.steers) {
            heading += Vec3{wheel.position.z - pivot(), 0, -wheel.position.x} * curvature;
        }
        const Vec3 side = cross(rotate(body.rotation, heading), tyre.normal);
        tyre.side = length_squared(side) > 1e-12f ? normalize(side) : perpendicular(tyre.normal);
        tyre.forward = cross(tyre.normal, tyre.side);
    }

    /// The z that the centre of a bend is abreast of: that of the wheels that do not steer.
    [[nodiscard]] float pivot() const {
        float sum = 0, count = 0;
        for (const Wheel& wheel : def.wheels) {
            if (!wheel.steers) sum += wheel.position.z, ++count;
        }
        return count > 0 ? sum / count : 0;
    }
};

/// Shares the engine and the brakes out by load, so that no wheel spins while another could pull.
void share_out(std::span<Tyre> tyres, std::span<const Wheel* const> wheels,
               const Controls& controls, float mass) {
    float load = 1e-6f, driven_load = 1e-6f;
    for (std::size_t i = 0; i < tyres.size(); ++i) {
        load += tyres[i].load;
        if (wheels[i]->drives) driven_load += tyres[i].load;
    }
    for (std::size_t i = 0; i < tyres.size(); ++i) {
        Tyre& tyre = tyres[i];
        tyre.side_grip = tyre.grip;
        tyre.brake = mass * controls.brake * tyre.load / load;
        if (controls.handbrake && !wheels[i]->steers) {
            tyre.side_grip *= skidding;
            tyre.brake = std::max(tyre.brake, tyre.grip * skidding);
        } else if (wheels[i]->drives) {
            tyre.drive = mass * controls.drive * tyre.load / driven_load;
        }
    }
}

/// Whether the car stands still on still ground, and its wheels would keep it so. `foreseen` lacks
/// only the tyres' grip.
bool is_parked(const Chassis& chassis, Rigid foreseen, std::span<const Tyre> tyres) {
    // m/s and rad/s. Falling asleep takes away the dampers' force, which must not wake it again.
    const float limit = chassis.body.asleep ? 1e-3f : 2e-4f;
    const auto is_still = [](const Rigid& body, float within) {
        return length(body.velocity) <= within && length(body.spin) <= within;
    };
    for (const Tyre& tyre : tyres) {
        // Loose ground must go on feeling the car's weight.
        if (tyre.ground.is_dynamic() || !is_still(tyre.ground, 0)) return false;
        foreseen.take_impulse(tyre.traction() * chassis.dt, tyre.anchor);
    }
    return !tyres.empty() && is_still(chassis.rigid, limit) && is_still(foreseen, limit);
}

/// Whether anything but its wheels may be holding the body up, as when it lies on its roof.
bool is_borne(const World& world, BodyId body) {
    if (!physics::may_lull_alone(world, body)) return true;
    std::vector<ContactPoint> points;
    world.contacts(body, points);
    return std::ranges::any_of(points, [](const ContactPoint& point) { return point.force > 0; });
}

}  // namespace

Status validate(const CarDef& def) {
    if (def.wheels.empty() || def.wheels.size() > CarDef::max_wheels) {
        return Error{"wheels", "must hold from 1 to " + std::to_string(CarDef::max_wheels)};
    }
    for (const Wheel& wheel : def.wheels) {
        if (!(length(wheel.position) <= 1000)) {
            return Error{"wheels", "must be within 1000 m of the body"};
        }
    }
    return check({{"wheel_radius", def.wheel_radius, 0.001f, 100},
                  {"suspension_travel", def.suspension_travel, 0.001f, 100},
                  {"suspension_frequency", def.suspension_frequency, 0.1f, 30},
                  {"suspension_damping", def.suspension_damping, 0, 10},
                  {"grip", def.grip, 0, 100},
                  {"acceleration", def.acceleration},
                  {"braking", def.braking},
                  {"boost", def.boost},
                  {"max_speed", def.max_speed, 0.01f},
                  {"turn_radius", def.turn_radius, 0.01f}});
}

ControlReport control::drive(const CarDef& def, State<CarDef>& state, World& world, BodyId body,
                             const Input& input, std::span<const Push> pushes) {
    const ControlReport report = refuse_forces(input, pushes);
    const auto now = world.body_def(body);
    if (!now || now->type != BodyType::dynamic || def.wheels.size() > CarDef::max_wheels) {
        return report;
    }
    const float dt = 1 / world.def().tick_rate;
    const Chassis chassis{def, *now, Rigid(world, body, *now), dt};

    std::array<Tyre, CarDef::max_wheels> storage;
    std::array<const Wheel*, CarDef::max_wheels> wheels{};
    std::size_t count = 0;
    Vec3 road_velocity{};
    for (const Wheel& wheel : def.wheels) {
        if (const std::optional<Tyre> tyre = chassis.touch_down(world, wheel)) {
            road_velocity += tyre->ground.velocity_at(tyre->patch);
            wheels[count] = &wheel;
            storage[count++] = *tyre;
        }
    }
    const std::span tyres(storage.data(), count);
    if (count > 0) road_velocity = road_velocity / static_cast<float>(count);

    const Vec3 forward = rotate(now->rotation, Vec3{0, 0, -1});
    const Vec3 gravity = world.def().gravity * now->gravity_scale;
    state.steering += capped(input.axis(Axis::yaw) - state.steering, steering_rate * dt);
    const Controls controls = read_controls(
        def, input, state.steering, dot(now->velocity - road_velocity, forward), length(gravity));
    share_out(tyres, wheels, controls, now->mass);

    Rigid foreseen = chassis.rigid;
    foreseen.velocity += (gravity + forward * controls.boost + now->force / now->mass) * dt;
    for (std::size_t i = 0; i < count; ++i) {
        chassis.aim(tyres[i], *wheels[i], controls.curvature);
        foreseen.take_impulse(tyres[i].normal * (tyres[i].load * dt), tyres[i].patch);
    }
    find_grip(tyres, foreseen, dt);
    // The wheels go on feeling the road while it sleeps, so it wakes when that moves or goes.
    if (controls.drive == 0 && is_parked(chassis, foreseen, tyres) &&
        (now->asleep || physics::may_lull_alone(world, body))) {
        physics::lull(world, body);
        return report;
    }
    if (now->asleep && gravity != Vec3{} && !is_borne(world, body)) (void)world.wake(body);

    (void)world.add_force(body, forward * controls.boost, ForceMode::acceleration);
    for (const Tyre& tyre : tyres) {
        (void)world.add_force_at(body, tyre.normal * tyre.load, tyre.patch);
        (void)world.add_force_at(body, tyre.traction(), tyre.anchor);
        if (!tyre.ground.is_dynamic()) continue;
        const float press = std::min(tyre.load, max_press / tyre.ground.inverse_mass);
        (void)world.add_force_at(tyre.ground.id, tyre.normal * -press, tyre.patch);
        react(world, tyre.ground, tyre.patch, tyre.traction(), now->mass);
    }
    return report;
}

}  // namespace fulcrum
