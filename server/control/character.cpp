// The solver keeps a character out of things and passes its weight on. The legs add what a
// frictionless capsule lacks: traction, the climb over steps, and a hold on ground that drops away.
#include <fulcrum/control/character.hpp>

#include <algorithm>
#include <utility>

#include "control/crouch.hpp"
#include "control/ground.hpp"
#include "control/ground_probe.hpp"
#include "control/posture.hpp"
#include "control/steering.hpp"
#include "control/water.hpp"

namespace fulcrum {
namespace {

using control::GroundProbe, control::Ground, control::RigidBody, control::Support, control::Timing,
    control::NearContact, control::Posture, control::Vertical, control::Water, control::capped,
    control::refuse_forces, control::step_speed, control::touching;

constexpr float jump_leeway = 0.1f;      // s by which a press may be early or late
constexpr float leg_speed = 16;          // m/s that the legs can add up or down in a tick
constexpr float throw_speed = 1.5f;      // m/s; an outside kick of more lifts it off its feet
constexpr float least_lift = 0.1f;       // m/s^2 beyond gravity that a steady force needs for that
constexpr float max_yaw_load = 100;      // rad/s^2 that it stands against
constexpr float stop_time = 0.025f;      // s; the least in which it closes on a steep slope
constexpr float turn_time = 0.068f;      // s
constexpr float aim_tolerance = 1e-3f;   // rad by which it may face away from its aim, and sleep
constexpr float ledge_clearance = 0.1f;  // m by which its feet clear an edge as it climbs out

/// The share of its strength that the legs keep on ground of this friction. On ice they have about
/// the grip of a contact, and on a usual floor far more.
float grip_on(float friction) {
    const float share = std::min(friction / Material{}.friction, 1.0f);
    return share * std::sqrt(share);
}

/// The way to walk, which is level. What is left of a stick that points straight up is rounding.
Vec3 level_stick(const Input& input, const Vertical& vertical) {
    const Vec3 stick = capped(vertical.level(control::stick_of(input)), 1);
    return length_squared(stick) > 1e-10f ? stick : Vec3{};
}

/// One tick of a character that is not stunned.
class CharacterStep {
public:
    CharacterStep(const CharacterDef& def, CharacterDef::State& state, const ControlTick& tick,
                  BodyDef& body, const Vertical& vertical, Vec3 gravity)
        : def_(def),
          state_(state),
          world_(tick.world),
          body_(body),
          input_(tick.input),
          vertical_(vertical),
          self_(world_, tick.body, body),
          dt_(1 / world_.def().tick_rate),
          gravity_(gravity),
          stick_(level_stick(input_, vertical)),
          heading_(stick_ == Vec3{} ? stick_ : normalize(stick_)),
          probe_(def, world_, self_, body, vertical,
                 state.grounded != 0 || state.swimming != 0 ? heading_ : Vec3{},
                 length(level(body.velocity - state.carried)) + def.acceleration * dt_),
          velocity_(body.velocity) {}

    void run() {
        find_support();
        find_water();
        const bool strives = state_.swimming != 0 ? swim() : go_on_foot();
        const float turning = wished_turn();
        turn(turning);
        state_.rise = upward(velocity_);

        const bool stirs = strives || turning != 0 || stick_ != Vec3{};
        if (stirs) (void)world_.wake(self_.id);
        if (stirs && ground_) ground_->wake(world_);
        world_.exert(self_.id, effort_);
        if (ground_) ground_->commit(world_);
    }

private:
    [[nodiscard]] Vec3 up() const { return vertical_.up(); }
    [[nodiscard]] float upward(Vec3 v) const { return vertical_.of(v); }
    [[nodiscard]] Vec3 level(Vec3 v) const { return vertical_.level(v); }
    /// The velocity that it has when it stands on the ground that it last stood on.
    [[nodiscard]] Vec3 drift() const { return state_.carried + state_.belt; }

    /// On the ground or in the air. True if it must be awake though the stick is released.
    bool go_on_foot() {
        if (support_) {
            ground_.emplace(world_, support_->touch->body, self_);
            foot_ = vertical_.abreast(self_.centre, support_->touch->point);
        }
        weigh_load();
        if (support_) {
            state_.carried = support_->touch->velocity;
            state_.belt = support_->touch->belt;
            stop_at_slopes();
        }
        const Vec3 mean_gain = walk();
        if (support_) support_ = probe_.support(velocity_ + mean_gain).value_or(*support_);
        const bool jumps = jump();
        if (!jumps && support_) {
            follow_ground(mean_gain);
            hold_on_slope();
        }
        return jumps || (support_ && state_.belt != Vec3{} && strength() > 0);
    }

