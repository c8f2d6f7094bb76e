#pragma once

#include <optional>
#include <span>
#include <vector>

#include <fulcrum/protocol/link/link.hpp>

#include "replication/limits.hpp"
#include "replication/prediction/neighbour_sender.hpp"
#include "replication/snapshots/in_flight.hpp"
#include "replication/snapshots/workspace.hpp"

namespace fulcrum::replication {

/// Spends one client's budget on the states that it most needs.
class SnapshotSender {
public:
    /// `mechanics` is null unless the client predicts.
    SnapshotSender(const Ledger& ledger, const Mechanics* mechanics, protocol::Link& link,
                   const Interest& interest);

    void acknowledge(wire::SnapshotAcks acks);
    /// Start to load what `acknowledge` and `send` will use.
    void prefetch_acknowledgements() const { in_flight_.prefetch(); }
    void prefetch_states() const;
    /// Call it once in every round, after the spawns have gone.
    void note_changes();
    /// Then call this, unless the round's snapshot is shed.
    void send(Instant now, const LoadShedding& shedding, Workspace& work);

private:
    using Choices = std::span<Scheduler::Choice>;
    /// What a snapshot has besides its bodies. Only a round's first has more than neighbours.
    struct Head {
        bool is_first = false;
        wire::Offset<flatbuffers::Vector<wire::Offset<fb::OwnBody>>> own;
        wire::Offset<fb::Neighbourhood> neighbourhood;
        wire::Offset<flatbuffers::Vector<wire::Offset<fb::OwnScript>>> scripts;
    };
    /// One of the player's bodies that go at full precision.
    struct Exact {
        BodyId body{};
        std::uint32_t touched_at = 0;  ///< As in its `Entry`, when last looked at.
        std::uint64_t since = 0;       ///< The first snapshot to have had that state.
    };

    void choose_exact(const Player& player);
    /// Ticks after which a state that has not been acknowledged goes again.
    [[nodiscard]] std::uint32_t patience(const LinkStats& link) const;
    /// Starts the round's first snapshot. The neighbours take their share of `budget`.
    Head write_head(const Player& player, std::size_t& budget, Workspace& work);
    void write_own(const Player& player, Workspace& work);
    /// Adds up to `size` bytes of bodies from the front of `chosen`, sends the snapshot, and
    /// returns its size.
    std::size_t send_one(const Player& player, const Head& head, Choices& chosen, std::size_t size,
                         Workspace& work);
    /// What a snapshot that has `used` bytes can still hold.
    [[nodiscard]] std::size_t room_after(std::size_t used) const;
    BodyMask add_plain(const Scheduler::Choice& choice, std::size_t space, Workspace& work) const;

    const Ledger& ledger_;
    protocol::Link& link_;
    const Interest& interest_;
    bool is_packed_;
    bool is_stream_;
    PendingStates states_;
    Scheduler scheduler_;
    InFlight in_flight_;
    std::optional<NeighbourSender> neighbours_;  ///< Empty unless the client predicts.
    std::vector<Exact> exact_;
    std::vector<BodyId> exact_ids_;
    float credit_ = 0;           ///< Bytes that the room's limit still allows.
    float bytes_per_body_;       ///< As of late.
    std::uint32_t sent_at_ = 0;  ///< The tick of the last snapshot.
};

}  // namespace fulcrum::replication
