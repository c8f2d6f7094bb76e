#pragma once

#include <set>

#include <fulcrum/room/rules.hpp>

#include "room/input/input_buffer.hpp"
#include "room/rewind/pose_history.hpp"
#include "room/rewind/view_claims.hpp"
#include "room/state/backlog.hpp"
#include "room/state/body_names.hpp"

namespace fulcrum::room {

/// What a room keeps of a player and does not show.
struct Seat {
    InputBuffer inputs;
    BodyId driven{};              ///< The body whose controller has this player's input.
    std::size_t spawn_point = 0;  ///< Which of the scene's the player was given.
    std::uint64_t expires = 0;    ///< The tick at which the grace period ends, once disconnected.
    bool leaving = false;
    Duration delay{};  ///< As in `Room::set_delay`.
    ViewClaims views;
    Inbox inbox;
};

/// The markers of a prefab that has been spawned, in the world frame.
struct SpawnedMarkers {
    std::vector<BodyId> bodies;  ///< The markers last as long as any of these.
    std::vector<Marker> markers;
};

/// What must last through a restart is also in `storage::copy_room` and checkpoint.fbs.
struct State {
    RoomDef def;
    World world;
    std::vector<BodyInfo> bodies;  ///< By index.
    std::map<BodyId, Control> controls;
    std::map<PlayerId, Player> players;
    std::map<PlayerId, Seat> seats;
    PlayerId last_player = no_player;
    std::set<std::uint64_t> revoked_tokens;
    RoomCounters counters;
    std::vector<RoomObserver*> observers;
    PoseHistory history;

    BodyNames body_names;
    std::set<std::pair<std::string, JointId>> joint_names;
    std::vector<std::pair<std::string, JointId>> joints;  ///< By index, up to the last with a name.
    std::map<BodyId, Properties> properties;              ///< The room's own are under `BodyId{}`.
    std::size_t max_bodies = 0, max_joints = 0;
    std::map<TimerId, Timer> timers;
    std::set<std::pair<std::uint64_t, TimerId>> timer_queue;  ///< By when they are due.
    TimerId last_timer = 0;
    Backlog backlog;
    std::vector<SpawnedMarkers> spawned_markers;

    std::vector<Report> early_reports;  ///< From before the first step since it was opened.
    bool has_stepped = false;
    bool paused = false;
    bool is_replay = false;  ///< Its commands were taken once, under the limits of their day.
    Events step_events;      ///< Reused from tick to tick.

    /// Makes the record of a body that the world has just made, but does not list its name.
    void add_record(BodyId id, const SceneBody& body);
    void add_record(JointId id, const std::string& name);
    /// Null once the body is gone.
    [[nodiscard]] BodyInfo* find(BodyId id);
};

/// The body that is the player's in the world: of those made for them, the first that has a
/// controller, or else the first.
[[nodiscard]] BodyId own_body(const State& state, PlayerId player);

template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

}  // namespace fulcrum::room

namespace fulcrum {

struct Room::Impl : room::State {
    // Reused from tick to tick.
    std::vector<PlayerId> player_ids;
    room::InputBuffer::Due due;
};

/// For checkpoints and replays, which need what a room does not show.
struct room::Access {
    static State& state(Room& room) { return *room.impl_; }
    static const State& state(const Room& room) { return *room.impl_; }
    static Room room_of(State state) {
        return Room(std::make_unique<Room::Impl>(Room::Impl{std::move(state)}));
    }
};

}  // namespace fulcrum
