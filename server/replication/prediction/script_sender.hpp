#pragma once

#include <deque>
#include <set>

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/room/scripts.hpp>
#include <fulcrum/wire/values.hpp>

#include "replication/interest/interest.hpp"

namespace fulcrum::replication {

/// Tells one predicting client, reliably, what it needs to run the scripts of its own bodies.
class ScriptSender {
public:
    ScriptSender(const Ledger& ledger, protocol::Link& link) : ledger_(ledger), link_(link) {}

    /// Call it once in every round, after the spawns. It waits while the link has `max_backlog`.
    void send(const Interest& interest, std::size_t max_backlog, wire::Builder& out);

private:
    struct Told {
        BodyId body{};
        std::uint64_t hash = 0;
        Bytes params;
    };

    void update(Told& told, std::size_t max_backlog, wire::Builder& out);
    void send_prefab(const std::string& name, const SceneBody& body, wire::Builder& out);

    const Ledger& ledger_;
    protocol::Link& link_;
    std::vector<Told> told_;
    std::deque<std::uint64_t> sources_;  ///< Those that the client keeps, the oldest first.
    std::set<std::string> prefabs_;
};

/// `space` is the bytes that they may take. One that does not fit is left out.
wire::Offset<flatbuffers::Vector<wire::Offset<fb::OwnScript>>> write_own_scripts(
    wire::Builder& out, const Room& room, std::span<const BodyId> own, std::size_t space);

/// Absent unless a script of this player's has lately made the body.
wire::Field<fb::SpawnOrigin> write_origin(const Room& room, BodyId body, PlayerId player);

}  // namespace fulcrum::replication
