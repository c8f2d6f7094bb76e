#include <fulcrum/protocol/link/handshake_limiter.hpp>

#include <fulcrum/protocol/limits.hpp>

namespace fulcrum::protocol {

IpAddress subscriber_of(IpAddress address) {
    if (!is_ipv4(address)) std::fill(address.begin() + 8, address.end(), 0);
    return address;
}

Closure too_many_handshakes() {
    return {CloseCode::rate_limited,
            "too many handshakes: an address may start " +
                std::to_string(static_cast<int>(handshakes_per_second_per_address)) +
                " a second, and everyone together " +
                std::to_string(static_cast<int>(handshakes_per_second)) + "; try again shortly"};
}

HandshakeLimiter::HandshakeLimiter(Instant now)
    : everyone_(handshakes_per_second, handshake_burst, now), swept_(now) {}

bool HandshakeLimiter::allow(Instant now, const IpAddress& address) {
    if (now - swept_ > std::chrono::seconds(1)) {
        std::erase_if(subscribers_, [&](const auto& entry) { return entry.second.is_full(now); });
        swept_ = now;
    }
    // An address over its own limit must not drain what everyone shares.
    const IpAddress subscriber = subscriber_of(address);
    if (const auto known = subscribers_.find(subscriber); known != subscribers_.end()) {
        return known->second.take(now) && everyone_.take(now);
    }
    if (!everyone_.take(now)) return false;
    const RateLimit fresh(handshakes_per_second_per_address, handshake_burst_per_address, now);
    return subscribers_.emplace(subscriber, fresh).first->second.take(now);
}

}  // namespace fulcrum::protocol