    void find_water() {
        const std::optional<FluidSample> fluid = world_.fluid_on(self_.id);
        const bool is_thin = fluid && fluid->density < Water::least_density;
        if (!is_thin) world_.ignore_liquids(self_.id);
        if (fluid && !is_thin) water_.emplace(*fluid, vertical_, body_, self_.centre);
        std::optional<float> floor;
        if (support_) {
            const NearContact& touch = *support_->touch;
            floor = touch.kind == NearContact::Kind::step ? -touch.rise : touch.gap / touch.upward;
        }
        state_.swimming = water_ && water_->bears(state_.swimming != 0, floor) ? 1 : 0;
    }

    /// True if it must be awake.
    bool swim() {
        const Water& water = water_.value();
        support_.reset();
        state_.grounded = state_.jump_wish = state_.jump_grace = state_.planted = 0;
        state_.jump_held = (input_.buttons & button::jump) != 0 ? 1 : 0;
        state_.carried = water.flow();
        state_.belt = state_.load = {};
        state_.yaw_load = 0;
        if (climb_out(water)) return true;

        const Vec3 course = water.course(def_, input_);
        const Vec3 wanted = level(clear_of_slopes(level(course))) + up() * upward(course);
        const Vec3 gain = (wanted - velocity_) * control::closed_within(dt_, Water::response);
        exert(within_push(gain) * self_.mass, 0);
        effort_.force -= gravity_ * self_.mass;
        return water.is_stroked(input_) || water.flow() != Vec3{};
    }

    bool climb_out(const Water& water) {
        if (state_.jump_held == 0 || water.wading() >= 1) return false;
        const auto ledge = probe_.ledge_ahead(heading_, water.depth() + def_.jump_height);
        if (!ledge) return false;
        const float height = std::max(*ledge, 0.0f) + ledge_clearance;
        rise_by(std::sqrt(2 * length(gravity_) * height) - upward(velocity_));
        state_.swimming = 0;
        return true;
    }

    void find_support() {
        const float lift = std::exchange(state_.lift, 0);
        const std::optional<Support> support = probe_.support(velocity_);
        // An edge that it climbs lifts it too, and so do its own corners as it turns on a slope.
        const Vec3 arm = support ? narrow(support->touch->point - self_.centre) : Vec3{};
        const float swing = support ? dot(cross(self_.spin, arm), support->touch->normal) : 0;
        const bool kicked =
            upward(velocity_) - state_.rise > throw_speed + lift + 2 * std::abs(swing);
        // Once may be a bump that it has left within the tick.
        const bool is_lifted = support && seems_lifted(*support);
        const bool was_lifted = std::exchange(state_.was_lifted, is_lifted ? 1.0f : 0.0f) != 0;
        if (support) {
            const NearContact& touch = *support->touch;
            const float rising = upward(velocity_ - touch.velocity);
            const float parting = rising - support->climb;
            const bool thrown =
                (kicked && std::min(rising, parting) > throw_speed) || (is_lifted && was_lifted);
            clings_ = state_.grounded != 0 && !thrown &&
                      (touch.kind == NearContact::Kind::crevice ||
                       probe_.has_floor_below((velocity_ - touch.velocity) * dt_));
            if (clings_ || parting * dt_ < touching) support_ = support;
        }
        // The speed with which it took a step must not carry it into the air beyond.
        if (!clings_ && !kicked && lift > 0) {
            rise_by(std::min(upward(state_.carried - velocity_), 0.0f));
        }
        state_.grounded = support_ ? 1 : 0;
        state_.jump_grace = support_ ? jump_leeway : std::max(state_.jump_grace - dt_, 0.0f);
    }

    /// Whether it has just gained upward speed with nothing under it, as from a fan or a jet.
    [[nodiscard]] bool seems_lifted(const Support& support) const {
        const float gain = upward(velocity_) - state_.rise - least_lift * dt_;
        if (gain <= 0 || upward(velocity_ - support.touch->velocity) <= support.climb) return false;
        // On a planet, up itself has turned since.
        const Vec3 before = world_.gravity_at(self_.centre - widen(velocity_ * dt_));
        const Vec3 now = world_.gravity_at(self_.centre);
        if (gain * length(now) <= length(velocity_) * length(now - before)) return false;
        std::vector<ContactPoint> contacts;
        world_.contacts(self_.id, contacts);
        return std::ranges::none_of(contacts, [&](const ContactPoint& contact) {
            return contact.force > 0 && upward(contact.normal) < -0.02f;
        });
    }

