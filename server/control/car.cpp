// A car is followed through each tick in sub-steps of its own, so that it drives alike at any tick
// rate. The world is then given the impulse and the force that lead to the same place.
#include <fulcrum/control/car.hpp>

#include <utility>

#include "control/steering.hpp"
#include "control/suspension.hpp"

namespace fulcrum {
namespace {

using control::Ground, control::RigidBody, control::Suspension, control::Timing, control::Tyre,
    control::capped, control::refuse_forces;

constexpr float steering_rate = 6;      // Full locks a second.
constexpr float cornering = 0.85f;      // The share of the grip that full lock asks for at speed.
constexpr float parking_speed = 0.5f;   // m/s, below which the brakes hold a car left alone
constexpr float coasting = 0.15f;       // The share of the brakes that acts with no throttle.
constexpr float skidding = 0.45f;       // The share of its side grip that a handbraked wheel keeps.
constexpr float still_speed = 1e-3f;    // m/s; loose ground that is faster keeps a car awake
constexpr float rolling_speed = 5e-3f;  // m/s; a car that is faster keeps its ground awake
constexpr float max_load = 300;         // m/s^2; as much as the bump stops bear
constexpr float imbalance = 0.1f;       // m/s^2; a sleeping car wakes if its wheels leave more

/// What the driver asks of the whole car. The pedals are in m/s^2.
struct Controls {
    float drive = 0, brake = 0, boost = 0;
    float curvature = 0;  ///< 1/m, to the left
    bool handbrake = false;
};

/// `speed` is forward, over the road's surface, which itself slides forward at `belt`.
Controls read_controls(const CarDef& def, const Input& input, float steering, float speed,
                       float belt, float gravity) {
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
        // A car that a conveyor has yet to bring up to its speed is still parked.
        const float lag = std::clamp(speed, std::min(-belt, 0.0f), std::max(-belt, 0.0f));
        controls.brake = def.braking * (std::abs(speed - lag) < parking_speed ? 1 : coasting);
    }

    // A bend of curvature k takes the acceleration k v^2, so the lock narrows with speed.
    const float sideways = def.grip * gravity * (controls.handbrake ? 2 : cornering);
    const float lock = std::min(1 / def.turn_radius, sideways / std::max(speed * speed, 1e-3f));
    if (std::ranges::any_of(def.wheels, &Wheel::steers)) controls.curvature = steering * lock;
    return controls;
}

/// Shares the engine and the brakes out by load, so that no wheel spins while another could pull.
void share_out(std::span<Tyre> tyres, const Controls& controls, float mass) {
    float load = 1e-6f * mass, driven_load = load;
    for (const Tyre& tyre : tyres) {
        load += tyre.load;
        if (tyre.wheel->drives) driven_load += tyre.load;
    }
    for (Tyre& tyre : tyres) {
        tyre.side_grip = tyre.grip;
        tyre.brake = mass * controls.brake * tyre.load / load;
        if (controls.handbrake && !tyre.wheel->steers) {
            tyre.side_grip *= skidding;
            tyre.brake = std::max(tyre.brake, tyre.grip * skidding);
        } else if (tyre.wheel->drives) {
            tyre.drive = mass * controls.drive * tyre.load / driven_load;
        }
    }
}

/// The z that the centre of a bend is abreast of: that of the wheels that do not steer.
float pivot(const CarDef& def) {
    float sum = 0, count = 0;
    for (const Wheel& wheel : def.wheels) {
        if (!wheel.steers) sum += wheel.position.z, ++count;
    }
    return count > 0 ? sum / count : 0;
}

/// In the body frame, along the wheel's own circle round the centre of the bend (Ackermann
/// steering). Those that do not steer yield to it too, as the tyres of a lorry's two rear axles do.
/// Held straight, they would spend all their grip against each other in the gentlest bend.
Vec3 heading_of(const Wheel& wheel, float pivot, float curvature) {
    return Vec3{0, 0, -1} + Vec3{wheel.position.z - pivot, 0, -wheel.position.x} * curvature;
}

void aim(Tyre& tyre, Quat chassis, float pivot, float curvature) {
    const Vec3 side =
        cross(rotate(chassis, heading_of(*tyre.wheel, pivot, curvature)), tyre.normal);
    tyre.side = length_squared(side) > 1e-12f ? normalize(side) : perpendicular(tyre.normal);
    tyre.forward = cross(tyre.normal, tyre.side);
}

/// From -0.5 to 0.5 on each axis, where a float is fine enough anywhere in the world.
Vec3 less_whole_metres(DVec3 place) {
    for (int axis = 0; axis < 3; ++axis) {
        const double near = std::clamp(place[axis], -1e15, 1e15);
        const auto whole = static_cast<std::int64_t>(near + (near < 0 ? -0.5 : 0.5));
        place[axis] = near - static_cast<double>(whole);
    }
    return narrow(place);
}

/// One tick of a car.
class CarStep {
public:
    CarStep(const CarDef& def, CarDef::State& state, World& world, BodyId id, const BodyDef& body,
            const Input& input)
        : def_(def),
          state_(state),
          world_(world),
          body_(body),
          input_(input),
          dt_(1 / world.def().tick_rate),
          gravity_(world.gravity_on(id)),
          chassis_(world, id, body),
          rotation_(body.rotation),
          suspension_(def, world, body, chassis_) {
        for (const Wheel& wheel : def.wheels) reach_ = std::max(reach_, length(wheel.position));
    }

