#pragma once

#include <set>

#include <fulcrum/room/match.hpp>
#include <fulcrum/room/rules.hpp>

#include "room/input/input_buffer.hpp"
#include "room/navigation/navigator.hpp"
#include "room/rewind/pose_history.hpp"
#include "room/rewind/view_claims.hpp"
#include "room/state/assemblies.hpp"
#include "room/state/backlog.hpp"
#include "room/state/body_names.hpp"
#include "room/state/joint_names.hpp"
#include "room/state/scripts.hpp"
#include "room/state/timer_queue.hpp"

namespace fulcrum::room {

/// What a script holds for a player, in place of a client.
struct ScriptedInput {
    Input held;
    std::uint32_t pressed = 0;  ///< Buttons, for the next tick alone.
};

/// What a room keeps of a player and does not show.
struct Seat {
    InputBuffer inputs;
    BodyId driven{};              ///< The body whose controller has this player's input.
    std::size_t spawn_point = 0;  ///< Which of the scene's the player was given.
    std::uint64_t expires = 0;    ///< The tick at which the grace period ends, once disconnected.
    bool in_on_leave = false;
    Duration delay{};  ///< As in `Room::set_delay`.
    ViewClaims views;
    Inbox inbox;
    std::optional<ScriptedInput> scripted;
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
    JointNames joint_names;
    std::map<PropertyHolder, Properties> properties;  ///< Those that are for all.
    std::map<PropertyHolder, std::vector<PrivateProperty>> private_properties;
    std::map<BodyId, std::shared_ptr<const VisibilityRules>>
        visibility;  ///< Of those that have any.
    std::size_t max_bodies = 0, max_joints = 0;
    TimerQueue timers;
    TimerId last_timer = 0;
    Backlog backlog;
    Assemblies assemblies;
    std::vector<SpawnedMarkers> spawned_markers;
    MatchState match;
    Scripts scripts;
    std::shared_ptr<ScriptRunner> script_runner;       ///< Null unless there are scripts to run.
    std::shared_ptr<navigation::Navigator> navigator;  ///< Null until paths are wanted.

    std::vector<Report> early_reports;  ///< From before the first step since it was opened.
    bool has_stepped = false;
    bool paused = false;
    bool is_dismissing = false;
    bool refuses_events = false;  ///< The last of the rules' events was refused.
    bool saves_in_part = false;   ///< The last checkpoint could not have all of the rules' state.
    bool is_replay = false;       ///< Its commands were taken once, under the limits of their day.
    bool is_playback = false;     ///< It shows recorded poses, which no controller may change.

    // Reused from tick to tick.
    Events step_events;
    std::vector<PlayerId> player_ids;
    InputBuffer::Due due;

    /// Makes the record of a body that the world has just made, but does not list its name.
    void add_record(BodyId id, const SceneBody& body) {
        if (id.index >= bodies.size()) bodies.resize(id.index + 1);
        bodies[id.index] = {id, body.name, body.extras, no_player, body.always_relevant};
        bodies[id.index].model = with_url(body.model, *def.scene);
    }

    /// Null once the body is gone.
    [[nodiscard]] BodyInfo* find(BodyId id) {
        const bool alive = id != BodyId{} && id.index < bodies.size() && bodies[id.index].id == id;
        return alive ? &bodies[id.index] : nullptr;
    }

    void publish(const Effect& effect) {
        history.follow(world, tick(), effect);
        if (navigator) navigator->follow(world, effect);
        for (RoomObserver* observer : observers) observer->on_effect(effect);
    }

    [[nodiscard]] std::uint64_t tick() const { return def.first_tick + world.tick(); }
};

template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

/// The body that is the player's in the world: of those made for them, the first that has a
/// controller, or else the first.
[[nodiscard]] inline BodyId own_body(const State& state, PlayerId player) {
    const Player* owner = find_in(state.players, player);
    if (!owner) return {};
    BodyId first{};
    for (const BodyId id : owner->bodies) {
        if (state.bodies[id.index].made_for != player) continue;
        if (state.controls.contains(id)) return id;
        if (first == BodyId{}) first = id;
    }
    return first;
}

/// The player has given up their seat, and keeps it only while their messages wait.
[[nodiscard]] inline bool is_leaving(const State& state, PlayerId player) {
    return !state.players.at(player).connected && state.seats.at(player).expires == 0;
}

/// For the room's own parts, which need what a room does not show.
struct Access {
    static State& state(Room& room) { return *room.state_; }
    static const State& state(const Room& room) { return *room.state_; }
    static Room room_of(State state) { return Room(std::make_unique<State>(std::move(state))); }
};

}  // namespace fulcrum::room
