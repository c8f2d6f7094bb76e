#include "tests/control/laws/stage.hpp"

#include <algorithm>
#include <cstdlib>

namespace fulcrum::laws {
namespace {

unsigned from_environment(const char* name, unsigned usual) {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread.
    return text ? static_cast<unsigned>(std::stoul(text)) : usual;
}

std::vector<Figure> play(const Scene& scene, unsigned seed, const Variant& variant) {
    Dice dice(seed);
    Stage stage(variant);
    return scene(dice, stage);
}

}  // namespace

Actor random_character(Dice& dice) {
    const float size = dice.magnitude(0.5f, 2), radius = size * dice.between(0.25f, 0.4f);
    const float half_height = 0.9f * size, mass = dice.magnitude(10, 300);
    const int kind = dice.below(8);
    Actor actor{.body = {.shape = Capsule{radius, half_height - radius}, .mass = mass},
                .controller = CharacterDef{.jump_height = dice.between(0.5f, 2),
                                           .step_height = 0.35f * size,
                                           .max_push = 7.5f * mass},
                .half = {radius, half_height, radius}};
    if (kind == 0) actor.body.shape = Cylinder{radius, half_height};
    if (kind == 1) actor.body.shape = Box{actor.half};
    if (kind == 2) actor.body.shape = Sphere{actor.half.y = radius};
    actor.body.position.y = actor.half.y;
    return actor;
}

Actor random_car(Dice& dice) {
    const float size = dice.magnitude(0.5f, 2);
    CarDef def{.wheel_radius = 0.35f * size,
               .suspension_travel = 0.3f * size,
               .suspension_frequency = dice.between(1.5f, 3) / std::sqrt(size),
               .suspension_damping = dice.between(0.4f, 1),
               .turn_radius = 5 * size};
    if (dice.chance(0.25f)) {
        def.wheels.insert(def.wheels.end(), {{{-0.85f, -0.1f, 0}}, {{0.85f, -0.1f, 0}}});
    }
    for (Wheel& wheel : def.wheels) wheel.position *= size;
    const float omega = 2 * pi * def.suspension_frequency;
    const Vec3 half = Vec3{0.9f, 0.25f, 2} * size;
    return {{.shape = Box{half},
             .position = {0, 0.75f * size - earth_gravity / (omega * omega), 0},
             .mass = dice.magnitude(100, 10000)},
            def,
            half};
}

BodyDef placed(BodyDef body, Vec3 place, Quat rotation) {
    body.position = widen(place + rotate(rotation, narrow(body.position)));
    body.rotation = rotation * body.rotation;
    body.velocity = rotate(rotation, body.velocity);
    body.angular_velocity = rotate(rotation, body.angular_velocity);
    return body;
}

Stage::Stage(const Variant& variant)
    : world(World::create({variant.tick_rate, rotate(variant.tilt, up * -earth_gravity)}).value()),
      variant_(variant),
      turn_(variant.tilt * from_axis_angle(up, variant.yaw)) {}

BodyId Stage::add(BodyDef body) {
    body = placed(body, {}, turn_);
    body.position += variant_.offset;
    body.mass *= variant_.mass_scale;
    return world.create_body(body).value();
}

BodyId Stage::add(const BodyDef& body, ControllerDef controller) {
    if (auto* legs = std::get_if<CharacterDef>(&controller)) legs->max_push *= variant_.mass_scale;
    validate(controller).value();
    return driven_.emplace_back(Driven{add(body), Controller(controller)}).body;
}

BodyId Stage::add_plane(Vec3 normal, Vec3 point, float friction) {
    return add({.type = BodyType::static_,
                .shape = Plane{normal},
                .position = widen(point),
                .friction = friction});
}

void Stage::join(const JointKind& kind, BodyId a, BodyId b, Vec3 anchor, Vec3 axis) {
    JointDef def{.kind = kind, .a = a, .b = b};
    const Pose frame =
        joint_frame(variant_.offset + widen(rotate(turn_, anchor)), rotate(turn_, axis));
    world.place_joint(def, frame, frame).value();
    world.create_joint(def).value();
}

Stage::Driven& Stage::driven(BodyId body) {
    return *std::ranges::find(driven_, body, &Driven::body);
}

void Stage::hold(BodyId body, Vec3 way, std::uint32_t buttons) {
    Driven& own = driven(body);
    if (std::holds_alternative<CarDef>(own.controller.def())) {
        own.input = stick({{Axis::z, way.z}, {Axis::yaw, way.x}}, buttons);
    } else {
        way = rotate(turn_, way);
        own.input = stick({{Axis::x, way.x}, {Axis::y, way.y}, {Axis::z, way.z}}, buttons);
    }
}

void Stage::aim(BodyId body, Vec3 way) {
    way = rotate(turn_, way);
    driven(body).input.set_aim(std::atan2(-way.x, -way.z),
                               std::atan2(way.y, std::hypot(way.x, way.z)));
}

void Stage::stun(BodyId body, float seconds) {
    driven(body).controller.stun(world, body, seconds).value();
}

void Stage::set_velocity(BodyId body, Vec3 velocity, Vec3 spin) {
    world.set_velocity(body, rotate(turn_, velocity)).value();
    world.set_angular_velocity(body, rotate(turn_, spin)).value();
}

void Stage::run(float seconds, const std::function<void()>& watch) {
    for (long n = std::lround(seconds * variant_.tick_rate); n > 0; --n) {
        for (auto& [body, controller, input, said] : driven_) {
            said = controller.drive(world, body, input).status;
        }
        world.step();
        if (watch) watch();
    }
}

BodyState Stage::state(BodyId body) const {
    BodyState state = world.state(body).value();
    state.position = widen(unrotate(turn_, narrow(state.position - variant_.offset)));
    state.rotation = conjugate(turn_) * state.rotation;
    state.velocity = unrotate(turn_, state.velocity);
    state.angular_velocity = unrotate(turn_, state.angular_velocity);
    return state;
}

Vec3 Stage::position_on(BodyId body, BodyId other) const {
    return unrotate(state(other).rotation, position(body) - position(other));
}

float Stage::mass(BodyId body) const {
    return world.mass_properties(body)->mass / variant_.mass_scale;
}

float Stage::depth(BodyId body) const {
    const BodyDef def = world.body_def(body).value();
    std::vector<ContactPoint> points;
    world.collide(def.shape, {def.position, def.rotation}, 0, {.ignore = {&body, 1}}, points);
    float depth = 0;
    for (const ContactPoint& point : points) {
        if (world.body_def(point.b)->type == BodyType::dynamic) continue;
        depth = std::max(depth, -point.separation);
    }
    return depth;
}

void check_scene(const Scene& scene) {
    const unsigned first = from_environment("FULCRUM_FIRST_SEED", 0);
    const unsigned count = from_environment("FULCRUM_SEEDS", 24);
    for (unsigned seed = first; seed < first + count; ++seed) {
        CAPTURE(seed);
        const std::vector<Figure> plain = play(scene, seed, {});

        Dice dice(~seed);
        const Variant moved{.yaw = dice.between(-pi, pi),
                            .offset = widen(dice.direction() * 5000.0f + up * 300.0f),
                            .mass_scale = dice.magnitude(0.01f, 100)};
        // Inputs change on quarters of a second, which all these rates have a tick for.
        const Variant between{.tick_rate = static_cast<float>(24 + 4 * dice.below(26))};
        const Variant tipped{.yaw = moved.yaw, .tilt = dice.tilt(pi)};
        for (const Variant& variant : {moved, tipped, Variant{20}, between, Variant{128}}) {
            CAPTURE(variant.tick_rate, variant.yaw, variant.tilt.w);
            const std::vector<Figure> other = play(scene, seed, variant);
            for (std::size_t i = 0; i < plain.size(); ++i) {
                const Figure& figure = plain[i];
                const float difference = length(other.at(i).value - figure.value);
                CAPTURE(figure.name);
                CHECK(difference <=
                      (variant.yaw != 0 ? figure.across_frames : figure.across_rates));
            }
        }
    }
}

}  // namespace fulcrum::laws