    /// The velocity that takes it round with turning ground, less that of the last tick.
    [[nodiscard]] Vec3 swerve() const {
        const RigidBody& ground = ground_->body();
        return level(ground.mean_velocity_at(foot_, dt_) - ground.mean_velocity_at(foot_, -dt_));
    }

    /// Learns what pushes it while it stands, or each tick's push would move it a little.
    void weigh_load() {
        if (!support_ || stick_ != Vec3{} || input_.axis(Axis::yaw) != 0) state_.yaw_load = 0;
        if (!support_ || stick_ != Vec3{}) {
            state_.load = {};
            return;
        }
        if (state_.planted != 0 && !body_.asleep) {
            // Dynamic ground has changed its velocity within the tick, and other ground after it.
            const Vec3 expected = ground_->body().is_dynamic()
                                      ? support_->touch->velocity - swerve()
                                      : state_.carried;
            const Vec3 slip =
                ground_->impulse_for(level(velocity_ - expected - state_.belt), foot_) / self_.mass;
            state_.load += control::load_change(level(slip), dt_);
            if (input_.axis(Axis::yaw) == 0 && !body_.lock_rotation.y) {
                const Vec3 twist = control::y_axis * (self_.spin.y - ground_->body().spin.y);
                state_.yaw_load =
                    capped(state_.yaw_load + control::load_change(twist, dt_).y, max_yaw_load);
            }
        }
        Vec3 hold = within_strength(state_.load * -dt_);
        for (const NearContact& touch : probe_.touches()) {
            if (!is_against(touch) || touch.body.is_dynamic()) continue;
            hold -= touch.out * std::min(dot(hold, touch.out), 0.0f);
        }
        state_.load = hold / -dt_;
    }

    static bool is_against(const NearContact& touch) {
        return touch.kind == NearContact::Kind::wall && touch.gap <= touching;
    }

    static bool is_steep_slope(const NearContact& touch) {
        return touch.kind == NearContact::Kind::wall && touch.upward > 0.02f &&
               !touch.body.is_dynamic();
    }

    /// A slope that is too steep stops it as a wall would, or a run-up would carry it up.
    void stop_at_slopes() {
        const Vec3 before = velocity_;
        velocity_ = clear_of_slopes(velocity_);
        effort_.impulse += (velocity_ - before) * self_.mass;
    }

    /// The nearest level velocity that does not take it into a steep slope within the tick.
    [[nodiscard]] Vec3 clear_of_slopes(Vec3 velocity) const {
        // In a corner, leaving one slope may lead into the next.
        constexpr int passes = 16;
        bool changed = true;
        for (int pass = 0; pass < passes && changed; ++pass) {
            changed = false;
            for (const NearContact& touch : probe_.touches()) {
                if (!is_steep_slope(touch)) continue;
                // Some gap is left, or the solver would turn the last of the speed up the slope.
                const float allowed = touch.gap / std::max(1.5f * dt_, stop_time);
                const float excess = -dot(touch.out, velocity - touch.velocity) - allowed;
                if (excess <= 1e-5f) continue;
                velocity += touch.out * (excess / length_squared(touch.out));
                changed = true;
            }
        }
        return velocity;
    }

    /// Cuts a level gain of velocity down to what the legs can give in a tick.
    [[nodiscard]] Vec3 within_strength(Vec3 gain) const {
        return within_push(capped(gain, strength()));
    }

    /// Cuts down the part of it that pushes against dynamic bodies.
    [[nodiscard]] Vec3 within_push(Vec3 gain) const {
        // One who stands resists with half the strength of one who walks, and so gives way.
        const float push = def_.max_push * (stick_ == Vec3{} ? 0.5f : 1) * dt_ / self_.mass;
        for (const NearContact& touch : probe_.touches()) {
            if (!is_against(touch) || !touch.body.is_dynamic()) continue;
            gain += touch.out * std::max(-dot(gain, touch.out) - push, 0.0f);
        }
        return gain;
    }

    [[nodiscard]] float strength() const {
        return (support_ ? def_.acceleration * grip_on(support_->touch->friction)
                         : def_.air_acceleration) *
               dt_;
    }

    /// m/s at full stick.
    [[nodiscard]] float top_speed() const {
        const bool runs = (input_.buttons & button::run) != 0;
        const float dry = state_.crouching != 0 ? def_.crouch_speed
                          : runs                ? def_.run_speed
                                                : def_.speed;
        return water_ ? dry - std::max(dry - def_.swim_speed, 0.0f) * water_->wading() : dry;
    }

