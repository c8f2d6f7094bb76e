#include "client-sample/sdk/core/clock/steered_clock.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace fulcrum::client {
namespace {

constexpr double memory_time = 2.0;     // s
constexpr double tolerated = 0.02;      // The share of observations that the aim may fall short of.
constexpr double max_slew = 0.1;        // Of the clock's rate.
constexpr double jump_distance = 0.15;  // s
constexpr double proof_time = 0.4;      // s for which the aim must be far too safe to be dropped

}  // namespace

SteeredClock::SteeredClock(Keep side, float tick_rate)
    : sign_(side == Keep::ahead ? 1 : -1), tick_rate_(tick_rate) {}

void SteeredClock::observe(double local, double offset) {
    recent_.push_back({local, sign_ * offset});
    while (local - recent_.front().local > memory_time * tick_rate_) recent_.pop_front();
    forget_if_outdated(local);

    scratch_.clear();
    for (const Observation& seen : recent_) scratch_.push_back(seen.need);
    const auto outliers =
        static_cast<std::ptrdiff_t>(tolerated * static_cast<double>(scratch_.size()));
    std::nth_element(scratch_.begin(), scratch_.begin() + outliers, scratch_.end(), std::greater());
    aim_ = scratch_[static_cast<std::size_t>(outliers)];
}

/// After a stall of either end, the old observations say nothing of the present.
void SteeredClock::forget_if_outdated(double local) {
    const auto last_close = std::find_if(recent_.rbegin(), recent_.rend(), [&](const auto& seen) {
        return seen.need > aim_ - jump_distance * tick_rate_;
    });
    constexpr std::ptrdiff_t enough = 3;
    const auto first_far = last_close.base();
    if (recent_.end() - first_far >= enough &&
        local - first_far->local >= proof_time * tick_rate_) {
        recent_.erase(recent_.begin(), first_far);
    }
}

void SteeredClock::reset() {
    recent_.clear();
}

double SteeredClock::advance(double local, double margin) {
    const double error = aim_ + margin - offset_;
    const double reach = max_slew * std::max(local - local_, 0.0);
    const bool jumps = !is_set_ || std::abs(error) > std::max(jump_distance * tick_rate_, 3.0);
    offset_ += jumps ? error : std::clamp(error, -reach, reach);
    local_ = local;
    is_set_ = !recent_.empty();
    return local + sign_ * offset_;
}

}  // namespace fulcrum::client
