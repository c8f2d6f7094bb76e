// The rules decide who is told what.
#include <random>
#include <set>

#include <fulcrum/model/spectating.hpp>
#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/room/match.hpp>
#include <fulcrum/room/scripts.hpp>
#include <fulcrum/scene/load.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/message.hpp>

#include "tests/room/car_park.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using Seat = Match::Seat;

SceneBody marker_at(const DVec3& position) {
    return {.def = {.shape = Sphere{0.1f}, .position = position, .filter = {2, 0}}};
}

/// Reads all that a guest who predicts and debugs is sent, and keeps the ids of the bodies named.
class Eavesdropper {
public:
    explicit Eavesdropper(Match& match)
        : link_(match.network.connect(
              match.now, Transport::stream,
              {.engine_revision = engine_revision, .predict = true, .neighbours = 64})) {
        REQUIRE(match.run_until([&] { return !match.room().players().empty(); }, 1s));
        match.run(100ms);
        wire::Builder out;
        link_->send_reliable(
            protocol::Stream::events,
            wire::finish(out, fb::CreateWatch(out, nullptr, true, true, true, true)));
    }

    void listen() {
        while (const auto message = link_->receive()) {
            heard += as_text(message->bytes);
            const wire::Content content = wire::open_from_server(*message);
            if (const auto* update = content.as<fb::Update>()) read(*update);
            if (const auto* snapshot = content.as<fb::Snapshot>()) read(*snapshot);
            if (const auto* debug = content.as<fb::DebugData>()) read(*debug);
        }
    }

    /// The kinds of message that have named each body.
    std::map<std::uint32_t, std::set<std::string>> named;
    std::string heard;  ///< Every byte.
    /// Debug data is paced, so some from up to this tick may still be on its way.
    std::uint64_t last_open_tick = 0;

private:
    void note(const char* kind, std::initializer_list<std::uint32_t> ids) {
        for (const std::uint32_t id : ids) named[id].insert(kind);
    }

    void read(const fb::Update& update) {
        wire::for_each(update.spawns(), [&](const fb::Spawn& in) {
            note("spawn", {in.body()->id()});
            if (in.ride()) note("ride", {in.ride()->vehicle()->id()});
            if (in.origin()) note("origin", {in.origin()->by()});
        });
        wire::for_each(update.scripts(),
                       [&](const fb::BodyScript& in) { note("script", {in.body()->id()}); });
        wire::for_each(update.joints(), [&](const fb::Joint& in) {
            if (in.def()) note("joint", {in.def()->b()->id()});
            if (in.def() && in.def()->a()) note("joint", {in.def()->a()->id()});
        });
        wire::for_each(update.events(), [&](const fb::Event& in) {
            if (const auto* e = in.what_as_Contact()) note("contact", {e->a()->id(), e->b()->id()});
            if (const auto* e = in.what_as_Effect()) note("effect", {e->body()->id()});
            if (const auto* e = in.what_as_OwnerChanged()) note("owner", {e->body()->id()});
            if (const auto* e = in.what_as_Custom(); e && e->data() && e->data()->size() > 0 &&
                                                     e->name()->string_view() == spectate_message) {
                note("spectated", {static_cast<std::uint32_t>(std::stoul(e->data()->str()))});
            }
            if (const auto* e = in.what_as_Teleported()) note("teleport", {e->body()->id()});
            if (const auto* e = in.what_as_PropertyChanged()) note("property", {e->body()->id()});
        });
    }

    void read(const fb::Snapshot& snapshot) {
        wire::for_each(snapshot.plain(),
                       [&](const fb::PlainBody& in) { note("state", {in.id()}); });
        wire::for_each(snapshot.own(), [&](const auto& in) { note("own", {in.body()->id()}); });
        wire::for_each(snapshot.scripts(), [&](const auto& in) { note("memory", {in.id()}); });
        if (const fb::Neighbourhood* near = snapshot.neighbourhood()) {
            wire::for_each(near->bodies(), [&](const auto& in) { note("neighbour", {in.id()}); });
            wire::for_each(near->forces(), [&](const auto& in) { note("force", {in.id()}); });
            wire::for_each(near->drivers(), [&](const auto& in) { note("neighbour", {in.id()}); });
            wire::for_each(near->exact(), [&](const auto& in) { note("neighbour", {in.id()}); });
            for (const auto* ids : {near->waiting(), near->resting(), near->undrawn()}) {
                for (std::uint32_t n = 0; ids && n < ids->size(); ++n) {
                    note("neighbour", {ids->Get(n)});
                }
            }
        }
    }

