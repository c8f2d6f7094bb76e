#pragma once

#include <fulcrum/client/client_core.hpp>

namespace fulcrum {

namespace client {
class Connector;
}

struct ClientDef {
    /// `udp://HOST:PORT`, `tcp://HOST:PORT` or `tls://HOST:PORT`. The port is 7777 if left out, and
    /// an IPv6 address goes in brackets.
    std::string address = "udp://127.0.0.1:7777";
    JoinDef join{};
    /// For `tls://`: a PEM file of the certificates to trust, in place of the system's.
    std::string trusted_certificates;
    /// Faults to add in each direction, to see how a game plays on a bad network.
    NetworkConditions conditions{};
};

/// A connection to a room, which a game loop polls. It starts no thread.
///
///     Client client = Client::connect({.address = "udp://localhost:7777"}).value();
///     while (client.state() != ClientState::closed) {
///         client.set_input({.force = {10, 0, 0}});
///         client.update();
///         while (auto event = client.poll_event()) handle(*event);
///         for (const ClientBody& body : client.bodies()) draw(body.shape, body.pose);
///     }
class Client : public ClientCore {
public:
    /// Looks the host up, which is the only call that can block, and fails on an address that is
    /// not valid. Whether the server is there, and admits the client, shows in later updates.
    static Result<Client> connect(const ClientDef& def);
    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    /// Says goodbye to the server.
    ~Client();

    /// Call it every frame. If it is not called, the player's input goes neutral within a moment.
    void update();

private:
    Client(const JoinDef& def, std::unique_ptr<client::Connector> connector);
    void hang_up() noexcept;

    std::unique_ptr<client::Connector> connector_;
};

}  // namespace fulcrum
