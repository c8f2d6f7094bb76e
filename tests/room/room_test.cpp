#include <fulcrum/room/room.hpp>

#include "tests/support/match.hpp"
#include "tests/support/near.hpp"

namespace fulcrum {
namespace {

constexpr float dt = 1.0f / 60;

Room open_room(Scene scene = test::open_space()) {
    return Room::create({.scene = std::make_shared<Scene>(std::move(scene))}).value();
}

struct Table {
    Room room = open_room();
    PlayerId ada = room.join({"ada"}).value();
    PlayerId bob = room.join({"bob"}).value();
    BodyId hers = room.player(ada)->bodies.at(0);
    BodyId his = room.player(bob)->bodies.at(0);

    void step(int ticks) {
        while (ticks-- > 0) room.step();
    }
    [[nodiscard]] float speed(BodyId body) const { return room.world().state(body)->velocity.x; }
};

const Input thrust{.force = {6, 0, 0}};
const Push kick{{1, 0, 0}, ForceMode::impulse};

TEST_CASE("the gate refuses and counts what a player may not do") {
    Table t;
    const BodyId stale{t.hers.index, t.hers.generation + 1};
    const auto [command, why] = GENERATE_REF(table<Command, Refusal>({
        {command::Hold{t.his, thrust}, Refusal::not_owner},
        {command::Request{t.his, kick}, Refusal::not_owner},
        {command::Request{stale, kick}, Refusal::stale_id},
        {command::Request{{1000, 1}, kick}, Refusal::stale_id},
        {command::Hold{t.hers, {.torque = {NAN, 0, 0}}}, Refusal::not_finite},
        {command::Request{t.hers, {{INFINITY, 0, 0}}}, Refusal::not_finite},
        {command::Request{t.hers, {.point = DVec3{0, NAN, 0}}}, Refusal::not_finite},
        {command::Apply{t.hers, kick}, Refusal::not_permitted},
        {command::Teleport{t.hers, {}}, Refusal::not_permitted},
        {command::SetOwner{t.his, t.ada}, Refusal::not_permitted},
    }));
    CHECK_FALSE(t.room.apply(command, t.ada));
    CHECK(t.room.counters().refused(why) == 1);

    Table untouched;
    t.step(2);
    untouched.step(2);
    CHECK(t.room.world().hash() == untouched.room.world().hash());
}

TEST_CASE("a command that is refused has done no part of its work") {
    Table t;
    const Vec3 usual{1, 0, 0}, excessive{1e9f, 0, 0};
    const std::uint64_t before = t.room.world().hash();
    CHECK_FALSE(t.room.apply(command::SetVelocity{t.hers, usual, excessive}));
    CHECK_FALSE(t.room.apply(command::SetVelocity{t.hers, excessive, usual}));
    CHECK(t.room.world().hash() == before);
}

TEST_CASE("a name finds the lowest of the living bodies that have it") {
    Table t;
    const auto spawn = [&](const std::string& name) {
        const command::Spawn command{.body = {name, {.shape = Sphere{0.5f}}}};
        return t.room.apply(command).value().body;
    };
    const BodyId first = spawn("m"), z = spawn("z"), second = spawn("m"), a = spawn("a");
    t.room.apply(command::Remove{spawn("")}).value();
    CHECK(t.room.find_body("m") == first);
    CHECK(t.room.find_body("") == BodyId{});
    CHECK(t.room.find_body("n") == BodyId{});

    t.room.apply(command::Remove{first}).value();
    CHECK(t.room.find_body("m") == second);
    const BodyId third = spawn("m");
    CHECK(t.room.find_body("m") == std::min(second, third));
    for (const BodyId id : {second, third}) t.room.apply(command::Remove{id}).value();
    CHECK(t.room.find_body("m") == BodyId{});
    CHECK(t.room.find_body("a") == a);
    CHECK(t.room.find_body("z") == z);
}

TEST_CASE("properties are measured as they are kept") {
    Table t;
    std::string lines = "\"";
    while (lines.size() < 14'000) lines += "\\n";  // Each is kept as \u000a.
    CHECK_FALSE(t.room.apply(command::SetRoomProperty{"text", lines + '"'}));
}

TEST_CASE("the commands that passed the gate repeat the match exactly") {
    struct Recorder : RoomObserver {
        std::multimap<std::uint64_t, Command> commands;
        void on_command(const AppliedCommand& applied) override {
            commands.emplace(applied.tick, applied.command);
        }
    } recorder;
    Scene scene = test::open_space();
    Room played = open_room(scene);
    played.add_observer(recorder);
    const PlayerId ada = played.join({"ada"}).value();
    played.receive(ada, {1, 40, {{5, {}, thrust}, {20}}, {{1, 10, 3, {}, kick}}});
    const BodyId crate =
        played.apply(command::Spawn{{.def = {.shape = Box{}, .position = {2, 0, 0}}}})->body;
    for (int tick = 0; tick < 60; ++tick) played.step();
    REQUIRE(played.world().state(crate)->velocity.x > 0);

    scene.player.reset();
    Room replayed = open_room(scene);
    replayed.join({"ada"}).value();
    while (replayed.tick() < played.tick()) {
        const auto [first, last] = recorder.commands.equal_range(replayed.tick() + 1);
        for (auto next = first; next != last; ++next) {
            Command command = next->second;
            if (auto* spawn = std::get_if<command::Spawn>(&command)) spawn->owner = no_player;
            replayed.apply(command).value();
        }
        replayed.step();
    }
    CHECK(replayed.world().hash() == played.world().hash());
}

TEST_CASE("input acts on the ticks that it is stamped with, and repeats act once") {
    Table t;
    const InputBatch batch{1, 20, {{5, {}, thrust}, {15}}, {{1, 18, 1, {}, kick}}};
    t.room.receive(t.ada, batch);
    t.step(4);
    CHECK(t.speed(t.hers) == 0);
    for (int n = 0; n < 16; ++n) {
        t.room.receive(t.ada, batch);
        t.step(1);
    }
    CHECK_THAT(t.speed(t.hers), WithinAbs(6 * 10 * dt + 1, 1e-5));
    CHECK(t.room.counters().late_inputs == 0);
}

TEST_CASE("a missing input is held for 200 ms and then goes neutral") {
    Table t;
    t.room.receive(t.ada, {1, 1, {{1, {}, thrust}}});
    t.step(120);
    CHECK_THAT(t.speed(t.hers), WithinAbs(6 * (dt + 0.2), 1e-5));
    CHECK_FALSE(t.room.player(t.ada)->input_age);
}

TEST_CASE("late input is counted, and its pushes and button presses still act") {
    Table t;
    t.room.receive(t.ada, {1, 1});
    t.step(6);
    t.room.receive(t.ada, {2, 4, {{2, {}, {.buttons = 1}}, {3}}, {{1, 2, 1, {}, kick}}});
    CHECK(t.room.counters().late_inputs == 3);
    t.step(1);
    CHECK(t.room.control(t.hers)->input.buttons == 1);
    t.step(1);
    CHECK(t.room.control(t.hers)->input.buttons == 0);
    CHECK_THAT(t.speed(t.hers), WithinAbs(1, 1e-6));
}

TEST_CASE("a batch that was overtaken changes no input") {
    Table t;
    t.room.receive(t.ada, {0, 5});
    t.room.receive(t.ada, {65535, 4, {{1, {}, thrust}}});
    t.step(10);
    CHECK(t.speed(t.hers) == 0);
}

TEST_CASE("a repeating push waits out a silence, and acts on exactly its number of ticks") {
    Table t;
    t.room.receive(t.ada, {1, 1, {}, {{1, 1, 60, {}, {{6, 0, 0}}}}});
    t.step(100);
    CHECK(t.speed(t.hers) < 2);
    t.room.receive(t.ada, {2, 160});
    t.step(100);
    CHECK_THAT(t.speed(t.hers), WithinAbs(6, 1e-4));
}

TEST_CASE("a refused input lets go of the one before") {
    Table t;
    const InputChange bad =
        GENERATE_REF(InputChange{11, t.his, thrust}, InputChange{11, {}, {.force = {NAN, 0, 0}}});
    t.room.receive(t.ada, {1, 30, {{1, {}, thrust}, bad}});
    t.step(30);
    CHECK_THAT(t.speed(t.hers), WithinAbs(1, 1e-5));
    CHECK(t.speed(t.his) == 0);
}

TEST_CASE("a body that changes hands forgets its last owner's input") {
    Table t;
    t.room.receive(t.ada, {1, 30, {{1, {}, thrust}}});
    t.step(10);
    t.room.apply(command::SetOwner{t.hers, t.bob}).value();
    t.step(10);
    CHECK_THAT(t.speed(t.hers), WithinAbs(1, 1e-5));
    CHECK(t.room.player(t.bob)->bodies == std::vector{t.his, t.hers});
    CHECK(t.room.player(t.ada)->bodies.empty());
}

TEST_CASE("a seat is kept for the grace period and no longer") {
    Table t;
    t.room.disconnect(t.ada);
    t.room.disconnect(t.bob);
    t.step(599);
    CHECK(t.room.join({"ada"}).value() == t.ada);
    t.step(2);
    CHECK(t.room.world().bodies() == std::vector{t.hers});
    CHECK(t.room.join({"bob"}).value() != t.bob);
}

TEST_CASE("a full room refuses players but seats spectators, who get no body") {
    Scene scene = test::open_space();
    scene.max_players = 1;
    Room room = open_room(scene);
    REQUIRE(room.join({"ada"}));
    CHECK_THAT(room.join({"bob"}).error().message(), ContainsSubstring("max_players is 1"));
    const PlayerId watcher = room.join({.subject = "cy", .role = Role::spectator}).value();
    CHECK(room.player(watcher)->bodies.empty());
    CHECK_FALSE(room.apply(command::SetOwner{room.world().bodies()[0], watcher}));
}

TEST_CASE("a crowd that shares a spawn point does not overlap") {
    Room room = open_room();
    for (int n = 0; n < 100; ++n) room.join({std::to_string(n)}).value();
    room.step();
    for (const BodyId body : room.world().bodies()) {
        const Pose pose{room.world().state(body)->position};
        REQUIRE(room.world().overlap(Sphere{0.49f}, pose).size() == 1);
    }
}

TEST_CASE("a hook may kick the player that it is called for") {
    struct Bouncer : RoomObserver {
        Room* room = nullptr;
        void on_command(const AppliedCommand& applied) override {
            room->kick(applied.author, "no");
        }
        void on_leave(const Player& player) override { room->leave(player.id); }
    } bouncer;
    Table t;
    bouncer.room = &t.room;
    t.room.add_observer(bouncer);
    t.room.receive(t.ada, {1, 1, {{1, {}, thrust}}, {{1, 1, 1, {}, kick}}});
    t.step(2);
    CHECK(t.room.world().bodies() == std::vector{t.his});
}

}  // namespace
}  // namespace fulcrum
