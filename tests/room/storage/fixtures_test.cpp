// Files that a release wrote, which every later one must open. They are never made again once that
// release is out; a new format or field gets files of its own beside them. Each `.txt` is what that
// release itself read from the file of its name.
#include <set>
#include <sstream>

#include <fulcrum/scene/load.hpp>

#include "tests/room/storage/inventory.hpp"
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

/// The same words, and the same numbers but for a float's rounding.
void check_inventory(const std::string& found, const std::string& path) {
    std::istringstream ours(found), theirs(read_file(path).value());
    for (std::string wanted_line, found_line; std::getline(theirs, wanted_line);) {
        std::getline(ours, found_line);
        CAPTURE(wanted_line, found_line);
        std::istringstream wanted_words(wanted_line), found_words(found_line);
        for (std::string wanted, word; wanted_words >> wanted;) {
            REQUIRE(found_words >> word);
            if (word == wanted) continue;
            std::size_t digits = 0;
            const double number = std::stod(wanted, &digits);
            REQUIRE(digits == wanted.size());
            REQUIRE(std::abs(std::stod(word) - number) < 1e-5);
        }
        REQUIRE((found_words >> std::ws).eof());
    }
    CHECK(ours.peek() == EOF);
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

TEST_CASE("every body, joint, player and timer is as the first release read it") {
    check_inventory(inventory(open_room(load_scene(first_release + ".scene.json").value())),
                    first_release + ".scene.txt");
    check_inventory(inventory(restore(fixture(first_release + ".checkpoint"))),
                    first_release + ".checkpoint.txt");
    check_inventory(inventory_of_playback(fixture(first_release + ".recording")),
                    first_release + ".recording.txt");
}

TEST_CASE("the first release's match is stored again by this one, and nothing is lost") {
    Room room = restore(fixture(first_release + ".checkpoint"));
    Room again = restore(save(room));
    check_inventory(inventory(again), first_release + ".checkpoint.txt");
    CHECK(again.save_rules().value() == room.save_rules().value());

    RecordingFile tape(again);
    Crowd(1).play(again, 70);
    CHECK(difference_in(tape.finish()).empty());
}

TEST_CASE("the first release's match goes on under this engine with no jolt") {
    Room room = restore(fixture(first_release + ".checkpoint"));
    const Room before = restore(fixture(first_release + ".checkpoint"));
    room.step();
    // Its caches are of no use here, and a solver that misread them would throw bodies about.
    for (const BodyId id : before.world().bodies()) {
        const BodyState was = before.world().state(id).value();
        const std::optional<BodyState> now = room.world().state(id);
        const std::string& name = before.body(id)->name;
        // The rules move two of these, and the third takes several ticks in a step.
        if (!now || name == "head" || name == "lift" || name == "moon") continue;
        CAPTURE(name);
        CHECK(length(now->position - was.position) < (length(was.velocity) + 2) / 60);
    }
    CHECK(room.world().state(room.find_body("sleeper"))->asleep);
}

TEST_CASE("the first release's recording is not verified on a later engine, and says why") {
    const Bytes file = fixture(first_release + ".recording");
    storage::Recording recording = storage::Recording::open(file).value();
    CHECK(recording.opening().state.world().hash() ==
          storage::decode_checkpoint(fixture(first_release + ".checkpoint"))->state.world().hash());
    CHECK(
        storage::verify(recording).error().cause.starts_with("was recorded by engine revision 1"));
}

}  // namespace
}  // namespace fulcrum::test
