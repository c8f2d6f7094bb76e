#pragma once

#include <deque>
#include <vector>

namespace fulcrum::client {

/// A clock that runs at an offset from local time. It is told, again and again, the offset that
/// would just have done, and steers towards one that would have done nearly every time of late.
/// All is in ticks.
class SteeredClock {
public:
    /// Input must be stamped far enough ahead, and the view must stay far enough behind.
    enum class Keep { ahead, behind };

    SteeredClock(Keep side, float tick_rate);

    void observe(double local, double offset);
    /// Forgets all that was observed, and will steer to what is observed next.
    void reset();
    /// The time at `local`, with `margin` more to spare. It runs a little fast or slow to reach its
    /// aim, and jumps only if that is far off.
    double advance(double local, double margin);

private:
    struct Observation {
        double local = 0;
        double need = 0;  ///< The offset, signed so that more is safer.
    };

    void forget_if_outdated(double local);

    double sign_;
    double tick_rate_;
    std::deque<Observation> recent_;
    std::vector<double> scratch_;
    double aim_ = 0;
    double offset_ = 0;
    double local_ = 0;
    bool is_set_ = false;
};

}  // namespace fulcrum::client
