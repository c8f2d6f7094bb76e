#pragma once

#include <map>
#include <memory>
#include <utility>

#include <fulcrum/client/core.hpp>

#include "client-sample/sdk/core/input/input_sender.hpp"
#include "client-sample/sdk/core/message_sender.hpp"
#include "client-sample/sdk/core/replica/replica.hpp"
#include "client-sample/sdk/core/snapshot_log.hpp"

namespace fulcrum::client {

class Predictor;

/// The game's side of a connection: what the server's messages mean, and what time it is.
/// It outlives its links, so that the bodies stay in view while the client reconnects.
class Session {
public:
    Session(EventQueue& events, const JoinDef& def, Core::Stopwatch stopwatch);
    ~Session();

    /// Call it before the first update with each link.
    void await_welcome();
    /// Closes the link if the server breaks the protocol.
    void update(Instant now, protocol::Link& link, Pass pass);
    [[nodiscard]] Bytes take_debug_data() { return std::exchange(debug_data_, {}); }

    [[nodiscard]] const PredictionDef& prediction() const { return prediction_; }
    [[nodiscard]] bool welcomed() const { return welcomed_; }
    [[nodiscard]] const RoomInfo& room() const { return room_; }
    [[nodiscard]] const std::map<PlayerId, PlayerJoined>& players() const { return players_; }
    [[nodiscard]] const Properties& player_properties(PlayerId player) const;
    [[nodiscard]] const ClientBody* spectated_body() const;
    [[nodiscard]] std::vector<Rope> ropes() const;
    [[nodiscard]] const ViewTime& view() const { return view_; }
    [[nodiscard]] const Replica& replica() const { return replica_; }
    [[nodiscard]] InputSender& inputs() { return inputs_; }
    [[nodiscard]] MessageSender& messages() { return messages_; }
    [[nodiscard]] std::vector<Correction>& corrections() { return corrections_; }
    /// All but those of the link.
    [[nodiscard]] ClientStats stats() const;

private:
    Status receive(Instant now, const protocol::Message& message, const protocol::Link& link);
    Status receive(Instant now, const fb::Welcome& welcome, const protocol::Link& link);
    Status receive(const fb::Update& update);
    /// All of an update but its shapes.
    Status receive_changes(const fb::Update& update);
    void receive(Instant now, const fb::Snapshot& snapshot, const protocol::Link& link);
    /// Call it with each message's size. Now and then it weighs all that the client holds.
    Status check_memory(std::size_t received);
    void advance_view(double local, bool moves_bodies);
    /// Sets the clocks going afresh from the newest snapshot.
    void resume(Instant now, const protocol::Link& link);
    /// Input that is stamped at full speed would run far ahead of a slow room.
    void follow_speed(Instant now, double speed, const protocol::Link& link);
    /// Ticks since the welcome came, at the pace that the room has kept.
    [[nodiscard]] double local_time(Instant now) const;

    EventQueue& events_;
    bool welcomed_ = false;
    double speed_ = 1;        ///< The share of its tick rate that the room keeps.
    double clock_speed_ = 1;  ///< What that was when the input's clock was last set.
    Instant speed_set_at_{};
    double local_at_set_ = 0;  ///< The `local_time` of that moment.
    RoomInfo room_;
    std::map<PlayerId, PlayerJoined> players_;
    std::map<PlayerId, Properties> player_properties_;
    std::optional<std::uint32_t> spectated_;  ///< A body's index.
    Replica replica_;
    InputSender inputs_;
    MessageSender messages_{events_};
    SnapshotLog log_;
    ClientStats counts_;
    Bytes debug_data_;
    std::size_t max_memory_;
    std::size_t unweighed_ = 0;  ///< Bytes received since the last weighing.
    PredictionDef prediction_;
    Core::Stopwatch stopwatch_;
    std::unique_ptr<Predictor> predictor_;  ///< Null unless it is enabled.
    std::vector<Correction> corrections_;

    SteeredClock view_clock_{SteeredClock::Keep::behind, 60};
    ViewTime view_;  ///< As last drawn.
    DrawnFrame drawn_frame_;
    std::uint64_t newest_ = 0;  ///< The tick of the newest snapshot.
    double newest_came_at_ = 0;
    bool paused_ = false;  ///< The room is, as of that snapshot.
};

}  // namespace fulcrum::client
