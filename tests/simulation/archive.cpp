#include "tests/simulation/archive.hpp"

#include <fulcrum/room/storage/replay.hpp>

#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {

void check_checkpoint(Room& room) {
    const Bytes file = storage::encode(storage::take_checkpoint(room).value()).value();
    const Room restored = storage::restore_room(storage::decode_checkpoint(file).value()).value();
    require(restored.world().hash() == room.world().hash(), "a checkpoint changed the world");
}

RecordingFile::RecordingFile(Room& room)
    : file_(storage::encode(storage::opening_of(room), storage::FileKind::recording).value()),
      recorder_(room, [this](const Result<Bytes>& stretch) {
          append(file_, storage::pack(stretch.value()));
      }) {}

void RecordingFile::check() {
    recorder_.finish("the trial is over");
    storage::Recording recording = storage::Recording::open(file_).value();
    const std::optional<storage::Difference> difference = storage::verify(recording).value();
    require(!difference, difference ? "the recording does not repeat: " + difference->cause : "");
    require(recording.ending().value().kind == storage::Ending::Kind::finished,
            "the recording cannot be read to its end");
}

}  // namespace fulcrum::simulation
