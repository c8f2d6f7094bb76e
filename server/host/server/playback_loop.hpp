#pragma once

#include <fulcrum/room/storage/recording.hpp>

#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

/// As `Host::play`. For the I/O thread alone.
class PlaybackLoop {
public:
    PlaybackLoop(const storage::Recording& unread, std::uint64_t from, Lobby& lobby)
        : unread_(unread), from_(from), lobby_(lobby) {}

    Status open();

private:
    void start();
    void end();

    const storage::Recording& unread_;
    const std::uint64_t from_;
    Lobby& lobby_;
};

}  // namespace fulcrum::host
