#pragma once

#include <map>

#include <fulcrum/protocol/admission/authenticator.hpp>
#include <fulcrum/protocol/link/handshake_limiter.hpp>

#include "host/events/event_archive.hpp"
#include "host/net/event_loop.hpp"
#include "host/rooms/hosted_room.hpp"
#include "host/rooms/served_assets.hpp"

namespace fulcrum::host {

/// Sums over the open rooms.
struct RoomTotals {
    std::uint32_t rooms = 0, players = 0, away = 0, awaited = 0, spectators = 0, unsaved = 0;
    std::uint32_t overloaded = 0;
    std::array<std::uint32_t, 4> rules{};  ///< Rooms that have rules, by `RulesHealth::Status`.
    std::uint64_t bodies = 0, awake_bodies = 0;
    /// A player has a seat, or a room has been opened besides the one that is always there.
    bool in_use = false;
};

/// The rooms by name, and the way into them that every transport shares. For the I/O thread alone.
class Lobby {
public:
    using Rooms = std::map<std::string, std::shared_ptr<HostedRoom>, std::less<>>;

    Lobby(EventLoop& loop, protocol::AuthenticatorDef authenticator, std::size_t max_clients,
          unsigned threads);
    ~Lobby();
    Lobby(const Lobby&) = delete;
    Lobby& operator=(const Lobby&) = delete;

    /// Call it before any room opens.
    void set_storage(std::unique_ptr<Storage> storage);
    /// Null on a server that stores nothing.
    [[nodiscard]] Storage* storage() const { return storage_.get(); }

    /// Fails if the name is taken, or the server is draining or stopping.
    Result<std::shared_ptr<HostedRoom>> open_room(RoomServer server,
                                                  const RoomOptions& options = {});
    /// False if there is no such room.
    bool close_room(std::string_view name, CloseCode code, const std::string& reason);
    /// Opens no more rooms. Those that have players go on, and still admit clients.
    void drain(Instant deadline);
    /// Closes every room, and admits no one after.
    void shut_down();

    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<HostedRoom> find_room(std::string_view name) const;
    /// That of the room `default`, as its files now have it. Null if the server has none.
    [[nodiscard]] const std::shared_ptr<const Scene>& served_scene() const { return served_scene_; }
    void set_served_scene(std::shared_ptr<const Scene> scene) { served_scene_ = std::move(scene); }
    /// `action` is called whenever the rules of the room `default` have closed it.
    void on_default_match_over(std::function<void()> action) {
        on_default_over_ = std::move(action);
    }
    [[nodiscard]] ServedAssets& assets() { return assets_; }
    [[nodiscard]] EventArchive& events() { return events_; }
    /// Keeps the events of a room that closed `age` ago, in an earlier process.
    void adopt_events(const std::shared_ptr<EventLog>& log, Duration age);
    /// Every room has closed, and added its last event.
    [[nodiscard]] bool has_no_rooms() const { return unclosed_rooms_ == 0; }
    /// No room is open or still closing, and no client is left.
    [[nodiscard]] bool is_deserted() const { return unclosed_rooms_ == 0 && client_count_ == 0; }
    /// The disk has yet to get the last checkpoint or events of a room that is closing.
    [[nodiscard]] bool owes_checkpoints() const;
    [[nodiscard]] RoomTotals totals() const;
    [[nodiscard]] const Rooms& rooms() const { return rooms_; }
    [[nodiscard]] std::size_t client_count() const { return client_count_; }
    [[nodiscard]] bool is_open() const { return open_; }
    /// It takes new rooms.
    [[nodiscard]] bool is_ready() const { return open_ && !draining_; }
    [[nodiscard]] unsigned thread_count() const { return pools_.quick.helper_count() + 1; }
    [[nodiscard]] Metrics& metrics() { return metrics_; }
    [[nodiscard]] const Metrics& metrics() const { return metrics_; }

    // What follows is for the transports.
    [[nodiscard]] protocol::Authenticator& authenticator() { return authenticator_; }
    [[nodiscard]] protocol::HandshakeLimiter& limiter() { return limiter_; }
    [[nodiscard]] EventLoop& loop() { return loop_; }
    /// Hands a connection whose handshake is done to its room. Call `leave` when it has finished.
    void enter(const std::shared_ptr<Connection>& connection);
    void leave() { --client_count_; }
    void report_refusal(const std::string& origin, const Closure& why);

private:
    void forget(const HostedRoom& closed);
    void plan_sweep();
    void attach_storage(const std::shared_ptr<HostedRoom>& room, const RoomOptions& options);
    void run_storage_round();
    [[nodiscard]] protocol::AuthenticatorDef screened(protocol::AuthenticatorDef authenticator);
    [[nodiscard]] std::optional<Closure> objection_to(const protocol::Admission& admission) const;

    EventLoop& loop_;
    protocol::Authenticator authenticator_;
    protocol::HandshakeLimiter limiter_;
    std::size_t max_clients_;
    std::size_t client_count_ = 0;
    bool open_ = true;
    bool draining_ = false;
    Metrics metrics_;
    ThrottledLog refusals_;
    std::unique_ptr<Storage> storage_;
    unsigned storage_rounds_ = 0;
    Rooms rooms_;
    std::shared_ptr<const Scene> served_scene_;
    std::function<void()> on_default_over_;
    ServedAssets assets_;
    std::size_t unclosed_rooms_ = 0;
    EventArchive events_;
    bool sweep_is_planned_ = false;
    WorkerPools pools_;  ///< Last, so that its threads end before anything that they use.
};

}  // namespace fulcrum::host
