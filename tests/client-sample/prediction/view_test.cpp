// What the player sees: an answer at once, and no jumps.
#include "tests/client-sample/prediction/drives.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

/// How far a body is drawn from one frame to the next.
std::vector<DVec3> steps_of(Match& match, Match::Seat& seat, BodyId body, Duration time,
                            const std::function<void()>& after_each_tick = {}) {
    std::vector<DVec3> steps;
    DVec3 last = seat->body(body)->pose.position;
    match.run(time, [&] {
        const DVec3 now = seat->body(body)->pose.position;
        steps.push_back(now - std::exchange(last, now));
        if (after_each_tick) after_each_tick();
    });
    return steps;
}

double longest(const std::vector<DVec3>& steps) {
    double most = 0;
    for (const DVec3& step : steps) most = std::max(most, length(step));
    return most;
}

}  // namespace

TEST_CASE(
    "a predicted body answers in the next frame, and an interpolated one a round trip later") {
    Peer peer = predicting();
    peer.join.prediction.enabled = GENERATE(true, false);
    Match match(open_space());
    Match::Seat& seat = match.join(peer);
    match.run(1s);
    seat->set_input({.force = {200, 0, 0}});
    int frames = 0;
    for (; seat->own_body()->pose.position.x == 0 && frames < 60; ++frames) match.tick();
    CHECK(seat->own_body()->predicted == peer.join.prediction.enabled);
    CHECK(seat->stats().prediction.active == peer.join.prediction.enabled);
    CHECK((peer.join.prediction.enabled ? frames == 1 : frames > 6));
}

TEST_CASE("a correction fades from view, while the simulation takes it at once") {
    Peer peer = predicting();
    const bool smooths = GENERATE(true, false);
    if (!smooths) peer.join.prediction.smoothing = {};
    Match match(open_space());
    Match::Seat& seat = match.join(peer);
    match.run(1s);
    const BodyId own = match.body_of(seat);
    match.room().apply(command::SetVelocity{own, Vec3{6, 0, 0}}).value();
    std::vector<Correction> made;
    const std::vector<DVec3> steps = steps_of(match, seat, own, 1s, [&] {
        made.insert(made.end(), seat->corrections().begin(), seat->corrections().end());
    });

    const PredictionStats stats = seat->stats().prediction;
    REQUIRE(made.size() == 1);
    CHECK(made[0].body == own);
    CHECK(static_cast<float>(made[0].to.x - made[0].from.x) == stats.last_correction);
    CHECK(seat->own_body()->velocity == Vec3{6, 0, 0});
    CHECK(seat->own_body()->latest.position.x < seat->own_body()->pose.position.x - 0.5);
    CHECK(stats.corrections == 1);
    CHECK(stats.last_correction > 0.6f);
    CHECK(stats.largest_correction == stats.last_correction);
    CHECK(stats.replayed_ticks >= 6);
    // A frame's own travel is 0.1 m. Of a correction that fades in 12 frames, the first takes 22%.
    if (smooths) {
        CHECK(longest(steps) < 0.1 + 0.23 * stats.last_correction);
    } else {
        CHECK(longest(steps) > 0.9 * stats.last_correction);
    }
    CHECK(follow(match, seat, own, 500ms).largest_miss < 0.001);
}

TEST_CASE("a body that flies past is handed over both ways without a jump") {
    const double loss = GENERATE(0.0, 0.05);
    const float spin = GENERATE(0.0f, 19.0f);
    CAPTURE(loss, spin);
    Scene scene = open_space();
    scene.contents.bodies.push_back({.def = {.shape = Sphere{},
                                             .position = {-90, 2, 0},
                                             .velocity = {30, 0, 0},
                                             .angular_velocity = {0, spin, 0}}});
    const BodyId ball{0, 1};
    Match match(scene);
    Match::Seat& seat = match.join(predicting(100ms, loss));
    match.run(1s);

    std::vector<bool> phases{seat->body(ball)->predicted};
    Quat last = seat->body(ball)->pose.rotation;
    const std::vector<DVec3> steps = steps_of(match, seat, ball, 4s, [&] {
        const ClientBody& seen = *seat->body(ball);
        if (seen.predicted != phases.back()) phases.push_back(seen.predicted);
        const Quat turn = seen.pose.rotation * conjugate(std::exchange(last, seen.pose.rotation));
        CHECK(length(rotation_vector(turn)) <= 2 * spin / 60 + 0.001f);
        if (std::abs(seen.pose.position.x) < 1) {
            // By the time that it could hit the player, it is wholly in the player's time.
            const auto ticks = static_cast<double>(seat->input_tick());
            CHECK(seen.pose.position.x >= -90 + 0.5 * (ticks - 1) - 0.01);
        }
    });
    CHECK(phases == std::vector{false, true, false});
    for (std::size_t i = 1; i < steps.size(); ++i) {
        CAPTURE(i);
        // It covers 0.5 m in a frame, and a switch from one time to the other would be 5 m.
        CHECK(steps[i].x > 0.2);
        CHECK(steps[i].x < 0.95);
        CHECK(std::abs(steps[i].x - steps[i - 1].x) < 0.15);
    }
}

TEST_CASE("a teleport is shown at once, and is no correction") {
    Scene scene = open_space();
    scene.contents.bodies.push_back({.def = {.shape = Sphere{}, .position = {3, 0, 0}}});
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(1s);
    const BodyId body = GENERATE(true, false) ? match.body_of(seat) : BodyId{0, 1};
    REQUIRE(seat->body(body)->predicted);
    const DVec3 home = match.state_of(body).position;
    for (const DVec3& place : {home + DVec3{0, 50, 0}, home}) {
        match.room().apply(command::Teleport{body, {place}}).value();
        const std::vector<DVec3> steps = steps_of(match, seat, body, 1s);
        CHECK(longest(steps) > 49.99);
        CHECK(length(seat->body(body)->pose.position - place) < 0.002);
    }
    CHECK(seat->stats().prediction.corrections == 0);
}

TEST_CASE("frames between ticks are drawn between them") {
    Scene scene = open_space();
    scene.player->body.def.velocity = {6, 0, 0};
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    const double start = seat->own_body()->pose.position.x;
    for (int quarter = 1; quarter < 4; ++quarter) {
        seat->update(match.now + quarter * 4ms);
        CHECK(std::abs(seat->own_body()->pose.position.x - start - 0.024 * quarter) <
              0.003 * quarter);
    }
}

}  // namespace fulcrum::test
