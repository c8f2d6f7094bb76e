#pragma once

#include <deque>
#include <memory>
#include <set>
#include <vector>

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/wire/values.hpp>

#include "replication/interest/interest.hpp"
#include "replication/prediction/mechanics.hpp"
#include "replication/prediction/script_sender.hpp"

namespace fulcrum::replication {

/// All that one client is told reliably: the welcome, shapes, spawns, joints, removals and events.
class UpdateSender {
public:
    /// `mechanics` is null unless the client predicts.
    UpdateSender(const Ledger& ledger, const Mechanics* mechanics, protocol::Link& link);

    /// Call it once in every round, after `Interest::update`.
    void send(Interest& interest, std::size_t most_spawns, bool is_shed, wire::Builder& builder);
    /// Outside a round: only the game's own messages, which need no bodies.
    void send_last_messages(PlayerId player, wire::Builder& builder);
    /// Outside a round, since a paused room has none. It goes once, after the welcome.
    void announce_drain(Draining notice, wire::Builder& builder);

private:
    class Batch;
    struct SentShape {
        std::uint64_t hash = 0;
        bool is_large = false;
        bool in_use = false;  ///< Only while the unused are sought.
    };

    void welcome(const Player& player, wire::Builder& out);
    void add_roster(const Player& seat, Batch& batch);
    void add_player_properties(const Player& seat, std::size_t max_backlog, Batch& batch);
    void add_owed_properties(const Player& seat, Batch& batch);
    void add_properties_of(PlayerId player, const Player& seat, Batch& batch);
    void add_spawn(std::uint32_t index, const Player& seat, Batch& batch);
    void add_changed_statuses(const Interest& interest, std::size_t max_backlog, Batch& batch);
    void add_joints_of(BodyId body, const Interest& interest, Batch& batch);
    void add_changed_joints(const Interest& interest, std::size_t max_backlog, Batch& batch);
    void add_joint(JointId joint, Batch& batch);
    void add_shape(const std::shared_ptr<const CataloguedShape>& shape, Batch& batch);
    void mark_shape_in_use(std::uint64_t hash);
    void forget_unused_shapes(Interest& interest, wire::Builder& builder);
    [[nodiscard]] std::size_t part_size() const;
    void send_large_shapes(std::size_t max_backlog, wire::Builder& builder);

    const Ledger& ledger_;
    const Mechanics* mechanics_;
    protocol::Link& link_;
    ScriptSender scripts_{ledger_, link_};
    bool welcomed_ = false;
    bool knows_of_drain_ = false;
    std::uint64_t status_edition_ = 0;  ///< The last that the client has been told.
    /// The ids of those who were here first, and whose properties wait their turn as spawns do.
    struct {
        PlayerId first = no_player, end = no_player;
    } undescribed_;
    /// The first round whose public properties of players were left out, and are still owed.
    std::optional<std::uint32_t> properties_owed_since_;
    std::vector<SentShape> shapes_sent_;  ///< By hash.
    struct {
        std::size_t count = 0, bytes = 0;
    } turnover_;  ///< Since shapes were last forgotten.
    std::deque<std::shared_ptr<const CataloguedShape>> large_shapes_;
    std::size_t large_shape_offset_ = 0;  ///< How much of the first has gone.
    struct {
        std::uint32_t began_at = 0;  ///< The last tick at which no large shape waited.
        std::size_t queued = 0;      ///< Bytes since then.
    } download_;
    /// Changes to joints wait their turn as spawns do, and only a joint's latest is sent.
    std::deque<Linkage::Edge> changed_joints_;
    std::set<JointId> queued_joints_;
};

/// Debug data tells a cheat a good deal, so it is not for a token's ordinary players.
inline bool may_debug(const protocol::Admission& admission) {
    return admission.guest || admission.role == Role::debugger;
}

}  // namespace fulcrum::replication
