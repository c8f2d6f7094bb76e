#pragma once

#include <map>
#include <set>

#include <fulcrum/protocol/link/address.hpp>
#include <fulcrum/protocol/link/rates.hpp>

namespace fulcrum::host {

/// Paces wrong admin tokens. Each takes a turn, of its address's and of everyone's, and is answered
/// when that comes. So one who waits for each answer is only slowed, and never shuts out a backend
/// at the same address; one who does not wait runs out of turns.
class GuessLimiter {
public:
    [[nodiscard]] bool has_turn(Instant now, const protocol::IpAddress& address) const;
    /// Takes a turn, which there must be, and gives the time until it comes.
    Duration take_turn(Instant now, const protocol::IpAddress& address);
    /// An address that has had the right token is not held up by the guesses of others.
    void trust(const protocol::IpAddress& address);

private:
    // Each instant is that by which all the turns that were taken will have been earned.
    Instant everyone_;
    std::map<protocol::IpAddress, Instant> subscribers_;
    std::set<protocol::IpAddress> trusted_;
};

}  // namespace fulcrum::host
