#pragma once

#include <memory>

#include "replication/snapshots/debug_data.hpp"
#include "replication/snapshots/snapshot_sender.hpp"
#include "replication/snapshots/update_sender.hpp"

namespace fulcrum::replication {

/// One seated client, for as long as its link lasts.
class Session {
public:
    struct Round {
        Instant now;
        LoadShedding shedding;
        bool is_shed = false;  ///< This client goes without a snapshot.
        Duration step_time{};
        std::size_t most_spawns = 0;
    };

    /// `mechanics` is null unless the client predicts.
    Session(const Ledger& ledger, std::shared_ptr<const Mechanics> mechanics,
            std::shared_ptr<protocol::Link> link, PlayerId player);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Start to load what the next two will use. The session itself should be loaded before.
    void prefetch_for_receiving() const;
    void prefetch_for_sending(const Player& seat) const;
    /// Hands the room all that the client has said. What cannot be read is counted and dropped.
    void receive(Room& room, Workspace& work);
    /// Call it once in every round. It only reads the room, so sessions may send side by side.
    void send(const Player& seat, const Round& round, Workspace& work);
    /// Sends the game's own messages that wait for the next round, as the link is about to close.
    void send_last_messages(Workspace& work);
    void announce_drain(Draining notice, Workspace& work) {
        updates_.announce_drain(notice, work.builder);
    }

    [[nodiscard]] protocol::Link& link() const { return *link_; }
    [[nodiscard]] PlayerId player() const { return interest_.player(); }
    [[nodiscard]] std::size_t bodies_in_interest() const { return interest_.size(); }
    [[nodiscard]] bool is_loading() const { return interest_.is_loading(); }
    /// Of its interest, in m.
    [[nodiscard]] double radius(const Player& seat) const;

private:
    void measure_delay(Room& room);
    void confirm_messages(wire::Builder& builder);
    /// The rules' choice goes before the player's first body, and that before a spectator's own.
    DVec3 find_focus(const Player& seat);
    void receive_packed(ByteView inputs, Room& room, Workspace& work);
    void watch(const fb::Watch& request, Room& room);
    void send_debug_data(wire::Builder& builder, Duration step_time);

    const Ledger& ledger_;
    std::shared_ptr<const Mechanics> mechanics_;
    std::shared_ptr<protocol::Link> link_;
    std::size_t link_size_;  ///< Bytes that are worth loading ahead.
    Interest interest_;
    UpdateSender updates_;
    SnapshotSender snapshots_;
    DVec3 focus_{};
    std::uint32_t stride_ = 1;  ///< Rounds from one snapshot to the next.
    DebugRequest debug_;
    std::uint32_t debug_sent_at_ = 0;
    std::uint64_t confirmed_message_ = 0;
};

}  // namespace fulcrum::replication
