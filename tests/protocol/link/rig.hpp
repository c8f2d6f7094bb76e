#pragma once

#include <functional>
#include <string>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/protocol/link/rates.hpp>

#include "protocol/simulation/simulated_network.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::protocol::test {

using namespace std::chrono_literals;

inline constexpr Duration tick = 16667us;
inline const std::string secret = "an example secret of over 32 bytes";

/// A message that starts with its number, and whose every byte depends on that.
inline Bytes numbered(std::uint32_t number, std::size_t size) {
    Bytes bytes(size, static_cast<std::uint8_t>(number * 7));
    ByteWriter(bytes).write(number);
    return bytes;
}

inline std::uint32_t number_of(ByteView bytes) {
    return ByteReader(bytes).read<std::uint32_t>();
}

/// One connection at a time on a simulated network, stepped at 60 Hz.
struct Rig {
    explicit Rig(AuthenticatorDef authenticator = {}, std::uint64_t seed = 1)
        : network(seed, std::move(authenticator)) {}

    /// Runs until the client is refused or both ends are open, and says which.
    bool join(Transport transport, const JoinRequest& request = {},
              const NetworkConditions& conditions = {}) {
        client = network.connect(now, transport, request, conditions);
        server = nullptr;
        while (client->closure() == nullptr && !(server && client->is_open())) {
            run(tick);
            if (!server) server = network.accept();
        }
        return client->is_open();
    }

    /// The reason that the client is given.
    Closure refusal(Transport transport, const JoinRequest& request) {
        REQUIRE_FALSE(join(transport, request));
        REQUIRE(server == nullptr);
        return *client->closure();
    }

    void run(Duration duration, const std::function<void()>& each_tick = {}) {
        for (const Instant end = now + duration; now < end;) {
            now += tick;
            network.advance(now);
            if (each_tick) each_tick();
            network.advance(now);
        }
    }

    SimulatedNetwork network;
    Instant now = Instant{} + 1h;
    std::shared_ptr<Link> client;
    std::shared_ptr<Link> server;
};

}  // namespace fulcrum::protocol::test
