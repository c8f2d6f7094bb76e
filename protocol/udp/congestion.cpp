#include <fulcrum/protocol/udp/congestion.hpp>

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

constexpr double max_rate_growth = 0.75;
constexpr double min_growth = 0.04;
constexpr Duration min_round = 50ms;
constexpr Duration tolerated_queueing = 20ms;
/// A gap in acknowledgements that only a stall or a blackout explains.
constexpr Duration silence = 450ms;

constexpr double heavy_loss = 0.15;
/// Of 60 packets on a link that drops 5%, more than 15% go missing once in 1,400 counts.
constexpr int loss_sample = 60;
/// Loss without delay may be the radio's, which slowing cannot cure, so it leaves enough to play.
constexpr double min_rate_under_loss = 32e3;
constexpr double loss_smoothing = 1.0 / 128.0;

}  // namespace

CongestionControl::CongestionControl(Instant now)
    : growth_(max_rate_growth),
      delivery_(0.15, now),
      floor_(now),
      round_start_(now),
      slowed_at_(now),
      last_acknowledged_(now),
      resumed_at_(now) {}

void CongestionControl::acknowledged(Instant now, std::size_t size, bool was_lost) {
    if (now - last_acknowledged_ > silence && round_trip_.measured) {
        // What was delayed or lost meanwhile says nothing of the path's capacity.
        resumed_at_ = now;
        recent_count_ = 0;
        delivered_count_ = lost_count_ = 0;
        start_round(now);
    }
    last_acknowledged_ = std::max(last_acknowledged_, now);
    delivery_.add(now, static_cast<double>(size));
    ++delivered_count_;
    if (was_lost) {
        lost_count_ = std::max(0, lost_count_ - 1);
        loss_ = std::max(0.0, loss_ - loss_smoothing);
    } else {
        loss_ -= loss_ * loss_smoothing;
    }
}

void CongestionControl::lost(Instant sent_at) {
    loss_ += (1.0 - loss_) * loss_smoothing;
    if (sent_at >= resumed_at_ && sent_at >= slowed_at_) ++lost_count_;
}

void CongestionControl::measured(Instant now, Instant sent_at, Duration sample) {
    if (sent_at < resumed_at_ && sample > round_trip_.smoothed + 4 * round_trip_.deviation) return;
    round_trip_.add(sample);
    floor_.add(now, sample);
    recent_[recent_count_++ % recent_.size()] = sample;

    // A round ends when its own packets start to come back, or early on the first sign of a queue.
    const bool news_of_queue = sent_at >= slowed_at_ && queueing() > tolerance();
    if (now - round_start_ >= min_round && (sent_at >= round_start_ || news_of_queue)) {
        end_round(now);
    }
}

double CongestionControl::rate(Instant now) const {
    return now - last_acknowledged_ > 1s + round_trip_.smoothed ? min_rate : rate_;
}

Duration CongestionControl::queueing() const {
    if (recent_count_ < recent_.size()) return {};
    // Jitter delays some packets and a queue delays all, so the least of the last few tells.
    return std::ranges::min(recent_) - floor_.value();
}

Duration CongestionControl::tolerance() const {
    return tolerated_queueing + round_trip_.jitter * 3 / 2;
}

void CongestionControl::end_round(Instant now) {
    const double used = round_bytes_ / in_seconds(now - round_start_);
    const bool in_use = used >= 0.6 * rate_;
    const Duration queue = queueing();
    if (queue > tolerance()) {
        if (in_use || used > 1.15 * delivery_.rate()) {
            // While a queue stands, what arrives is the bottleneck's rate. Sending a share s less
            // drains a delay d in d / s seconds, which this makes about 0.4 s.
            capacity_ = delivery_.rate();
            slow_to(capacity_ * (1.0 - std::clamp(in_seconds(queue) / 0.4, 0.1, 0.5)));
        } else {
            slow_to(0.8 * rate_);  // The queue is someone else's, so give way gently.
        }
        slowed_at_ = now;
    } else if (slow_for_loss()) {
        slowed_at_ = now;
    } else if (in_use && queue < tolerance() / 2) {
        // Under heavy loss it only wins back what jitter, taken for a queue, has cost.
        const double ceiling = loss_ < heavy_loss ? max_rate : std::max(rate_, min_rate_under_loss);
        // Return at once to just under the last capacity, then probe ever more boldly.
        // What has been seen to arrive bounds the overshoot, which takes a round to show.
        const double probe = std::min(rate_ * (1.0 + growth_), 2.5 * delivery_.rate());
        rate_ = std::min(std::max({rate_, probe, 0.85 * capacity_}), ceiling);
        growth_ = std::min(growth_ * 1.25, max_rate_growth);
        capacity_ = 0.0;
    }
    start_round(now);
}

void CongestionControl::start_round(Instant now) {
    round_start_ = now;
    round_bytes_ = 0.0;
}

bool CongestionControl::slow_for_loss() {
    const int count = delivered_count_ + lost_count_;
    if (count < loss_sample) return false;
    const double lost_share = static_cast<double>(lost_count_) / count;
    delivered_count_ = lost_count_ = 0;
    if (lost_share <= heavy_loss) return false;
    slow_to(std::max(rate_ * (1.0 - lost_share), min_rate_under_loss));
    capacity_ = 0.0;
    return true;
}

void CongestionControl::slow_to(double rate) {
    rate_ = std::max(min_rate, std::clamp(rate, rate_ / 4, rate_));
    growth_ = min_growth;
}

void Pacer::refill(Instant now, double rate) {
    constexpr double guaranteed_share = 0.4;
    if (now <= filled_) return;
    const double earned = rate * in_seconds(now - filled_);
    filled_ = now;
    // A tenth of a second serves a room that sends at 10 Hz. The top fits a client's socket buffer.
    burst_ = std::clamp(rate / 10, 2500.0, 64e3);
    credit_ = std::min(credit_ + earned, burst_);
    guarantee_ = std::min(guarantee_ + guaranteed_share * earned,
                          std::max(guaranteed_share * burst_, 1300.0));
}

}  // namespace fulcrum::protocol
