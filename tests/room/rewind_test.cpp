// Lag compensation.
#include <fulcrum/room/player_view.hpp>

#include "tests/room/game.hpp"
#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

/// The target crosses the player's line of sight at half a metre a tick.
const std::string range = R"(
    "gravity": [0, 0, 0],
    "bodies": [{"name": "target", "shape": {"type": "sphere", "radius": 0.1},
                "position": [0, 0, -20], "velocity": [30, 0, 0]}],
    "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}, "position": [0, 50, 0]}})";

/// A player whose batches arrive just in time, over a link with the given delay.
struct Range : Game {
    explicit Range(const std::string& keys = {}, Duration delay = 1s,
                   const std::string& script = {})
        : Game(script, range + keys) {
        room.set_delay(player, delay);
        run(60);
    }

    /// Steps once, with the claim that the screen is `ticks` behind the tick that this reaches.
    PlayerView look_back(float ticks, const std::vector<PredictedBody>& predicted = {}) {
        room.receive(player, {.number = ++batches,
                              .tick = room.tick() + 1,
                              .view_lag = ticks,
                              .predicted = predicted});
        run(1);
        return {room, player};
    }

    [[nodiscard]] double x_now() const { return room.world().state(target)->position.x; }

    PlayerId player = join("ada");
    BodyId target = room.find_body("target");
    std::uint16_t batches = 0;
};

Ray shot_at(double x) {
    return {{x, 0, 0}, {0, 0, -100}};
}

TEST_CASE("queries find a body where it was, between ticks too", "[rewind]") {
    Range game;
    const float ticks = GENERATE(1.0f, 7.5f, 12.25f, 24.0f);
    const PlayerView view = game.look_back(ticks);
    const double x = game.x_now() - 0.5 * ticks;
    CHECK_THAT(view.rewind(), WithinAbs(ticks / 60, 1e-6));
    check_near(view.pose(game.target)->position, {x, 0, -20});

    const Hit hit = view.cast_ray(shot_at(x)).value();
    CHECK(hit.body == game.target);
    check_near(hit.point, {x, 0, -19.9}, 1e-3);
    check_near(view.cast_shape({Sphere{0.2f}, {{x, 0, 0}}, {0, 0, -100}})->point, hit.point, 5e-3);
    CHECK(view.overlap(Sphere{0.01f}, {{x, 0, -20}}) == std::vector{game.target});

    CHECK_FALSE(view.cast_ray(shot_at(game.x_now())));
    CHECK(view.overlap(Sphere{0.01f}, {{game.x_now(), 0, -20}}).empty());
    CHECK_FALSE(view.cast_ray(shot_at(x), {.ignore = {&game.target, 1}}));
    CHECK_FALSE(view.cast_ray(shot_at(x), {.mask = 2}));
}

TEST_CASE("the nearer of a rewound body and a still one is hit", "[rewind]") {
    Range game;
    const double z = GENERATE(-10.0, -30.0);
    const command::Spawn wall{
        {.def = {.type = BodyType::static_, .shape = Box{{99, 1, 1}}, .position = {0, 0, z}}}};
    const BodyId id = game.room.apply(wall).value().body;
    const PlayerView view = game.look_back(10);
    CHECK(view.cast_ray(shot_at(game.x_now() - 5))->body == (z > -20 ? id : game.target));
}

TEST_CASE("a turn is rewound, and so is the start of a body that was asleep", "[rewind]") {
    Range game;
    const BodyId bar =
        game.room.apply(command::Spawn{{.def = {.shape = Box{{2, 0.1f, 0.1f}}}}})->body;
    game.run(120);
    REQUIRE(game.room.world().state(bar)->asleep);
    game.room.apply(command::SetVelocity{bar, Vec3{0, 6, 0}, Vec3{0, 0, 6}}).value();
    game.run(9);

    const float ticks = GENERATE(2.5f, 9.5f, 20.0f);
    const Pose pose = game.look_back(ticks).pose(bar).value();
    const float travel = 0.1f * std::max(10 - ticks, 0.0f);
    check_near(pose.position, {0, travel, 0});
    check_near(rotation_vector(pose.rotation), {0, 0, travel}, 1e-3);
}

