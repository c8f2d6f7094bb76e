#pragma once

#include <memory>

#include <fulcrum/host/credentials.hpp>
#include <fulcrum/host/host_def.hpp>

#include "host/agones/agones.hpp"
#include "host/api/api.hpp"
#include "host/rooms/lobby.hpp"
#include "host/server/routes.hpp"

namespace fulcrum::host {

/// docs/server.md tells each setting under its flag, and an error names the flag at fault.
struct HostDef {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 7777;  ///< For UDP and TCP. For either port, 0 takes any that is free.
    std::uint16_t http_port = 8080;
    std::optional<std::uint16_t> admin_port;  ///< Empty to share `http_port`.
    std::string admin_bind;                   ///< Empty for `bind`.
    ApiDef api;
    unsigned threads = 0;  ///< 0 for as many as the process may use.
    std::size_t max_clients = 4096;
    Duration drain_limit = std::chrono::minutes(5);
    std::optional<AgonesDef> agones;
    StorageDef storage;
    std::string webhook;  ///< A URL; empty for none.
    CredentialSources credentials;
    bool allow_guests = false;
    std::string server_name;
    std::vector<std::string> allowed_origins;
    std::vector<std::string> allowed_hosts;
    std::vector<std::string> trusted_proxies;
    std::vector<StaticFile> files;
};

/// A whole server: its ports, its rooms and its threads. The thread that calls `run` does all the
/// I/O, and owns the lobby and the router; reach those from elsewhere through `loop().post`.
class Host {
public:
    /// Binds the ports. Nothing is answered until `run`.
    [[nodiscard]] static Result<std::unique_ptr<Host>> create(const HostDef& def);
    ~Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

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
    [[nodiscard]] Api& api();

    [[nodiscard]] const Endpoint& game_endpoint() const;
    [[nodiscard]] const Endpoint& http_endpoint() const;
    [[nodiscard]] const std::optional<Endpoint>& admin_endpoint() const;
    [[nodiscard]] bool uses_tls() const;

private:
    class Impl;
    explicit Host(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::host
