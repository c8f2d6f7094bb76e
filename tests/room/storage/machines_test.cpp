// Belts, rolling resistance, gears and pulleys, as a script makes them and as a room stores them.
#include "tests/room/game.hpp"
#include "tests/room/storage/matches.hpp"

namespace fulcrum::test {
namespace {

const std::string factory = R"(
    local cube = { type = "box", half_extents = { 0.5, 0.5, 0.5 } }
    local function block(name, position, mass)
      return room.spawn({ shape = cube, mass = mass }, { name = name, position = position })
    end
    local function wheel(name, x, motor)
      local body = block(name, { x, 5, 0 }, 1)
      room.add_joint({ type = "hinge", b = body, anchor = body.position, axis = { 0, 0, 1 }, motor = motor })
      return body
    end
    function on_tick()
      if room.tick == 10 then
        room.spawn({ type = "static", shape = { type = "plane" }, surface_velocity = { 0, 0, 2 } }, { name = "belt" })
        block("crate", { -10, 0.5, 0 }, 1)
        room.spawn({ shape = { type = "sphere", radius = 0.5 }, rolling_resistance = 0.3 },
                   { name = "ball", position = { -20, 0.5, 0 } })
        room.add_joint({ name = "gear", type = "gear", ratio = 2,
                         a = wheel("driver", 0, { speed = 4, max_torque = 100 }), b = wheel("driven", 3) })
        room.add_joint({ type = "pulley", a = block("heavy", { 10, 50, 0 }, 3), b = block("light", { 13, 50, 0 }, 2),
                         anchor_a = { 10, 50, 0 }, wheel_a = { 10, 99, 0 },
                         anchor_b = { 13, 50, 0 }, wheel_b = { 13, 99, 0 } })
      elseif room.tick == 70 then
        room.body("belt"):change({ surface_velocity = -0.5 * room.body("belt").surface_velocity })
        room.joint("gear"):set_ratio(-4)
      end
    end)";

TEST_CASE("a script's machines run as mechanics says, through checkpoints and in a replay") {
    Game whole(factory), broken(factory);
    RecordingFile tape(whole.room);
    for (int round = 0; round < 10; ++round) {
        whole.run(19), broken.run(19);
        broken.restart();
        REQUIRE(broken.room.world().hash() == whole.room.world().hash());
    }
    CHECK(whole.lines == Lines{});
    CHECK(difference_in(tape.finish()).empty());

    const auto state = [&](const char* name) {
        return broken.room.world().state(broken.room.find_body(name)).value();
    };
    CHECK_THAT(state("crate").velocity.z, WithinAbs(-1, 0.001));
    // With no resistance a ball would roll on, at 2/7 of the belt's speed.
    CHECK_THAT(state("ball").velocity.z, WithinAbs(-1, 0.01));
    CHECK_THAT(state("driven").angular_velocity.z, WithinAbs(1, 0.001));
    // Atwood's machine, after 3 s, to within a tick.
    constexpr double acceleration = 9.81 * (3 - 2) / (3 + 2);
    CHECK_THAT(state("light").velocity.y, WithinAbs(3 * acceleration, acceleration / 50));
}

}  // namespace
}  // namespace fulcrum::test
