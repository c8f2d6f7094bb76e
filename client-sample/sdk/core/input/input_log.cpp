#include "client-sample/sdk/core/input/input_log.hpp"

#include <algorithm>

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
}

void InputLog::set_back(std::uint64_t ticks) {
    for (InputChange& change : changes_) change.tick -= std::min(change.tick, ticks);
    for (auto& [push, arrived] : pushes_) {
        if (!arrived) push.tick -= std::min(push.tick, ticks);
    }
    ++revision_;
}

void InputLog::forget_until(std::uint64_t tick) {
    while (changes_.size() > 1 && changes_[1].tick <= tick) changes_.pop_front();
    std::erase_if(pushes_, [&](const LoggedPush& logged) {
        return logged.push.tick + logged.push.ticks <= tick;
    });
}

const InputChange& InputLog::held_at(std::uint64_t tick) const {
    static const InputChange neutral;
    const auto later = std::partition_point(changes_.begin(), changes_.end(),
                                            [&](const InputChange& c) { return c.tick <= tick; });
    return later == changes_.begin() ? neutral : *(later - 1);
}

}  // namespace fulcrum::client
