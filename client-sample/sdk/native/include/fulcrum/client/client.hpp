#pragma once

#include <map>
#include <memory>
#include <span>

#include <fulcrum/client/types.hpp>

namespace fulcrum {

namespace client {
class Connector;
class Core;
}  // namespace client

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

/// A connection to a room, which a game loop polls. It starts no thread, and one thread at a time
/// may use it.
///
///     Client client = Client::connect({.address = "udp://localhost:7777"}).value();
///     while (client.state() != ClientState::closed) {
///         client.set_input({.force = {10, 0, 0}});
///         client.update();
///         while (auto event = client.poll_event()) handle(*event);
///         for (const ClientBody& body : client.bodies()) draw(body.shape, body.pose);
///     }
class Client {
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
    /// What has happened, oldest first.
    [[nodiscard]] std::optional<ClientEvent> poll_event();

    // Input acts from the next tick on. `body` is the player's first, unless it names another.

    /// Holds an input until another is set.
    void set_input(const Input& input, BodyId body = {});
    /// Holds an input for `ticks` ticks, and then lets go.
    void hold_input(const Input& input, std::uint32_t ticks, BodyId body = {});
    /// Applies a push on exactly `ticks` ticks, whatever the network does. It fails if the push is
    /// not finite, or if too many still wait to be acknowledged.
    Status push(const Push& push, std::uint32_t ticks = 1, BodyId body = {});
    /// To the game's rules, exactly once, through a reconnect too; or else it comes back as a
    /// `MessageUnconfirmed`. It fails if it is too large, too many wait, or the client has not
    /// joined.
    Status send(const CustomMessage& message);
    /// Sets the centre of a spectator's interest.
    void set_focus(const DVec3& position);

    /// Ends the connection. A player with a token keeps the seat for the room's grace period.
    void disconnect();
    /// Ends the connection, and gives up the seat.
    void leave();

    [[nodiscard]] ClientState state() const;
    /// Why the last connection ended. Null while joined, and before the first has ended.
    [[nodiscard]] const Closure* closure() const;
    /// Pass it as `JoinDef::token` to get this seat back from another process.
    [[nodiscard]] const std::string& resume_key() const;
    [[nodiscard]] const RoomInfo& room() const;
    [[nodiscard]] const std::map<PlayerId, PlayerJoined>& players() const;
    /// Those that this client may see. `PlayerPropertyChanged` tells of each change.
    [[nodiscard]] const Properties& player_properties(PlayerId player) const;
    [[nodiscard]] ClientStats stats() const;

    /// That of the newest snapshot.
    [[nodiscard]] std::uint64_t server_tick() const;
    /// The time that `ClientBody::pose` shows.
    [[nodiscard]] double view_tick() const;
    /// The last for which input has been sent.
    [[nodiscard]] std::uint64_t input_tick() const;
    /// The last whose input a snapshot has shown to have acted.
    [[nodiscard]] std::uint64_t applied_input_tick() const;

    // These last until the next update. A pointer is null if there is no such body.

    /// In no particular order.
    [[nodiscard]] std::span<const ClientBody> bodies() const;
    [[nodiscard]] const ClientBody* body(BodyId id) const;
    /// The player's first body.
    [[nodiscard]] const ClientBody* own_body() const;
    /// The one that the rules have the player watch in its place, if any.
    [[nodiscard]] const ClientBody* spectated_body() const;
    /// Those that the last update made to predicted bodies.
    [[nodiscard]] std::span<const Correction> corrections() const;

private:
    Client(const JoinDef& def, std::unique_ptr<client::Connector> connector);
    void hang_up() noexcept;

    std::unique_ptr<client::Connector> connector_;
    std::unique_ptr<client::Core> core_;
};

}  // namespace fulcrum
