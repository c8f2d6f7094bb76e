#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include <fulcrum/control/input.hpp>

namespace fulcrum::client {

/// What the player has asked of each tick, kept until no replay can start that early.
class InputLog {
public:
    /// It replaces those from its tick on, as it will at the server.
    void hold(const InputChange& change);
    void push(const ScheduledPush& push) { pushes_.push_back({push, false}); }
    /// The server has had the held input for this tick.
    void note_heard(std::uint64_t tick) { heard_ = std::max(heard_, tick); }
    /// The server has reached `tick`, having had the pushes up to `last_push`. It will start on the
    /// others as they arrive, which is in the next tick at the soonest. So it will on presses and
    /// releases that it has not heard.
    void receive(std::uint64_t tick, std::uint16_t last_push);
    /// Stamps all that the server may still lack `ticks` earlier.
    void set_back(std::uint64_t ticks);
    /// No replay starts before `tick`. What the server has not heard is kept back to `oldest`.
    void forget_until(std::uint64_t tick, std::uint64_t oldest);

    [[nodiscard]] InputChange held_at(std::uint64_t tick) const;
    template <class Visit>
    void for_each_push(std::uint64_t tick, Visit&& visit) const {
        for (const auto& [push, arrived] : pushes_) {
            if (push.tick <= tick && tick - push.tick < push.ticks) visit(push);
        }
    }
    /// Changes whenever a tick that had been stamped is given other input.
    [[nodiscard]] std::uint32_t revision() const { return revision_; }

private:
    struct LoggedPush {
        ScheduledPush push;
        bool arrived = false;
    };

    struct LateButtons {
        std::uint64_t stamp = 0;
        std::uint32_t buttons = 0;

        friend bool operator==(const LateButtons&, const LateButtons&) = default;
    };

    [[nodiscard]] const InputChange& stamped_at(std::uint64_t tick) const;
    void queue_late_buttons(std::uint64_t tick);

    std::deque<InputChange> changes_;
    std::uint64_t heard_ = 0;
    /// As the server takes them: one in each tick after `late_after_`.
    std::vector<LateButtons> late_;
    std::uint64_t late_after_ = 0;
    std::deque<LoggedPush> pushes_;
    std::uint32_t revision_ = 0;
};

}  // namespace fulcrum::client
