#pragma once

#include <fulcrum/room/storage/recording.hpp>

namespace fulcrum::storage {

/// The room that a recording opens with. It does nothing of itself that the recording's commands
/// do: it has no kill plane, gives no bodies, and its players have no seats from which to take
/// input.
Result<Room> open_replay_room(Checkpoint opening, std::shared_ptr<Rules> rules = {});

/// Has a recording's players come and go in such a room.
class RecordedPlayers {
public:
    /// Acts on any entry but a step or a command.
    void follow(Room& room, const Entry& entry);
    /// Call it before each step. Until then those who have left may be named by commands.
    void clear_leavers(Room& room);

private:
    std::vector<PlayerId> leavers_;
};

}  // namespace fulcrum::storage
