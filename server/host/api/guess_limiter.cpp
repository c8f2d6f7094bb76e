#include "host/api/guess_limiter.hpp"

#include <fulcrum/protocol/link/handshake_limiter.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

constexpr Duration own_period = Duration(std::chrono::seconds(1)) / guesses_per_second_per_address;
constexpr Duration shared_period = Duration(std::chrono::seconds(1)) / guesses_per_second;
constexpr std::size_t max_trusted = 4096;

/// Until the next turn. The first few come at once.
Duration wait_for(Instant earned, Duration period, Instant now) {
    return std::max(std::max(earned, now) - now - period * (free_guesses - 1), Duration::zero());
}

}  // namespace

bool GuessLimiter::has_turn(Instant now, const protocol::IpAddress& address) const {
    const protocol::IpAddress subscriber = protocol::subscriber_of(address);
    const auto own = subscribers_.find(subscriber);
    return (own == subscribers_.end() ||
            wait_for(own->second, own_period, now) <= max_guess_wait) &&
           (trusted_.contains(subscriber) ||
            wait_for(everyone_, shared_period, now) <= max_guess_wait);
}

Duration GuessLimiter::take_turn(Instant now, const protocol::IpAddress& address) {
    std::erase_if(subscribers_, [&](const auto& entry) { return entry.second <= now; });
    const auto take = [&](Instant& earned, Duration period) {
        const Duration wait = wait_for(earned, period, now);
        earned = std::max(earned, now) + period;
        return wait;
    };
    const protocol::IpAddress subscriber = protocol::subscriber_of(address);
    const Duration own = take(subscribers_[subscriber], own_period);
    return trusted_.contains(subscriber) ? own : std::max(own, take(everyone_, shared_period));
}

void GuessLimiter::trust(const protocol::IpAddress& address) {
    if (trusted_.size() == max_trusted) trusted_.clear();
    trusted_.insert(protocol::subscriber_of(address));
}

}  // namespace fulcrum::host
