#include <set>

#include "room/state/state.hpp"
#include "room/storage/limits.hpp"
#include "tests/room/storage/matches.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using storage::Ending;
using storage::Recording;

/// m: half a step of 1/4096 along each axis.
constexpr double rounding = 0.000212;

Recording read_to_end(ByteView file) {
    Recording recording = Recording::open(file).value();
    while (recording.next() != nullptr) {
    }
    return recording;
}

TEST_CASE("a recording simulates again to the same hashes, from wherever it began") {
    const std::string name = GENERATE("workshop", "cubes", "football", "playground", "space");
    const int before = GENERATE(0, 71);
    CAPTURE(name, before);
    Room room = open_room(game(name));
    Crowd crowd(6);
    crowd.play(room, before);
    RecordingFile tape(room);
    crowd.play(room, 200);

    CHECK(difference_in(tape.finish()).empty());
    const Recording recording = read_to_end(tape.file);
    CHECK(recording.tick() == room.tick());
    CHECK(recording.ending()->kind == Ending::Kind::finished);
    CHECK(recording.ending()->reason == "the match is over");
}

TEST_CASE("the first tick that differs is named") {
    Room room = open_room(game("workshop"));
    RecordingFile tape(room);
    Crowd crowd(7);
    crowd.play(room, 83);
    // Past the gate, so the recording does not have it.
    const float kick = GENERATE(5.0f, 1e-4f);
    room::Access::state(room)
        .world.add_force(room.find_body("link_4"), {kick, 0, 0}, ForceMode::impulse)
        .value();
    crowd.play(room, 40);

    const std::string difference = difference_in(tape.finish());
    CAPTURE(difference);
    CHECK(difference.starts_with(kick > 1 ? "1084: body 20 (link_4) is 0.08"
                                          : "1084: its hash is not the recorded one"));
}

TEST_CASE("a recording plays on any engine revision, but is verified only on its own") {
    Room room = open_room(game(GENERATE("workshop", "football", "playground")));
    Crowd crowd(8);
    crowd.play(room, 45);
    storage::Checkpoint opening = storage::opening_of(room);
    opening.revision = engine_revision + 1;
    Bytes file = storage::encode(opening, storage::FileKind::recording).value();

    // The rules give commands after a step too, and a playback takes those with the next.
    struct Camera : RoomObserver {
        explicit Camera(Room& filmed) : room(filmed) {}
        void after_step() override { frames.push_back(storage::copy_room(room)); }
        Room& room;
        std::vector<storage::Checkpoint> frames;
    } camera(room);
    room.add_observer(camera);
    {
        storage::Recorder recorder(
            room, [&](Result<Bytes> stretch) { append(file, storage::pack(stretch.value())); });
        crowd.play(room, 150);
        recorder.finish("");
    }

    bool ended = false;
    Room shown =
        storage::open_playback(Recording::open(file).value(), {.on_end = [&] { ended = true; }})
            .value();
    for (const storage::Checkpoint& frame : camera.frames) {
        shown.step();
        const Room truth = storage::restore_room(frame).value();
        CAPTURE(truth.tick());
        REQUIRE(shown.tick() == truth.tick());
        REQUIRE(farthest_apart(shown, truth) < rounding);
        REQUIRE(shown.properties() == truth.properties());
        for (const auto& [id, player] : truth.players()) {
            REQUIRE(shown.properties_for(id, player) == truth.properties_for(id, player));
        }
        REQUIRE(shown.players().size() == truth.players().size());
    }
    CHECK_FALSE(ended);
    shown.step();
    CHECK(ended);

    Recording recording = Recording::open(file).value();
    CHECK(storage::verify(recording).error().cause.starts_with("was recorded by engine revision"));
}

