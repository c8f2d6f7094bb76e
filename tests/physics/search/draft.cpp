#include "draft.hpp"

#include <algorithm>

#include "tolerances.hpp"

namespace fulcrum::search {

Draft::Draft(int seed) : Dice(seed) {
    constexpr std::array usual_rates{20, 30, 50, 60, 60, 64, 120, 128};
    scene.world.tick_rate = static_cast<float>(one_in(4) ? 20 + below(109) : usual_rates[below(8)]);
    scene.variation = {.turn = between(0, 2 * pi),
                       .shift = widen(within(1)),
                       .order_seed = below(1 << 30),
                       .mass_factor = spread(1e-3f, 1e3f)};
    scene.variation.shift *= spread(1, 10'000);
}

float Draft::spread(float low, float high) {
    return static_cast<float>(low * std::pow(double{high} / low, double{between(0, 1)}));
}

float Draft::choose_size(float low, float high) {
    const float size = scene.size = spread(low, high);
    least_mass_ = spread(20, 2000) * size * size * size;
    return size;
}

float Draft::mass_ratio() {
    return one_in(2) ? spread(1, 10) : spread(10, 1000);
}

float Draft::drop_height(float most) {
    return std::min(scene.size * spread(0.1f, most), 20.0f);
}

Shape Draft::block(Vec3 half) {
    const float radius = std::min(half.x, half.z);
    switch (below(6)) {
        case 0: return Cylinder{radius, half.y};
        case 1: return Hull::create(test::prism(6 + 2 * below(4), radius, half.y)).value();
        case 2: {
            // A table.
            const Vec3 leg = scale(half, {0.15f, 0.75f, 0.15f});
            std::vector<Collider> parts{{Box{{half.x, half.y / 4, half.z}}, {0, leg.y, 0}}};
            for (const float x : {-0.85f, 0.85f}) {
                for (const float z : {-0.85f, 0.85f}) {
                    parts.push_back({Box{leg}, scale(half, {x, -0.25f, z})});
                }
            }
            return Compound::create(parts).value();
        }
        default: return Box{half};
    }
}

Shape Draft::bar(float half_length, float radius) {
    switch (below(3)) {
        case 0: return Capsule{radius, half_length - radius};
        case 1: return Cylinder{radius, half_length};
        default: return Box{{radius, half_length, radius}};
    }
}

BodyDef Draft::any_body(float ratio) {
    return {.shape = shape(below(test::solid_kinds), scene.size),
            .rotation = rotation(),
            .mass = mass(ratio),
            .friction = one_in(8) ? 0 : between(0.1f, 1)};
}

int Draft::add(const BodyDef& body) {
    scene.bodies.push_back(body);
    return scene.body_count() - 1;
}

void Draft::add_floor(Terrain terrain, float reach, float friction) {
    // Six cells lie on each side of the middle. One is for the shift, which puts seams anywhere,
    // and beyond the reach there is room for a body to hang over the edge.
    const float overhang = 2 * scene.size;
    const float cell = (reach + overhang) / 5 * spread(1, 8);
    const Vec3 shift = scale(within(cell), {1, 0, 1});
    BodyDef floor{.type = BodyType::static_, .shape = Plane{}, .friction = friction};
    scene.floor_reach = 5 * cell - overhang;

    const int kind = below(terrain == Terrain::rough ? 2 : 5);
    if (kind < 2) {
        const float depth = terrain == Terrain::rough ? 0.3f * std::min(cell, scene.size) : 0;
        const HeightFieldDef field =
            test::sampled_field(13, cell, [&](float, float) { return between(-depth, 0); });
        floor.shape = kind == 0 ? Shape{HeightField::create(field).value()}
                                : Mesh::create(test::loose_triangles(field)).value();
        floor.position = widen(shift);
    } else if (kind == 2) {
        const float half_thickness = scene.size * spread(0.05f, 1);
        floor.shape = Box{{6 * cell, half_thickness, 6 * cell}};
        floor.position = widen(shift - along_y * half_thickness);
    } else {
        scene.floor_reach = unlimited;
    }
    add(floor);
}

void Draft::add_slope(float angle, float friction) {
    const Plane plane{rotate(from_axis_angle(along_z, -angle), along_y)};
    add({.type = BodyType::static_, .shape = plane, .friction = friction});
    scene.floor_reach = unlimited;
}

/// `inertia` is in kg for a length, and kg m^2 for an angle.
JointAxis Draft::any_axis(float range, float inertia, bool bounded) {
    JointAxis axis;
    if (bounded || one_in(2)) axis.limits = {-range * between(0, 1), range * between(0.2f, 1)};
    const float frequency = spread(2, 20);  // rad/s
    const float stiffness = inertia * frequency * frequency;
    if (one_in(4)) axis.spring = {stiffness, one_in(2) ? 0 : inertia * frequency};
    if (one_in(6)) axis.motor.max_force = 0.1f * stiffness * range;
    return axis;
}

void Draft::add_any_joint(int a, int b, const DVec3& anchor, Vec3 along) {
    const float size = scene.size;
    const auto travel = [&] { return any_axis(0.3f * size, least_mass_, true); };
    const auto turn = [&](float range, bool bounded) {
        return any_axis(range, least_mass_ * size * size / 10, bounded);
    };
    SceneJoint joint{FixedJoint{}, a, b, anchor, direction(), rotation()};
    switch (below(7)) {
        case 0: joint.kind = BallJoint{}; break;
        case 1:
            joint.kind = BallJoint{turn(1, false), {.limits = {.max = between(0.2f, 1.4f)}}};
            joint.axis = along;
            break;
        case 2: joint.kind = HingeJoint{turn(2, false)}; break;
        case 3: joint.kind = SliderJoint{travel()}; break;
        case 4: {
            joint.span = along * (0.4f * size);
            joint.anchor -= widen(joint.span) / 2.0;
            const float rest = length(joint.span);
            const JointAxis rod{.limits = {rest, rest}};
            JointAxis rope = travel();
            rope.limits = {0, rest + rope.limits.max};
            rope.spring.target = rest;
            joint.kind = DistanceJoint{one_in(2) ? rod : rope};
            break;
        }
        case 5: {
            SixAxisJoint six;
            for (JointAxis& axis : six.linear) axis = one_in(3) ? travel() : locked_axis;
            for (JointAxis& axis : six.angular) axis = one_in(2) ? turn(0.7f, true) : locked_axis;
            joint.kind = six;
            break;
        }
        default: break;
    }
    scene.joints.push_back(joint);
}

void Draft::run_to_rest(float seconds) {
    // The manual has it asleep in half a second.
    run_for(seconds + 2);
    scene.promises.rests = true;
}

void Draft::run_or_damp(float seconds) {
    if (one_in(2)) return run_for(seconds);
    const float damping = between(2, 4);
    for (BodyDef& body : scene.bodies) {
        if (is_dynamic(body)) body.linear_damping = body.angular_damping = damping;
    }
    // A swing dies away as exp(-damping t / 2), and e^12 takes 60 m/s down to `still_speed`.
    run_to_rest(seconds + 24 / damping + tolerance::descent_time);
}

}  // namespace fulcrum::search
