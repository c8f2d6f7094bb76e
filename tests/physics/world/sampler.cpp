#include "sampler.hpp"

namespace fulcrum::test {
namespace {

constexpr int solid_kinds = 6;
constexpr BodyId paddle{1, 1};

/// From -1 to 1. It has no state, so the order in which arguments are evaluated cannot matter.
float noise(std::uint64_t seed) {
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ seed >> 29U) * 0xbf58476d1ce4e5b9;
    return static_cast<float>(seed >> 40U) / (1 << 23) - 1;
}

Vec3 noise_vector(std::uint64_t seed) {
    return {noise(3 * seed), noise(3 * seed + 1), noise(3 * seed + 2)};
}

Shape solid(std::uint64_t kind) {
    static const Hull wedge =
        Hull::create({{{-0.3f, -0.2f, -0.3f}, {0.3f, -0.2f, -0.3f}, {0, -0.2f, 0.3f}, {0, 0.3f, 0}},
                      {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}}})
            .value();
    static const Compound mallet =
        Compound::create({{Capsule{0.08f, 0.2f}},
                          {Box{{0.2f, 0.08f, 0.1f}}, {0.05f, 0.25f, 0}, {}, Material{0.9f, 0.3f}}})
            .value();
    switch (kind % solid_kinds) {
        case 0: return Sphere{0.25f};
        case 1: return Box{{0.3f, 0.15f, 0.2f}};
        case 2: return Capsule{0.15f, 0.2f};
        case 3: return Cylinder{0.25f, 0.15f};
        case 4: return wedge;
        default: return mallet;
    }
}

BodyDef prop(std::uint64_t seed, const DVec3& position) {
    return {.shape = solid(seed),
            .position = position,
            .rotation = from_rotation_vector(noise_vector(seed) * 2.0f),
            .angular_velocity = noise_vector(seed + 7) * 3.0f,
            .mass = 2 + noise(seed),
            .restitution = seed % 5 == 0 ? 0.5f : 0,
            .angular_damping = seed % 3 == 0 ? 0.5f : 0,
            .lock_rotation = {.x = seed % 17 == 0},
            .ccd = seed % 7 == 0,
            .tiering = seed % 2 == 0 ? Tiering::on : Tiering::world};
}

void add_fixture(World& world, Shape shape, const DVec3& position, bool sensor = false) {
    world
        .create_body({.type = BodyType::static_,
                      .shape = std::move(shape),
                      .position = position,
                      .sensor = sensor})
        .value();
}

void add_grounds(World& world, const DVec3& origin) {
    HeightFieldDef field{6, 6, 0.8f, 0.8f};
    for (unsigned i = 0; i < 36; ++i) field.heights.push_back(0.3f + 0.2f * noise(i));
    add_fixture(world, HeightField::create(field).value(), origin);
    const MeshDef funnel{{{-2, 1, -2}, {2, 1, -2}, {2, 1, 2}, {-2, 1, 2}, {0, 0.1f, 0}},
                         {{1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}};
    add_fixture(world, Mesh::create(funnel).value(), origin + DVec3{5, 0, 0});
    for (const double x : {9.0, 11.0})
        add_fixture(world, Box{{1, 0.2f, 2}}, origin + DVec3{x, 0, 0});
    add_fixture(world, Box{{7, 0.1f, 2}}, origin + DVec3{5, 1.2, 0}, true);
}

void add_chain(World& world, const DVec3& origin, std::uint64_t seed) {
    const JointAxis sprung{.limits = {-0.3f, 0.3f}, .spring = {40, 1}};
    const std::array<JointKind, 8> kinds{
        BallJoint{.twist = sprung, .swing = {.limits = {0, 0.7f}}},
        HingeJoint{{.limits = {-4, 5}, .motor = {2, 30}}},
        SliderJoint{sprung},
        FixedJoint{},
        DistanceJoint{{.limits = {0, 0.3f}}},
        SixAxisJoint{{sprung, locked_axis, locked_axis}, {locked_axis, sprung, sprung}},
        BallJoint{},
        DistanceJoint{{.spring = {200, 2, 0.1f}}}};
    BodyId last{};
    DVec3 position = origin;
    for (const JointKind& kind : kinds) {
        const Pose frame = joint_frame(position + DVec3{0.35, 0, 0}, noise_vector(++seed));
        position.x += 0.7;
        JointDef joint{.kind = kind,
                       .a = last,
                       .b = world.create_body(prop(seed, position)).value(),
                       .break_force = seed % 11 == 0 ? 60 : unlimited};
        world.place_joint(joint, frame, frame).value();
        world.create_joint(joint).value();
        last = joint.b;
    }
}

/// Its courses overlap, so it is one island.
void add_wall(World& world, int length) {
    for (int course = 0; course < 6; ++course) {
        for (int i = 0; i < length; ++i) {
            const DVec3 position{-8, 0.15 + 0.3 * course, 0.61 * (i + 0.5 * (course % 2))};
            world.create_body({.shape = Box{{0.3f, 0.15f, 0.3f}}, .position = position}).value();
        }
    }
}

}  // namespace