    void read(const fb::DebugData& data) {
        if (data.tick() <= last_open_tick) return;
        wire::for_each(data.bodies(), [&](const auto& in) { note("debug body", {in.id()}); });
        wire::for_each(data.contacts(),
                       [&](const auto& in) { note("debug contact", {in.a(), in.b()}); });
        wire::for_each(data.joints(),
                       [&](const auto& in) { note("debug joint", {in.a(), in.b()}); });
    }

    std::shared_ptr<protocol::Link> link_;
};

TEST_CASE("nothing that a client is sent names a body from the moment that it is hidden") {
    Scene scene = open_space();
    scene.world.gravity = {0, -10, 0};
    scene.world.contact_events = true;
    scene.snapshots.rate = GENERATE(0.0f, 20.0f);
    scene.player->spawn_points = {{0, 0.5, 0}};
    scene.contents.bodies = {{.def = {BodyType::static_, Plane{}}},
                             {.def = {.shape = Box{}, .position = {2, 0.5, 0}}},
                             {.def = {.shape = Box{}, .position = {2, 0.5, 2}}}};
    scene.contents.joints = {{.def = {DistanceJoint{}}, .a = 2, .b = 1}};
    Match match(scene);
    const BodyId spy = match.room().world().bodies()[1];
    Eavesdropper guest(match);
    const auto act = [&] {
        Room& room = match.room();
        if (room.tick() % 30 == 0) room.apply(command::Teleport{spy, {{2, 0.6, 0}}}).value();
        room.apply(command::Apply{spy, {{0.1f, 0, 0}}}).value();
        room.apply(command::SetProperty{spy, "tick", std::to_string(room.tick())}).value();
    };
    match.run(3s, [&] { act(), guest.listen(); });
    const std::set<std::string> all{"contact", "debug body", "debug contact", "debug joint",
                                    "force",   "joint",      "neighbour",     "property",
                                    "spawn",   "state",      "teleport"};
    REQUIRE(guest.named[spy.index] == all);

    // Just after a round, so that all that the next one has of the body comes after this.
    match.run_until([&] { return match.room().tick() % 30 == 27; }, 1s);
    match.run(50ms);
    match.room().set_visibility(spy, Visibility::hidden).value();
    guest.listen();
    guest.named.clear();
    act();
    match.run(3s, [&] { act(), guest.listen(); });
    CHECK(guest.named[spy.index].empty());
    CHECK(guest.named[2].contains("debug body"));
}

