#include "tests/client-sample/prediction/drives.hpp"

#include <map>
#include <random>

namespace fulcrum::test {
namespace {

constexpr BodyId ball{1, 1};

void add_static(Scene& scene, const Shape& shape, const DVec3& position = {}, Quat rotation = {}) {
    scene.contents.bodies.push_back({.def = {.type = BodyType::static_,
                                             .shape = shape,
                                             .position = position,
                                             .rotation = rotation}});
}

/// A walled yard of 12 by 12 m, with stairs and a ramp.
void add_yard(Scene& scene) {
    for (const double side : {-6.0, 6.0}) {
        add_static(scene, Box{{0.2f, 3, 6}}, {side, 3, 0});
        add_static(scene, Box{{6, 3, 0.2f}}, {0, 3, side});
    }
    for (int step = 0; step < 4; ++step) {
        add_static(scene, Box{{1, 0.1f, 6}}, {2.5 + step * 0.5, 0.1 + step * 0.2, 0});
    }
    add_static(scene, Box{{2, 0.1f, 6}}, {-4, 0.5, 0}, from_axis_angle({0, 0, 1}, -0.3f));
}

double distance_to_segment(const DVec3& point, const DVec3& a, const DVec3& b) {
    const double along = dot(point - a, b - a) / std::max(length_squared(b - a), 1e-18);
    return length(a + (b - a) * std::clamp(along, 0.0, 1.0) - point);
}

Input any_input(Vehicle vehicle, std::mt19937_64& random) {
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    const auto sometimes = [&](std::uint32_t button) { return random() % 5 == 0 ? button : 0; };
    Input input;
    for (int axis = 0; axis < 6; ++axis) input.set_axis(static_cast<Axis>(axis), any());
    if (vehicle == Vehicle::car) input.set_axis(Axis::z, any() - 0.7f);
    input.buttons = sometimes(button::jump) | sometimes(button::run);
    input.buttons |= sometimes(button::handbrake);
    return random() % 8 == 0 ? Input{} : input;
}

}  // namespace

Peer predicting(Duration round_trip, double loss) {
    return {.conditions = path_with(round_trip, {}, loss),
            .join = {.prediction = {.enabled = true}}};
}

Scene scene_for(Vehicle vehicle) {
    Scene scene;
    if (vehicle == Vehicle::ship) {
        scene.world.gravity = {};
        scene.player = {{.def = {.shape = Box{{1, 0.4f, 2}}, .mass = 10}}, {{}}, ShipDef{}};
        return scene;
    }
    add_static(scene, Plane{});
    if (vehicle == Vehicle::character) {
        add_yard(scene);
        scene.player = {
            {.def = {.shape = Capsule{0.35f, 0.55f}, .mass = 80}}, {{0, 0.9, 0}}, CharacterDef{}};
    } else {
        scene.player = {
            {.def = {.shape = Box{{0.9f, 0.3f, 2}}, .mass = 1200}}, {{0, 0.7, 0}}, CarDef{}};
    }
    return scene;
}

Scene kick_off(double aside) {
    Scene scene = scene_for(Vehicle::car);
    std::get<CarDef>(scene.player->controller).max_speed = 20;
    scene.contents.bodies.push_back({.def = {.shape = Sphere{1.2f},
                                             .position = {aside, 1.2, -80},
                                             .mass = 30,
                                             .friction = 0.3f,
                                             .restitution = 0.7f,
                                             .ccd = true}});
    return scene;
}

Outcome follow(Match& match, Match::Seat& seat, BodyId body, Duration time,
               const std::function<void()>& after_each_tick) {
    Outcome outcome;
    const PredictionStats start = seat->stats().prediction;
    const std::uint64_t late = match.room().counters().late_inputs;
    std::multimap<std::uint64_t, DVec3> drawn;
    DVec3 last = match.state_of(body).position;
    match.run(time, [&] {
        const PredictionStats stats = seat->stats().prediction;
        if (stats.corrections - start.corrections > outcome.corrections) {
            outcome.corrections = stats.corrections - start.corrections;
            outcome.largest_correction =
                std::max<double>(outcome.largest_correction, stats.last_correction);
        }
        ++outcome.ticks;
        if (const ClientBody* seen = seat->body(body); seen && seen->predicted) {
            ++outcome.ticks_predicted;
            drawn.emplace(seat->input_tick(), seen->pose.position);
        }
        const DVec3 truth = match.state_of(body).position;
        for (auto [next, end] = drawn.equal_range(match.room().tick()); next != end; ++next) {
            outcome.largest_miss =
                std::max(outcome.largest_miss, distance_to_segment(next->second, last, truth));
        }
        outcome.path += length(truth - last);
        last = truth;
        if (after_each_tick) after_each_tick();
    });
    outcome.late_inputs = match.room().counters().late_inputs - late;
    return outcome;
}

Outcome play_alone(Vehicle vehicle, const Peer& peer, std::uint64_t seed, Duration time) {
    Match match(scene_for(vehicle), {.seed = seed});
    Match::Seat& seat = match.join(peer);
    match.run(2s);
    std::mt19937_64 random(seed);
    return follow(match, seat, match.body_of(seat), time, [&] {
        if (random() % 15 == 0) seat->set_input(any_input(vehicle, random));
    });
}

Kick hit_ball(const Peer& peer, std::uint64_t seed, double aside) {
    Match match(kick_off(aside), {.seed = seed});
    Match::Seat& seat = match.join(peer);
    match.run(1s);
    const BodyId car = match.body_of(seat);
    Input throttle;
    throttle.set_axis(Axis::z, -1);
    seat->set_input(throttle);
    const DVec3 spot = match.state_of(ball).position;
    match.run_until([&] { return length(match.state_of(car).position - spot) < 25; }, 10s);

    Kick kick;
    std::int64_t moved_at = 0, drawn_at = 0;
    const auto has_left = [&](const DVec3& position) { return length(position - spot) > 0.01; };
    kick.outcome = follow(match, seat, ball, 2s, [&] {
        if (drawn_at == 0 && has_left(seat->body(ball)->pose.position)) {
            drawn_at = static_cast<std::int64_t>(seat->input_tick());
        }
        if (moved_at != 0) return;
        const BodyState state = match.state_of(ball);
        if (!has_left(state.position)) {
            kick.car_speed = std::max(kick.car_speed, length(match.state_of(car).velocity));
            return;
        }
        moved_at = static_cast<std::int64_t>(match.room().tick());
        kick.ball_speed = length(state.velocity);
    });
    kick.delay = drawn_at - moved_at;
    return kick;
}

}  // namespace fulcrum::test
