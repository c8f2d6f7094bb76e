#pragma once

#include <vector>

#include <fulcrum/protocol/snapshot/code_cache.hpp>
#include <fulcrum/replication/room_server.hpp>
#include <fulcrum/wire/values.hpp>

#include "replication/snapshots/scheduler.hpp"

namespace fulcrum::replication {

/// Memory that the clients of a room use in turn. Each thread of a round has its own.
struct Workspace {
    explicit Workspace(const Ledger& ledger)
        : codes(ledger.packed(), [&ledger](std::uint32_t index) {
              return snapshot::CodeCache::Body{ledger[index].history, ledger.ticks_behind(index)};
          }) {}

    snapshot::CodeCache codes;
    SnapshotCounts counts;  ///< Of this round.
    wire::Builder builder;
    std::vector<Scheduler::Choice> chosen;
    std::vector<PageMask> sent;
    std::vector<wire::Offset<fb::OwnBody>> own;
    std::vector<fb::PlainBody> plain;
    std::vector<std::byte> packed;
    Bytes bytes;
    InputBatch inputs;
};

}  // namespace fulcrum::replication