    ControlStatus run() {
        ControlStatus status;
        const DVec3 start = chassis_.centre;
        const int count = suspension_.sub_steps(dt_);
        const float h = dt_ / static_cast<float>(count);
        for (int i = 0; i < count; ++i) {
            const std::span<Tyre> tyres = suspension_.cast_wheels(chassis_, rotation_, h);
            if (i == 0) weigh_load();
            sub_step(tyres, h, Timing::at((static_cast<float>(i) + 0.5f) * h, dt_));
            if (i + 1 == count)
                status = {.grounded = !tyres.empty(), .wheels = wheel_states(tyres)};
        }
        keep_place(start);
        state_.rolling = suspension_.grounds().empty() ? 0 : 1;
        const Motion expected = state_.rolling != 0 ? own_motion() : Motion{};
        state_.expected_velocity = expected.velocity, state_.expected_spin = expected.spin;

        if (driven_ || carried_ || (body_.asleep && is_out_of_balance()))
            (void)world_.wake(chassis_.id);
        world_.exert(chassis_.id, effort_);
        for (const Ground& ground : suspension_.grounds()) {
            if (driven_ || rolls_) ground.wake(world_);
            ground.commit(world_);
        }
        return status;
    }

private:
    /// A wheel in the air keeps pace with the car, unless it is braked.
    [[nodiscard]] std::vector<WheelState> wheel_states(std::span<const Tyre> tyres) const {
        const bool brakes = (input_.buttons & button::brake) != 0;
        const float pace = dot(chassis_.velocity, rotate(rotation_, Vec3{0, 0, -1}));
        std::vector<WheelState> states;
        states.reserve(def_.wheels.size());
        for (const Wheel& wheel : def_.wheels) {
            WheelState& own = states.emplace_back();
            const auto tyre = std::ranges::find(tyres, &wheel, &Tyre::wheel);
            own.contact = tyre != tyres.end();
            own.travel = own.contact ? tyre->travel_left : def_.suspension_travel;
            const float speed = own.contact ? tyre->speed : brakes ? 0 : pace;
            const bool locked = body_.asleep || (controls_.handbrake && !wheel.steers);
            own.spin = locked ? 0 : speed / def_.wheel_radius;
            if (!wheel.steers) continue;
            const Vec3 heading = heading_of(wheel, pivot(def_), controls_.curvature);
            own.steering = arc_tangent(0 - heading.x, -heading.z);
        }
        return states;
    }

