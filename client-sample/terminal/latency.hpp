#pragma once

#include <deque>
#include <map>

#include <fulcrum/client/client.hpp>

namespace fulcrum::terminal {

/// Times to a tenth of a millisecond, in memory that does not grow with their number.
class Latencies {
public:
    void add(Duration time) {
        ++counts_[std::chrono::ceil<Step>(time)];
        ++total_;
    }

    /// ms within which that share of them lie.
    [[nodiscard]] double quantile(double share) const {
        std::uint64_t within = 0;
        for (const auto& [time, count] : counts_) {
            within += count;
            if (static_cast<double>(within) >= share * static_cast<double>(total_)) {
                return std::chrono::duration<double, std::milli>(time).count();
            }
        }
        return 0;
    }

private:
    using Step = std::chrono::duration<std::int64_t, std::ratio<1, 10000>>;

    std::map<Step, std::uint64_t> counts_;
    std::uint64_t total_ = 0;
};

/// Times one client's input, from any frame in which a game might set it to the frame in which a
/// snapshot shows that it has acted. That includes its wait for the next message out.
class InputTimer {
public:
    /// Call it after every update.
    void update(const Client& client, Instant now, Latencies& latencies) {
        if (client.applied_input_tick() == 0) return;
        if (next_tick_ != 0) waiting_.push_back({next_tick_, now});
        next_tick_ = client.input_tick() + 1;
        // A paused room answers nothing.
        if (waiting_.size() > max_waiting) waiting_.pop_back();
        while (!waiting_.empty() && waiting_.front().tick <= client.applied_input_tick()) {
            latencies.add(now - waiting_.front().set_at);
            waiting_.pop_front();
        }
    }

private:
    static constexpr std::size_t max_waiting = 4096;

    struct Waiting {
        std::uint64_t tick = 0;
        Instant set_at;
    };

    std::uint64_t next_tick_ = 0;  ///< The first on which an input that is set now would act.
    std::deque<Waiting> waiting_;
};

}  // namespace fulcrum::terminal
