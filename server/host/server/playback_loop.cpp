#include "host/server/playback_loop.hpp"

#include <fulcrum/room/storage/replay.hpp>

namespace fulcrum::host {

namespace {

constexpr const char* playback_room = "default";
/// For which the last tick stays in view.
constexpr std::chrono::seconds pause_at_end{3};

}  // namespace

Status PlaybackLoop::open() {
    Result<Room> room = storage::open_playback(
        unread_, {playback_room, [this, &loop = lobby_.loop()] { loop.post([this] { start(); }); },
                  [this, &loop = lobby_.loop()] { loop.post([this] { end(); }); }});
    if (!room) return room.error();
    while (room->tick() < from_) room->step();
    const auto opened =
        lobby_.open_room(RoomServer(std::move(room).value(), current_time), {.paused = true});
    return opened ? Status() : opened.error();
}

void PlaybackLoop::start() {
    if (const auto room = lobby_.find_room(playback_room)) {
        room->visit([&hosted = *room](RoomServer* /*server*/) { hosted.set_paused(false); });
    }
}

void PlaybackLoop::end() {
    log(LogLevel::info, "the recording has ended, and starts again");
    lobby_.loop().after(pause_at_end, [this] {
        // This is the code on which clients come back by themselves.
        lobby_.close_room(playback_room, CloseCode::shutting_down, "it starts again");
        if (lobby_.is_ready()) open().value();
    });
}

}  // namespace fulcrum::host
