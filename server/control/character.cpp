// The solver keeps a character out of things and passes its weight on. The legs add what a
// frictionless capsule lacks: traction, the climb over steps, and a hold on ground that drops away.
#include <fulcrum/control/character.hpp>

#include "control/footing.hpp"
#include "control/intent.hpp"
#include "control/kinds.hpp"

namespace fulcrum {
namespace {

using control::Footing, control::Support, control::Touch, control::capped, control::check,
    control::level, control::refuse_forces, control::up;

constexpr float touching = 0.02f;        // m
constexpr float jump_leeway = 0.1f;      // s by which a press may be early or late
constexpr float step_speed = 3;          // m/s up or down a step, beyond what a slope needs
constexpr float leg_acceleration = 480;  // m/s^2, upwards or downwards
constexpr float throw_speed = 1.5f;      // m/s; an outside kick of more lifts it off its feet
constexpr float turn_time = 0.06f;       // s
constexpr float negligible = 1e-3f;      // m/s or rad/s; leaving this alone lets it fall asleep

/// One tick of a character.
class Stride {
public:
    Stride(const CharacterDef& def, control::State<CharacterDef>& state, World& world, BodyId id,
           const BodyDef& body, const Input& input)
        : def_(def),
          state_(state),
          world_(world),
          id_(id),
          body_(body),
          input_(input),
          dt_(1 / world.def().tick_rate),
          gravity_(world.def().gravity * body.gravity_scale),
          stick_(capped(Vec3{input.axis(Axis::x), 0, input.axis(Axis::z)}, 1)),
          heading_(stick_ == Vec3{} ? stick_ : normalize(stick_)),
          footing_(def, world, id, body, state.grounded != 0 ? heading_ : Vec3{}),
          velocity_(body.velocity) {}

    void take() {
        find_ground();
        if (ground_) stop_at_slopes();
        const Vec3 gain = walk();
        Vec3 force = gain * (body_.mass / dt_);
        if (ground_) {
            // A force gives half of its gain, on average, within the tick.
            ground_ = footing_.support(velocity_ + gain * 0.5f).value_or(*ground_);
        }
        if (!jump() && ground_) {
            follow_ground();
            force += hold_on_slope();
        }
        turn();

        const Vec3 impulse = (velocity_ - body_.velocity) * body_.mass;
        (void)world_.add_force(id_, force);
        (void)world_.add_force(id_, impulse, ForceMode::impulse);
        if (ground_) {
            const Touch& touch = *ground_->touch;
            react(world_, touch.body, touch.point, force + impulse / dt_, body_.mass);
        }
        state_.rise = velocity_.y;
    }

private:
    void find_ground() {
        if (const std::optional<Support> support = footing_.support(velocity_)) {
            const Touch& touch = *support->touch;
            const float rising = velocity_.y - touch.velocity.y;
            const float parting = rising - support->climb;
            const bool thrown =
                std::min({velocity_.y - state_.rise, rising, parting}) > throw_speed;
            clings_ = state_.grounded != 0 && !thrown &&
                      footing_.has_floor_below((velocity_ - touch.velocity) * dt_);
            if (clings_ || parting * dt_ < touching) ground_ = support;
        }
        state_.grounded = ground_ ? 1 : 0;
        state_.jump_grace = ground_ ? jump_leeway : std::max(state_.jump_grace - dt_, 0.0f);
        if (ground_) state_.carried = ground_->touch->velocity;
    }

    static bool is_steep_slope(const Touch& touch) {
        return touch.kind == Touch::Kind::wall && touch.normal.y > 0.02f &&
               !touch.body.is_dynamic();
    }

    /// A slope that is too steep stops it as a wall would, or a run-up would carry it up.
    void stop_at_slopes() {
        for (const Touch& touch : footing_.touches()) {
            if (!is_steep_slope(touch)) continue;
            const Vec3 out = level(touch.normal);
            const float excess = -dot(out, velocity_ - touch.velocity) - touch.gap / dt_;
            if (excess > 0) velocity_ += out * (excess / length_squared(out));
        }
    }

    /// The level velocity to gain over this tick.
    [[nodiscard]] Vec3 walk() const {
        if (!ground_ && stick_ == Vec3{}) return {};
        const float speed = (input_.buttons & button::run) != 0 ? def_.run_speed : def_.speed;
        Vec3 wish = stick_ * speed;
        for (const Touch& touch : footing_.touches()) {
            if (!is_steep_slope(touch) || touch.gap > touching) continue;
            const Vec3 out = normalize(level(touch.normal));
            wish -= out * std::min(dot(wish, out), 0.0f);
        }
        const float acceleration = ground_ ? def_.acceleration : def_.air_acceleration;
        Vec3 gain = capped(level(state_.carried + wish - velocity_), acceleration * dt_);

        // One who stands resists with half the strength of one who walks, and so gives way.
        const float push = def_.max_push * (stick_ == Vec3{} ? 0.5f : 1) * dt_ / body_.mass;
        for (const Touch& touch : footing_.touches()) {
            const bool pushable = touch.kind == Touch::Kind::wall && touch.body.is_dynamic();
            if (!pushable || touch.gap > touching) continue;
            const Vec3 out = level(touch.normal);
            gain += out * std::max(-dot(gain, out) - push, 0.0f);
        }
        const bool rests = stick_ == Vec3{} && hold_on_slope() == Vec3{};
        return rests && length(gain) < negligible ? Vec3{} : gain;
    }

