#pragma once

#include <fulcrum/control/controller.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

/// The snapshots that a client has decoded: bit n of `bits` stands for number `newest` - n.
struct SnapshotAcks {
    std::uint16_t newest = 0;
    std::uint64_t bits = 0;
};

Offset<fb::Held> write(Builder& out, const InputChange& change);
Input read(const fb::Held& in);

Offset<fb::Inputs> write(Builder& out, const InputBatch& batch, SnapshotAcks acks);
/// Takes ticks to be those nearest to `tick`. False if a mode or a frame is out of range.
[[nodiscard]] bool read(const fb::Inputs& in, std::uint64_t tick, InputBatch& batch);

Offset<fb::Controller> write(Builder& out, const ControllerDef& def);
/// Empty if it is absent, not valid, or of a kind from a later version.
std::optional<ControllerDef> read(const fb::Controller* in);

}  // namespace fulcrum::wire
