// Checkpoints, recordings and events. A piece is one part of the file before compression, since no
// mutation would get past the checksums.
#include <fulcrum/room/storage/recorder.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "host/events/event_log.hpp"
#include "tests/fuzz/sample.hpp"
#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

using namespace storage;

constexpr unsigned as_it_is = 1;  ///< A piece's control bit.

Bytes file_of(ByteView input, FileKind kind) {
    Bytes file = file_header(kind);
    for (const Piece& piece : split(input)) {
        append(file, piece.has(as_it_is) ? piece.bytes : pack(piece.bytes));
    }
    return file;
}

std::vector<Piece> parts_of(ByteView file, FileKind kind) {
    std::vector<Piece> parts;
    for (ByteView rest = skip_header(file, kind).value(); !rest.empty();) {
        parts.push_back({0, unpack(rest).contents});
    }
    return parts;
}

void play(Room& room) {
    const PlayerId player = room.join({.subject = "ada", .name = "Ada"}).value();
    const BodyId body = room.player(player)->bodies.at(0);
    room.apply(command::Hold{body, {.force = {5, 0, 0}}}, player).value();
    room.apply(command::Request{body, {.vector = {0, 2, 0}}}, player).value();
    room.receive(player, CustomMessage{"hello", "1"});
    exercise(room);
}

bool run_checkpoints(ByteView input) {
    Result<Checkpoint> checkpoint = decode_checkpoint(file_of(input, FileKind::checkpoint));
    if (!checkpoint) return false;
    // A file may rightly allow its script seconds of work.
    if (checkpoint->state.def().scene->quotas.instructions > 1'000'000) return false;
    Result<Room> room = restore_room(std::move(checkpoint).value());
    if (!room) return false;
    (void)room->join({.subject = "ada"});
    exercise(room.value());
    if (const Result<Checkpoint> again = take_checkpoint(room.value())) {
        decode_checkpoint(encode(again.value()).value()).value();
    }
    return true;
}

std::vector<Bytes> checkpoint_seeds() {
    std::vector<Scene> games{scripted_scene()};
    for (const char* type : controller_types) games.push_back(sample_scene(type));
    std::vector<Bytes> seeds;
    for (const Scene& game : games) {
        Room room = open_room(game);
        play(room);
        const Bytes file = encode(take_checkpoint(room).value()).value();
        seeds.push_back(join(parts_of(file, FileKind::checkpoint)));
    }
    return seeds;
}

bool run_recordings(ByteView input) {
    const Bytes file = file_of(input, FileKind::recording);
    Result<Recording> recording = Recording::open(file);
    if (!recording) return false;
    const Result<std::optional<Difference>> difference = verify(recording.value());
    Result<Room> room = open_playback(Recording::open(file).value());
    if (room) exercise(room.value());
    return room && difference && !difference.value();
}

std::vector<Bytes> recording_seeds() {
    Room room = open_room(scripted_scene());
    Bytes file = encode(opening_of(room), FileKind::recording).value();
    Recorder recorder(room,
                      [&](const Result<Bytes>& stretch) { append(file, pack(stretch.value())); });
    play(room);
    const BodyId body = room.find_body("b");
    const JointId joint = room.find_joint("j");
    for (const Command& command : std::initializer_list<Command>{
             command::RedefineJoint{joint, room.world().joint_def(joint).value()},
             command::Redefine{body, room.world().body_def(body).value()},
             command::Teleport{body, {{3, 1, 0}}}, command::SetVelocity{body, Vec3{1, 0, 0}},
             command::MoveKinematic{room.find_body("lift"), {}}, command::SetGravity{{0, -1, 0}},
             command::Blast{{.radius = 5, .impulse = 1}}, command::RemoveJoint{joint}}) {
        room.apply(command).value();
    }
    room.step();
    recorder.finish("the end");
    return {join(parts_of(file, FileKind::recording))};
}

bool run_events(ByteView input) {
    const Bytes file = file_of(input, FileKind::events);
    const Result<StoredEvents> read = decode_events(file);
    if (!read || read->events.empty()) return false;
    require(read->whole_bytes <= file.size());
    host::EventLog log("room");
    log.restore(read->events, 0, read->status.ended);
    log.show(log.latest().number);
    for (std::uint64_t after = 0; after < read->events.back().number;) {
        after = log.read(after).events.back().cursor.number;
    }
    return true;
}

std::vector<Bytes> event_seeds() {
    Bytes file = file_header(FileKind::events);
    append(file, encode_events({{1, Importance::milestone, "{}"}}, {}).value());
    append(file,
           encode_events({{4, Importance::result, "{}"}}, {9, 1, true, LogStage::closed}).value());
    return {join(parts_of(file, FileKind::events))};
}

}  // namespace

const Target checkpoints{"checkpoints", run_checkpoints, checkpoint_seeds};
const Target events{"events", run_events, event_seeds};
const Target recordings{"recordings", run_recordings, recording_seeds};

}  // namespace fulcrum::fuzz