TEST_CASE("a claim is cut down to the measured delay, and to the scene's cap", "[rewind]") {
    const auto granted = [](const std::string& keys, Duration delay) {
        Range game(keys, delay);
        const PlayerView view = game.look_back(1000);
        CHECK_THAT(view.pose(game.target)->position.x,
                   WithinAbs(game.x_now() - 30 * view.rewind(), 1e-3));
        return view.rewind();
    };
    CHECK_THAT(granted("", 50ms), WithinAbs(0.15, 1e-6));
    CHECK_THAT(granted("", 5s), WithinAbs(0.4, 1e-6));
    CHECK_THAT(granted(R"(, "max_rewind": 0.21)", 5s), WithinAbs(0.21, 1e-6));
    CHECK(granted(R"(, "max_rewind": 0)", 5s) == 0);
    CHECK(Range().look_back(0).rewind() == 0);
}

TEST_CASE("a claim waits for the tick of the inputs that it came with", "[rewind]") {
    Range game;
    const std::uint64_t start = game.room.tick();
    game.room.receive(game.player, {.number = 1, .tick = start + 1, .view_lag = 5});
    game.room.receive(game.player, {.number = 2, .tick = start + 2, .view_lag = 9});
    for (const double ticks : {5, 9, 9}) {
        game.run(1);
        CHECK_THAT(PlayerView(game.room, game.player).rewind(), WithinAbs(ticks / 60, 1e-6));
    }

    // A press that comes three ticks late was aimed three ticks earlier.
    game.run(2);
    game.room.receive(game.player, {.number = 3,
                                    .tick = start + 6,
                                    .held = {{.tick = start + 3, .input = {.buttons = 1}}},
                                    .view_lag = 9});
    game.run(1);
    CHECK_THAT(PlayerView(game.room, game.player).rewind(), WithinAbs(12.0 / 60, 1e-6));
}

TEST_CASE("a rewind never crosses a teleport", "[rewind]") {
    Range game;
    const double left_at = game.x_now();
    game.room.apply(command::Teleport{game.target, {{-50, 0, -20}}}).value();
    game.run(3);
    const float ticks = GENERATE(2.0f, 4.0f, 4.5f, 10.0f);
    const PlayerView view = game.look_back(ticks);
    check_near(view.pose(game.target)->position, {-50 + 0.5 * std::max(4.0 - ticks, 0.0), 0, -20});
    CHECK(view.overlap(Box{{35, 1, 1}}, {{left_at - 30, 0, -20}}).empty());
}

TEST_CASE("a removed body is not found, nor is its path given to the next", "[rewind]") {
    Range game;
    const double x = game.x_now() - 4.5;
    game.room.apply(command::Remove{game.target}).value();
    const BodyId next = game.room.apply(command::Spawn{{.def = {.velocity = {1, 0, 0}}}})->body;
    REQUIRE(next.index == game.target.index);
    const PlayerView view = game.look_back(10);
    CHECK_FALSE(view.pose(game.target));
    CHECK_FALSE(view.cast_ray(shot_at(x)));
    check_near(view.pose(next)->position, {});
}

TEST_CASE("a predicted body goes back as far as it was drawn, and no further than the rest",
          "[rewind]") {
    Range game("", 50ms);
    const float ticks = GENERATE(0.0f, 1.5f, 20.0f);
    const PlayerView view = game.look_back(30, {{game.target.index, ticks}});
    const double x = game.x_now() - 0.5 * std::min(ticks, 9.0f);
    check_near(view.pose(game.target)->position, {x, 0, -20});
    CHECK(view.cast_ray(shot_at(x)));
    CHECK_FALSE(view.cast_ray(shot_at(x - 0.5)));
}