TEST_CASE("no rider, limb, joint or spectating names a hidden body, whatever the rules change") {
    const auto seed = GENERATE(range<std::uint32_t>(1, 4));
    CAPTURE(seed);
    Match match(parse_scene('{' + car_park() + '}').value(), {.seed = seed});
    Room& room = match.room();
    Eavesdropper guest(match);
    const PlayerId reader = room.players().begin()->first;
    const BodyId car = room.find_body("car");
    const PlayerId rival = room.join({.subject = "other"}).value();
    const BodyId other = room.player(rival)->bodies.at(0);
    const std::array bodies{car, other, room.find_body("bench")};
    const auto is_hidden = [&](BodyId body) {
        const std::vector<room::Part<BodyId>> parts = room::parts_of(room, other);
        const bool is_limb = std::ranges::count(parts, body, &room::Part<BodyId>::id) > 0;
        return room.visibility(is_limb ? other : body, *room.player(reader)) == Visibility::hidden;
    };

    std::mt19937 random(seed);
    std::set<std::string> kinds;
    match.run(1s, [&] { guest.listen(); });
    for (int turn = 0; turn < 160; ++turn) {
        const Audience audience = random() % 2 == 0 ? Audience() : Audience("red");
        const BodyId body = bodies.at(random() % 3);
        const auto action = random() % 13;
        if (action < 2) room.set_visibility(body, Visibility::hidden, audience).value();
        if (action >= 2 && action < 5) room.set_visibility(body, {}, audience).value();
        if (action == 5) room.set_team(reader, random() % 2 == 0 ? "red" : "blue").value();
        if (action == 6) (void)room::become_ragdoll(room, other, "ragdoll");
        if (action == 7) spectate(room, reader, body).value();
        if (action == 8 || action == 9) {
            room.apply(command::SetOwner{other, action == 8 ? reader : rival}).value();
        }
        if (action > 9) (void)room::get_up(room, other);
        if (action > 10) (void)room::take_seat(room, other, body);
        guest.named.clear();
        guest.last_open_tick = room.tick();
        match.run(100ms, [&] { guest.listen(); });

        for (const BodyId id : room.world().bodies()) {
            const std::set<std::string>& named = guest.named[id.index];
            CAPTURE(turn, action, id.index, named);
            if (is_hidden(id)) REQUIRE(named.empty());
            kinds.insert(named.begin(), named.end());
        }
    }
    for (const char* kind : {"ride", "joint", "neighbour", "spectated"})
        CHECK(kinds.contains(kind));
}

TEST_CASE("a hidden ragdoll's limbs are seen by its owner of the moment") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Room& room = match.room();
    Seat &first = match.join(), &second = match.join();
    const BodyId doll = match.body_of(first);
    room.set_visibility(doll, Visibility::hidden).value();
    room::become_ragdoll(room, doll, "ragdoll").value();
    for (const auto& [owner, stranger] : {std::pair(&first, &second), std::pair(&second, &first)}) {
        room.apply(command::SetOwner{doll, (*owner)->room().player}).value();
        match.run(200ms);
        for (const auto& part : room::parts_of(room, doll)) {
            CHECK((*owner)->body(part.id));
            CHECK_FALSE((*stranger)->body(part.id));
        }
    }
}

TEST_CASE("a spectator follows a body only while it is not hidden from them") {
    Scene scene = open_space();
    scene.interest.radius = 30;
    scene.contents.bodies = {marker_at({200, 0, 0}), marker_at({205, 0, 0}),
                             marker_at({405, 0, 0})};
    Match match(scene);
    Room& room = match.room();
    const std::vector<BodyId> bodies = room.world().bodies();
    const BodyId target = bodies[0], first_landmark = bodies[1], second_landmark = bodies[2];
    Seat& seat = match.join();
    const PlayerId watcher = seat->room().player;
    const auto follows_after = [&](const auto& change) {
        REQUIRE(change);
        match.run(200ms);
        return seat->spectated_body() != nullptr;
    };
    CHECK(follows_after(spectate(room, watcher, target)));
    CHECK(seat->body(first_landmark));
    CHECK(follows_after(room.set_visibility(target, Visibility::hidden, "red")));
    CHECK_FALSE(follows_after(room.set_team(watcher, "red")));
    CHECK_FALSE(follows_after(room.apply(command::Teleport{target, {{400, 0, 0}}})));
    CHECK_FALSE(seat->body(second_landmark));
    CHECK(follows_after(room.apply(command::SetOwner{target, watcher})));
    CHECK_FALSE(follows_after(room.apply(command::SetOwner{target})));
    CHECK(follows_after(room.set_visibility(target, {}, "red")));
    CHECK(seat->body(second_landmark));
}

TEST_CASE("a focus follows a body only while it is not hidden") {
    Scene scene = open_space();
    scene.interest.radius = 30;
    scene.contents.bodies = {marker_at({200, 0, 0}), marker_at({205, 0, 0})};
    Match match(scene);
    const std::vector<BodyId> bodies = match.room().world().bodies();
    Seat& seat = match.join();
    match.room().set_interest(seat->room().player, {.focus = bodies[0]}).value();
    match.run(200ms);
    CHECK(seat->body(bodies[1]));
    match.room().set_visibility(bodies[0], Visibility::hidden, {}).value();
    match.run(200ms);
    CHECK_FALSE(seat->body(bodies[1]));
}

