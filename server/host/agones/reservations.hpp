#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::host {

/// An allocation adds one to the `rooms` counter before its room is opened. Writing the number of
/// open rooms over that would give its place to the next allocation too, and never correcting it
/// would lose the place if the matchmaker fails. So it is held until a room opens, or for a time.
class Reservations {
public:
    explicit Reservations(Duration hold) : hold_(hold) {}

    /// `added` is what others have added to the counter since the last call, or taken from it, and
    /// `opened` how many rooms have opened since.
    void update(Instant now, std::int64_t added, std::int64_t opened) {
        for (; added > 0; --added) ends_.push_back(now + hold_);
        for (std::int64_t used = opened - added; used > 0 && !ends_.empty(); --used) {
            ends_.pop_front();
        }
        while (!ends_.empty() && ends_.front() <= now) ends_.pop_front();
    }

    [[nodiscard]] std::int64_t count() const { return std::ssize(ends_); }

private:
    Duration hold_;
    std::deque<Instant> ends_;
};

}  // namespace fulcrum::host
