#pragma once

#include <cstdint>
#include <memory>

#include <fulcrum/protocol/admission/authenticator.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>
#include <fulcrum/protocol/simulation/delay_line.hpp>

namespace fulcrum::protocol {

/// A server and its clients in one process, with real handshakes and encryption, on a seeded
/// network and a clock that the caller turns. It does all the carrying, so a test's loop is:
///
///     network.advance(now);
///     while (auto link = network.accept()) room.join(link);
///     room.tick(now);  // and each client's update
///     network.advance(now);  // or what was just sent waits for the next round
class SimulatedNetwork {
public:
    enum class End : std::uint8_t { client, server };

    explicit SimulatedNetwork(std::uint64_t seed, AuthenticatorDef authenticator = {});
    ~SimulatedNetwork();
    SimulatedNetwork(const SimulatedNetwork&) = delete;
    SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;

    /// Gives the client's end, which names the connection below. `conditions` hold each way.
    std::shared_ptr<Link> connect(Instant now, Transport transport, const JoinRequest& request,
                                  const NetworkConditions& conditions = {});
    /// The same, for a client's end that the caller has made.
    void connect(Instant now, std::shared_ptr<StreamLink> client,
                 const NetworkConditions& conditions);
    /// The server's end of the next connection admitted, or null.
    [[nodiscard]] std::shared_ptr<Link> accept();
    /// Transmits what every link has to send, and delivers what has arrived by `now`.
    void advance(Instant now);

    void set_conditions(const Link& client, const NetworkConditions& conditions);
    void black_out_until(const Link& client, Instant end);
    /// Moves a UDP client to a new address. What is sent to the old one is lost.
    void change_address(const Link& client);
    /// That end neither reads nor writes before `until`, as if its process were stopped.
    void stall(const Link& client, End end, Instant until);

    [[nodiscard]] Authenticator& authenticator();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::protocol
