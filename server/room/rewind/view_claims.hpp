#pragma once

#include <deque>
#include <optional>

#include <fulcrum/control/input.hpp>

namespace fulcrum::room {

/// Which moment one player was looking at. Each batch of inputs makes a claim, which waits with
/// the inputs until their tick.
class ViewClaims {
public:
    /// `next` is the tick that will be taken next. `explained` is the ticks by which the server's
    /// own measurements allow the view to be behind, as the batch arrives.
    void receive(const InputBatch& batch, std::uint64_t next, double explained);
    /// Turns to the inputs of `tick`. Call it once for each, in order.
    void take(std::uint64_t tick);
    /// Turns to a message, which does not wait for a tick.
    void take_newest();

    /// The tick that was on the screen, if the client says.
    [[nodiscard]] std::optional<double> viewed() const { return viewed_; }

private:
    struct Claim {
        std::uint64_t tick = 0;  ///< The last that it speaks for.
        double viewed = 0;
        bool follows_loss = false;  ///< It also speaks for frames whose own batches never came.
    };

    std::deque<Claim> waiting_;
    std::optional<Claim> newest_;
    std::uint16_t number_ = 0;    ///< Of the newest batch.
    std::optional<double> late_;  ///< For a change that came after its tick, and acts next.
    std::optional<double> viewed_;
};

}  // namespace fulcrum::room