TEST_CASE("a script is told where the spot that it hit is now", "[rewind][rules]") {
    Range game("", 1s, R"(function on_message(player)
        local hit = room.cast_ray(player:saw(room.body("target")) + vec(0, 0, 20), {0, 0, -50},
                                  {seen_by = player})
        print(string.format("%.2f %.2f %.2f", player.rewind, hit.point_now.x - hit.point.x,
                            hit.point_now.z))
    end)");
    game.look_back(12);
    game.room.receive(game.player, CustomMessage{"fire"});
    CHECK(game.lines == Lines{"0.20 6.00 -19.90"});
}

/// The held force carries the aim. The target is 20 cm wide, and moves 50 cm a tick.
Scene shooting_range() {
    return scripted(R"(state.with, state.without = 0, 0
        function on_tick()
          for _, player in ipairs(room.players()) do
            if player:pressed(0) then
              local from, along = {player.input.force.x, 0, 0}, {0, 0, -100}
              if room.cast_ray(from, along, {seen_by = player}) then state.with = state.with + 1 end
              if room.cast_ray(from, along) then state.without = state.without + 1 end
              room.set("hits", {state.with, state.without})
            end
          end
        end)",
                    range);
}

TEST_CASE("at 150 ms a fast target is hit with compensation, and missed without", "[rewind]") {
    Match match(shooting_range());
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const Duration jitter = GENERATE(0ms, 20ms);
    CAPTURE(transport, jitter.count());
    Match::Seat& seat = match.join({transport, path_with(150ms, jitter)});
    match.run(2s);

    const BodyId target = match.room().find_body("target");
    for (int shot = 0; shot < 20; ++shot) {
        const auto x = static_cast<float>(seat->body(target)->pose.position.x);
        seat->hold_input({.buttons = 1, .force = {x, 0, 0}}, 2);
        match.run(250ms);
    }
    match.run(500ms);
    CHECK(match.room().properties().at("hits") == "[20,0]");
}

TEST_CASE("a target that has just stood still is hit from its first step on", "[rewind]") {
    Match match(shooting_range());
    const BodyId target = match.room().find_body("target");
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Match::Seat& seat = match.join({transport, path_with(150ms)});
    match.run(2s);

    BodyDef def = match.room().world().body_def(target).value();
    def.velocity = {};
    def.can_sleep = false;
    match.room().apply(command::Redefine{target, def}).value();
    match.run(400ms);
    const Command respawn = command::Teleport{target, {{0, 0, -20}}};
    match.room().apply(GENERATE(true, false) ? respawn : command::Redefine{target, def}).value();
    match.run(400ms);
    match.room().apply(command::SetVelocity{target, Vec3{5, 0, 0}}).value();
    for (int shot = 0; shot < 24; ++shot) {
        const auto x = static_cast<float>(seat->body(target)->pose.position.x);
        seat->hold_input({.buttons = 1, .force = {x, 0, 0}}, 1);
        match.run(50ms);
    }
    match.run(500ms);
    CHECK(match.room().properties().at("hits").starts_with("[24,"));
}

TEST_CASE("a predicting client hits what it draws: interpolated, predicted or between",
          "[rewind]") {
    Scene scene = shooting_range();
    scene.player->body.def.position = {150, 2, -20};
    scene.player->spawn_points = {scene.player->body.def.position};
    scene.player->controller = DirectDef{.max_force = 0};
    Match match(scene);
    Match::Seat& seat =
        match.join({.conditions = path_with(150ms), .join = {.prediction = {.enabled = true}}});
    match.run(2s);

    const BodyId target = match.room().find_body("target");
    int predicted = 0;
    for (int shot = 0; shot < 80; ++shot) {
        const ClientBody& seen = *seat->body(target);
        predicted += seen.predicted ? 1 : 0;
        seat->hold_input({.buttons = 1, .force = {static_cast<float>(seen.pose.position.x), 0, 0}},
                         1);
        match.run(50ms);
    }
    match.run(500ms);
    CHECK((predicted > 10 && predicted < 50));
    CHECK(match.room().properties().at("hits").starts_with("[80,"));
}

}  // namespace
}  // namespace fulcrum::test
