#pragma once

#include <utility>
#include <vector>

#include <fulcrum/control/status.hpp>

#include "client-sample/sdk/core/replica/interpolation_buffer.hpp"

namespace fulcrum::client {

/// Holds back what the server says of one character or car until the view gets there, and eases
/// the wheels from one word to the next.
class StatusBuffer {
public:
    explicit StatusBuffer(const ControlStatus& first) : shown_(first) {}

    void add(std::uint64_t tick, ControlStatus status);
    void advance(const ViewTime& view);

    [[nodiscard]] const ControlStatus& shown() const { return shown_; }
    [[nodiscard]] bool at_rest() const { return waiting_.empty() && to_.empty(); }
    /// At most, in bytes.
    [[nodiscard]] std::size_t footprint() const;

private:
    void show_next();

    ControlStatus shown_;
    std::vector<std::pair<std::uint64_t, ControlStatus>> waiting_;
    std::vector<WheelState> from_, to_;  ///< The second is empty unless the wheels are being eased.
    std::uint64_t eased_from_ = 0;       ///< Tick
};

}  // namespace fulcrum::client
