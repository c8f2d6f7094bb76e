// The packed form of `Inputs`, which docs/protocol.md specifies. It loses nothing that the table
// has, but for the high bits of the tick and the order of the predicted bodies.
#pragma once

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/wire/inputs.hpp>

namespace fulcrum::wire {

/// Of held changes, and of pushes, in one message.
inline constexpr std::size_t max_packed_items = 64;

/// Tells it from a bare table, which starts with an offset that is a multiple of 4.
inline bool is_packed_inputs(ByteView message) {
    return !message.empty() && (message[0] & 1) != 0;
}

/// Replaces the contents of `out`. The batch's lists must be within `max_packed_items`.
void pack_inputs(const InputBatch& batch, SnapshotAcks acks, Bytes& out);
/// Accepts any bytes, and takes ticks to be those nearest to `tick`. False if they are malformed.
[[nodiscard]] bool unpack_inputs(ByteView message, std::uint64_t tick, InputBatch& batch,
                                 SnapshotAcks& acks);

/// Rounds each component to 12 bits of the largest, so that a run of such vectors packs well.
Vec3 round_for_packing(Vec3 vector);

}  // namespace fulcrum::wire
