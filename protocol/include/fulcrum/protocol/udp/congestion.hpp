#pragma once

#include <array>

#include <fulcrum/protocol/link/rates.hpp>
#include <fulcrum/protocol/link/round_trip.hpp>

namespace fulcrum::protocol {

/// Chooses a rate that keeps the bottleneck's queue short. A game minds delay more than loss, so
/// the signal is the round trip rising above its floor; loss counts only when it is heavier than
/// a radio explains. The rate is revised once a round trip, and rises only while it is being used.
/// Sizes and rates count IP and UDP headers.
class CongestionControl {
public:
    static constexpr double min_rate = 12e3;  ///< Bytes a second, as are the next two.
    static constexpr double initial_rate = 64e3;
    static constexpr double max_rate = 2.5e6;

    explicit CongestionControl(Instant now);

    void sent(std::size_t size) { round_bytes_ += static_cast<double>(size); }
    /// `was_lost`: it had been given up for lost, and was only late.
    void acknowledged(Instant now, std::size_t size, bool was_lost);
    void lost(Instant sent_at);
    /// A packet sent at `sent_at` has made the round trip in `sample`.
    void measured(Instant now, Instant sent_at, Duration sample);

    [[nodiscard]] double rate(Instant now) const;
    [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }
    [[nodiscard]] double loss() const { return loss_; }

private:
    /// How long packets wait in queues, and the most that jitter and a brief burst would explain.
    [[nodiscard]] Duration queueing() const;
    [[nodiscard]] Duration tolerance() const;
    void end_round(Instant now);
    void start_round(Instant now);
    /// False if too few packets have been counted to say, or if the loss is light.
    bool slow_for_loss();
    void slow_to(double rate);

    double rate_ = initial_rate;
    double growth_;          ///< The share by which the next good round raises the rate.
    double capacity_ = 0.0;  ///< What got through while the queue last stood.
    RateMeter delivery_;
    double loss_ = 0.0;

    RoundTrip round_trip_;
    std::array<Duration, 4> recent_{};
    std::size_t recent_count_ = 0;
    RoundTripFloor floor_;

    Instant round_start_;
    double round_bytes_ = 0.0;
    Instant slowed_at_;
    Instant last_acknowledged_;
    Instant resumed_at_;  ///< When the last silence ended.
    int delivered_count_ = 0;
    int lost_count_ = 0;
};

/// Shares a rate between unreliable messages and the two streams.
class Pacer {
public:
    explicit Pacer(Instant now) : filled_(now) {}

    void refill(Instant now, double rate);
    void spend(std::size_t size) {
        credit_ = std::max(credit_ - static_cast<double>(size), -2 * burst_);
    }
    void spend_guarantee(std::size_t size) {
        guarantee_ = std::max(0.0, guarantee_ - static_cast<double>(size));
    }

    /// What is left for unreliable messages after `reliable` bytes, or else their guaranteed share.
    [[nodiscard]] double allowance(std::size_t reliable) const {
        return std::max(credit_ - static_cast<double>(reliable), guarantee_);
    }
    /// Events may run into debt and bulk may not, so bulk never holds an event up.
    [[nodiscard]] bool allows_events() const { return credit_ > -burst_; }
    [[nodiscard]] bool allows_bulk() const { return credit_ > 0.0; }

private:
    double burst_ = CongestionControl::initial_rate / 10;
    double credit_ = burst_;
    double guarantee_ = 0.0;
    Instant filled_;
};

}  // namespace fulcrum::protocol
