#pragma once

#include <deque>
#include <map>

#include <fulcrum/room/room.hpp>

namespace fulcrum::room {

/// Counts a script's failures, reports them without flooding the log, and tells when they last.
class FaultLog {
public:
    void note_success(std::string_view hook);
    void note_failure(Room& room, std::string_view hook, const std::string& error, bool overran);
    /// Unless the same one has been reported lately.
    void report(Room& room, const std::string& error);
    [[nodiscard]] RulesHealth health(const Room& room) const;

private:
    RulesHealth totals_;
    std::map<std::string, std::size_t, std::less<>> failures_in_a_row_;  ///< By hook.
    std::deque<std::uint64_t> last_failures_;                            ///< Their ticks.
    std::map<std::string, std::uint64_t> reported_at_;                   ///< By error.
};

}  // namespace fulcrum::room
