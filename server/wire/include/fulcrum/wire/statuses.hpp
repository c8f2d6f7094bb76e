// The records of `Update.statuses`, whose form docs/protocol.md gives.
#pragma once

#include <optional>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/control/status.hpp>

namespace fulcrum::wire {

inline constexpr float status_rate = 15;  ///< Hz, at which changes are sent

struct StatusRecord {
    std::uint32_t index = 0;  ///< As in `BodyId`.
    ControlStatus status;
};

void append_status(Bytes& out, std::uint32_t index, const ControlStatus& status);
/// Empty if it is cut short or malformed.
std::optional<StatusRecord> read_status(ByteReader& in);

}  // namespace fulcrum::wire