    bool jump() {
        const bool held = (input_.buttons & button::jump) != 0;
        const bool pressed = held && state_.jump_held == 0;
        state_.jump_held = held ? 1 : 0;
        state_.jump_wish = pressed ? jump_leeway : std::max(state_.jump_wish - dt_, 0.0f);
        if (state_.jump_wish <= 0 || state_.jump_grace <= 0 || def_.jump_height == 0) return false;

        const float speed = std::sqrt(2 * std::abs(gravity_.y) * def_.jump_height);
        // Running uphill it already rises, and must still leave the ground.
        velocity_.y = std::max(state_.carried.y + speed, velocity_.y + speed / 2);
        state_.jump_wish = state_.jump_grace = state_.grounded = 0;
        return true;
    }

    void follow_ground() {
        const Touch& touch = *ground_->touch;
        const float rising = velocity_.y - touch.velocity.y;
        const float most = std::max(step_speed, length(level(velocity_ - touch.velocity)));
        const float climb = capped(ground_->climb, most);
        float change = 0;
        if (climb < rising) {
            if (clings_) change = climb - rising;
        } else if (stick_ != Vec3{}) {
            // Stopping a fall is left to the solver, so that the ground feels the landing.
            change = std::max(climb - std::max(rising, 0.0f), 0.0f);
        }
        if (std::abs(change) * dt_ > 2e-4f) velocity_.y += capped(change, leg_acceleration * dt_);
    }

    /// The force that friction would give against the part of gravity that runs along the ground.
    [[nodiscard]] Vec3 hold_on_slope() const {
        const Vec3 normal = ground_->touch->normal;
        const Vec3 downhill = gravity_ - normal * dot(gravity_, normal);
        return length(downhill) * dt_ < 1e-5f ? Vec3{} : downhill * -body_.mass;
    }

    void turn() {
        float spin = input_.axis(Axis::yaw) * def_.turn_speed / 4;
        if (stick_ != Vec3{}) {
            const Vec3 facing = rotate(body_.rotation, Vec3{0, 0, -1});
            const float angle = arc_tangent(cross(facing, heading_).y, dot(facing, heading_));
            spin = capped(angle / (turn_time + dt_), def_.turn_speed);
        } else if (ground_) {
            spin += ground_->touch->body.spin.y;
        }
        const float change = spin - body_.angular_velocity.y;
        if (std::abs(change) < negligible) return;
        (void)world_.add_torque(id_, up * capped(change, def_.turn_speed),
                                ForceMode::velocity_change);
    }

    const CharacterDef& def_;
    control::State<CharacterDef>& state_;
    World& world_;
    BodyId id_;
    const BodyDef& body_;
    const Input& input_;
    float dt_;
    Vec3 gravity_, stick_, heading_;
    Footing footing_;
    Vec3 velocity_;  ///< With what the legs have so far changed at once.
    std::optional<Support> ground_;
    bool clings_ = false;  ///< Whether it may pull itself down to the ground.
};

}  // namespace

Status validate(const CharacterDef& def) {
    return check({{"speed", def.speed},
                  {"run_speed", def.run_speed},
                  {"acceleration", def.acceleration},
                  {"air_acceleration", def.air_acceleration},
                  {"turn_speed", def.turn_speed, 0, 100},
                  {"jump_height", def.jump_height},
                  {"step_height", def.step_height, 0, 10},
                  {"max_slope", def.max_slope, 0, 1.5f},
                  {"max_push", def.max_push, 0, 1e12f}});
}

ControlReport control::drive(const CharacterDef& def, State<CharacterDef>& state, World& world,
                             BodyId body, const Input& input, std::span<const Push> pushes) {
    std::optional<BodyDef> now = world.body_def(body);
    if (now && now->type == BodyType::dynamic) {
        if (now->friction != 0 || !now->lock_rotation.x || !now->lock_rotation.z) {
            now->friction = 0;
            now->lock_rotation.x = now->lock_rotation.z = true;
            (void)world.redefine_body(body, *now);
        }
        Stride(def, state, world, body, *now, input).take();
    }
    return refuse_forces(input, pushes);
}

}  // namespace fulcrum
