#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include <fulcrum/client/types.hpp>

namespace fulcrum {

namespace protocol {
class Link;
struct JoinRequest;
}  // namespace protocol

/// All of a client but its socket and its clock, which `Client` adds. One thread at a time may use
/// it. `Dial`, the constructor and `update(Instant)` are for Fulcrum's own use, and may change.
class ClientCore {
public:
    /// Opens a link for each attempt to join. The caller carries its bytes.
    using Dial =
        std::function<std::shared_ptr<protocol::Link>(const protocol::JoinRequest&, Instant now)>;

    ClientCore(JoinDef def, Dial dial);
    ClientCore(ClientCore&& other) noexcept;
    ClientCore& operator=(ClientCore&& other) noexcept;
    ~ClientCore();

    /// Reads what has arrived, moves the bodies to `now`, and sends the input that is due.
    void update(Instant now);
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
    /// To the game's rules, reliably. It fails if it is too large, or the client has not joined.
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

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
