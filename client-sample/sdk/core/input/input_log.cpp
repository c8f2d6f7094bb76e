#include "client-sample/sdk/core/input/input_log.hpp"

#include <algorithm>
#include <utility>

namespace fulcrum::client {

void InputLog::hold(const InputChange& change) {
    while (!changes_.empty() && changes_.back().tick >= change.tick) changes_.pop_back();
    changes_.push_back(change);
}

void InputLog::receive(std::uint64_t tick, std::uint16_t last_push) {
    for (auto& [push, arrived] : pushes_) {
        arrived = arrived || static_cast<std::int16_t>(push.number - last_push) <= 0;
        if (arrived || push.tick > tick) continue;
        push.tick = tick + 1;
        ++revision_;
    }
    queue_late_buttons(tick);
}

// Without this, a replay would take back a tap that is late, and the shot that it has fired.
void InputLog::queue_late_buttons(std::uint64_t tick) {
    const std::uint64_t passed = tick - std::min(tick, std::exchange(late_after_, tick));
    late_.erase(late_.begin(), late_.begin() + static_cast<std::ptrdiff_t>(
                                                   std::min<std::uint64_t>(passed, late_.size())));
    const std::vector<LateButtons> expected = late_;
    std::erase_if(late_, [&](const LateButtons& late) { return late.stamp > heard_; });
    std::uint32_t before = stamped_at(heard_).input.buttons;
    for (const InputChange& change : changes_) {
        if (change.tick <= heard_) continue;
        if (change.tick > tick + late_.size()) break;
        const std::uint32_t buttons = change.input.buttons;
        if (std::exchange(before, buttons) != buttons) late_.push_back({change.tick, buttons});
    }
    if (late_ != expected) ++revision_;
}

void InputLog::set_back(std::uint64_t ticks) {
    for (InputChange& change : changes_) change.tick -= std::min(change.tick, ticks);
    for (auto& [push, arrived] : pushes_) {
        if (!arrived) push.tick -= std::min(push.tick, ticks);
    }
    late_.clear();
    ++revision_;
}

void InputLog::forget_until(std::uint64_t tick, std::uint64_t oldest) {
    tick = std::max(tick, oldest);
    heard_ = std::max(heard_, oldest);
    while (changes_.size() > 1 && changes_[1].tick <= std::min(tick, heard_)) changes_.pop_front();
    std::erase_if(pushes_, [&](const LoggedPush& logged) {
        return logged.push.tick + logged.push.ticks <= tick;
    });
}

InputChange InputLog::held_at(std::uint64_t tick) const {
    InputChange held = stamped_at(tick);
    if (tick > late_after_ && tick - late_after_ <= late_.size()) {
        held.input.buttons = late_[static_cast<std::size_t>(tick - late_after_ - 1)].buttons;
    }
    return held;
}

const InputChange& InputLog::stamped_at(std::uint64_t tick) const {
    static const InputChange neutral;
    const auto later = std::partition_point(changes_.begin(), changes_.end(),
                                            [&](const InputChange& c) { return c.tick <= tick; });
    return later == changes_.begin() ? neutral : *(later - 1);
}

}  // namespace fulcrum::client