    /// At most that of its furthest wheel.
    [[nodiscard]] float speed_of(Vec3 velocity, Vec3 spin) const {
        return length(velocity) + length(spin) * reach_;
    }

    struct Motion {
        Vec3 velocity{}, spin{};
    };

    /// Relative to loose ground, since what moves a raft together with its riders is no load.
    [[nodiscard]] Motion own_motion() {
        for (const Ground& ground : suspension_.grounds()) {
            if (ground.platform().members.empty()) continue;
            return {chassis_.velocity - ground.velocity_at(chassis_.centre),
                    chassis_.spin - ground.spin()};
        }
        return {chassis_.velocity, chassis_.spin};
    }

    /// Learns what else acts on the chassis. The tyres must hold that too, or the car would creep.
    void weigh_load() {
        if (body_.asleep) return;
        if (state_.rolling == 0) {
            state_.load = state_.angular_load = {};
            return;
        }
        const Motion now = own_motion();
        const Vec3 surprise = unrotate(rotation_, now.velocity - state_.expected_velocity);
        const Vec3 twist = unrotate(rotation_, now.spin - state_.expected_spin);
        state_.load = capped(state_.load + control::load_change(surprise, dt_), max_load);
        const Vec3 at_wheels =
            state_.angular_load * reach_ + control::load_change(twist * reach_, dt_);
        state_.angular_load = capped(at_wheels, max_load) / reach_;
    }

    /// With cargo, the world integrates the car in sub-steps that each run a little ahead of the
    /// force. On a turntable that always points inwards and would add up, so it is taken back.
    void keep_place(const DVec3& start) {
        // On a raft the error would include how far the other riders have pushed them all.
        const auto turns = [](const Ground& ground) {
            return ground.body().spin != Vec3{} && ground.platform().whole.inverse_mass == Mat3{};
        };
        const Vec3 expected = std::exchange(state_.expected_place, {});
        if (std::ranges::none_of(suspension_.grounds(), turns)) return;
        Vec3 error{};
        if (expected != Vec3{}) {
            const float most = length(chassis_.velocity - body_.velocity) * dt_ / 2;
            error = capped(less_whole_metres(start - widen(expected)), most);
        }
        // An impulse and the force that undoes it move the car, and leave its velocity alone.
        const Vec3 impulse = error * (-2 * chassis_.mass / dt_);
        effort_.impulse += impulse;
        effort_.force -= impulse / dt_;
        state_.expected_place = less_whole_metres(chassis_.centre - widen(error));
    }

    /// Of a sleeper: whether it would move if it were woken.
    [[nodiscard]] bool is_out_of_balance() {
        const Motion motion = own_motion();
        if (speed_of(motion.velocity, motion.spin) <= imbalance * dt_) return false;
        if (state_.rolling != 0) return true;
        // With no wheel down it may lie on its roof, or hang.
        std::vector<ContactPoint> points;
        world_.contacts(chassis_.id, points);
        return points.empty() && world_.joints_of(chassis_.id).empty();
    }

