#include "tests/support/match.hpp"

#include <stdexcept>

#include <fulcrum/protocol/snapshot/packed.hpp>

namespace fulcrum::test {
namespace {

using End = protocol::SimulatedNetwork::End;

protocol::AuthenticatorDef authenticator_for(const std::string& secret) {
    protocol::AuthenticatorDef authenticator{.codecs = {snapshot::packed_codec_id},
                                             .engine_revision = engine_revision};
    if (!secret.empty()) authenticator.secrets = {secret};
    return authenticator;
}

}  // namespace

NetworkConditions path_with(Duration round_trip, Duration jitter, double loss) {
    return {.delay = round_trip / 2, .jitter = jitter / 2, .loss = loss};
}

Scene open_space() {
    Scene scene{.world = {.gravity = {}}};
    scene.player = PlayerDef{.body = {.name = "player", .def = {.shape = Sphere{0.5f}}}};
    for (int n = 0; n < 8; ++n) scene.player->spawn_points.push_back({0, 0, 4.0 * n});
    return scene;
}

void add_balls(Scene& scene, int count, double spacing, double y, Vec3 velocity) {
    const int side = static_cast<int>(std::ceil(std::sqrt(count)));
    for (int n = 0; n < count; ++n) {
        const int column = n % side - side / 2, row = n / side - side / 2;
        const auto turn = static_cast<float>(n % 7 - 3);
        scene.contents.bodies.push_back({.def = {.shape = Sphere{0.1f},
                                                 .position = {column * spacing, y, row * spacing},
                                                 .velocity = velocity * (1 + turn / 10),
                                                 .angular_velocity = velocity * turn,
                                                 .filter = {.layers = 2, .mask = 1},
                                                 .asleep = velocity == Vec3{}}});
    }
}

Match::Match(Scene scene, const Setup& setup)
    : network(setup.seed, authenticator_for(setup.secret)),
      server(Room::create({.scene = std::make_shared<Scene>(std::move(scene)),
                           .first_tick = setup.first_tick})
                 .value()),
      period_(std::chrono::duration_cast<Duration>(1.0s / room().scene().world.tick_rate)),
      executor_(setup.executor) {}

Match::Seat& Match::add(const Peer& peer) {
    Seat& seat = seats.emplace_back();
    seat.core.emplace(peer.join, [this, &seat, peer](protocol::JoinRequest request, Instant at) {
        request.engine_revision = peer.engine_revision;
        return seat.link = network.connect(at, peer.transport, request, peer.conditions);
    });
    seat->update(now);
    return seat;
}

Match::Seat& Match::join(const Peer& peer) {
    Seat& seat = add(peer);
    if (!run_until([&] { return seat->state() == ClientState::joined; }, 10s)) {
        throw std::runtime_error(seat->closure() ? seat->closure()->message() : "never joined");
    }
    run(4 * peer.conditions.delay + 100ms);
    return seat;
}

void Match::tick() {
    network.advance(now += period_ / 2);
    if (now >= server_stalled_until_) {
        while (auto link = server.has_time_to_admit() ? network.accept() : nullptr) {
            server.admit(accepted.emplace_back(std::move(link)));
        }
        room().paused() ? server.tick_paused(now) : server.tick(now, {.executor = executor_});
        network.advance(now);
    }
    network.advance(now += period_ - period_ / 2);
    for (Seat& seat : seats) {
        if (seat.hosted || now < seat.stalled_until) continue;
        seat->update(now);
        while (auto event = seat->poll_event()) seat.events.push_back(std::move(*event));
    }
    network.advance(now);
}

void Match::run(Duration time, const std::function<void()>& after_each_tick) {
    for (const Instant end = now + time; now + period_ / 2 < end;) {
        tick();
        if (after_each_tick) after_each_tick();
    }
}

bool Match::run_until(const std::function<bool()>& done, Duration limit) {
    for (const Instant end = now + limit; !done(); tick()) {
        if (now >= end) return false;
    }
    return true;
}

void Match::stall(Seat& seat, Duration time) {
    seat.stalled_until = now + time;
    network.stall(*seat.link, End::client, seat.stalled_until);
}

void Match::stall_server(Duration time) {
    server_stalled_until_ = now + time;
    for (Seat& seat : seats) network.stall(*seat.link, End::server, server_stalled_until_);
}

BodyId Match::body_of(Seat& seat) {
    return room().player(seat->room().player)->bodies.at(0);
}

std::string Match::mismatch(Seat& seat) {
    const std::vector<BodyId> bodies = room().world().bodies();
    for (const BodyId id : bodies) {
        if (std::string fault = mismatch(seat, id); !fault.empty()) return fault;
    }
    return seat->bodies().size() == bodies.size() ? "" : "the client has bodies that are gone";
}

std::string Match::mismatch(Seat& seat, BodyId id) {
    const RoomInfo& info = seat->room();
    const double half_step = 0.5001 * info.position_precision;
    // Each of three components is out by half a step at most, and the fourth by up to three.
    const float turn_step =
        std::sqrt(0.5f) / static_cast<float>(snapshot::rotation_limit(info.rotation_bits));
    const float max_angle = std::sqrt(12.0f) * turn_step;

    const std::string name = "body " + std::to_string(id.index);
    const ClientBody* seen = seat->body(id);
    if (!seen) return name + " is missing";
    const BodyState truth = state_of(id);
    const DVec3 error = seen->pose.position - truth.position;
    if (std::max({std::abs(error.x), std::abs(error.y), std::abs(error.z)}) > half_step) {
        return name + " is " + std::to_string(length(error)) + " m out";
    }
    const float angle = length(rotation_vector(seen->pose.rotation * conjugate(truth.rotation)));
    if (angle > max_angle) return name + " is " + std::to_string(angle) + " rad out";
    return seen->latest.asleep == truth.asleep ? "" : name + " sleeps at one end only";
}

}  // namespace fulcrum::test
