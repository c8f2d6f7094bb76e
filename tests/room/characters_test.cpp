// What the rules can read of characters and cars, and do to them.
#include <random>

#include <fulcrum/room/player_view.hpp>

#include "tests/room/car_park.hpp"
#include "tests/room/game.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

/// A message is the name of a global function, which is called with the first player's body.
const std::string on_request = R"(
    function on_message(_, name) _G[name](room.players()[1].body) end
    function show(body) print(body.grounded, body.crouching, body.swimming, body.stunned) end
    function stun(body) body:stun(2) end
    )";

struct Park : Game {
    explicit Park(const std::string& script = {}, const std::string& more_bodies = {})
        : Game(on_request + script, car_park(more_bodies)) {
        room.set_delay(player, std::chrono::seconds(1));
        run(60);
    }

    /// Steps once, with the screen `lag` ticks behind.
    void step_with(const Input& input, float lag = 0) {
        const std::uint64_t tick = room.tick() + 1;
        room.receive(player, {.number = ++batches,
                              .tick = tick,
                              .held = {{.tick = tick, .input = input}},
                              .view_lag = lag});
        run(1);
    }

    std::string ask(const std::string& name) {
        lines.clear();
        tell(name);
        return lines.empty() ? "" : lines.back();
    }

    PlayerId player = join("ada");
    BodyId body = room.player(player)->bodies.front();
    std::uint16_t batches = 0;
};

TEST_CASE("the rules read whether a character stands, crouches, swims or tumbles", "[status]") {
    Park game(R"(function dive(body) body:teleport({0, 54, 0}) end)",
              R"(, {"type": "static", "sensor": true, "fluid": {}, "position": [0, 50, 0],
                    "shape": {"type": "box", "half_extents": [5, 5, 5]}})");
    CHECK(game.ask("show") == "true false false false");
    game.step_with({.buttons = button::crouch});
    CHECK(game.ask("show") == "true true false false");
    game.step_with({.buttons = button::jump});
    CHECK(game.ask("show") == "false false false false");
    game.tell("dive");
    game.run(3);
    CHECK(game.ask("show") == "false false true false");
    game.tell("stun");
    CHECK(game.ask("show") == "false false false true");
}

TEST_CASE("the rules read a car's wheels", "[status]") {
    Park game(R"(function wheels(body)
        local car = room.body("car")
        local wheel = car.wheels[4]
        print(string.format("%d %d %s %s %.1f %.3f", #body.wheels, #car.wheels, car.grounded,
                            wheel.contact, math.abs(wheel.spin), wheel.travel))
    end)");
    game.run(120);
    // The springs give by g / (2 pi f)^2, which is 0.097 m.
    CHECK(game.ask("wheels") == "0 4 true true 0.0 0.203");
    game.restart();
    CHECK(game.ask("wheels") == "0 4 true true 0.0 0.203");
}

TEST_CASE("a stun lasts its time, through a restart too", "[stun]") {
    Park game;
    game.tell("stun");
    game.run(70);
    if (GENERATE(false, true)) game.restart();
    game.run(50);
    CHECK(game.ask("show") == "false false false true");
    CHECK(game.room.world().state(game.body)->position.y < 0.5);
    game.run(60);
    CHECK(game.ask("show") == "true false false false");
    CHECK_THAT(game.room.world().state(game.body)->position.y, WithinAbs(0.9, 0.005));
}

TEST_CASE("new settings leave a character crouched under a ceiling, or stunned", "[crouch][stun]") {
    Park game(R"(function retune(body) body:set_controller({type = "character", speed = 2}) end
                 function hide(body) body:teleport({-6, 0.9, 30}) end)",
              R"(, {"type": "static", "position": [-6, 1.7, 30],
                    "shape": {"type": "box", "half_extents": [2, 0.5, 2]}})");
    game.step_with({.buttons = button::crouch});
    game.tell("hide");
    game.step_with({});
    game.tell("retune");
    game.run(30);
    CHECK(game.ask("show") == "true true false false");
    check_near(game.room.world().state(game.body)->position, {-6, 0.9, 30}, 0.005);

    game.tell("stun");
    game.run(30);
    game.tell("retune");
    game.run(30);
    CHECK(game.ask("show").ends_with("true"));
}

TEST_CASE("a character that crouches, is turned or is stunned is hit as it was seen", "[rewind]") {
    const unsigned seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    Park game(R"(function turn(body) body:teleport(body.position, quat({0, 1, 0}, room.tick)) end
                 function daze(body) body:stun(0.3) end)");

    // For each tick, two shots from above and from the side, and where they hit then.
    using Shot = std::pair<Ray, DVec3>;
    std::vector<std::array<Shot, 2>> past;

    const auto shoot = [&](Vec3 from) {
        const DVec3 centre = game.room.world().state(game.body)->position;
        const Ray ray{centre + widen(from), -from * 2.0f};
        return Shot{ray, game.room.world().cast_ray(ray).value().point};
    };
    Input input;
    for (int tick = 0; tick < 150; ++tick) {
        const auto event = random() % 40;
        if (event < 4) input.buttons ^= button::crouch;
        if (event == 4 || event == 5) game.tell("turn");
        if (event == 6 && seed % 2 == 0) game.tell("daze");
        input.set_axis(Axis::x, -1);
        const auto lag = random() % std::min<std::size_t>(past.size() + 1, 20);
        game.step_with(input, static_cast<float>(lag));
        past.push_back({shoot({0, 2, 0}), shoot({0, 0.3f, 2})});

        CAPTURE(tick, lag);
        for (const auto& [ray, point] : past[past.size() - 1 - lag]) {
            const std::optional<Hit> hit = PlayerView(game.room, game.player).cast_ray(ray);
            REQUIRE(hit);
            REQUIRE(length(hit->point - point) < 1e-3);
        }
    }
}

}  // namespace
}  // namespace fulcrum::test