World sampler_world(int copies) {
    World world = World::create({.contact_events = true,
                                 .tiers = {.middle_distance = 12, .far_distance = 24}})
                      .value();
    add_fixture(world, Plane{}, {});
    world
        .create_body({.type = BodyType::kinematic,
                      .shape = Box{{1.5f, 0.3f, 0.05f}},
                      .position = {10, 0.6, 0},
                      .important = true})
        .value();
    add_wall(world, 10 * copies);
    std::uint64_t seed = 0;
    for (int copy = 0; copy < copies; ++copy) {
        const DVec3 origin{0, 0, 6.0 * copy};
        add_grounds(world, origin);
        add_chain(world, origin + DVec3{0, 5, 2.5}, 100 + 8 * static_cast<std::uint64_t>(copy));
        for (int i = 0; i < 30; ++i) {
            const int patch = i % 3, layer = i / 3;
            const DVec3 place{5.0 * patch, 1.6 + 0.35 * layer, layer % 2 - 0.5};
            ++seed;
            world.create_body(prop(seed + layer, origin + place + widen(noise_vector(seed) * 0.1f)))
                .value();
        }
        // A box alone, which soon sleeps.
        world.create_body({.shape = Box{}, .position = origin + DVec3{-4, 0.6, 0}}).value();
    }
    return world;
}

void stir(World& world) {
    const std::uint64_t tick = world.tick();
    const Quat turn = from_axis_angle({0, 1, 0}, 0.05f * static_cast<float>(tick));
    if (tick % 100 < 70) world.move_kinematic(paddle, {{10, 0.6, 0}, turn}).value();
    if (tick % 4 != 0) return;

    const std::vector<BodyId> bodies = world.bodies();
    const BodyId body = bodies[tick * 7919 % bodies.size()];
    BodyDef def = world.body_def(body).value();
    if (def.type != BodyType::dynamic) return;
    const Vec3 random = noise_vector(tick);
    switch (tick / 4 % 8) {
        case 0: return world.add_force_at(body, random * 300.0f, def.position).value();
        case 1: return world.add_torque(body, random, ForceMode::impulse, Frame::body).value();
        case 2: return world.destroy_body(body).value();
        case 3: return world.teleport(body, {def.position + DVec3{0, 0.5, 0}}).value();
        case 4: return world.add_radial_impulse({def.position + widen(random), 2, 4}).value();
        case 5: def.shape = solid(tick); return world.redefine_body(body, def).value();
        default: break;
    }
    def = prop(tick, def.position + DVec3{0, 6, 0});
    def.velocity = random * 5.0f + Vec3{0, tick % 8 == 0 ? -90.0f : 0, 0};
    world.create_body(def).value();
}

}  // namespace fulcrum::test
