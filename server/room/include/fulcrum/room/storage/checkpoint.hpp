// A room, saved and restored. Only `take_checkpoint` needs the room, and it only copies; the slow
// work is in `encode`, which any thread may do.
#pragma once

#include <fulcrum/room/rules.hpp>
#include <fulcrum/room/storage/events.hpp>
#include <fulcrum/room/storage/room_copy.hpp>

namespace fulcrum::storage {

/// How a server was running a room. The room itself makes no use of it.
struct Hosting {
    std::int64_t saved_at = 0;  ///< s since 1970
    bool paused = false;
    std::optional<Duration> close_when_empty;
    std::optional<bool> record;  ///< Empty to do as the server does for all rooms.
    // checkpoint.fbs tells the rest.
    std::uint64_t scene_digest = 0, event_log = 0, last_event = 0;
    std::vector<Event> events;
    std::uint64_t replaced_script = 0;
};

struct SavedRules {
    std::optional<RulesFile> script;  ///< Empty for rules in C++.
    std::string state;
};

struct Checkpoint {
    RoomCopy state;
    std::optional<SavedRules> rules;
    Hosting hosting;
    /// Of the engine that saved it. Under another, the world goes on from poses and velocities.
    std::uint32_t revision = engine_revision;

    [[nodiscard]] std::uint64_t tick() const {
        return state.def().first_tick + state.world().tick();
    }
};

/// Call it between steps, and not from a hook. Rules that cannot save are salvaged, which is
/// reported, and it fails if that does. The memory of a `spare` is used again, which is several
/// times quicker than having the system clear new pages.
Result<Checkpoint> take_checkpoint(Room& room, Checkpoint spare = {});
/// The same, less the rules.
[[nodiscard]] Checkpoint copy_room(const Room& room, Checkpoint spare = {});

struct RestoreDef {
    std::shared_ptr<Rules> rules;  ///< If empty, the script that was running.
    std::function<Duration()> cpu_clock;
    std::shared_ptr<navigation::TileCache> navigation_tiles;
};

/// The room is as the original would be had every player just lost their connection, except that
/// their seats are kept for `min_restore_grace` at least.
Result<Room> restore_room(Checkpoint checkpoint, RestoreDef def = {});

/// Of all that a scene says but its script, however its files spell that and wherever they are.
Result<std::uint64_t> digest_of(Scene scene);
/// Of its source and its modules.
[[nodiscard]] std::uint64_t digest_of(const RulesFile& script);

/// By hash. Checkpoints that are read with the same one share their shapes.
using KnownShapes = std::map<std::uint64_t, Shape>;

/// A whole file.
Result<Bytes> encode(const Checkpoint& checkpoint, FileKind kind = FileKind::checkpoint);
/// Accepts any bytes.
Result<Checkpoint> decode_checkpoint(ByteView file, KnownShapes* shapes = nullptr);
/// Takes the header and the checkpoint off the front of a file of either kind.
Result<Checkpoint> decode_first_part(ByteView& rest, FileKind kind, KnownShapes& shapes);

}  // namespace fulcrum::storage
