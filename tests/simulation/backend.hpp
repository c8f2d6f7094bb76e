#pragma once

#include <set>

#include <fulcrum/room/room.hpp>

#include "host/events/event_log.hpp"

namespace fulcrum::simulation {

/// A press or a release of one of the buttons that a bot presses only once.
struct Edge {
    unsigned bot = 0, button = 0;
    bool down = false;

    friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// The game's backend. It outlives every crash, and remembers all that it has been told.
class Backend {
public:
    /// Reads on from its cursor, and throws at what cannot be.
    void poll(const host::EventLog& log);
    /// After a restart: throws unless the log still has all that has been read.
    void check(const host::EventLog& log) const;
    /// The same for the room, and for every answer.
    void check(const Room& room) const;

    void ask_kick(PlayerId player) { asked_kicks_.insert(player); }
    void note_kick(PlayerId player, std::uint64_t token) { answered_kicks_[player] = token; }
    /// It has been told that the match has so many goals.
    void note_goals(unsigned goals) { answered_goals_ = std::max(answered_goals_, goals); }

    [[nodiscard]] bool has_read(const host::EventLog& log) const {
        return events_.size() == log.latest().number;
    }
    [[nodiscard]] bool has_seen(PlayerId player, const Edge& edge) const {
        return edges_.contains({player, edge});
    }
    /// Throws unless the room has closed, with every goal and kick reported.
    void check_result() const;

private:
    void take(const std::string& json);

    std::vector<std::string> events_;
    unsigned goals_ = 0, answered_goals_ = 0;
    std::optional<unsigned> final_goals_;
    std::set<PlayerId> joined_, asked_kicks_, kicked_;
    std::map<PlayerId, std::uint64_t> answered_kicks_;  ///< With the token of each.
    std::set<std::pair<PlayerId, Edge>> edges_;
};

/// Of the arena's rules.
[[nodiscard]] unsigned goals_in(const Room& room);

}  // namespace fulcrum::simulation
