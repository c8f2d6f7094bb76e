#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <fulcrum/client/types.hpp>
#include <fulcrum/protocol/link/link.hpp>

namespace fulcrum::client {

class EventQueue;
class Session;

/// How much an update does. Each does all that those before it do. A game loop needs only `frame`;
/// the rest serve a host that is woken by messages and timers too.
enum class Pass : std::uint8_t {
    messages,      ///< Reads what has arrived.
    input,         ///< Sends the input that is due.
    unseen_frame,  ///< Moves the bodies.
    frame,         ///< The player sees them there, so shots are judged by it.
};

/// What a client asks to be told.
struct Watch {
    std::optional<DVec3> focus;  ///< The centre of a spectator's interest.
    // Each of the rest asks for debug data.
    bool stats = false;
    bool bodies = false;
    bool contacts = false;
    bool joints = false;
    BodyId inspect{};
    friend bool operator==(const Watch&, const Watch&) = default;
};

/// The points through which a rope runs, from one end to the other.
using Rope = std::vector<DVec3>;

/// All of a client but its socket and its clock. It keeps a link up, and hands it to the session.
class Core {
public:
    /// Opens a link for each attempt to join. The caller carries its bytes. If it gives null, it is
    /// asked again in the next update.
    using Dial =
        std::function<std::shared_ptr<protocol::Link>(const protocol::JoinRequest&, Instant now)>;

    /// The time from any start. It only cuts short a server's script that runs for too long.
    using Stopwatch = std::function<std::chrono::nanoseconds()>;

    Core(JoinDef def, Dial dial, Stopwatch stopwatch = {});
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core();

    /// Reads what has arrived, moves the bodies to `now`, and sends the input that is due.
    void update(Instant now, Pass pass = Pass::frame);
    /// Replaces the last request, and lasts through reconnections.
    void watch(const Watch& watch);
    /// The newest `DebugData` message, verified, or nothing if none has come since the last call.
    [[nodiscard]] Bytes take_debug_data();
    /// The bodies that the last frame may have moved. One may be named twice.
    [[nodiscard]] std::span<const BodyId> drawn() const;
    /// The bodies that have a `state`.
    [[nodiscard]] std::vector<BodyId> scripted() const;
    /// Of the distance joints and pulleys in view. Only a client that predicts is told of joints.
    [[nodiscard]] std::vector<Rope> ropes() const;

    // The rest are as in `Client`.
    [[nodiscard]] std::optional<ClientEvent> poll_event();
    void set_input(const Input& input, BodyId body = {});
    void hold_input(const Input& input, std::uint32_t ticks, BodyId body = {});
    Status push(const Push& push, std::uint32_t ticks = 1, BodyId body = {});
    Status send(const CustomMessage& message);
    void set_focus(const DVec3& position);
    void disconnect();
    void leave();
    [[nodiscard]] ClientState state() const;
    [[nodiscard]] const Closure* closure() const;
    [[nodiscard]] const std::string& resume_key() const;
    [[nodiscard]] const RoomInfo& room() const;
    [[nodiscard]] const std::map<PlayerId, PlayerJoined>& players() const;
    [[nodiscard]] const Properties& player_properties(PlayerId player) const;
    [[nodiscard]] ClientStats stats() const;
    [[nodiscard]] std::uint64_t server_tick() const;
    [[nodiscard]] double view_tick() const;
    [[nodiscard]] std::uint64_t input_tick() const;
    [[nodiscard]] std::uint64_t applied_input_tick() const;
    [[nodiscard]] std::span<const ClientBody> bodies() const;
    [[nodiscard]] const ClientBody* body(BodyId id) const;
    [[nodiscard]] const ClientBody* own_body() const;
    [[nodiscard]] const ClientBody* spectated_body() const;
    [[nodiscard]] std::span<const Correction> corrections() const;

private:
    void connect(Instant now);
    void on_joined();
    void on_closed(Instant now, const Closure& why);
    void send_watch();

    JoinDef def_;
    Dial dial_;
    std::unique_ptr<EventQueue> events_;
    std::unique_ptr<Session> session_;
    std::shared_ptr<protocol::Link> link_;
    ClientState state_ = ClientState::connecting;
    std::optional<Closure> closure_;
    std::string resume_key_;
    Watch watch_;
    Instant lost_at_{};
    Instant retry_at_ = Instant::min();
    Duration retry_delay_{};
};

}  // namespace fulcrum::client
