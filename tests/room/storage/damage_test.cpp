// Whatever a file holds, a reader gives an error or a room that runs.
#include <fulcrum/replication/room_server.hpp>

#include "tests/room/storage/matches.hpp"

namespace fulcrum::test {
namespace {

using storage::FileKind;

std::string refusal_of(const Bytes& file) {
    const Result<storage::Checkpoint> read = storage::decode_checkpoint(file);
    return read ? "" : read.error().message();
}

std::vector<Bytes> parts_of(const Bytes& file, FileKind kind) {
    std::vector<Bytes> parts;
    for (auto rest = storage::skip_header(file, kind).value(); !rest.empty();) {
        parts.push_back(storage::unpack(rest).contents);
    }
    return parts;
}

/// With one part changed, and the checksum made to fit.
Bytes forged(std::vector<Bytes> parts, FileKind kind, std::mt19937& random) {
    Bytes& part = parts[kind == FileKind::checkpoint ? 0 : 1];
    for (auto changes = 1 + random() % 3; changes > 0; --changes) {
        constexpr std::array<std::uint8_t, 6> edges{0, 1, 4, 0x7f, 0x80, 0xff};
        part[random() % part.size()] = random() % 2 == 0 ? edges[random() % edges.size()]
                                                         : static_cast<std::uint8_t>(random());
    }
    Bytes file = storage::file_header(kind);
    for (const Bytes& each : parts) append(file, storage::pack(each));
    return file;
}

TEST_CASE("a file that is not a whole checkpoint is refused with the cause") {
    Room room = open_room(game("workshop"));
    const Bytes whole = save(room);
    const auto with = [&](std::size_t at, std::uint8_t byte) {
        Bytes file = whole;
        file.resize(std::max(file.size(), at + 1));
        file[at] = byte;
        return file;
    };
    CHECK(refusal_of({}) == "is empty");
    CHECK(refusal_of(Bytes(4096)) == "is not a Fulcrum checkpoint");
    CHECK(refusal_of(RecordingFile(room).finish()) == "is a recording, not a checkpoint");
    CHECK(refusal_of(with(28, 2)) == "is of format 2, and this release reads up to format 1");
    CHECK(refusal_of(with(whole.size(), '\n')) == "has bytes after its end");
    for (std::size_t size = 1; size < whole.size(); size += size < 80 ? 1 : 61) {
        REQUIRE(refusal_of({whole.data(), whole.data() + size}) == "is cut short");
    }
    for (std::size_t at = 0; at < whole.size(); at += 13) {
        CAPTURE(at);
        // A few bits of a compressed block mean nothing.
        const auto read = storage::decode_checkpoint(with(at, whole[at] ^ 0x10U));
        REQUIRE((!read || storage::encode(read.value()).value() == whole));
    }
}

TEST_CASE("a part is not believed about its size") {
    // RFC 8878: a frame with a checksum, a window of 1 MiB and an eight-byte size, and then blocks
    // that each repeat one byte 128 Ki times.
    Bytes file = storage::file_header(FileKind::checkpoint);
    const std::uint8_t top = GENERATE(std::uint8_t{0}, std::uint8_t{0x7f});
    append(file, Bytes{0x28, 0xb5, 0x2f, 0xfd, 0xc4, 0x50, 0, 0, 0x20, 0, 0, top, 0, 0});
    for (int block = 0; block < 1'000'000; ++block) append(file, Bytes{2, 0, 0x10, 0});
    CHECK(refusal_of(file) == "is damaged");
}

TEST_CASE("a forged checkpoint is refused, or gives a room that runs and saves") {
    Room room = open_room(game("workshop"));
    Crowd(11).play(room, 70);
    const std::vector<Bytes> parts = parts_of(save(room), FileKind::checkpoint);
    std::mt19937 random(1);
    int opened = 0, refused = 0;
    for (int attempt = 0; attempt < 600; ++attempt) {
        auto read = storage::decode_checkpoint(forged(parts, FileKind::checkpoint, random));
        auto restored = read ? storage::restore_room(std::move(read).value()) : read.error();
        ++(restored ? opened : refused);
        if (!restored) continue;
        RoomServer server(std::move(restored).value());
        (void)server.room().join({"newcomer"});
        for (int tick = 0; tick < 6; ++tick) server.tick(Instant{});
        CHECK(storage::encode(storage::copy_room(server.room())));
    }
    CHECK(opened > 50);
    CHECK(refused > 50);
}

TEST_CASE("a forged recording differs, ends early, or plays") {
    Room room = open_room(game("workshop"));
    Crowd crowd(12);
    crowd.play(room, 70);
    RecordingFile tape(room);
    crowd.play(room, 8);
    const std::vector<Bytes> parts = parts_of(tape.finish(), FileKind::recording);
    std::mt19937 random(2);
    int differing = 0, damaged = 0;
    for (int attempt = 0; attempt < 300; ++attempt) {
        const Bytes file = forged(parts, FileKind::recording, random);
        storage::Recording recording = storage::Recording::open(file).value();
        differing += storage::verify(recording).value() ? 1 : 0;
        damaged +=
            recording.ending().value_or(storage::Ending()).kind == storage::Ending::Kind::damaged
                ? 1
                : 0;
        RoomServer server(storage::open_playback(storage::Recording::open(file).value()).value());
        for (int tick = 0; tick < 9; ++tick) server.tick(Instant{});
    }
    CHECK(differing > 30);
    CHECK(damaged > 30);
}

}  // namespace
}  // namespace fulcrum::test
