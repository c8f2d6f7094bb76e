#pragma once

#include <map>
#include <set>
#include <stdexcept>

#include "host/http/client.hpp"

namespace fulcrum::host {

/// Where players reach this server from outside its cluster.
struct PublicAddress {
    std::string address;
    std::map<std::string, std::uint16_t> ports;  ///< By their names in the fleet.

    friend bool operator==(const PublicAddress&, const PublicAddress&) = default;
};

/// The calls of the Agones REST SDK that we use. Each blocks, and throws `Failure` if the sidecar
/// is not there, refuses it, or answers what cannot be read.
class Sidecar {
public:
    struct Failure : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    struct GameServer {
        std::string name;
        std::string state;  ///< As in "Ready".
        PublicAddress reached_at;
        std::set<std::string> counters;  ///< Those that the fleet declares.
        /// It has the label `fulcrum-retiring`, which the fleet gives to one that it wants rid of.
        bool is_retiring = false;
    };

    struct Count {
        std::int64_t count = 0, capacity = 0;
    };

    /// It listens on the pod's loopback address.
    explicit Sidecar(std::uint16_t port);

    void health() const { tell("/health"); }
    void ready() const { tell("/ready"); }
    void allocate() const { tell("/allocate"); }
    void shutdown() const { tell("/shutdown"); }
    [[nodiscard]] GameServer game_server() const;
    /// Unlike the game server's own record, it includes changes that are still on their way.
    [[nodiscard]] Count counter(const std::string& name) const;
    void set_counter(const std::string& name, const Count& value) const;
    void add_to_counter(const std::string& name, std::int64_t difference) const {
        change_counter(name, "countDiff", difference);
    }

    [[nodiscard]] static GameServer parse_game_server(const std::string& json);
    [[nodiscard]] static Count parse_count(const std::string& json);

private:
    void tell(const std::string& path) const;
    /// Agones asks for one change to a request.
    void change_counter(const std::string& name, const char* member, std::int64_t value) const;

    HttpClient http_;
};

}  // namespace fulcrum::host
