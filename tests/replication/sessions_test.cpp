// Joining, leaving and coming back, and clients that say what they should not.
#include <random>

#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/message.hpp>

#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using protocol::Stream;
using Seat = Match::Seat;

const std::string secret(32, 's');

Peer holder(const std::string& subject, Role role = Role::player) {
    return {.join = {.token = protocol::sign_token({subject, "default", 1000, role}, secret)}};
}

CloseCode ending_of(Match& match, Seat& seat) {
    REQUIRE(match.run_until([&] { return seat->state() == ClientState::closed; }, 5s));
    CHECK_FALSE(seat->closure()->reason.empty());
    return seat->closure()->code;
}

/// A client with nothing but the generated code.
struct RawClient {
    RawClient(Match& joined, const Peer& peer) : match(joined) {
        link = match.network.connect(match.now, peer.transport, {.token = peer.join.token});
        REQUIRE(match.run_until([&] { return link->is_open(); }, 1s));
        match.run(100ms);
    }

    template <class Table>
    void send(wire::Offset<Table> table) {
        link->send_reliable(Stream::events, wire::finish(builder, table));
        builder.Clear();
    }

    /// Null if none came within half a second.
    const fb::DebugData* next_debug_data() {
        for (int tick = 0; tick < 30; ++tick) {
            match.tick();
            while (const auto message = link->receive()) {
                if (const auto* data = wire::open_from_server(*message).as<fb::DebugData>())
                    return data;
            }
        }
        return nullptr;
    }

    Match& match;
    std::shared_ptr<protocol::Link> link;
    wire::Builder builder;
};

TEST_CASE("each client hears once that the server is draining, even one that comes later") {
    Match match(open_space());
    const Peer peer{.transport = GENERATE(Transport::datagram, Transport::stream),
                    .conditions = path_with(60ms, 10ms, 0.1)};
    Seat& early = match.join(peer);
    Seat& late = match.add(peer);
    float seconds = 90;
    match.run(5s, [&] { match.server.announce_drain({seconds -= 1.0f / 60}); });

    REQUIRE(early.all<Draining>().size() == 1);
    REQUIRE(late.all<Draining>().size() == 1);
    CHECK(early.all<Draining>()[0].seconds == 90 - 1.0f / 60);
    CHECK(late.all<Draining>()[0].seconds < early.all<Draining>()[0].seconds);
    CHECK(late->state() == ClientState::joined);
}

TEST_CASE("a late joiner learns the bodies, shapes and players, and a leaver's body goes") {
    Scene scene = open_space();
    scene.extras = R"({"title":"Test"})";
    scene.contents.bodies = {{"crate", {.shape = Box{{1, 2, 3}}, .position = {9, 0, 0}}, "7"}};
    Match match(scene);
    Seat& first = match.join({.join = {.name = "Ada"}});
    match.run(1s);
    Seat& second = match.join({GENERATE(Transport::datagram, Transport::stream)});

    CHECK(match.mismatch(second) == "");
    const ClientBody& crate = *second->body(match.room().world().bodies()[0]);
    CHECK(crate.name == "crate");
    CHECK(crate.extras == "7");
    CHECK(std::get<Box>(*crate.shape).half_extents == Vec3{1, 2, 3});
    CHECK(second->room().extras == scene.extras);
    CHECK(second->players().at(first->room().player).name == "Ada");
    CHECK(second.all<PlayerJoined>().size() == 2);
    CHECK(second->own_body()->id == match.body_of(second));

    second->disconnect();
    match.run(100ms);
    CHECK(first->bodies().size() == 2);
    CHECK(first.all<BodyRemoved>().at(0).destroyed);
    CHECK(first->players().size() == 1);
    first->disconnect();
    CHECK(match.run_until([&] { return match.server.idle(); }, 2s));
}

TEST_CASE("a client that loses its link gets its body back by itself, and no push is doubled") {
    Match match(open_space());
    Seat& seat = match.join({GENERATE(Transport::datagram, Transport::stream), path_with(100ms)});
    const BodyId body = match.body_of(seat);
    const Push kick{{1, 0, 0}, ForceMode::impulse};

    // The first arrives but its receipt does not, and the second never arrives.
    seat->push(kick).value();
    match.run(30ms);
    match.network.black_out_until(*seat.link, match.now + 1h);
    seat->push(kick).value();
    match.run(13s);
    CHECK(seat.all<Disconnected>().at(0).retrying);
    CHECK(seat.all<Joined>().at(1).reconnected);
    CHECK(seat->own_body()->id == body);
    check_near(seat->own_body()->latest.velocity, {2, 0, 0});
}