TEST_CASE("a script's state and params go to its owner alone, and its effects to who may see it") {
    const std::string script = R"(return function(body, input, state)
        state.word = body.params.word and "state-" .. body.params.word
        body:add_force(vec(0, 0.01, 0))
        if room.tick % 10 == 0 then
          body:effect("puff")
          body:spawn("pellet", {position = body.position + vec(0, 2, 0), lifetime = 0.1})
        end
      end)";
    const std::string json = R"({"gravity": [0, 0, 0],
        "prefabs": {"pellet": {"shape": {"type": "sphere", "radius": 0.1}}},
        "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}, 
                            "seats": [{"position": [0, -1, 0]}, {"position": [0, -2, 0]}]},
                   "spawn_points": [[0, 0, 0], [2, 0, 0]],
                   "controller": {"type": "script", "file": "move.lua"}}})";
    const auto read_file = [&](const std::filesystem::path&) -> Result<std::string> {
        return script;
    };
    Match match(parse_scene(json, "scene.json", read_file).value());
    Room& room = match.room();
    Eavesdropper guest(match);
    const PlayerId reader = room.players().begin()->first;
    const BodyId own = room.player(reader)->bodies.at(0);
    const BodyId other = room.player(room.join({.subject = "other"}).value())->bodies.at(0);
    const auto keep_secrets = [&](BodyId body, const std::string& word) {
        const Bytes params = room::script_data(R"({"word": ")" + word + "\"}", 100).value();
        room::set_script_params(room, body, params).value();
        for (const PropertyScope scope : {PropertyScope::owner, PropertyScope::team}) {
            const std::string key = scope == PropertyScope::team ? "plan" : "hand";
            room.apply(property_command(body, {key, '"' + key + '-' + word + '"', {scope}}))
                .value();
        }
    };
    keep_secrets(own, "apple");
    keep_secrets(other, "quince");
    const std::string place = GENERATE("beside", "spectating", "riding");
    CAPTURE(place);
    if (place == "spectating") spectate(room, reader, other).value();
    match.run(1s, [&] { guest.listen(); });
    if (place == "riding") REQUIRE(room::take_seat(room, own, other, 2).value());
    match.run(1s, [&] { guest.listen(); });

    for (const char* word : {"state-apple", "hand-apple", "plan-apple"}) {
        CHECK(guest.heard.find(word) != std::string::npos);
    }
    CHECK(guest.heard.find("quince") == std::string::npos);
    for (const char* kind : {"own", "memory", "script", "origin"}) {
        CHECK(guest.named[own.index].contains(kind));
        CHECK_FALSE(guest.named[other.index].contains(kind));
    }
    CHECK(guest.named[other.index].contains("effect"));

    room.set_visibility(other, Visibility::hidden).value();
    guest.named.clear();
    guest.last_open_tick = room.tick();
    match.run(1s, [&] { guest.listen(); });
    CHECK(guest.named[other.index].empty());
}

TEST_CASE("a rider has its `ride` for just as long as the client may see the vehicle") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Room& room = match.room();
    Seat& seat = match.join();
    const PlayerId reader = seat->room().player;
    const BodyId car = room.find_body("car");
    const BodyId rider = room.player(room.join({.subject = "other"}).value())->bodies.at(0);
    REQUIRE(room::take_seat(room, rider, car).value());
    const auto rides_after = [&](const auto& change) {
        REQUIRE(change);
        match.run(200ms);
        return seat->body(rider)->ride.has_value();
    };
    CHECK(rides_after(room.set_visibility(car, Visibility::hidden, "red")));
    CHECK_FALSE(rides_after(room.set_team(reader, "red")));
    CHECK(rides_after(room.apply(command::SetOwner{car, reader})));
    CHECK_FALSE(rides_after(room.apply(command::SetOwner{car})));
    CHECK(rides_after(room.set_visibility(car, {}, "red")));
}

