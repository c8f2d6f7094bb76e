// Scenes of jointed bodies.
#include <algorithm>

#include "families.hpp"
#include "tests/physics/ragdoll.hpp"

namespace fulcrum::search {
namespace {

/// Above this mass ratio, a light link between heavy ones whips about, and chaos soon follows.
constexpr float mild_ratio = 10;

/// Whether links that are let go at this angle swing nearly as a linear system, with no chaos.
bool is_gentle(float angle, float ratio) {
    return angle < 0.5f && ratio < mild_ratio;
}

/// s, for a pendulum of this length to swing from one side to the other
float half_swing(float length) {
    return pi * std::sqrt(length / gravity);
}

/// A unit vector in the plane z = 0, turned from straight down towards +x.
Vec3 from_plumb(float angle) {
    const SinCos turn = sin_cos(angle);
    return {turn.sin, -turn.cos, 0};
}

/// A bar between two points of one z. It stops short of both, to leave room for its neighbours.
int add_bar(Draft& draft, Vec3 from, Vec3 to, float radius, float mass) {
    const Vec3 along = to - from;
    return draft.add({.shape = draft.bar(0.45f * length(along), radius),
                      .position = (widen(from) + widen(to)) / 2.0,
                      .rotation = from_axis_angle(along_z, arc_tangent(-along.x, along.y)),
                      .mass = mass});
}

void add_hinge(Draft& draft, int a, int b, Vec3 anchor, const JointAxis& angle = {}) {
    draft.scene.joints.push_back({HingeJoint{angle}, a, b, widen(anchor), along_z});
}

/// Turns a crank of the scene's size at a steady speed, with torque to spare for `mass`.
JointAxis crank_motor(Draft& draft, float mass) {
    const float radius = draft.scene.size;
    const float speed = std::min(draft.natural_speed() / radius * draft.between(0.3f, 2), 20.0f);
    const float torque = 20 * mass * (gravity + speed * speed * radius) * radius;
    return {.motor = {draft.one_in(2) ? speed : -speed, torque}};
}

/// A crank drives a rod, whose other end is on a rocker or a piston. They lie side by side.
void draw_crank(Draft& draft, bool piston) {
    const float size = draft.choose_size(0.03f, 10), ratio = draft.mass_ratio();
    const float radius = size * draft.between(0.04f, 0.12f);
    const Vec3 layer = along_z * (2.5f * radius);
    const Vec3 masses{draft.mass(ratio), draft.mass(ratio), draft.mass(ratio)};
    const float base = size * draft.between(3, 4.5f), rocker = base * draft.between(0.55f, 0.75f);
    // With the crank upright, the rod is square to the rocker. That angle then stays within 40
    // degrees of square all the way round, so there is no dead point.
    const Vec3 pin = along_y * size, pivot = along_x * base, diagonal = pin - pivot;
    const float cosine = rocker / length(diagonal), sine = std::sqrt(1 - cosine * cosine);
    const Vec3 wrist =
        piston ? pivot : pivot + (diagonal * cosine + cross(diagonal, along_z) * sine) * cosine;

    const bool driven = !draft.one_in(4);
    const JointAxis drive = driven ? crank_motor(draft, dot(masses, {1, 1, 1})) : JointAxis{};
    const int crank = add_bar(draft, {}, pin, radius, masses.x);
    const int rod = add_bar(draft, pin + layer, wrist + layer, radius, masses.y);
    add_hinge(draft, no_body, crank, {}, drive);
    add_hinge(draft, crank, rod, pin);
    const Vec3 end = wrist + layer * 2.0f, foot = pivot + layer * 2.0f;
    if (piston) {
        const Box block{{size / 3, size / 4, radius}};
        const int body = draft.add({.shape = block, .position = widen(end), .mass = masses.z});
        draft.scene.joints.push_back({SliderJoint{}, no_body, body, widen(end), along_x});
    } else {
        add_hinge(draft, no_body, add_bar(draft, foot, end, radius, masses.z), foot);
    }
    add_hinge(draft, rod, rod + 1, end);

    draft.scene.promises.mirrors = {along_z};
    if (!driven) return draft.run_or_damp(10 * fall_time(size));
    const float turn_time = 2 * pi / std::abs(drive.motor.speed);
    draft.scene.promises.repeatable_for = std::min(turn_time, 1.5f);
    draft.run_for(std::clamp(3 * turn_time, 3.0f, 10.0f));
}

/// A motor drives an arm against the end of its hinge, or a ram against the end of its slider.
void draw_end_stop(Draft& draft) {
    const float size = draft.choose_size(0.03f, 20), mass = draft.least_mass();
    const int arm = add_bar(draft, {}, along_x * size, size * draft.between(0.04f, 0.2f), mass);
    const float stop = draft.between(0.3f, 1.5f), speed = draft.spread(1, 40);
    const float force = mass * gravity * draft.spread(2, 300);
    if (draft.one_in(3)) {
        const JointAxis travel{{0, stop * size}, {std::min(speed * size, 30.0f), force}};
        draft.scene.joints.push_back({SliderJoint{travel}, no_body, arm, {}, along_y});
    } else {
        add_hinge(draft, no_body, arm, {}, {{0, stop}, {speed, force * size}});
    }
    const float time = stop / speed + 2 * fall_time(size) + 0.25f;
    draft.scene.promises = {{along_z}, time};
    draft.run_for(time);
}

}  // namespace

/// A load on a chain. It hangs straight and may be jerked, or swings on joints of all kinds.
void draw_chain(Draft& draft) {
    const float size = draft.choose_size(0.05f, 5), ratio = draft.mass_ratio();
    const bool hangs = draft.one_in(2), uniform = hangs || draft.one_in(2);
    const float angle = hangs ? 0 : draft.spread(0.1f, pi / 2);
    const Vec3 along = from_plumb(angle), link = along * size;
    const JointKind kind = draft.one_in(2) ? JointKind{BallJoint{}} : HingeJoint{};
    const float radius = size * draft.between(0.08f, 0.2f);
    const int links = 2 + draft.below(9);
    for (int i = 0; i <= links; ++i) {
        const Vec3 top = link * static_cast<float>(i);
        if (i < links) {
            add_bar(draft, top, top + link, radius, draft.least_mass());
        } else {
            draft.add({.shape = Sphere{0.45f * size},
                       .position = widen(top + link / 2.0f),
                       .mass = draft.least_mass() * ratio});
        }
        uniform ? draft.scene.joints.push_back({kind, i - 1, i, widen(top), along_z})
                : draft.add_any_joint(i - 1, i, widen(top), along);
    }
    if (!hangs) {
        const float time = half_swing(size * static_cast<float>(links));
        if (uniform && is_gentle(angle, ratio)) draft.scene.promises.repeatable_for = time / 2;
        return draft.run_or_damp(2 * time);
    }
    if (draft.one_in(2)) {
        draft.scene.bodies.back().velocity.y = -draft.natural_speed() * draft.between(0.5f, 3);
    }
    draft.scene.promises = {{along_x, along_z}, 0.5f};
    draft.run_to_rest(0);
}

/// Slender bars of unequal length swing on parallel hinges.
void draw_pendulum(Draft& draft) {
    const float size = draft.choose_size(0.1f, 20), ratio = draft.mass_ratio();
    const float angle = draft.between(0.1f, 2), radius = size * draft.spread(0.015f, 0.05f);
    const int bars = 1 + draft.below(3);
    Vec3 top;
    for (int i = 0; i < bars; ++i) {
        const Vec3 end = top + from_plumb(angle) * (size * draft.between(0.25f, 1));
        // Each has its own layer, so that they pass each other.
        const Vec3 layer = along_z * (2.5f * radius * static_cast<float>(i == 2));
        add_bar(draft, top + layer, end + layer, radius, draft.mass(ratio));
        add_hinge(draft, i - 1, i, top);
        top = end;
    }
    // One bar is never chaotic.
    const float time = half_swing(length(top));
    draft.scene.promises = {{along_z}, bars == 1 ? 2 * time : is_gentle(angle, ratio) ? time : 0};
    draft.run_or_damp(8 * time);
}

/// Blocks are welded end to end, out from a wall or between two.
void draw_beam(Draft& draft) {
    const float size = draft.choose_size(0.05f, 5), ratio = draft.mass_ratio();
    const float radius = size * draft.between(0.08f, 0.3f);
    const Vec3 block = from_plumb(draft.one_in(2) ? pi / 2 : draft.between(0.5f, pi)) * size;
    const int count = 2 + draft.below(9);
    Vec3 end;
    for (int i = 0; i < count; ++i, end += block) {
        add_bar(draft, end, end + block, radius, draft.mass(ratio));
        draft.scene.joints.push_back({FixedJoint{}, i - 1, i, widen(end)});
    }
    if (draft.one_in(4))
        draft.scene.joints.push_back({FixedJoint{}, no_body, count - 1, widen(end)});
    draft.scene.promises = {{along_z}, 0.75f};
    draft.run_to_rest(0);
}

void draw_linkage(Draft& draft) {
    draft.one_in(4) ? draw_end_stop(draft) : draw_crank(draft, draft.one_in(3));
}

/// A ragdoll falls on the floor, or is hurled down across a rail.
void draw_ragdoll(Draft& draft) {
    const float height = draft.choose_size(0.3f, 10), scale = height / 1.8f;
    const bool hurled = draft.one_in(4), rounded = !draft.one_in(3);
    draft.add_floor(draft.one_in(3) ? Terrain::rough : Terrain::level, 3 * height);
    const float rail = hurled ? height : 0;
    if (hurled) {
        draft.add({.type = BodyType::static_,
                   .shape = Capsule{0.05f * height, 2 * height},
                   .position = {0, 0.9 * rail, 0},
                   .rotation = from_axis_angle(along_x, pi / 2)});
    }
    const float middle = rail + 0.6f * height + draft.drop_height(1);
    const Quat turn = draft.rotation();
    const Pose feet{widen(along_y * middle - rotate(turn, along_y * (height / 2))), turn};
    const Vec3 velocity =
        hurled ? along_y * -draft.spread(5, 50) : draft.within(draft.natural_speed() / 2);

    const int first = draft.scene.body_count();
    for (const test::RagdollPart& part : test::ragdoll_parts()) {
        BodyDef body = part.body(rounded, scale, feet);
        body.velocity = velocity;
        const int index = draft.add(body);
        if (part.parent < 0) continue;
        const DVec3 anchor = feet.position + widen(rotate(turn, part.anchor() * scale));
        draft.scene.joints.push_back(
            {part.joint, first + part.parent, index, anchor, rotate(turn, part.axis)});
    }
    draft.run_or_damp(2 * fall_time(middle) + 0.5f);
}

/// A weightless string of bodies drifts and spins as one, and may be struck or have a motor.
void draw_free(Draft& draft) {
    const float size = draft.choose_size(0.03f, 20), ratio = draft.mass_ratio();
    const float rate = draft.spread(0.5f, std::min(8.0f, 20 / size));  // rad/s
    const Vec3 spin = draft.direction() * rate, drift = draft.within(rate * size);
    draft.scene.world.gravity = {};
    const int count = draft.one_in(3) ? 2 : 2 + draft.below(5);
    Vec3 end;
    for (int i = 0; i < count; ++i) {
        // The string never turns back far enough to meet itself.
        const Vec3 along = normalize(along_x + draft.within(0.4f));
        BodyDef body = draft.any_body(ratio);
        const Vec3 arm = along * (1.25f * bounding_radius(body.shape));
        const Vec3 centre = rotate(body.rotation, shape_mass(body.shape).centre_of_mass);
        body.position = widen(end + arm);
        body.velocity = drift + cross(spin, end + arm + centre);
        body.angular_velocity = spin;
        draft.add(body);
        if (i > 0) draft.add_any_joint(i - 1, i, widen(end), along);
        end += arm * 2.0f;
    }
    const bool struck = draft.one_in(3), driven = draft.one_in(6);
    if (struck) draft.scene.bodies.front().velocity += draft.within(2 * rate * size);
    if (driven) {
        SceneJoint& joint = draft.scene.joints.front();
        joint.kind = HingeJoint{{.motor = {rate, draft.least_mass() * size * size * rate * rate}}};
        joint.span = {};
    }
    // Within a radian, no error has had the time to grow.
    if (count == 2 && ratio < mild_ratio && !struck) draft.scene.promises.repeatable_for = 1 / rate;
    draft.run_for(std::clamp(12 / rate, 2.0f, 6.0f));
}

}  // namespace fulcrum::search
