#include "host/rooms/load_shedder.hpp"

#include <algorithm>
#include <utility>

#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

constexpr double smooth_rate = 10, least_rate = 2;  // Hz
constexpr float least_byte_share = 0.125f;
constexpr double window_time = 0.125;  // s
constexpr unsigned least_window_ticks = 8;
/// Of a tick period. What is left over catches up after a delay.
constexpr double target_load = 0.85;
/// Windows of calm before a level that should fit is taken, and before one that may not is tried.
constexpr unsigned recovery_windows = 2, probe_windows = 24;
constexpr unsigned max_patience = 16;

/// The time that sending may take. A step that does not fit slows the game whatever is shed, so
/// its players keep what costs little beside it.
double sending_allowed(double stepping) {
    constexpr double least = 0.03, beside_slow_step = 0.15;
    return stepping < 1 ? std::max(target_load - stepping, least) : beside_slow_step * stepping;
}

}  // namespace

LoadShedder::LoadShedder(double tick_rate, double snapshot_rate)
    : levels_{LoadShedding{}},
      window_ticks_(std::max(static_cast<unsigned>(window_time * tick_rate), least_window_ticks)) {
    const auto thin_out_to = [&](double rate) {
        for (LoadShedding next = levels_.back();; levels_.push_back(next)) {
            next.stride += std::max(next.stride / 2, 1u);
            if (snapshot_rate / next.stride < rate) return;
        }
    };
    thin_out_to(smooth_rate);
    last_smooth_level_ = levels_.size() - 1;
    while (levels_.back().byte_share > least_byte_share) {
        levels_.push_back({levels_.back().stride, levels_.back().byte_share / 2});
    }
    thin_out_to(least_rate);
}

double LoadShedder::relative_cost(std::size_t level) const {
    const auto cost = [](const LoadShedding& at) {
        return at.byte_share / static_cast<float>(at.stride);
    };
    return cost(levels_[level]) / cost(shedding());
}

void LoadShedder::observe(const Tick& tick) {
    // Time beyond this is dropped, so a room that is never in time hovers about it.
    const double lateness = std::min(tick.lateness, max_catch_up_ticks - 1.0);
    ++window_.ticks;
    window_.late_ticks += lateness >= 1 ? 1 : 0;
    window_.stepping += tick.stepping;
    window_.sending += tick.sending;
    window_.worst_lateness = std::max(window_.worst_lateness, lateness);
    if (window_.ticks < window_ticks_) return;

    const Window past = std::exchange(window_, {});
    const double stepping = past.stepping / past.ticks, sending = past.sending / past.ticks;
    // After a single stall, the lateness falls.
    const bool is_behind =
        2 * past.late_ticks > past.ticks && lateness >= std::max(past.worst_lateness - 1, 1.0);
    if (is_behind && sending > sending_allowed(stepping)) return shed(stepping, sending);
    if (!is_behind || stepping >= 1 || level_ > last_smooth_level_)
        return recover(stepping, sending);
    // The room's own work fits, so the time goes to others. It gives way, but keeps a smooth rate.
    calm_ = 0;
    if (level_ < last_smooth_level_) shed(stepping, sending);
}

void LoadShedder::shed(double stepping, double sending) {
    calm_ = 0;
    // There is nothing to win, so the cause lies elsewhere.
    constexpr double negligible = 0.03;
    if (sending < negligible * stepping || level_ + 1 == levels_.size()) return;
    if (std::exchange(has_just_recovered_, false))
        patience_ = std::min(2 * patience_, max_patience);
    std::size_t next = level_ + 1;
    // One window may have been unlucky, so it takes a few steps at most.
    const std::size_t last = std::min(level_ + 3, levels_.size() - 1);
    while (next < last && sending * relative_cost(next) > sending_allowed(stepping)) ++next;
    level_ = next;
}

void LoadShedder::recover(double stepping, double sending) {
    if (++calm_ > probe_windows && std::exchange(has_just_recovered_, false)) patience_ = 1;
    if (level_ == 0) return;
    // Part of the cost stays whatever is shed, so the estimate is high, and a level may fit anyway.
    const bool should_fit = sending * relative_cost(level_ - 1) <= sending_allowed(stepping);
    const bool may_fit = stepping < 1 && sending < sending_allowed(stepping);
    if (calm_ < patience_ * (should_fit ? recovery_windows : probe_windows) ||
        !(should_fit || may_fit)) {
        return;
    }
    --level_;
    calm_ = 0;
    has_just_recovered_ = true;
}

}  // namespace fulcrum::host
