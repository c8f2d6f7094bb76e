#pragma once

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/replication/room_server.hpp>

#include "replication/interest/interest.hpp"
#include "replication/limits.hpp"
#include "replication/prediction/neighbour_sender.hpp"
#include "replication/snapshots/in_flight.hpp"

namespace fulcrum::replication {

/// Memory that the clients of a room use in turn.
struct Workspace {
    struct Candidate {
        float priority = 0;
        std::uint32_t index = 0;
        KnownBodies::Slot slot = 0;
    };

    wire::Builder builder;
    std::vector<Candidate> candidates;
    std::vector<SentState> states;
    std::vector<wire::Offset<fb::OwnBody>> own;
    std::vector<fb::PlainBody> plain;
    std::vector<std::byte> packed;
    Bytes bytes;
    InputBatch inputs;
};

/// Spends one client's budget on the states that it most needs.
class SnapshotSender {
public:
    /// `mechanics` is null unless the client predicts.
    SnapshotSender(const Ledger& ledger, const Mechanics* mechanics, protocol::Link& link,
                   Interest& interest);

    void acknowledge(wire::SnapshotAcks acks);
    /// Call it once in every round, after the spawns have gone.
    void send(Instant now, Workspace& work, RoomServerStats& stats);

private:
    using Candidates = std::span<const Workspace::Candidate>;
    /// What only a round's first snapshot has.
    struct Head {
        wire::Offset<flatbuffers::Vector<wire::Offset<fb::OwnBody>>> own;
        wire::Offset<fb::Neighbourhood> neighbourhood;
    };

    void mark_exact(const Player& player);
    /// Fills `work.candidates` with the bodies that are due, and raises their priorities.
    void gather(Workspace& work);
    /// Starts the round's first snapshot. The neighbours take their share of `budget`.
    Head write_head(const Player& player, std::size_t& budget, Workspace& work);
    /// Adds up to `size` bytes of bodies from the front of `bodies`, sends the snapshot, and
    /// returns its size.
    std::size_t send_one(const Player& player, const Head& head, Candidates& bodies,
                         std::size_t size, Workspace& work);
    /// What a snapshot that has `used` bytes can still hold.
    [[nodiscard]] std::size_t room_after(std::size_t used) const;
    void write_own(const Player& player, Workspace& work);
    /// Adds bodies for as long as `add` takes them.
    template <class Add>
    void fill(Candidates& bodies, Workspace& work, Add&& add);

    const Ledger& ledger_;
    protocol::Link& link_;
    Interest& interest_;
    bool is_packed_;
    bool is_stream_;
    InFlight in_flight_;
    std::unique_ptr<NeighbourSender> neighbours_;  ///< Null unless the client predicts.
    std::vector<KnownBodies::Slot> exact_;
    float credit_ = 0;           ///< Bytes that the room's limit still allows.
    float bytes_per_body_;       ///< As of late.
    std::uint32_t sent_at_ = 0;  ///< The tick of the last snapshot.
};

}  // namespace fulcrum::replication