TEST_CASE("a new process gets the same body with a token or a resume key") {
    const bool guest = GENERATE(false, true);
    Match match(open_space(), {.secret = guest ? "" : secret});
    Seat& old = match.join(guest ? Peer{} : holder("ada"));
    const BodyId body = match.body_of(old);
    Seat& next = match.join(guest ? Peer{.join = {.token = old->resume_key()}} : holder("ada"));
    CHECK(next->own_body()->id == body);
    CHECK(ending_of(match, old) == CloseCode::replaced);

    next->push({{1, 0, 0}, ForceMode::impulse}).value();
    match.run(200ms);
    check_near(match.state_of(body).velocity, {1, 0, 0});
}

TEST_CASE("a token's seat outlasts a goodbye, but not leaving or the grace period") {
    Match match(open_space(), {.secret = secret});
    Seat& ada = match.join(holder("ada"));
    Seat& bob = match.join(holder("bob"));
    ada->disconnect();
    bob->leave();
    match.run(9s);
    CHECK(match.room().find_player("ada") != nullptr);
    CHECK(match.room().find_player("bob") == nullptr);
    match.run(2s);
    CHECK(match.room().world().bodies().empty());
    CHECK(ending_of(match, match.add({.join = {.token = ada->resume_key()}})) ==
          CloseCode::resume_expired);
}

TEST_CASE("a kick gives its reason after the last messages, and revokes the token and the key") {
    Scene scene = open_space();
    scene.max_players = 1;
    Match match(scene, {.secret = secret});
    Seat& seat = match.join(holder("ada"));
    CHECK(ending_of(match, match.add(holder("bob"))) == CloseCode::room_full);

    match.room().send({"farewell"}).value();
    match.room().kick(seat->room().player, "too rough");
    CHECK(ending_of(match, seat) == CloseCode::kicked);
    CHECK(seat->closure()->reason == "too rough");
    CHECK(seat.all<CustomMessage>().size() == 1);
    CHECK(ending_of(match, match.add(holder("ada"))) == CloseCode::revoked);
    CHECK(ending_of(match, match.add({.join = {.token = seat->resume_key()}})) ==
          CloseCode::revoked);
}

TEST_CASE("custom messages reach the room's observers with their sender") {
    struct Echo : RoomObserver {
        Room* room = nullptr;
        void on_message_from(PlayerId sender, const CustomMessage& message) override {
            room->send(message, sender).value();
        }
    } echo;
    Match match(open_space());
    echo.room = &match.room();
    match.room().add_observer(echo);
    Seat& speaker = match.join();
    Seat& other = match.join();
    CHECK_FALSE(speaker->send({"x", std::string(15000, 'x')}));
    speaker->send({"x", std::string(14999, 'x')}).value();
    match.run(1s);
    CHECK(speaker.all<CustomMessage>().at(0).data.size() == 14999);
    CHECK(other.all<CustomMessage>().empty());
}

TEST_CASE("over the wire, bad commands are refused and counted, and large ones are clamped") {
    Match match(open_space());
    Seat& victim = match.join();
    Seat& cheat = match.join();
    const BodyId own = match.body_of(cheat);
    const Push kick{{1, 0, 0}, ForceMode::impulse};
    cheat->push(kick, 1, match.body_of(victim)).value();
    cheat->push(kick, 1, {own.index, own.generation + 1}).value();
    cheat->push({{1e30f, 0, 0}, ForceMode::velocity_change}).value();
    cheat->hold_input({.force = {NAN, 0, 0}}, 1);
    match.run(200ms);

    const RoomCounters& counters = match.room().counters();
    CHECK(counters.refused(Refusal::not_owner) == 1);
    CHECK(counters.refused(Refusal::stale_id) == 1);
    CHECK(counters.refused(Refusal::not_finite) == 1);
    CHECK(counters.clamped == 1);
    check_near(match.state_of(own).velocity, {DirectDef{}.max_impulse, 0, 0});
    check_near(match.state_of(match.body_of(victim)).velocity, {});
}

TEST_CASE("a client that keeps no clock and numbers nothing can still push") {
    Match match(open_space());
    RawClient raw(match, {Transport::stream});
    for (int n = 0; n < 5; ++n) {
        const std::uint64_t seen = match.room().tick() - 5;
        raw.send(wire::write(raw.builder, {0, seen, {{seen, {}, {.force = {6, 0, 0}}}}}, {}));
        match.run(200ms);
    }
    check_near(match.state_of(match.room().world().bodies().at(0)).velocity, {6, 0, 0});
}

