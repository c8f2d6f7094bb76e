// A client runs its own body's script, on the simulated network.
#include <algorithm>

#include <fulcrum/room/scripts.hpp>

#include "tests/scripted/games.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

Peer distant(Transport transport = Transport::datagram, double loss = 0) {
    Peer peer = predicting(150ms, loss);
    peer.transport = transport;
    if (loss > 0) peer.conditions.jitter = 15ms;
    return peer;
}

/// A player whose body is predicted.
struct Played : Match {
    explicit Played(const BallGame& game, const Peer& peer = distant(), std::uint64_t seed = 1)
        : Played(game.load().value(), peer, seed) {}
    explicit Played(Scene scene, const Peer& peer = distant(), std::uint64_t seed = 1)
        : Match(std::move(scene), {.seed = seed}), seat(join(peer)) {
        run(2s);
        body = body_of(seat);
    }

    void tap(Duration then, const std::function<void()>& each = {}) {
        seat->set_input({.buttons = 1});
        run(50ms, each);
        seat->set_input({});
        run(then, each);
    }
    void tell(const std::string& name) { room().receive(no_player, CustomMessage{name}); }
    [[nodiscard]] PredictionStats prediction() { return seat->stats().prediction; }

    Seat& seat;
    BodyId body{};
};

std::vector<ClientBody> pellets_of(Match::Seat& seat) {
    std::vector<ClientBody> found;
    for (const ClientBody& body : seat->bodies()) {
        if (body.name == "pellet") found.push_back(body);
    }
    return found;
}

const std::string gun = R"(
    if input:pressed(0) and not state.jammed then
      state.shots = (state.shots or 0) + 1
      body:effect("shot", state.shots)
      body:spawn("pellet", { position = body.position + vec(0, 0, -1), lifetime = 2,
        velocity = vec(math.random(), math.random(), -20), remove_on_contact = true })
    end)";

TEST_CASE("a lone player is never corrected") {
    const std::string name = GENERATE("dash", "grapple", "hovercraft", "rockets", "arithmetic");
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    CAPTURE(name, transport);
    const Scene scene = name == "arithmetic" ? arithmetic_game() : alone_in(movement_example(name));
    const Outcome outcome =
        play_movement(scene, distant(transport), transport == Transport::stream ? 1 : 2, 20s);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.corrections == 0);
    CHECK(outcome.largest_miss < 1e-4);
    CHECK(outcome.path > 3);
}

TEST_CASE("a client's first ray finds a far wall, a closed door and a sensor") {
    const BodyType type = GENERATE(BodyType::static_, BodyType::kinematic);
    const bool is_sensor = GENERATE(false, true);
    const double distance = GENERATE(15, 400);
    CAPTURE(type, is_sensor, distance);
    Scene scene = BallGame{R"(if input:pressed(0) then
          body:effect(room.cast_ray(body.position, vec(0, 0, 500), { sensors = true }) and "hit" or "miss")
        end)"}
                      .load()
                      .value();
    scene.contents.bodies.push_back({.def = {.type = type,
                                             .shape = Box{{2, 2, 1}},
                                             .position = {0, 0, distance},
                                             .sensor = is_sensor}});
    Played match(scene);
    match.tap(1s);
    const std::vector<ScriptEffect> effects = match.seat.all<ScriptEffect>();
    REQUIRE(effects.size() == 1);
    CHECK(effects[0].name == "hit");
    CHECK(effects[0].predicted);
}

TEST_CASE("state is the owner's alone, and runs ahead if it is predicted") {
    const bool predicts = GENERATE(true, false);
    Peer peer = distant();
    peer.join.prediction.enabled = predicts;
    Played match(BallGame{"state.tick, state.up = room.tick, vec(0, 1, 0)"}, peer);
    Match::Seat& other = match.join(distant());
    match.run(3s);
    REQUIRE(match.state_of(match.body).asleep);
    const std::uint64_t tick = predicts ? match.seat->input_tick() : match.seat->server_tick();
    CHECK(match.seat->own_body()->state ==
          R"({"up":[0,1,0],"tick":)" + std::to_string(tick - 1) + '}');
    CHECK(other->body(match.body)->state.empty());

    match.room().apply(command::SetController{match.body, DirectDef{}}).value();
    match.run(500ms);
    CHECK(match.seat->own_body()->state.empty());
    CHECK(match.prediction().active == predicts);
}

