#pragma once

#include <fulcrum/wire/values.hpp>

#include "replication/interest/interest.hpp"

namespace fulcrum::replication {

/// Which debug data a client has asked for.
struct DebugRequest {
    bool stats = false, bodies = false, contacts = false, joints = false;
    BodyId inspect{};

    [[nodiscard]] bool any() const {
        return stats || bodies || contacts || joints || inspect != BodyId{};
    }
};

/// Covers only bodies that the client knows. Its cost follows their number, and that of the joints.
wire::Offset<fb::DebugData> write_debug_data(wire::Builder& out, const DebugRequest& request,
                                             const Ledger& ledger, const Interest& interest,
                                             Duration step_time);

}  // namespace fulcrum::replication
