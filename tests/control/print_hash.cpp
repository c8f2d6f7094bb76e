// Prints the controllers' hash, which tools/determinism.sh compares between compilers and
// processors.
#include <bit>
#include <cinttypes>
#include <cstdio>

#include <fulcrum/control/controller.hpp>

using namespace fulcrum;

namespace {

struct Driven {
    BodyId body;
    Controller controller;
};

/// A turntable at x = -20, stairs and a crevice at x = 0, and a raft on ice at x = 20. Above
/// them are a pool and a planet.
void add_scenery(World& world) {
    const auto add_block = [&](Vec3 half, DVec3 position, float tilt) {
        const Quat rotation = from_axis_angle({0, 0, 1}, tilt);
        world.create_body({BodyType::static_, Box{half}, position, rotation}).value();
    };
    world.create_body({.type = BodyType::static_, .shape = Plane{}, .friction = 0}).value();
    world
        .create_body({.type = BodyType::static_,
                      .shape = Box{{4, 0.01f, 4}},
                      .friction = 0.3f,
                      .surface_velocity = {0, 0, 0.2f}})
        .value();
    BodyDef zone{.type = BodyType::static_, .shape = Sphere{3}, .position = {0, 100, 0}};
    world.create_body(zone).value();
    zone.shape = Sphere{20}, zone.sensor = true, zone.gravity.emplace();
    world.create_body(zone).value();
    zone.position.y = 200, zone.gravity.reset(), zone.fluid.emplace();
    world.create_body(zone).value();
    for (const float step : {1.0f, 2.0f, 3.0f}) {
        add_block({1, 0.2f * step, 2}, {1.2f + 0.3f * step, 0, 0}, 0);
    }
    for (const float side : {-1.0f, 1.0f}) add_block({2, 0.1f, 2}, {0, 1, 10}, side);
    world
        .create_body({.type = BodyType::kinematic,
                      .shape = Box{{8, 0.1f, 8}},
                      .position = {-20, 0.1, 0},
                      .angular_velocity = {0, 0.4f, 0}})
        .value();
    world.create_body({.shape = Box{{8, 0.1f, 8}}, .position = {20, 0.1, 0}, .mass = 500}).value();
    world.create_body({.shape = Box{{0.4f, 0.2f, 0.4f}}, .position = {-23, 1.4, 0}, .mass = 80})
        .value();
}

std::vector<Driven> add_driven(World& world) {
    std::vector<Driven> driven;
    const auto add = [&](const ControllerDef& def, const Shape& shape, DVec3 position, float mass) {
        const BodyDef body{.shape = shape, .position = position, .mass = mass};
        driven.push_back({world.create_body(body).value(), Controller(def)});
    };
    for (const DVec3 place :
         {DVec3{0, 0.9, 0}, {0, 2.4, 10}, {-16, 1.1, 0}, {24, 1.1, 0}, {4, 100, 0}, {0, 218, 0}}) {
        add(CharacterDef{}, Capsule{0.3f, 0.6f}, place, 80);
    }
    for (const DVec3 place : {DVec3{-23, 0.86, 0}, {17, 2, 0}}) {
        add(CarDef{.boost = 3}, Box{{0.9f, 0.3f, 2}}, place, 1200);
    }
    add(ShipDef{}, Box{{1, 0.5f, 2}}, {0, 30, 0}, 20);
    add(DirectDef{}, Sphere{0.5f}, {0, 0.5, -10}, 5);
    return driven;
}

/// It changes every ten ticks, and is neutral for one spell in three.
Input input_for(std::uint32_t body, std::uint32_t spell) {
    Input input;
    if (spell % 3 == 0) return input;
    std::uint32_t bits = body * 977 + spell;
    const auto next = [&] { return (bits = bits * 1664525 + 1013904223) >> 16; };
    for (std::int16_t& axis : input.axes) axis = static_cast<std::int16_t>(next());
    input.set_axis(Axis::x, 1);
    input.buttons = spell > 3 ? next() << 16 : 0;
    input.force = {300, 0, 100 * input.axis(Axis::z)};
    return input;
}

}  // namespace

int main() {
    // Kept small, since a debug build under an emulator is thousands of times slower.
    World world = World::create({.tick_rate = 30}).value();
    add_scenery(world);
    std::vector<Driven> driven = add_driven(world);
    std::uint64_t hash = 0;
    const auto mix = [&](std::uint64_t bits) { hash = std::rotl(hash ^ bits, 5) * 0x100000001b3; };
    for (std::uint32_t tick = 0; tick < 100; ++tick) {
        for (auto& [body, controller] : driven) {
            if (tick == 50 + body.index) (void)controller.stun(world, body, 0.5f);
            controller.drive(world, body, input_for(body.index, tick / 10));
            for (const float number : controller.state()) mix(std::bit_cast<std::uint32_t>(number));
        }
        world.step();
    }
    mix(world.hash());
    std::printf("%016" PRIx64 " %" PRIu32 "\n", hash, world.stats().lanes);
}
