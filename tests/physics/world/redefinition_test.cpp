// The events of bodies that are changed while they touch or overlap.
#include <fulcrum/physics/world_image.hpp>

#include "rig.hpp"
#include "tests/physics/collision/samples.hpp"

namespace fulcrum::test {
namespace {

/// A '+' for each enter, and a '-' for each exit.
std::string sensor_events(Rig& world, int ticks) {
    std::string signs;
    world.run(ticks, [&] {
        for (const SensorEvent& event : world.events().sensors) signs += event.entered ? '+' : '-';
    });
    return signs;
}

void set_type(Rig& world, BodyId body, BodyType type) {
    world.edit(body, [&](BodyDef& def) {
        def.type = type;
        def.velocity = def.angular_velocity = {};
    });
}

TEST_CASE("a body that never leaves a sensor enters it once, however either is changed",
          "[events][property]") {
    const int seed = GENERATE(range(0, 60));
    CAPTURE(seed);
    Dice dice(seed);
    Rig world(weightless);
    const BodyId zone = world.add_static({.shape = Box{{3, 3, 3}}, .sensor = true});
    const BodyId visitor = world.add({.shape = dice.shape(seed % solid_kinds)});
    REQUIRE(sensor_events(world, 1) == "+");
    for (int change = 0; change < 30; ++change) {
        const BodyId body = dice.below(3) == 0 ? zone : visitor;
        const std::uint32_t bits = 1U | 1U << dice.below(8);
        switch (dice.below(5)) {
            case 0: world.edit(body, [&](BodyDef& def) { def.filter.mask = bits; }); break;
            case 1: world.edit(body, [&](BodyDef& def) { def.filter.layers = bits; }); break;
            case 2: static_cast<World&>(world) = restore_world(save_world(world)).value(); break;
            default: set_type(world, body, static_cast<BodyType>(dice.below(3)));
        }
        REQUIRE(sensor_events(world, std::array{0, 1, 45}[dice.below(3)]).empty());
    }

    const BodyId either = dice.below(2) == 0 ? zone : visitor;
    switch (seed % 5) {
        case 0: world.destroy_body(either).value(); break;
        case 1: world.teleport(either, {{9, 0, 0}}).value(); break;
        case 2: world.edit(either, [](BodyDef& def) { def.filter.mask = 1U << 20; }); break;
        case 3: world.edit(either, [](BodyDef& def) { def.sensor = !def.sensor; }); break;
        default:
            world.edit(either,
                       [](BodyDef& def) { def.filter.layers |= 1U << 21, def.position.x = 9; });
    }
    CHECK(sensor_events(world, 45) == "-");
}

TEST_CASE("a static body enters no sensor, even one that it has been in", "[events]") {
    Rig world(weightless);
    world.add_static({.shape = Sphere{1}, .sensor = true});
    const BodyId visitor = world.add({.shape = Sphere{1}});
    REQUIRE(sensor_events(world, 1) == "+");
    set_type(world, visitor, BodyType::static_);
    world.teleport(visitor, {{1.5, 1.5, 0}}).value();
    CHECK(sensor_events(world, 2) == "-");
    world.teleport(visitor, {}).value();
    CHECK(sensor_events(world, 2).empty());
    set_type(world, visitor, BodyType::kinematic);
    CHECK(sensor_events(world, 2) == "+");
}

TEST_CASE("a touch goes on through a change after which the bodies still collide", "[events]") {
    Rig world;
    const BodyId table = world.add_static({.shape = Box{{2, 0.5f, 2}},
                                           .position = {0, -0.5, 0},
                                           .gravity_scale = 0,
                                           .lock_position = {true, true, true},
                                           .lock_rotation = {true, true, true}});
    const BodyId crate = world.add(
        {.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = {0, 0.5, 0}, .contact_events = true});
    const int wait = GENERATE(5, 90);
    const auto contact_events = [&] {
        std::string signs;
        world.run(wait, [&] {
            for (const ContactEvent& event : world.events().contacts)
                signs += event.began ? '+' : '-';
        });
        return signs;
    };
    REQUIRE(contact_events() == "+");
    for (const BodyType type : {BodyType::kinematic, BodyType::dynamic, BodyType::static_}) {
        set_type(world, table, type);
        CHECK(contact_events().empty());
    }
    world.edit(crate, [](BodyDef& def) { def.filter.mask = 3; });
    CHECK(contact_events().empty());
    world.edit(crate, [](BodyDef& def) { def.filter.mask = 2; });
    CHECK(contact_events() == "-");
}

}  // namespace
}  // namespace fulcrum::test