TEST_CASE("malformed messages harm neither the room nor another client") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Scene scene = open_space();
    scene.player->spawn_points = {{0, 0, 0}, {0, 0, 1e5}};
    Match match(scene);
    Seat& bystander = match.join();
    RawClient raw(match, {transport});
    const std::uint64_t first_count = bystander->stats().snapshots;

    std::mt19937 random(1);
    InputBatch batch{.held = {{0, {}, {.force = {1, 2, 3}}}},
                     .pushes = {{.push = {.point = DVec3{}}}}};
    match.run(5s, [&] {
        for (int n = 0; n < 10; ++n) {
            batch.tick = batch.held[0].tick = match.room().tick();
            batch.pushes[0].number = match.room().player(2)->receipt.last_push + 1;
            raw.builder.Clear();
            const auto good = wire::finish_unreliable(
                raw.builder, wire::write(raw.builder, batch, {}), transport);
            Bytes bytes(good.begin(),
                        good.end() - static_cast<int>(random() % 2 * (random() % 40)));
            for (int hit = 0; hit < 3; ++hit)
                bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
            raw.link->send_unreliable(bytes);
        }
        while (raw.link->receive()) continue;
    });
    CHECK(match.room().counters().refused(Refusal::malformed) > 1000);
    CHECK(bystander->stats().snapshots - first_count == 300);
    CHECK(match.state_of(match.body_of(bystander)).position == DVec3{});
    CHECK(is_finite(match.state_of(match.room().player(2)->bodies.at(0)).position));
}

TEST_CASE("debug data goes on request to debuggers and guests, and to no one else") {
    const int kind = GENERATE(0, 1, 2);
    Scene scene = open_space();
    scene.world.gravity = {0, -10, 0};
    scene.player.reset();
    scene.contents.bodies = {
        {.def = {BodyType::static_, Plane{}}},
        {.def = {.shape = Sphere{1}, .position = {0, 1, 0}, .mass = 5, .can_sleep = false}},
        {.def = {.shape = Sphere{1}, .position = {5, 5, 0}, .angular_velocity = {2, 0, 0}}}};
    scene.contents.joints = {
        {.def = {HingeJoint{}}, .b = 2, .frame_a = {{5, 5, 0}}, .frame_b = {{5, 5, 0}}}};
    Match match(scene, {.secret = kind == 0 ? "" : secret});
    RawClient raw(match,
                  kind == 0 ? Peer{} : holder("ada", kind == 1 ? Role::debugger : Role::player));
    CHECK(raw.next_debug_data() == nullptr);

    raw.send(fb::CreateWatch(raw.builder, nullptr, true, true, true, true));
    const fb::DebugData* data = raw.next_debug_data();
    if (kind == 2) {
        CHECK(data == nullptr);
        CHECK(match.room().counters().refused(Refusal::not_permitted) == 1);
        return;
    }
    REQUIRE(data != nullptr);
    CHECK(data->awake_count() == 2);
    std::map<std::uint32_t, fb::DebugBody> bodies;
    wire::for_each(data->bodies(), [&](const fb::DebugBody& body) { bodies[body.id()] = body; });
    check_near(wire::read(&bodies.at(1).moments()), {2, 2, 2});
    check_near(wire::read(&bodies.at(2).angular_velocity()), {2, 0, 0}, 1e-2);
    REQUIRE((data->contacts() && data->contacts()->size() == 1));
    CHECK_THAT(data->contacts()->Get(0)->force(), WithinRel(50.0f, 0.02f));
    REQUIRE((data->joints() && data->joints()->size() == 1));
    CHECK(data->joints()->Get(0)->type() == fb::JointType::Hinge);
    check_near(wire::read(&data->joints()->Get(0)->anchor_b()), {5, 5, 0}, 1e-2);
}

TEST_CASE("debug data is fresh from the first, and grows to all that it may cover") {
    const Transport transport = GENERATE(Transport::stream, Transport::datagram);
    Scene scene = open_space();
    add_balls(scene, 400, 1, 5);
    Match match(scene);
    RawClient raw(match, {transport});
    raw.send(fb::CreateWatch(raw.builder, nullptr, false, true));
    std::uint32_t shown = raw.next_debug_data()->tick(), bodies = 0;
    for (int message = 0; message < 100; ++message) {
        const fb::DebugData* data = raw.next_debug_data();
        REQUIRE(data != nullptr);
        // Of the one before, which has been on the screen until now.
        CHECK(match.room().tick() - std::exchange(shown, data->tick()) < 30);
        bodies = std::max(bodies, data->bodies()->size());
    }
    CHECK(bodies == 256);
}

}  // namespace
}  // namespace fulcrum::test
