#pragma once

#include <vector>

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/wire/inputs.hpp>

#include "replication/prediction/neighbour_search.hpp"

namespace fulcrum::replication {

/// Bytes that a `Neighbourhood` takes at most besides what is in its lists.
inline constexpr std::size_t neighbour_framing = 152;

/// Writes the `Neighbourhood` of one predicting client.
class NeighbourSender {
public:
    /// Bytes that the table may take.
    struct Space {
        std::size_t budget = 0;  ///< For the neighbours.
        std::size_t most = 0;    ///< For all of it.
    };

    NeighbourSender(const Ledger& ledger, const Mechanics& mechanics, const protocol::Link& link,
                    const Interest& interest);

    void acknowledge(wire::SnapshotAcks acks);
    /// Starts to load what `begin` and `write` will use.
    void prefetch() const;
    /// Call it first for each snapshot that is to have the table. `own` go at full precision.
    void begin(std::span<const BodyId> own, std::uint16_t sequence);
    /// Whether the client is known to have this own body as it now sleeps.
    [[nodiscard]] bool rests(BodyId own) const;
    wire::Offset<fb::Neighbourhood> write(wire::Builder& out, Space space);
    /// Bytes of states that the budget has room for, but that the table had not.
    [[nodiscard]] std::size_t overflow() const { return overflow_; }
    /// Gives some of those, in up to `most` bytes of the round's next snapshot.
    wire::Offset<fb::Neighbourhood> write_more(wire::Builder& out, std::uint16_t sequence,
                                               std::size_t most);

private:
    struct Member {
        BodyId body{};
        bool pinned = false;
        bool drawn = true;
        bool rests = false;            ///< It sleeps, and the client has that state.
        std::uint32_t touched_at = 0;  ///< As in its `Entry`, when last looked at.
        /// Bit n is set if snapshot `sequence_` - n had the state that it sleeps in.
        std::uint64_t told = 0;
        float priority = 0;
        std::uint32_t exact_at = 0;  ///< The round in which its exact state last went, or 0.
    };
    /// The table's lists.
    struct Lists {
        std::vector<fb::Neighbour> bodies;
        std::vector<std::uint32_t> waiting, resting, undrawn;
        std::vector<wire::Offset<fb::Driver>> drivers;
        std::vector<fb::SteadyForce> forces;
        std::vector<wire::Offset<fb::SteadyBlast>> blasts;
        std::vector<fb::ExactState> exact;

        [[nodiscard]] std::size_t size() const;
        void clear();
    };

    /// `period` is the s until the next.
    void search(float period);
    [[nodiscard]] bool is_crowd() const;
    void turn_to(std::uint16_t sequence);
    void refresh(Member& member) const;
    void note_told(Member& member) const;
    void add_forces(BodyId body, std::size_t room);
    /// Gives the queue's states, or their ids once the table has grown by `room` since `start`.
    /// Of those, it leaves up to `spare` bytes in the queue.
    void add_queue(wire::Builder& out, std::size_t start, std::size_t room, std::size_t spare);
    [[nodiscard]] const Control* driver_of(const Member& member) const;
    [[nodiscard]] DVec3 origin() const;
    wire::Offset<fb::Neighbourhood> finish(wire::Builder& out, Vec3 gravity);
    void add_blasts(wire::Builder& out, std::size_t room);
    void add_state(wire::Builder& out, const Member& member, const Control* control);
    void add_exact_state(Member& member, std::size_t room);

    const Ledger& ledger_;
    const Mechanics& mechanics_;
    const protocol::Link& link_;
    const Interest& interest_;
    NeighbourSearch search_;
    std::optional<std::uint32_t> searched_at_;  ///< Empty if a search is due at once.
    std::uint8_t teleports_ = 0;                ///< Of the own bodies, summed.
    std::uint32_t spawns_ = 0;                  ///< Of their scripts, likewise.
    std::uint16_t sequence_ = 0;
    std::uint64_t decoded_ = 0;  ///< Not yet looked at. Bit n is for snapshot `sequence_` - n.
    std::uint32_t round_;        ///< It starts at the player's id, so that clients take turns.
    /// Bytes that a round has had of late. A moment's congestion must not cut a mechanism in two.
    float usual_budget_ = protocol::max_unreliable_size;
    std::vector<Member> own_, neighbours_, scratch_;
    std::vector<Member*> queue_;
    std::size_t overflow_ = 0;
    std::optional<std::uint32_t> blinded_at_;  ///< When an own body last touched a hidden one.
    std::vector<BodyId> own_ids_;
    Lists lists_;
};

}  // namespace fulcrum::replication
