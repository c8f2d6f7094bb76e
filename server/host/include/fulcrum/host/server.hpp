// The server as a library, for games whose rules are C++.
#pragma once

#include <fulcrum/room/rules.hpp>

namespace fulcrum {

/// Each is as the flag or variable of that name for `fulcrum serve`.
struct ServerDef {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 7777;
    std::uint16_t http_port = 8080;
    unsigned threads = 0;
    std::string secret;
    bool allow_guests = false;
    Duration drain_limit = std::chrono::minutes(5);
    std::string data;
    Duration checkpoint_interval = std::chrono::seconds(10);
    bool record = false;
    double recording_quota = 1000;  ///< MB
};

/// Serves rooms over UDP, TCP and WebSocket. Each room's hooks run on one worker thread at a time.
class Server {
public:
    /// Binds the ports. Nothing is answered until `run`.
    static Result<Server> create(const ServerDef& def);
    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    ~Server();

    /// Call it before `run`. If `data` has a checkpoint of that name, the match goes on from there.
    Status open_room(RoomDef def);
    /// Makes SIGINT call `stop`, and SIGTERM call it once the players have gone or `drain_limit`
    /// has passed. SIGHUP is then ignored. Call it before `run`.
    void handle_signals();
    /// Does the I/O on the calling thread, and returns once the server has stopped and the disk
    /// has its rooms. It fails if the last checkpoint of one could not be written.
    Status run();
    /// Tells every client, and ends `run`. Any thread may call it.
    void stop();

    /// Those that were bound, which a 0 in the definition leaves to the system.
    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] std::uint16_t http_port() const;

private:
    struct Impl;
    explicit Server(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum
