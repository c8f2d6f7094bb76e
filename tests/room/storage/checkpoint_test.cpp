#include <fulcrum/scene/load.hpp>

#include "room/state/state.hpp"
#include "tests/room/storage/matches.hpp"
#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

/// As a restart would find it, and then with everyone back.
void reconnect_all(Room& room) {
    for (const auto& [id, player] : room.players()) {
        if (!player.connected) continue;
        room.disconnect(id);
        room.join(Identity(player.identity)).value();
    }
}

TEST_CASE("a restored room goes on exactly as the original does") {
    const std::string name = GENERATE("workshop", "cubes", "football", "playground", "space");
    const unsigned seed = GENERATE(1U, 2U);
    CAPTURE(name, seed);
    Room original = open_room(game(name));
    Crowd crowd(seed);
    crowd.play(original, seed == 1 ? 1 : 157);

    Room restored = restore(save(original));
    for (const auto& [id, player] : original.players()) {
        CHECK_FALSE(restored.player(id)->connected);
        if (player.connected) CHECK(restored.join(player.identity).value() == id);
    }
    reconnect_all(original);
    REQUIRE(describe(restored) == describe(original));

    Crowd twin = crowd;
    for (int tick = 0; tick < 150; ++tick) {
        crowd.play(original, 1);
        twin.play(restored, 1);
        REQUIRE(restored.world().tick_hash() == original.world().tick_hash());
    }
    CHECK(describe(restored) == describe(original));
}