TEST_CASE("a client watches a playback as it would the match") {
    Scene scene = open_space();
    add_balls(scene, 9, 1, 5, {0, 0.5f, 0});
    Room room = open_room(scene);
    RecordingFile tape(room);
    for (int tick = 0; tick < 60; ++tick) room.step();
    const PlayerId ada = room.join({"account-1", "Ada"}).value();
    room.send({"goal", "1"}).value();
    room.send({"whisper", "2"}, ada).value();
    room.step();

    Match match(scene);
    match.server =
        RoomServer(storage::open_playback(Recording::open(tape.finish()).value()).value());
    Match::Seat& seat = match.join();
    match.run(2s);
    CHECK(seat->own_body() == nullptr);
    CHECK(seat->players().at(ada).name == "Ada");
    CHECK(seat->players().at(seat->room().player).name == "Viewer");
    CHECK(seat->body(room.player(ada)->bodies.at(0))->owner == ada);
    REQUIRE(seat.all<CustomMessage>().size() == 1);
    CHECK(seat.all<CustomMessage>()[0].name == "goal");
    CHECK(match.mismatch(seat).empty());
    CHECK(farthest_apart(match.room(), room) < rounding);
}

TEST_CASE("a recording that is cut off anywhere plays up to its last whole part") {
    Room room = open_room(open_space());
    RecordingFile tape(room);
    Crowd(9).play(room, 180);
    const Bytes& file = tape.finish();
    REQUIRE(tape.part_ends.size() == 5);

    std::set<std::size_t> sizes;
    for (std::size_t size = 0; size < file.size(); size += 97) sizes.insert(size);
    for (const std::size_t end : tape.part_ends) {
        for (std::size_t size = end - 5; size < std::min(end + 20, file.size()); ++size) {
            sizes.insert(size);
        }
    }
    for (const std::size_t size : sizes) {
        CAPTURE(size);
        const Bytes cut(file.data(), file.data() + size);
        const auto parts = std::ranges::count_if(tape.part_ends, [&](auto e) { return e <= size; });
        if (parts == 0) {
            CHECK(Recording::open(cut).error().cause == (size == 0 ? "is empty" : "is cut short"));
            continue;
        }
        const Recording recording = read_to_end(cut);
        REQUIRE(recording.ending()->kind == Ending::Kind::cut_off);
        REQUIRE(recording.tick() == 1000 + 60 * static_cast<std::uint64_t>(parts - 1));
    }
    CHECK(difference_in({file.data(), file.data() + tape.part_ends[2] + 9}).empty());
}

TEST_CASE("a recording ends before a part that is damaged or missing") {
    Room room = open_room(open_space());
    RecordingFile tape(room);
    Crowd(9).play(room, 180);
    Bytes file = tape.finish();
    const auto at = [&](std::size_t part) {
        return file.begin() + static_cast<std::ptrdiff_t>(tape.part_ends[part]);
    };
    const bool missing = GENERATE(false, true);
    if (missing) file.erase(at(1), at(2));
    if (!missing) *(at(2) - 30) ^= 4;

    const Recording recording = read_to_end(file);
    CHECK(recording.tick() == 1060);
    CHECK(recording.ending()->kind == Ending::Kind::damaged);
    CHECK(recording.ending()->reason ==
          (missing ? "does not start where the last one ended" : "is damaged"));
}

TEST_CASE("a recording has neither the rules nor anything that names an account") {
    Room room = open_room(game("workshop"));
    Crowd crowd(10);
    crowd.play(room, 20);
    RecordingFile tape(room);
    crowd.play(room, 100);

    std::string text;
    auto rest = storage::skip_header(tape.finish(), storage::FileKind::recording).value();
    while (!rest.empty()) text += as_text(storage::unpack(rest).contents);
    CHECK(text.find("Player ") != std::string::npos);
    CHECK(text.find("account-") == std::string::npos);
    CHECK(text.find("next_round") == std::string::npos);
}

TEST_CASE("a match may go through more shapes than a reader remembers") {
    Room room = open_room(Scene());
    RecordingFile tape(room);
    for (std::size_t n = 0; n < 3 * storage::max_remembered_shapes; ++n) {
        const float radius = 1 + static_cast<float>(n % 5000) / 1000;
        const Made made = room.apply(command::Spawn{{.def = {.shape = Sphere{radius}}}}).value();
        if (n % 50 == 0) room.step();
        room.apply(command::Remove{made.body}).value();
    }
    CHECK(read_to_end(tape.finish()).ending()->kind == Ending::Kind::finished);
    CHECK(difference_in(tape.file).empty());
}

}  // namespace
}  // namespace fulcrum::test
