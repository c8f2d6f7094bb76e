#include "room/state/fault_log.hpp"

#include <algorithm>

#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

/// s before the same error is reported again, and for which a failure counts as recent.
constexpr float quiet_time = 10;
/// This many make a script failing, if they are recent or are one hook's last calls.
constexpr std::size_t lasting_failures = 3;
constexpr std::size_t max_remembered = 32;

bool is_recent(const Room& room, std::uint64_t tick) {
    return static_cast<float>(room.tick() - tick) < quiet_time * room.world().def().tick_rate;
}

}  // namespace

void FaultLog::note_success(std::string_view hook) {
    const auto found = failures_in_a_row_.find(hook);
    if (found != failures_in_a_row_.end()) failures_in_a_row_.erase(found);
}

void FaultLog::note_failure(Room& room, std::string_view hook, const std::string& error,
                            bool overran) {
    ++totals_.errors;
    if (overran) {
        ++totals_.overruns;
        ++Access::state(room).counters.rule_overruns;
    }
    totals_.last_error = error;
    if (failures_in_a_row_.size() < max_remembered || failures_in_a_row_.contains(hook)) {
        ++failures_in_a_row_[std::string(hook)];
    }
    last_failures_.push_back(room.tick());
    if (last_failures_.size() > lasting_failures) last_failures_.pop_front();
}

void FaultLog::report(Room& room, const std::string& error) {
    std::erase_if(reported_at_, [&](const auto& old) { return !is_recent(room, old.second); });
    if (reported_at_.size() < max_remembered && reported_at_.emplace(error, room.tick()).second) {
        room.report({Report::Kind::error, {}, error});
    }
}

RulesHealth FaultLog::health(const Room& room) const {
    RulesHealth health = totals_;
    const auto keeps_failing = [](const auto& hook) { return hook.second >= lasting_failures; };
    if ((last_failures_.size() == lasting_failures && is_recent(room, last_failures_.front())) ||
        std::ranges::any_of(failures_in_a_row_, keeps_failing)) {
        health.status = RulesHealth::Status::failing;
    }
    return health;
}

}  // namespace fulcrum::room
