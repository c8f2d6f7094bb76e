#pragma once

#include <memory>

#include <fulcrum/host/host_def.hpp>
#include <fulcrum/host/watched_scene.hpp>
#include <fulcrum/room/storage/recording.hpp>

namespace fulcrum::host {

class EventLoop;
class Lobby;
class Router;
struct Endpoint;

/// A whole server: its ports, its rooms and its threads. The thread that calls `run` does all the
/// I/O, and owns the lobby and the router; reach those from elsewhere through `loop().post`.
class Host {
public:
    /// Binds the ports. Nothing is answered until `run`.
    [[nodiscard]] static Result<std::unique_ptr<Host>> create(const HostDef& def);
    ~Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    // These are for before `run`.

    /// From its checkpoint if there is one, and otherwise afresh.
    [[nodiscard]] Status open_room(RoomDef def);
    /// Opens every other room that has a checkpoint. With `--watch`, each room's files are followed
    /// from here on; those of the room `default` are `default_source`.
    [[nodiscard]] Status restore_rooms(const std::shared_ptr<WatchedScene>& default_source);
    /// Serves a recording, which must outlive the server, as the room `default`. It waits at the
    /// tick `from` until someone joins, and goes back there after its end.
    [[nodiscard]] Status play(const storage::Recording& unread, std::uint64_t from);
    /// For as long as `scene` lasts. A recording names its assets, but does not hold them.
    void serve_assets(const Scene& scene);
    /// The lines that say where `what` is served.
    [[nodiscard]] std::vector<std::string> greeting(const std::string& what) const;

    /// Returns once the server has stopped.
    void run();
    /// After `run`: waits for the disk, and fails if a room's last checkpoint was not written.
    [[nodiscard]] Status await_checkpoints();
    /// Tells every client, waits briefly for that to be sent, and ends `run`. Any thread may ask.
    void stop();
    /// SIGTERM drains the server, and SIGINT stops it. Either moves a drain on to stopping, and
    /// then cuts the goodbyes short. SIGHUP reloads the secret files.
    void handle_signals();

    [[nodiscard]] Lobby& lobby();
    [[nodiscard]] Router& router();
    [[nodiscard]] EventLoop& loop();

    [[nodiscard]] const Endpoint& game_endpoint() const;
    [[nodiscard]] const Endpoint& http_endpoint() const;

private:
    class Impl;
    explicit Host(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::host
