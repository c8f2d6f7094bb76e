#pragma once

#include <vector>

#include <fulcrum/protocol/snapshot/encoder.hpp>
#include <fulcrum/replication/room_server.hpp>
#include <fulcrum/wire/values.hpp>

#include "replication/snapshots/scheduler.hpp"

namespace fulcrum::replication {

/// Memory that the clients of a room use in turn. Each thread of a round has its own.
struct Workspace {
    explicit Workspace(const Ledger& ledger) : codes(ledger.packed(), ledger.history()) {}

    snapshot::CodeCache codes;
    SnapshotCounts counts;  ///< Of this round.
    wire::Builder builder;
    std::vector<Scheduler::Choice> chosen;
    std::vector<PageMask> sent;
    std::vector<wire::Offset<fb::OwnBody>> own;
    std::vector<fb::PlainBody> plain;
    snapshot::PackedEncoder::Memory packed;
    Bytes bytes;
    InputBatch inputs;
};

}  // namespace fulcrum::replication