TEST_CASE("a spawn appears at once, and becomes the server's with no jump and no double") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Played match(BallGame{gun}, distant(transport));
    std::vector<ClientBody> seen;
    int frames = 0, first_frame = 0;
    match.tap(2s, [&] {
        ++frames;
        const std::vector<ClientBody> pellets = pellets_of(match.seat);
        REQUIRE(pellets.size() <= 1);
        if (pellets.empty()) return;
        if (seen.empty()) first_frame = frames;
        REQUIRE(frames == first_frame + std::ssize(seen));
        seen.push_back(pellets.front());
    });
    CHECK(first_frame == 1);
    REQUIRE(seen.size() > 55);
    CHECK(seen.front().provisional);
    CHECK(!seen.back().provisional);
    CHECK(seen.back().replaces == seen.front().id);
    for (std::size_t i = 1; i < seen.size(); ++i) {
        const double step = seen[i - 1].pose.position.z - seen[i].pose.position.z;
        CAPTURE(i, step);
        CHECK(seen[i].predicted);
        if (seen[i].pose.position.z > -19.5) CHECK(std::abs(step - 20.0 / 60) < 0.05);
    }
    CHECK(std::abs(seen.back().pose.position.z + 19.9) < 0.05);
    CHECK(pellets_of(match.seat).empty());
    CHECK(match.prediction().corrections == 0);
}

TEST_CASE("a spawn that the server does not make, or does not show, is withdrawn") {
    const std::string rules =
        GENERATE("function on_message() room.players()[1].body:set_state{ jammed = true } end",
                 "function on_spawn(pellet) pellet:remove() end",
                 "function on_spawn(pellet) pellet:set_visibility('hidden') end");
    CAPTURE(rules);
    Played match(BallGame{gun, rules});
    match.tell("jam");
    int frames = 0;
    match.tap(300ms, [&] {
        for (const ClientBody& pellet : pellets_of(match.seat))
            frames += pellet.provisional ? 1 : 99;
    });
    CHECK((frames > 2 && frames < 16));
    CHECK(pellets_of(match.seat).empty());
    CHECK(match.seat.all<ScriptEffect>().size() == 1);
}

TEST_CASE("whatever the network loses, each effect and each spawn comes once to each client") {
    const std::uint64_t seed = GENERATE(range(1, 7));
    const Peer peer = distant(seed % 3 == 0 ? Transport::stream : Transport::datagram,
                              seed % 3 == 0 ? 0.02 : 0.15);
    CAPTURE(seed);
    // The nudges make the client replay on most ticks.
    Played match(BallGame{gun, R"(function on_tick()
          local player = room.players()[1]
          if player then player.body:add_impulse(vec(0, math.random() - 0.5, 0) * 0.02) end end)"},
                 peer, seed);
    Match::Seat& other = match.join(peer);
    match.run(1s);
    std::mt19937_64 random(seed);
    constexpr std::size_t shots = 25;
    std::size_t fired = 0;
    const auto has_no_double = [&] {
        const std::vector<ClientBody> pellets = pellets_of(match.seat);
        REQUIRE(pellets.size() <= fired);
        // Each has a velocity of its own, so two alike are one pellet.
        for (const ClientBody& a : pellets) {
            REQUIRE(std::ranges::count_if(pellets, [&](const ClientBody& b) {
                        return a.velocity.z < -19 && length(a.velocity - b.velocity) < 1e-3f;
                    }) <= 1);
        }
    };
    while (fired < shots) ++fired, match.tap(50ms + random() % 30 * 10ms, has_no_double);
    match.run(4s, has_no_double);

    for (Match::Seat* seat : {&match.seat, &other}) {
        std::vector<std::string> heard, raised;
        for (const ScriptEffect& effect : seat->all<ScriptEffect>()) heard.push_back(effect.data);
        for (std::size_t n = 1; n <= shots; ++n) raised.push_back(std::to_string(n));
        CHECK(heard == raised);
        CHECK(pellets_of(*seat).empty());
    }
    CHECK(std::ranges::all_of(match.seat.all<ScriptEffect>(), &ScriptEffect::predicted));
    CHECK(std::ranges::none_of(other.all<ScriptEffect>(), &ScriptEffect::predicted));
    CHECK(match.prediction().replayed_ticks > 1000);
}

TEST_CASE("a tap that comes late keeps its spawn") {
    const Duration silence = GENERATE(50ms, 70ms, 120ms);
    Played match(BallGame{gun});
    match.network.black_out_until(*match.seat.link, match.now + silence);
    match.seat->set_input({.buttons = 1});
    match.tick();
    match.seat->set_input({});
    match.run(700ms, [&] { REQUIRE(pellets_of(match.seat).size() == 1); });
    CHECK(match.room().counters().late_inputs > 0);
    CHECK(pellets_of(match.seat).at(0).replaces != BodyId{});
    CHECK(match.seat.all<ScriptEffect>().size() == 1);
}

TEST_CASE("an effect that the client could not foresee comes from the server") {
    Played match(
        BallGame{"if state.hurt then state.hurt = nil body:effect('ouch') end",
                 "function on_message() room.players()[1].body:set_state{ hurt = true } end"});
    match.tell("hurt");
    match.run(1s);
    const std::vector<ScriptEffect> effects = match.seat.all<ScriptEffect>();
    REQUIRE(effects.size() == 1);
    CHECK((effects[0].name == "ouch" && effects[0].body == match.body && !effects[0].predicted));
}