    /// Returns what it adds to the mean velocity over this tick.
    Vec3 walk() {
        state_.planted = 0;
        if (!support_ && stick_ == Vec3{}) return {};
        Vec3 wanted = level(clear_of_slopes(drift() + stick_ * top_speed()) - velocity_);
        // Steering in the air must not slow a slide down a steep slope, or it could hang there.
        for (const NearContact& touch : probe_.touches()) {
            if (support_ || !is_steep_slope(touch) || !is_against(touch)) continue;
            wanted -=
                touch.out * (std::min(dot(wanted, touch.out), 0.0f) / length_squared(touch.out));
        }
        const Vec3 hold = state_.load * -dt_;
        const Vec3 gain = within_strength(wanted + hold);
        if (gain != wanted + hold || strength() == 0) {
            step_off(gain, 0);
            return gain * 0.5f;
        }
        // At full strength it is done within a part of the tick. The swerve comes at once, since a
        // chord has one velocity from end to end.
        const float needed = length(support_ ? wanted - swerve() : wanted) / strength();
        const float at_once = std::max(1 - needed, 0.0f);
        step_off(wanted, at_once);
        exert(hold * self_.mass, 0);
        state_.planted = stick_ == Vec3{} ? 1 : 0;
        return wanted * ((1 + at_once) / 2);
    }

    /// Changes its velocity relative to the ground, which gives way if it is loose.
    void step_off(Vec3 change, float at_once) {
        exert(ground_ ? ground_->impulse_for(change, foot_) : change * self_.mass, at_once);
    }

    void exert(Vec3 impulse, float at_once) {
        const Timing timing{dt_, at_once};
        timing.add(effort_, impulse);
        if (ground_) ground_->push(-impulse, foot_, timing);
    }

    void rise_by(float change) {
        const float before = upward(effort_.impulse);
        step_off(up() * change, 1);
        velocity_ += up() * ((upward(effort_.impulse) - before) / self_.mass);
    }

    bool jump() {
        const bool held = (input_.buttons & button::jump) != 0;
        const bool pressed = held && state_.jump_held == 0;
        state_.jump_held = held ? 1 : 0;
        state_.jump_wish = pressed ? jump_leeway : std::max(state_.jump_wish - dt_, 0.0f);
        if (state_.jump_wish <= 0 || state_.jump_grace <= 0 || def_.jump_height == 0) return false;

        const float speed = std::sqrt(2 * length(gravity_) * def_.jump_height);
        // Running uphill it already rises, and must still leave the ground.
        rise_by(std::max(upward(drift()) + speed - upward(velocity_), speed / 2));
        state_.jump_wish = state_.jump_grace = state_.grounded = state_.planted = 0;
        return true;
    }

    void follow_ground(Vec3 mean_gain) {
        const NearContact& touch = *support_->touch;
        const float rising = upward(velocity_ - touch.velocity);
        const float pace = length(level(velocity_ + mean_gain - touch.velocity));
        const float most = std::max(step_speed, 1.5f * pace);
        const float climb = capped(support_->climb, most);
        float change = 0;
        if (climb < rising) {
            if (clings_) change = std::clamp(support_->drop - rising, climb - rising, 0.0f);
        } else if (stick_ != Vec3{}) {
            // Stopping a fall is left to the solver, so that the ground feels the landing. On the
            // way down stairs, though, each edge would turn the descent into more speed.
            change = std::max(climb - (clings_ ? rising : std::max(rising, 0.0f)), 0.0f);
        }
        if (std::abs(change) * dt_ > 2e-4f) rise_by(capped(change, leg_speed));
        if (touch.kind == NearContact::Kind::step)
            state_.lift = std::max(upward(velocity_ - touch.velocity), 0.0f);
    }

    /// Whether a slope is too slippery for the legs, and would be for a crate too. `downhill` is
    /// the part of `pull` that runs along it.
    [[nodiscard]] bool slips(const NearContact& touch, Vec3 pull, float downhill) const {
        const float grip = grip_on(touch.friction);
        return touch.kind != NearContact::Kind::step && grip < 1 &&
               downhill > def_.acceleration * grip &&
               downhill > -touch.friction * dot(pull, touch.normal);
    }

    /// Gives what friction would, against the part of gravity that runs along the ground.
    void hold_on_slope() {
        const NearContact& touch = *support_->touch;
        if (probe_.is_seam(touch)) return;
        const control::Platform& platform = ground_->platform();
        const Vec3 pull = gravity_ - platform.slide;
        const Vec3 downhill = pull - touch.normal * dot(pull, touch.normal);
        if (length(downhill) < 1e-4f || slips(touch, pull, length(downhill))) return;
        if (platform.afloat) return step_off(downhill * -dt_, 0);
        const Vec3 slide = downhill * (self_.mass + probe_.riders_mass());
        effort_.force -= slide;
        if (touch.kind == NearContact::Kind::crevice || touch.body.id != ground_->body().id) return;
        // With the contact's push it makes up the weight. Taken abreast of the ground's centre, it
        // does not roll a ball away.
        const float depth = dot(narrow(touch.point - touch.body.centre), touch.normal);
        ground_->balance(slide, touch.point - widen(touch.normal * depth));
    }

