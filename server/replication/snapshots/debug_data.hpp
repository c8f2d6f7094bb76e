#pragma once

#include <fulcrum/wire/values.hpp>

#include "replication/interest/interest.hpp"
#include "replication/limits.hpp"

namespace fulcrum::replication {

/// Which debug data a client has asked for.
struct DebugRequest {
    bool stats = false, bodies = false, contacts = false, joints = false;
    BodyId inspect{};
    float detail = least_debug_detail;  ///< The share of each list's limit that may be filled.

    [[nodiscard]] std::size_t most(std::size_t limit) const {
        return static_cast<std::size_t>(detail * static_cast<float>(limit));
    }

    [[nodiscard]] bool any() const {
        return stats || bodies || contacts || joints || inspect != BodyId{};
    }
};

/// Covers only bodies that the client knows. Its cost follows their number, and that of the joints.
wire::Offset<fb::DebugData> write_debug_data(wire::Builder& out, const DebugRequest& request,
                                             const Ledger& ledger, const Interest& interest,
                                             Duration step_time);

}  // namespace fulcrum::replication
