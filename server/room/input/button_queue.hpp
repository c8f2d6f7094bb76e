#pragma once

#include <cstdint>
#include <vector>

namespace fulcrum::room {

/// One player's buttons. They change only as the player changes them, and each press and release
/// shows for a tick at least, however late or bunched up they come.
class ButtonQueue {
public:
    ButtonQueue() = default;
    explicit ButtonQueue(std::uint32_t held) : held_(held) {}

    /// The buttons that are down from `tick` on, or after those that were added before.
    void add(std::uint64_t tick, std::uint32_t buttons);
    /// Makes all that waits due by `tick`.
    void advance_to(std::uint64_t tick);
    /// The buttons that are down in `tick`. Call it once for each tick, in order.
    std::uint32_t take(std::uint64_t tick);

    /// Oldest first.
    [[nodiscard]] std::vector<std::uint32_t> waiting() const;

private:
    struct Change {
        std::uint64_t tick = 0;
        std::uint32_t buttons = 0;
    };

    std::uint32_t held_ = 0;
    std::vector<Change> waiting_;
};

}  // namespace fulcrum::room