TEST_CASE("each client has just the bodies that the rules give it, as those change") {
    const auto seed = GENERATE(range<std::uint32_t>(1, 5));
    CAPTURE(seed);
    Scene scene = open_space();
    if (seed % 2 == 0) scene.interest.radius = 30;
    scene.snapshots.rate = seed > 2 ? 20 : 0;
    for (int n = 0; n < 40; ++n) scene.contents.bodies.push_back(marker_at({5.0 * n - 40, 9, 0}));
    scene.contents.bodies[39].always_relevant = true;
    Match match(scene, {.seed = seed});
    Room& room = match.room();
    const std::vector<BodyId> bodies = room.world().bodies();
    std::vector<PlayerId> players;
    for (int n = 0; n < 3; ++n) {
        players.push_back(match.join({.conditions = path_with(60ms, 10ms, 0.05)})->room().player);
    }

    // The same rules, kept apart from the room's.
    std::map<std::pair<BodyId, Audience>, Visibility> rules;
    const auto expected = [&](BodyId body, const Player& player) {
        if (room.body(body)->owner == player.id) return Visibility::always;
        for (const Audience& audience : {Audience(player.id), Audience(player.team), Audience()}) {
            if (rules.contains({body, audience})) return rules[{body, audience}];
        }
        return body == bodies[39] ? Visibility::always : Visibility::nearby;
    };
    std::mt19937 random(seed);
    const auto change_something = [&] {
        const BodyId body = bodies[random() % bodies.size()];
        const PlayerId player = players[random() % 3];
        const std::string team = random() % 2 == 0 ? "red" : "blue";
        const Audience audience = std::array<Audience, 3>{{{}, player, team}}[random() % 3];
        const auto visibility = static_cast<Visibility>(random() % 3);
        const auto action = random() % 16;
        if (action < 8) {
            room.set_visibility(body, rules[{body, audience}] = visibility, audience).value();
        } else if (action < 11) {
            rules.erase({body, audience});
            room.set_visibility(body, {}, audience).value();
        } else if (action == 11) {
            room.set_team(player, team).value();
        } else if (action == 12) {
            const std::array<PlayerInterest, 4> choices{
                {{}, {12, DVec3{90, 0, 0}}, {unlimited}, {60, body}}};
            room.set_interest(player, choices[random() % 4]).value();
        } else if (action == 13) {
            room.apply(command::SetOwner{body, random() % 4 == 0 ? player : no_player}).value();
        }
        room.apply(command::SetProperty{body, "tick", std::to_string(room.tick())}).value();
    };

    for (int round = 0; round < 12; ++round) {
        match.run(300ms, [&] { change_something(), change_something(); });
        match.run(1s);
        for (Seat& seat : match.seats) {
            const Player& player = *room.player(seat->room().player);
            const double radius = player.interest.radius.value_or(scene.interest.radius);
            DVec3 focus = match.state_of(player.bodies.front()).position;
            if (const auto* point = std::get_if<DVec3>(&player.interest.focus)) focus = *point;
            const auto* followed = std::get_if<BodyId>(&player.interest.focus);
            if (followed && expected(*followed, player) != Visibility::hidden)
                focus = match.state_of(*followed).position;
            for (const BodyId body : bodies) {
                CAPTURE(round, player.id, body.index);
                const Visibility visibility = expected(body, player);
                const double distance = length(match.state_of(body).position - focus);
                const ClientBody* seen = seat->body(body);
                if (visibility != Visibility::nearby) {
                    REQUIRE((seen != nullptr) == (visibility == Visibility::always));
                } else if (distance < 0.95 * radius || distance > 1.2 * radius) {
                    REQUIRE((seen != nullptr) == (distance < radius));
                }
                if (seen) REQUIRE(seen->properties == room.properties(body));
            }
        }
    }
}

}  // namespace
}  // namespace fulcrum::test
