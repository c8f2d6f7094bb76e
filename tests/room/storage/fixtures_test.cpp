// Files that a release wrote, which every later one must open. They are never made again once that
// release is out; a new format or field gets files of its own beside them.
#include <fstream>
#include <set>

#include <fulcrum/scene/load.hpp>

#include "tests/room/storage/matches.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

using namespace std::chrono_literals;

const std::string first_release = FULCRUM_SOURCE "/tests/room/storage/fixtures/format-1";

Bytes fixture(const std::string& path) {
    const std::string file = read_file(path).value();
    return {file.begin(), file.end()};
}

void write_fixture(const std::string& path, const Bytes& file) {
    std::ofstream out(path, std::ios::binary);
    REQUIRE((out << protocol::as_text(file)).flush());
}

// Hidden: `test_storage "write the fixtures"` runs it.
TEST_CASE("write the fixtures", "[.]") {
    Room room = open_room(game("workshop"));
    Crowd crowd(1);
    const PlayerId kicked = room.join({"mallory", "Mallory", Role::player, false, 99}).value();
    room.kick(kicked, "out");
    crowd.play(room, 90);
    room.join({"ada", "Ada", Role::debugger, false, 98}).value();
    storage::Checkpoint checkpoint = storage::take_checkpoint(room).value();
    checkpoint.hosting = {1'800'000'000, false, 90s, true};
    write_fixture(first_release + ".checkpoint", storage::encode(checkpoint).value());

    Tape tape(room);
    crowd.play(room, 70);
    room.leave(room.find_player("ada")->id);
    room.join({"bob", "Bob"}).value();
    crowd.play(room, 5);
    write_fixture(first_release + ".recording", tape.finish());
}

TEST_CASE("the first release's checkpoint opens whole") {
    const storage::Checkpoint checkpoint =
        storage::decode_checkpoint(fixture(first_release + ".checkpoint")).value();
    CHECK(checkpoint.hosting.saved_at == 1'800'000'000);
    CHECK(checkpoint.hosting.close_when_empty == 90s);
    CHECK(checkpoint.hosting.record == true);
    Room room = storage::restore_room(checkpoint).value();
    CHECK(room.name() == "arena");
    CHECK(room.tick() == 1090);

    const Scene& scene = room.scene();
    CHECK(scene.origin == "workshop/scene.json");
    CHECK(scene.extras == R"({"title":"Workshop"})");
    CHECK(scene.kill_plane == -6);
    CHECK(scene.quotas.bodies_per_player == 9);
    CHECK(scene.snapshots.rotation_bits == 11);
    CHECK(scene.interest.radius == 500);
    CHECK(scene.player->spawn_points.size() == 3);
    CHECK(scene.prefabs.at("flail").joints.at(0).name == "chain");

    const World& world = room.world();
    CHECK(world.def().tiers.far_period == 8);
    std::set<std::size_t> shapes, joints;
    std::set<std::string_view> controllers;
    for (const BodyId id : world.bodies()) {
        shapes.insert(world.body_def(id)->shape.index());
        if (const Control* control = room.control(id))
            controllers.insert(control->controller.type());
    }
    for (const JointId id : world.joints()) joints.insert(world.joint_def(id)->kind.index());
    CHECK(shapes.size() == 9);
    CHECK(joints.size() == 6);
    CHECK(controllers.size() == 4);
    const BodyId gem = room.find_body("gem"), moon = room.find_body("moon");
    CHECK(room.body(gem)->extras == R"({"worth":7})");
    CHECK(room.properties(gem).at("colour") == R"("gold")");
    CHECK(room.properties().at("round") == "5");
    CHECK(world.body_def(room.find_body("trap"))->sensor);
    CHECK(world.state(room.find_body("sleeper"))->asleep);
    check_near(world.state(moon)->position, {200, 50, 1.5}, 8.0 / 60);
    check_near(world.state(moon)->angular_velocity, {0, 2, 0});

    const Player& ada = *room.find_player("ada");
    CHECK(ada.identity.role == Role::debugger);
    CHECK(ada.identity.token_id == 98);
    CHECK(room.body(ada.bodies.at(0))->owner == ada.id);
    CHECK(room.is_revoked(99));

    struct Log : RoomObserver {
        void on_report(const Report& report) override { text += report.text; }
        std::string text;
    } log;
    room.add_observer(log);
    room.receive(no_player, {"what do you remember?", ""});
    for (int tick = 0; tick < 60; ++tick) room.step();
    CHECK(log.text == "true true Grüße true true true true true Ada nil");
    CHECK(room.properties().at("round") == "9");
    CHECK(room.timers().size() == 2);
}

TEST_CASE("the first release's recording plays to its end") {
    const Bytes file = fixture(first_release + ".recording");
    storage::Recording recording = storage::Recording::open(file).value();
    std::set<std::size_t> entries, commands;
    while (const storage::Entry* entry = recording.next()) {
        entries.insert(entry->index());
        if (const auto* given = std::get_if<storage::RecordedCommand>(entry)) {
            commands.insert(given->command.index());
        }
    }
    CHECK(entries.size() == 5);
    CHECK(commands.size() == 18);
    CHECK(recording.tick() == 1165);
    CHECK(recording.ending()->reason == "the match is over");

    Room room = storage::open_playback(storage::Recording::open(file).value()).value();
    while (room.tick() < recording.tick()) room.step();
    CHECK(room.properties().at("round") == "10");
    CHECK(room.players().rbegin()->second.identity.name == "Bob");
    check_near(room.world().state(room.find_body("moon"))->position, {200, 50, 2.75}, 8.0 / 60);
}

TEST_CASE("the engine revision that wrote the fixtures repeats their hashes") {
    const storage::Checkpoint checkpoint =
        storage::decode_checkpoint(fixture(first_release + ".checkpoint")).value();
    if (checkpoint.revision != engine_revision) return;
    INFO("a change to the engine or a controller that alters hashes must raise engine_revision");
    const Bytes file = fixture(first_release + ".recording");
    CHECK(checkpoint.state.world.hash() ==
          storage::Recording::open(file)->opening().state.world.hash());
    CHECK(difference_in(file).empty());
}

}  // namespace
}  // namespace fulcrum::test
