#include "room/input/button_queue.hpp"

#include <algorithm>

#include "room/limits.hpp"

namespace fulcrum::room {

void ButtonQueue::add(std::uint64_t tick, std::uint32_t buttons) {
    if (buttons == (waiting_.empty() ? held_ : waiting_.back().buttons)) return;
    if (waiting_.size() == max_waiting_buttons) waiting_.erase(waiting_.begin());
    waiting_.push_back({tick, buttons});
}

void ButtonQueue::advance_to(std::uint64_t tick) {
    for (Change& change : waiting_) change.tick = std::min(change.tick, tick);
}

std::uint32_t ButtonQueue::take(std::uint64_t tick) {
    // One change a tick keeps their order: a grab and then a throw must not become both at once.
    if (!waiting_.empty() && waiting_.front().tick <= tick) {
        held_ = waiting_.front().buttons;
        waiting_.erase(waiting_.begin());
    }
    return held_;
}

std::vector<std::uint32_t> ButtonQueue::waiting() const {
    std::vector<std::uint32_t> all(waiting_.size());
    std::ranges::transform(waiting_, all.begin(), &Change::buttons);
    return all;
}

}  // namespace fulcrum::room