TEST_CASE("a stored match keeps names and extras that are too long for a scene") {
    const std::string name(70'000, 'n'), extras = '"' + std::string(70'000, 'x') + '"';
    Room first = open_room(game("workshop"));
    const BodyId gem = first.find_body("gem");
    storage::Checkpoint old = storage::take_checkpoint(first).value();
    const auto scene = std::make_shared<Scene>(first.scene());
    scene->extras = scene->player->body.extras = (*old.state).bodies[gem.index].extras = extras;
    scene->prefabs["long"].bodies = {{.name = name, .extras = extras}};
    (*old.state).def.scene = scene;
    CHECK_FALSE(Room::create({.scene = scene}));

    Room stored = storage::restore_room(std::move(old)).value();
    Room room = restore(save(stored));
    CHECK(room.scene().extras == extras);
    CHECK(room.body(gem)->extras == extras);

    RecordingFile recording(room);
    const PlayerId player = room.join({.subject = "new"}).value();
    CHECK(room.body(room.player(player)->bodies.at(0))->extras == extras);
    CHECK(room.body(room.spawn(room.scene().prefabs.at("long")).value().bodies[0])->name == name);
    CHECK_FALSE(room.apply(command::Spawn{{.extras = extras + ' '}}));
    room.step();
    CHECK(difference_in(recording.finish()) == "");
}

TEST_CASE("a match that is restored before every tick is the same match") {
    Room original = open_room(game("workshop"));
    Room restored = open_room(game("workshop"));
    for (int tick = 0; tick < 130; ++tick) {
        for (Room* room : {&original, &restored}) {
            // It waits for the step, so it is in neither the pose nor the velocity.
            room->apply(command::Apply{room->find_body("gem"), {{0, 3, 1}}}).value();
        }
        restored = restore(save(restored));
        original.step();
        restored.step();
    }
    CHECK(describe(restored) == describe(original));
    CHECK(original.find_joint("thread") == JointId{});
    CHECK(original.world().state(original.find_body("moon"))->tier == Tier::far);
}

TEST_CASE("reading a checkpoint loses nothing that was written") {
    Scene scene = game(GENERATE("workshop", "playground"));
    scene.seed = 0;
    Room room = open_room(std::move(scene));
    Crowd(3).play(room, 200);
    storage::Checkpoint checkpoint = storage::take_checkpoint(room).value();
    checkpoint.hosting = {1'800'000'000, true, 1500ms, false};
    const Bytes file = storage::encode(checkpoint).value();
    const storage::Checkpoint read = storage::decode_checkpoint(file).value();
    CHECK(storage::encode(read).value() == file);
    CHECK(read.hosting.close_when_empty == 1500ms);
    CHECK(read.state.def().scene->seed == 0U);
}

TEST_CASE("a checkpoint is of the moment at which it was taken") {
    Room room = open_room(game("workshop"));
    Crowd crowd(4);
    crowd.play(room, 50);
    const storage::Checkpoint taken = storage::take_checkpoint(room).value();
    const Bytes at_once = storage::encode(taken).value();
    crowd.play(room, 50);
    CHECK(storage::encode(taken).value() == at_once);
}

TEST_CASE("nothing shows of the checkpoint whose memory was used again") {
    Room other = open_room(game("workshop")), room = open_room(open_space());
    Crowd(4).play(other, 200);
    storage::Checkpoint spare = storage::take_checkpoint(other).value();
    spare.hosting.paused = true;
    const storage::Checkpoint taken = storage::take_checkpoint(room, std::move(spare)).value();
    CHECK(storage::encode(taken).value() == save(room));
}

TEST_CASE("under another engine revision the match goes on from its poses and velocities") {
    Room original = open_room(game("workshop"));
    Crowd(5).play(original, 100);
    storage::Checkpoint checkpoint = storage::take_checkpoint(original).value();
    checkpoint.revision = engine_revision + 1;
    Room restored = restore(storage::encode(checkpoint).value());

    CHECK(restored.save_rules().value() == original.save_rules().value());
    CHECK(restored.world().joints() == original.world().joints());
    REQUIRE(restored.world().bodies() == original.world().bodies());
    for (const BodyId id : original.world().bodies()) {
        const BodyState was = original.world().state(id).value();
        const BodyState is = restored.world().state(id).value();
        check_near(is.position, was.position, 1e-6);
        check_near(is.velocity, was.velocity, 1e-6);
        CHECK(restored.body(id)->owner == original.body(id)->owner);
    }
    reconnect_all(original);
    original.step();
    restored.step();
    for (const char* name : {"crate_0", "link_0", "link_3", "sleeper"}) {
        const BodyId id = original.find_body(name);
        check_near(restored.world().state(id)->position, original.world().state(id)->position,
                   0.01);
    }
}

TEST_CASE("under another engine revision a body in a sensor does not enter again, and can leave") {
    Scene scene{.world = {.gravity = {}}};
    scene.contents.bodies = {
        {.def = {.type = BodyType::static_, .shape = Sphere{2}, .sensor = true}},
        {.name = "ball", .def = {.shape = Sphere{0.5f}, .asleep = GENERATE(false, true)}},
        {.def = {.shape = Sphere{0.5f}, .position = {1.9, 1.9, 0}}}};
    Room original = open_room(scene);
    const bool has_entered = GENERATE(false, true);
    if (has_entered) original.step();
    storage::Checkpoint checkpoint = storage::take_checkpoint(original).value();
    checkpoint.revision = engine_revision + 1;
    Room room = restore(storage::encode(checkpoint).value());

    std::vector<bool> entered;
    for (int tick = 0; tick < 90; ++tick) {
        if (tick == 30)
            room.apply(command::SetVelocity{room.find_body("ball"), Vec3{-5, 0, 0}}).value();
        room.step();
        for (const SensorEvent& event : room.world().events().sensors)
            entered.push_back(event.entered);
    }
    CHECK(entered == (has_entered ? std::vector{false} : std::vector{true, false}));
}

TEST_CASE("under another engine revision no touch begins again, and each ends once") {
    Scene scene{.world = {.contact_events = true}};
    const Shape crate = Box{{0.5f, 0.5f, 0.5f}};
    scene.contents.bodies = {
        {.def = {.type = BodyType::static_, .shape = Plane{}}},
        {.def = {.shape = crate, .position = {0, 0.5, 0}}},
        {.name = "top", .def = {.shape = crate, .position = {0, 1.5, 0}}},
        {.def = {.shape = Sphere{0.5f}, .position = {5, 0.5, 0}, .velocity = {2, 0, 0}}},
        {.def = {.shape = Sphere{0.5f}, .position = {-5, 24, 0}}}};
    Room original = open_room(scene);
    // By the last of these the crates sleep, and the second ball is about to land.
    for (int ticks = GENERATE(10, 130); ticks > 0; --ticks) original.step();
    storage::Checkpoint checkpoint = storage::take_checkpoint(original).value();
    checkpoint.revision = engine_revision + 1;
    Room upgraded = restore(storage::encode(checkpoint).value());
    Room again = restore(save(upgraded));

    const auto touches = [](Room& room) {
        std::vector<std::tuple<BodyId, BodyId, bool>> all;
        for (int tick = 0; tick < 160; ++tick) {
            if (tick == 150)
                room.apply(command::Teleport{room.find_body("top"), {{0, 50, 0}}}).value();
            room.step();
            for (const ContactEvent& e : room.world().events().contacts)
                all.emplace_back(e.a, e.b, e.began);
        }
        return all;
    };
    const auto wanted = touches(original);
    CHECK(wanted.size() == 2);
    CHECK((touches(upgraded) == wanted));
    CHECK((touches(again) == wanted));
}

TEST_CASE("a restored room keeps seats for as long as clients try to come back") {
    Room original = open_room(open_space());
    const PlayerId ada = original.join({"ada"}).value(), bob = original.join({"bob"}).value();
    original.disconnect(bob);
    Room room = restore(save(original));
    const auto run_to = [&](int seconds) {
        while (room.world().tick() < 60U * static_cast<unsigned>(seconds)) room.step();
    };
    run_to(9);
    CHECK(room.players().size() == 2);
    run_to(29);
    CHECK(room.player(ada) != nullptr);
    CHECK(room.player(bob) == nullptr);
    run_to(31);
    CHECK(room.players().empty());
}

TEST_CASE("clients follow a server that goes back to a checkpoint, and keep their bodies") {
    Scene scene = open_space();
    add_balls(scene, 20, 1, 5, {0, 0.5f, 0});
    Match match(std::move(scene));
    Match::Seat& seat = match.join({GENERATE(Transport::datagram, Transport::stream)});
    const BodyId body = match.body_of(seat);
    const Bytes file = save(match.room());

    // All of this is lost.
    Match::Seat& latecomer = match.join();
    seat->push({{0, 0, 1}, ForceMode::impulse}).value();
    match.room().apply(command::Remove{match.room().world().bodies().front()}).value();
    match.run(5s);
    match.server.close_all(CloseCode::shutting_down, "restarting");
    match.server = RoomServer(restore(file));

    REQUIRE(match.run_until([&] { return seat.all<Joined>().size() == 2; }, 5s));
    match.run(3s);
    CHECK(seat->own_body()->id == body);
    CHECK(latecomer->state() == ClientState::joined);
    CHECK(match.room().players().size() == 2);
    seat->push({{1, 0, 0}, ForceMode::impulse}).value();
    match.run(200ms);
    check_near(seat->own_body()->latest.velocity, {1, 0, 0});
    CHECK(seat->server_tick() <= match.room().tick());

    for (const BodyId id : match.room().world().bodies()) {
        match.room().apply(command::SetVelocity{id, Vec3{}, Vec3{}}).value();
    }
    match.run(2s);
    CHECK(match.mismatch(seat).empty());
}

struct Counter : Rules {
    void on_tick(Room& /*room*/) override { ++ticks; }
    Result<std::string> save(Room& /*room*/) override { return std::to_string(ticks); }
    Status on_resume(Room& /*room*/, std::string_view saved) override {
        ticks = std::stoi(std::string(saved));
        return {};
    }
    int ticks = 0;
};

TEST_CASE("rules in C++ are handed what they saved, and a room does not open without them") {
    Room room =
        Room::create({.scene = std::make_shared<Scene>(), .rules = std::make_shared<Counter>()})
            .value();
    for (int tick = 0; tick < 7; ++tick) room.step();
    const storage::Checkpoint checkpoint = storage::decode_checkpoint(save(room)).value();

    const auto rules = std::make_shared<Counter>();
    CHECK(storage::restore_room(checkpoint, {rules}));
    CHECK(rules->ticks == 7);
    CHECK(storage::restore_room(checkpoint).error().message() ==
          "rules: are in C++, and this program lacks them");
}

TEST_CASE("state that fitted the quotas when it was saved fits them when it is restored") {
    Scene scene;
    scene.quotas = {.instructions = 10'000, .memory = 1 << 20};
    const std::string fill = GENERATE(
        // One long string in many places, as text and as bytes.
        "function on_start() local s = ('x'):rep(60000) for i = 1, 70 do state[i] = s end end",
        "function on_start() local s = ('\\255'):rep(60000) for i = 1, 40 do state[i] = s end end",
        // The top level makes it all again.
        "for i = 1, 12000 do state[i] = {} end");
    CAPTURE(fill);
    scene.rules = {"rules.lua", fill};
    Room original = open_room(std::move(scene));
    Room restored = restore(save(original));
    CHECK((restored.save_rules().value() == original.save_rules().value()));
}

TEST_CASE("rooms that are read together share their shapes") {
    Room room = open_room(game("workshop"));
    const Bytes file = save(room);
    storage::KnownShapes shapes;
    const auto ramp_in = [&](const storage::Checkpoint& checkpoint) {
        const BodyDef def = checkpoint.state.world().body_def(room.find_body("ramp")).value();
        return &std::get<Mesh>(def.shape).data();
    };
    const storage::Checkpoint first = storage::decode_checkpoint(file, &shapes).value();
    CHECK(ramp_in(storage::decode_checkpoint(file, &shapes).value()) == ramp_in(first));
}

}  // namespace
}  // namespace fulcrum::test