    void sub_step(std::span<Tyre> tyres, float h, Timing timing) {
        Vec3 road_velocity{}, belt{};
        for (const Tyre& tyre : tyres) {
            const auto count = static_cast<float>(tyres.size());
            road_velocity += tyre.ground->velocity_at(tyre.patch) / count;
            belt += tyre.belt / count;
            const RigidBody& ground = tyre.ground->body();
            const float speed = length(ground.velocity_at(tyre.patch));
            carried_ |= speed > (ground.is_dynamic() ? still_speed : 0) || tyre.belt != Vec3{};
            rolls_ |= !body_.asleep && length(tyre.slip(chassis_, tyre.anchor)) > rolling_speed;
        }

        const Vec3 forward = rotate(rotation_, Vec3{0, 0, -1});
        state_.steering += capped(input_.axis(Axis::yaw) - state_.steering, steering_rate * h);
        const float speed = dot(chassis_.velocity - road_velocity - belt, forward);
        controls_ = read_controls(def_, input_, state_.steering, speed, dot(belt, forward),
                                  length(gravity_));
        driven_ |= controls_.boost != 0 || (controls_.drive != 0 && !tyres.empty());
        share_out(tyres, controls_, chassis_.mass);
        for (Tyre& tyre : tyres) {
            aim(tyre, rotation_, pivot(def_), controls_.curvature);
            tyre.speed = dot(tyre.slip(chassis_, tyre.anchor), tyre.forward);
        }

        const RigidBody before = chassis_;
        const Vec3 boost = forward * (controls_.boost * chassis_.mass * h);
        const Vec3 outside = (gravity_ + rotate(rotation_, state_.load)) * chassis_.mass;
        chassis_.velocity += chassis_.inverse_mass * ((outside + body_.force) * h + boost);
        chassis_.spin += rotate(rotation_, state_.angular_load) * h;
        suspension_.apply_springs(chassis_, h);
        control::solve_tyres(tyres, chassis_, before.velocity, h);

        timing.add(effort_, boost);
        for (const Tyre& tyre : tyres) {
            const Vec3 press = tyre.normal * ((tyre.load + tyre.bump) * h);
            const Vec3 pull = tyre.traction() * h;
            timing.add(effort_, press, narrow(tyre.patch - chassis_.centre));
            timing.add(effort_, pull, narrow(tyre.anchor - chassis_.centre));
            tyre.ground->press(-press, tyre.patch, timing, h);
            tyre.ground->push(-pull, tyre.anchor, timing);
        }
        advance(before, h);
    }

    /// At the mean of the velocities before and after, which is exact for a steady force.
    void advance(const RigidBody& before, float h) {
        chassis_.centre += widen((before.velocity + chassis_.velocity) * (h / 2));
        const Quat turn = from_rotation_vector((before.spin + chassis_.spin) * (h / 2));
        rotation_ = normalize(turn * rotation_);
        if (body_.lock_rotation == AxisLocks{}) {
            const Vec3 momentum = chassis_.inertia * chassis_.spin;
            const Mat3 axes = to_matrix(turn);
            chassis_.inertia = axes * chassis_.inertia * transpose(axes);
            chassis_.inverse_inertia = axes * chassis_.inverse_inertia * transpose(axes);
            chassis_.spin = chassis_.inverse_inertia * momentum;
        }
        for (Ground& ground : suspension_.grounds()) ground.advance(h);
    }

    const CarDef& def_;
    CarDef::State& state_;
    World& world_;
    const BodyDef& body_;
    const Input& input_;
    float dt_;
    Vec3 gravity_;
    RigidBody chassis_;  ///< As of the present sub-step.
    Quat rotation_;      ///< Likewise.
    Suspension suspension_;
    float reach_ = 0.01f;  ///< m to the furthest wheel
    Controls controls_;    ///< Of the present sub-step.
    Effort effort_;
    bool driven_ = false, carried_ = false;
    bool rolls_ = false;  ///< It moves over the ground, or on its springs.
};

}  // namespace

Status CarDef::check() const {
    for (const Wheel& wheel : wheels) {
        if (!(length(wheel.position) <= 1000)) {
            return Error{"wheels", "must be within 1000 m of the body"};
        }
    }
    return {};
}

ControlReport CarDef::step(State& state, const ControlTick& tick) const {
    const auto& [world, body, input, pushes] = tick;
    ControlReport report = refuse_forces(input, pushes);
    const auto now = world.body_def(body);
    if (now && now->type == BodyType::dynamic && wheels.size() <= CarDef::max_wheels) {
        report.status = CarStep(*this, state, world, body, *now, input).run();
    }
    return report;
}

}  // namespace fulcrum
