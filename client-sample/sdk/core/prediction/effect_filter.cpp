#include "client-sample/sdk/core/prediction/effect_filter.hpp"

#include <algorithm>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

constexpr float most_shift_time = 0.25f, patience_time = 5;  // s

}  // namespace

EffectFilter::EffectFilter(EventQueue& events, float tick_rate)
    : events_(events),
      most_shift_(static_cast<std::uint64_t>(most_shift_time * tick_rate) + 1),
      patience_(static_cast<std::uint64_t>(patience_time * tick_rate)) {}

void EffectFilter::deliver(std::span<const RaisedEffect> predicted, std::uint64_t confirmed) {
    std::erase_if(delivered_, [&](const Delivered& old) {
        return old.tick + (old.told ? 0 : patience_) < confirmed;
    });
    std::vector<const RaisedEffect*> unpaired;
    for (const RaisedEffect& raised : predicted) {
        const auto same = std::ranges::find_if(
            delivered_, [&](const Delivered& old) { return !old.paired && old.is(raised); });
        if (same == delivered_.end()) {
            unpaired.push_back(&raised);
        } else {
            same->paired = true;
        }
    }
    for (const RaisedEffect* raised : unpaired) {
        if (Delivered* moved = nearest(raised->effect, raised->tick, false)) {
            moved->tick = raised->tick;
            moved->paired = true;
        } else {
            remember({raised->effect.body, raised->effect.name, raised->tick, false, true});
            events_.push(RoomEvent{raised->tick, raised->effect});
        }
    }
    for (Delivered& old : delivered_) old.paired = false;
}

void EffectFilter::confirm(const RaisedEffect& raised) {
    const auto same = std::ranges::find_if(
        delivered_, [&](const Delivered& old) { return !old.confirmed && old.is(raised); });
    if (same != delivered_.end()) same->confirmed = true;
}

bool EffectFilter::is_news(const ScriptEffect& effect, std::uint64_t tick) {
    Delivered* had = nearest(effect, tick, true);
    if (had) {
        had->tick = tick;
        had->told = true;
    } else {
        // The prediction may yet get there.
        remember({effect.body, effect.name, tick, true});
    }
    return had == nullptr;
}

EffectFilter::Delivered* EffectFilter::nearest(const ScriptEffect& effect, std::uint64_t tick,
                                               bool or_confirmed) {
    Delivered* best = nullptr;
    std::uint64_t least = most_shift_ + 1;
    for (Delivered& old : delivered_) {
        const std::uint64_t shift = std::max(old.tick, tick) - std::min(old.tick, tick);
        if (old.told || old.paired || (old.confirmed && !or_confirmed) || shift >= least ||
            old.body != effect.body || old.name != effect.name) {
            continue;
        }
        best = &old;
        least = shift;
    }
    return best;
}

void EffectFilter::remember(Delivered effect) {
    if (delivered_.size() == 4 * max_predicted_effects) delivered_.erase(delivered_.begin());
    delivered_.push_back(std::move(effect));
}

}  // namespace fulcrum::client
