// A body that has been still is drawn on time once it moves, so that a shot at it counts.
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

/// What a body does before it sets off. None of them is sent on every tick.
enum class Prelude { joins, respawns, is_changed, twitches, creeps, count };

class Walker {
public:
    explicit Walker(Match& match) : match_(match) {}

    void go_through(Prelude prelude, Duration pause) {
        if (prelude == Prelude::joins || body == BodyId{}) {
            const BodyDef def{
                .shape = Sphere{0.1f}, .position = {0, 0, z_ -= 1}, .can_sleep = false};
            body = match_.room().apply(command::Spawn{{.def = def}}).value().body;
        }
        set_speed(0);
        if (prelude != Prelude::joins) match_.run(pause);
        if (prelude == Prelude::respawns) {
            match_.room().apply(command::Teleport{body, {{0, 0, z_}}}).value();
        } else if (prelude == Prelude::is_changed) {
            BodyDef def = match_.room().world().body_def(body).value();
            def.mass += 1;
            match_.room().apply(command::Redefine{body, def}).value();
        } else if (prelude == Prelude::twitches) {
            set_speed(3);
            match_.tick();
            set_speed(0);
        } else if (prelude == Prelude::creeps) {
            set_speed(0.005f);
            match_.run(1s);
        }
        match_.run(pause);
    }

    void set_speed(float speed) {
        match_.room().apply(command::SetVelocity{body, Vec3{speed, 0, 0}}).value();
    }

    BodyId body{};

private:
    Match& match_;
    double z_ = -20;
};

}  // namespace

TEST_CASE("whatever a body did before it set off, it is drawn where it was at the view's time") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 25));
    std::mt19937_64 random(seed);
    Scene scene = open_space();
    scene.snapshots.rate = std::array{60.0f, 60.0f, 30.0f, 20.0f}[random() % 4];
    Match match(scene, {.seed = seed});
    const Duration round_trip = std::chrono::milliseconds(20 + random() % 200);
    const Transport transport = random() % 2 == 0 ? Transport::datagram : Transport::stream;
    const double loss = transport == Transport::datagram && random() % 2 == 0 ? 0.03 : 0;
    Match::Seat& seat = match.join({transport, path_with(round_trip, round_trip / 10, loss)});
    match.run(2s);

    Walker walker(match);
    for (int turn = 0; turn < 10; ++turn) {
        const auto prelude = static_cast<Prelude>(random() % static_cast<int>(Prelude::count));
        const Duration pause = std::chrono::milliseconds(100 + random() % 500);
        CAPTURE(seed, turn, prelude, pause.count(), scene.snapshots.rate, loss);
        walker.go_through(prelude, pause);

        const auto speed = static_cast<float>(1 + random() % 6);
        const auto set_off = static_cast<double>(match.room().tick());
        const double start = match.state_of(walker.body).position.x;
        walker.set_speed(speed);
        double worst = 0;
        match.run(1s, [&] {
            // Only at a snapshot can it be told when between two of them the body set off.
            const double ticks = seat->view_tick() - set_off;
            const ClientBody* seen = seat->body(walker.body);
            if (!seen || ticks < (loss > 0 ? 3 : 1) * seat->room().send_interval) return;
            worst = std::max(worst, std::abs(start + speed * ticks / 60 - seen->pose.position.x));
        });
        CHECK(worst < 0.005);
    }
}

}  // namespace fulcrum::test
