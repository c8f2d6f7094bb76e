#pragma once

#include <deque>
#include <optional>

#include <fulcrum/control/input.hpp>

namespace fulcrum::room {

/// Which moment one player was looking at. Each batch of inputs makes a claim, which waits with
/// the inputs until their tick.
class ViewClaims {
public:
    /// What was on the screen as the input for `tick` was given.
    struct View {
        std::uint64_t tick = 0;
        double viewed = 0;  ///< The tick that it showed, as far as that is believed.
        std::vector<PredictedBody> predicted;
    };

    /// `next` is the tick that will be taken next. `explained` is the ticks by which the server's
    /// own measurements allow the view to be behind, as the batch arrives.
    void receive(const InputBatch& batch, std::uint64_t next, double explained);
    /// Turns to the inputs of `tick`. Call it once for each, in order.
    void take(std::uint64_t tick);
    /// Turns to a message, which does not wait for a tick.
    void take_newest();

    /// Empty unless the client says.
    [[nodiscard]] const std::optional<View>& view() const { return view_; }

private:
    /// Its tick is the last that it speaks for.
    struct Claim : View {
        bool follows_loss = false;  ///< It also speaks for frames whose own batches never came.
    };

    std::deque<Claim> waiting_;
    std::optional<Claim> newest_;
    std::uint16_t number_ = 0;  ///< Of the newest batch.
    std::optional<View> late_;  ///< For a change that came after its tick, and acts next.
    std::optional<View> view_;
};

}  // namespace fulcrum::room
