// A server's settings.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fulcrum/host/credentials.hpp>
#include <fulcrum/protocol/session.hpp>
#include <fulcrum/scene/scene.hpp>

namespace fulcrum::host {

/// Where the API's scenes come from.
struct Games {
    std::string folder;  ///< All that such a scene may read. Empty for nothing.
    std::function<Result<Scene>(const std::string& name)> bundled;
    std::vector<std::string> listed;  ///< Those of the bundled ones that guests may open.
};

struct ApiDef {
    Games games;
    std::size_t max_rooms = 1024;
    bool watch = false;
};

struct AgonesDef {
    std::uint16_t port = 0;  ///< The sidecar's.
    /// How long an allocation waits for its room, and an allocated server stays with none.
    Duration hold = std::chrono::seconds(60);
};

/// docs/storage.md tells each under its flag.
struct StorageDef {
    std::string folder;               ///< Empty to store nothing.
    double checkpoint_interval = 10;  ///< s; 0 for no periodic checkpoints
    bool record = false;
    double recording_quota = 1000;  ///< MB
    /// A match whose scene has been edited is set aside for a new one, and does not go on.
    bool restart_if_edited = false;
};

/// Both views must outlive the server.
struct StaticFile {
    std::string_view path;  ///< Without a leading slash. "index.html" is served at "/" too.
    std::string_view bytes;
};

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

}  // namespace fulcrum::host