    /// The level way that its aim looks, if it is to face that.
    [[nodiscard]] std::optional<Vec3> aimed_way() const {
        if (def_.facing != Facing::aim || !input_.aim) return std::nullopt;
        if (up() != control::y_axis) return level(input_.aim_direction());
        const SinCos yaw = sin_cos(input_.aim_yaw());  // It holds even when it looks straight up.
        return Vec3{-yaw.sin, 0, -yaw.cos};
    }

    /// rad to the left, from where it faces to a level way.
    [[nodiscard]] float angle_to(Vec3 way) const {
        const Vec3 facing = rotate(body_.rotation, Vec3{0, 0, -1});
        return length_squared(way) > 1e-6f
                   ? arc_tangent(upward(cross(facing, way)), dot(facing, way))
                   : 0;
    }

    /// rad/s to the left.
    [[nodiscard]] float wished_turn() const {
        if (state_.yaw_locked != 0) return 0;
        const std::optional<Vec3> aim = aimed_way();
        if (!aim && stick_ == Vec3{}) return input_.axis(Axis::yaw) * def_.turn_speed / 4;
        const float angle = angle_to(aim.value_or(heading_));
        if (std::abs(angle) < aim_tolerance && stick_ == Vec3{}) return 0;
        return capped(angle * control::closed_within(dt_, turn_time) / dt_, def_.turn_speed);
    }

    /// With no way to face, it also turns with the ground.
    void turn(float spin) {
        if (state_.yaw_locked != 0) return;
        if (aimed_way()) {
            state_.yaw_load = 0;
        } else if (support_ && stick_ == Vec3{}) {
            spin += upward(support_->touch->body.spin);
        }
        // A corner that spun into a slope would strike it, and throw the body downhill.
        const bool upright = control::posture_of(state_) == Posture::upright;
        const bool spins = upright && !(support_ && probe_.is_cornered_on_slope());
        if (upright) spin_at(spins ? spin : 0);
        if (!spins && std::abs(spin) > aim_tolerance) {
            control::turn_body(world_, self_.id, body_, up(), up() * (spin * dt_));
        }
    }

    /// About +y. Loose ground is spared the reaction to the turn itself, as it is under any other
    /// vertical: it would be jolted, and then get it all back as the turn ends.
    void spin_at(float spin) {
        const float change = capped(spin - self_.spin.y, def_.turn_speed);
        const Vec3 inertia = control::y_axis * self_.inertia.y.y;
        effort_.angular_impulse += inertia * change;
        effort_.torque -= inertia * state_.yaw_load;
        if (ground_) ground_->twist(inertia * state_.yaw_load);
    }

    const CharacterDef& def_;
    CharacterDef::State& state_;
    World& world_;
    BodyDef& body_;
    const Input& input_;
    const Vertical& vertical_;
    RigidBody self_;
    float dt_;
    Vec3 gravity_, stick_, heading_;
    GroundProbe probe_;
    Vec3 velocity_;  ///< With the stops at slopes and the rise so far.
    std::optional<Support> support_;
    std::optional<Water> water_;
    std::optional<Ground> ground_;  ///< What it pushes off, at `foot_`.
    DVec3 foot_{};
    Effort effort_;
    bool clings_ = false;  ///< Whether it may pull itself down to the ground.
};

}  // namespace

ControlReport CharacterDef::step(State& state, const ControlTick& tick) const {
    ControlReport report = refuse_forces(tick.input, tick.pushes);
    std::optional<BodyDef> body = tick.world.body_def(tick.body);
    if (!body || body->type != BodyType::dynamic) return report;

    const Shape shape = body->shape;
    const Vec3 gravity = tick.world.gravity_on(tick.body);
    const Vertical vertical = control::hold_posture(*this, state, tick, gravity, *body);
    if (control::is_crouched(shape) != control::is_crouched(body->shape)) {
        report.former_shape = shape;
    }
    const bool stunned = control::is_stunned(state);
    if (!stunned) CharacterStep(*this, state, tick, *body, vertical, gravity).run();
    report.status = {state.grounded != 0, state.crouching != 0, state.swimming != 0, stunned};
    return report;
}

}  // namespace fulcrum