TEST_CASE("a playing client takes up new params, a new source and another script") {
    Played match(BallGame{"body:set_velocity(vec(body.params.speed, 0, 0))", R"(
        function on_message(_, name)
          local body = room.players()[1].body
          if name == "faster" then return body:set_params{ speed = 3 } end
          body:set_controller{ type = "script", file = "other.lua", params = { n = 7 } }
        end)",
                          R"(, "params": {"speed": 1})"});
    const auto settles_at = [&](Vec3 velocity) {
        match.run(1s);
        const Outcome outcome = follow(match, match.seat, match.body, 300ms);
        return outcome.corrections == 0 && outcome.ticks_predicted == outcome.ticks &&
               match.seat->own_body()->velocity == velocity;
    };
    match.tell("faster");
    CHECK(settles_at({3, 0, 0}));
    // More than the client keeps, and then the first of them again.
    for (const int speed : {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 9}) {
        const std::string code = "body:set_velocity(vec(0, " + std::to_string(speed) + ", 0))";
        const ScriptFile file{"move.lua", {}, BallGame{code}.source()};
        (void)room::reload_scripts(match.room(), {&file, 1}).value();
        CHECK(settles_at({0, static_cast<float>(speed), 0}));
    }
    match.tell("swap");
    match.run(1s);
    CHECK(match.seat->own_body()->state == R"({"other":7})");
    CHECK(match.prediction().active);
}

TEST_CASE("a client whose script fails interpolates, says why, and tries again") {
    const std::string fault = GENERATE("while true do end", "error('no')");
    Played match(
        BallGame{"body:set_velocity(vec(1, 0, 0)) if input:held(0) then " + fault + " end"});
    match.tap(500ms);
    CHECK(match.prediction().script_error.starts_with("move.lua:2:"));
    CHECK(!match.prediction().active);
    CHECK(match.seat->own_body()->pose.position.x < match.state_of(match.body).position.x);
    match.run(2s);
    CHECK(match.prediction().script_error.empty());
    CHECK(match.prediction().active);
}

/// A player whose stopwatch gains `step` at each reading, so that a call seems to take that long.
struct Timed : Match {
    Timed() : Match(BallGame{"body:set_velocity(vec(1, 0, 0))"}.load().value()) {
        seat.core.emplace(
            distant().join,
            [this](const protocol::JoinRequest& request, Instant at) {
                return seat.link =
                           network.connect(at, Transport::datagram, request, distant().conditions);
            },
            [this] { return time += step; });
    }

    Seat& seat = seats.emplace_back();
    Duration step{}, time{};
};

TEST_CASE("a client on which the script is too slow seldom runs it") {
    Timed match;
    match.step = GENERATE(150ms, 10ms, 5ms);
    match.run(20s);
    CHECK(match.seat->stats().prediction.script_error == "move.lua: is too slow to run here");
    CHECK(!match.seat->stats().prediction.active);
    CHECK(match.time / 2 < 20s / 4);  // A call is between two readings.
    CHECK(match.seat->own_body()->pose.position.x > 18);
}

TEST_CASE("one slow frame does not end the prediction of a script") {
    Timed match;
    match.run(2s);
    match.step = 100ms;
    match.tick();
    match.step = {};
    REQUIRE(match.time >= 200ms);
    match.run(1s, [&] { REQUIRE(match.seat->stats().prediction.active); });
}

TEST_CASE("a script sees far-off parts of the level, and the moving body that it holds") {
    Scene scene = BallGame{R"(
        if input:pressed(0) then state.held = room.cast_ray(body.position, vec(0, 0, -19)).body end
        if state.held then
          local pull = (state.held.position - body.position) * 0.1
          body:add_force(pull)
          state.held:add_force(-pull)
        end
        local roof = room.cast_ray(body.position, vec(0, 500, 0))
        body:add_force(vec(0, roof and roof.body.name == "roof" and 0.1 or -5, 0)))"}
                      .load()
                      .value();
    scene.contents.bodies.push_back({.def = {.shape = Sphere{3}, .position = {0, 0, -16}}});
    scene.contents.bodies.push_back(
        {"roof", {.type = BodyType::static_, .shape = Box{{30, 1, 30}}, .position = {0, 400, 0}}});
    Played match(scene);
    match.tap(1s);
    const Outcome outcome = follow(match, match.seat, match.body, 1s);
    CHECK(match.seat->body({1, 1})->predicted);
    CHECK(outcome.largest_correction < 1e-3);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(match.state_of(match.body).velocity.z < -2);
    CHECK(match.prediction().script_error.empty());
}

TEST_CASE("another player's script is followed by its forces") {
    Played match(BallGame{"body:add_force(vec(0, 2, 0))"});
    Match::Seat& other = match.join(distant());
    const BodyId theirs = match.body_of(other);
    match.room()
        .apply(command::Teleport{theirs, {match.state_of(match.body).position + DVec3{2, 0, 0}}})
        .value();
    match.room().apply(command::SetVelocity{theirs, match.state_of(match.body).velocity}).value();
    match.run(2s);
    const Outcome outcome = follow(match, match.seat, theirs, 1s);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_miss < 2e-3);
}

}  // namespace
}  // namespace fulcrum::test
