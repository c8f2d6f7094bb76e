#pragma once

#include <optional>
#include <vector>

#include <fulcrum/control/input.hpp>

#include "room/input/button_queue.hpp"

namespace fulcrum::room {

/// Holds one player's inputs from when they arrive until their tick.
class InputBuffer {
public:
    struct Arrival {
        std::uint32_t late_ticks = 0;      ///< Were stepped before this input for them came.
        std::uint32_t dropped_pushes = 0;  ///< For want of room.
    };

    /// What is to act in one tick.
    struct Due {
        InputChange held;                  ///< For the controller.
        std::uint32_t buttons = 0;         ///< For the rules. These never lapse.
        std::optional<std::uint32_t> age;  ///< As `Player::input_age`.
        std::vector<ScheduledPush> pushes;
    };

    explicit InputBuffer(float tick_rate);

    /// `next` is the tick that will be taken next.
    Arrival receive(const InputBatch& batch, std::uint64_t next);
    /// For a room that keeps no time: whatever the client's clock says, it has come to `next`.
    Arrival receive_as_due(InputBatch batch, std::uint64_t next);
    /// Puts off the lapse of the input by a tick.
    void prolong() { ++alive_until_; }
    /// Call it once for each tick, in order.
    void take(std::uint64_t tick, Due& due);
    /// For a new session. Only the buttons, and the one-shots that were acknowledged, live on.
    void restart();
    /// Makes a new buffer as one that had these would be after `restart`.
    void resume(std::uint16_t last_push, std::vector<ScheduledPush> pushes, ButtonQueue buttons);

    [[nodiscard]] const std::vector<ScheduledPush>& pushes() const { return pushes_; }
    [[nodiscard]] const ButtonQueue& buttons() const { return buttons_; }
    /// The last tick whose buttons an earlier session has given, if that is known.
    [[nodiscard]] std::optional<std::uint64_t> heard_before() const { return heard_before_; }
    [[nodiscard]] const InputReceipt& receipt() const { return receipt_; }

private:
    std::uint32_t receive_held(const InputBatch& batch, std::uint64_t next);
    void wait_for_tick(const InputChange& change);
    /// Takes the buttons of a change that is acting though no batch has reached its tick.
    void hear_early(const InputChange& change);
    std::uint32_t receive_pushes(const InputBatch& batch, std::uint64_t next);

    std::uint64_t hold_ticks_;
    std::uint64_t horizon_ticks_;
    InputReceipt receipt_;
    std::uint64_t clock_ = 0;        ///< The tick of the newest batch.
    std::uint64_t covered_ = 0;      ///< The same, but no later than the horizon.
    std::uint64_t heard_ = 0;        ///< The last tick whose buttons have been queued.
    std::uint64_t alive_until_ = 0;  ///< The last tick before the input lapses.
    std::optional<std::uint64_t> heard_before_;
    InputChange current_;
    std::vector<InputChange> waiting_;
    ButtonQueue buttons_;
    std::vector<ScheduledPush> pushes_;
};

}  // namespace fulcrum::room
