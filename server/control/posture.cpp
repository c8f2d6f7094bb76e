#include "control/posture.hpp"

#include <algorithm>

#include "control/crouch.hpp"
#include "control/rigid_body.hpp"
#include "control/steering.hpp"

namespace fulcrum {
namespace control {
namespace {

constexpr float tumbling_friction = 0.6f;
constexpr float righting_speed = 6;        // rad/s
constexpr float negligible_tilt = 2e-4f;   // rad
constexpr float longest_turn = 0.1f;       // rad at a time, so that no end passes through a floor
constexpr float tolerated_depth = 0.004f;  // m
constexpr float least_gravity = 1e-3f;     // m/s^2 that still says which way is up

void set_posture(CharacterDef::State& state, Posture posture) {
    state.posture = static_cast<float>(posture);
}

/// The body's own lock shows only while it is upright.
void note_yaw_lock(CharacterDef::State& state, const BodyDef& body) {
    if (posture_of(state) == Posture::upright) state.yaw_locked = body.lock_rotation.y ? 1 : 0;
}

/// False if there was nothing to change.
bool fit(const CharacterDef& def, const CharacterDef::State& state, World& world, BodyId id,
         BodyDef& body) {
    const bool tumbles = is_stunned(state);
    const float friction = tumbles ? tumbling_friction : 0;
    const Combine combine = tumbles ? Combine::unspecified : Combine::multiply;
    const bool holds_yaw = posture_of(state) != Posture::upright || state.yaw_locked != 0;
    const AxisLocks locks = tumbles ? AxisLocks{} : AxisLocks{true, holds_yaw, true};
    bool changed = body.friction != friction || body.friction_combine != combine ||
                   body.lock_rotation != locks;
    if (state.crouching != 0) {
        changed |= crouch(body, def.crouch_height);
    } else if (is_crouched(body.shape)) {
        body = standing(std::move(body));
        changed = true;
    }
    if (!changed) return false;
    body.friction = friction, body.friction_combine = combine, body.lock_rotation = locks;
    (void)world.redefine_body(id, body);
    body = world.body_def(id).value();
    return true;
}

/// Stands a body that has been put down tilted on its lowest point, with its heading kept.
void stand_up(World& world, BodyId id, BodyDef& body) {
    // x^2 + z^2 is sin^2 of half the tilt, and (0, y, 0, w) is the turn about the vertical.
    constexpr float negligible = negligible_tilt * negligible_tilt / 4;
    const Quat q = body.rotation;
    if (q.x * q.x + q.z * q.z < negligible) return;
    const bool has_heading = q.y * q.y + q.w * q.w > negligible;
    const Quat upright = has_heading ? normalize(Quat{0, q.y, 0, q.w}) : Quat{};
    const float rise = shape_bounds(body.shape, q).min.y - shape_bounds(body.shape, upright).min.y;
    (void)world.teleport(id, {body.position + DVec3{0, rise, 0}, upright});
    body = world.body_def(id).value();
}

/// Moves `pose` out of all that is firm. False if it is wedged there.
bool move_clear(const World& world, BodyId id, const BodyDef& body, Vec3 up, Pose& pose) {
    constexpr int passes = 12;
    std::vector<ContactPoint> points;
    for (int pass = 0; pass < passes; ++pass) {
        points.clear();
        world.collide(body.shape, pose, 0, {body.filter.mask, {&id, 1}}, points);
        std::erase_if(points, [&](const ContactPoint& point) {
            return point.separation >= -tolerated_depth ||
                   !is_firm(world.body_def(point.b).value(), body);
        });
        if (points.empty()) return true;
        const ContactPoint& deepest =
            *std::ranges::min_element(points, {}, &ContactPoint::separation);
        // From a floor it goes straight up, so that it keeps its spot on a slope.
        const float upward = -dot(deepest.normal, up);
        const Vec3 way = upward > 0.6f ? up / upward : -deepest.normal;
        pose.position -= widen(way * deepest.separation);
    }
    return false;
}

/// With no gravity it keeps the vertical that it has, unless a stun has made it lose that.
Vec3 up_for(Posture posture, Vec3 gravity, const BodyDef& body) {
    if (length(gravity) < least_gravity) {
        return posture == Posture::leaning ? rotate(body.rotation, y_axis) : y_axis;
    }
    return gravity.x == 0 && gravity.z == 0 && gravity.y < 0 ? y_axis : -normalize(gravity);
}

/// A capsule would balance on its end. It falls the way that it is going, or else on its back.
void topple(World& world, BodyId id, const BodyDef& body, const Vertical& vertical, Vec3 gravity) {
    constexpr float slow = 0.5f, least_spin = 2;  // m/s and rad/s
    const Aabb bounds = shape_bounds(body.shape);
    // Enough to tip a box that is a third as wide as it is high.
    const float spin =
        std::max(2 * std::sqrt(length(gravity) / (bounds.max.y - bounds.min.y)), least_spin);
    if (length(vertical.level(body.angular_velocity)) >= spin) return;
    Vec3 way = vertical.level(body.velocity);
    if (length(way) < slow) way = rotate(body.rotation, Vec3{0, 0, 1});
    const Vec3 axis = cross(vertical.up(), way);
    if (length(axis) < 0.1f) return;  // It lies already.
    const Vec3 turning = vertical.up() * vertical.of(body.angular_velocity);
    (void)world.set_angular_velocity(id, turning + normalize(axis) * spin);
}

/// Turns its +y towards the vertical.
void lean(CharacterDef::State& state, World& world, BodyId id, BodyDef& body, Vec3 up, float dt) {
    const Vec3 tilt =
        turn_from(rotate(body.rotation, y_axis), up, rotate(body.rotation, Vec3{1, 0, 0}));
    const float angle = length(tilt), most = righting_speed * dt;
    if (angle >= negligible_tilt && !turn_body(world, id, body, up, capped(tilt, most))) {
        if (posture_of(state) == Posture::rising) state.crouching = 1;
    } else if (angle <= most) {
        set_posture(state, up == y_axis ? Posture::upright : Posture::leaning);
    }
}

}  // namespace

Posture posture_of(const CharacterDef::State& state) {
    constexpr auto last = static_cast<float>(Posture::rising);
    return static_cast<Posture>(static_cast<int>(std::clamp(state.posture, 0.0f, last)));
}

bool is_stunned(const CharacterDef::State& state) {
    return posture_of(state) == Posture::toppling || posture_of(state) == Posture::tumbling;
}

bool turn_body(World& world, BodyId id, BodyDef& body, Vec3 up, Vec3 turn) {
    const int pieces = 1 + static_cast<int>(std::min(length(turn), pi) / longest_turn);
    const Quat piece = from_rotation_vector(turn / static_cast<float>(pieces));
    Pose pose{body.position, body.rotation};
    int done = 0;
    for (; done < pieces; ++done) {
        Pose next{pose.position, normalize(piece * pose.rotation)};
        if (!move_clear(world, id, body, up, next)) break;
        pose = next;
    }
    if (done > 0 && world.teleport(id, pose)) body = world.body_def(id).value();
    return done == pieces;
}

Vertical hold_posture(const CharacterDef& def, CharacterDef::State& state, const ControlTick& tick,
                      Vec3 gravity, BodyDef& body) {
    World& world = tick.world;
    const float dt = 1 / world.def().tick_rate;
    note_yaw_lock(state, body);
    if (is_stunned(state) && state.stun < dt / 2) {
        state.stun = 0;
        set_posture(state, Posture::rising);
    }
    const Vertical vertical(up_for(posture_of(state), gravity, body));
    if (is_stunned(state)) {
        fit(def, state, world, tick.body, body);
        if (posture_of(state) == Posture::toppling)
            topple(world, tick.body, body, vertical, gravity);
        set_posture(state, Posture::tumbling);
        state.stun -= dt;
        (void)world.wake(tick.body);
        return vertical;
    }

    if (posture_of(state) == Posture::upright && vertical.up() == y_axis) {
        stand_up(world, tick.body, body);
    } else {
        if (posture_of(state) == Posture::upright) set_posture(state, Posture::leaning);
        lean(state, world, tick.body, body, vertical.up(), dt);
    }
    if ((tick.input.buttons & button::crouch) != 0 && state.swimming == 0) {
        state.crouching = 1;
    } else if (state.crouching != 0 && posture_of(state) != Posture::rising &&
               has_headroom(world, tick.body, body)) {
        state.crouching = 0;
    }
    fit(def, state, world, tick.body, body);
    return vertical;
}

}  // namespace control

bool CharacterDef::fit_body(const State& state, World& world, BodyId body) const {
    std::optional<BodyDef> now = world.body_def(body);
    return now && now->type == BodyType::dynamic && control::fit(*this, state, world, body, *now);
}

Status CharacterDef::stun(State& state, World& world, BodyId body, float seconds) const {
    if (!(seconds >= 0 && std::isfinite(seconds))) return Error{"seconds", "must be 0 or more"};
    if (seconds == 0 || control::is_stunned(state)) {
        state.stun = seconds;
        return {};
    }
    std::optional<BodyDef> now = world.body_def(body);
    if (!now || now->type != BodyType::dynamic) return Error{"body", "must be dynamic"};
    control::note_yaw_lock(state, *now);
    state = {.jump_held = state.jump_held,
             .crouching = state.crouching,
             .stun = seconds,
             .yaw_locked = state.yaw_locked};
    control::set_posture(state, control::Posture::toppling);
    // At once, so that a blow which follows can spin it.
    control::fit(*this, state, world, body, *now);
    return {};
}

}  // namespace fulcrum
