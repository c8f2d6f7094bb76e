#pragma once

#include "host/api/admin_guard.hpp"
#include "host/api/matchmaker.hpp"
#include "host/api/scene_library.hpp"
#include "host/http/router.hpp"
#include "host/http/trust.hpp"
#include "host/rooms/lobby.hpp"
#include "host/watch/watcher.hpp"

namespace fulcrum::host {

namespace api {
class Call;
struct Operation;
}  // namespace api

/// /v1, which docs/openapi.json describes. The I/O thread checks a request's token, a thread of the
/// API's own parses and loads, and only what touches a room runs on that room's task.
class Api {
public:
    using Handler = std::function<void(const HttpRequest&, const Responder&)>;

    /// Adds its routes to `router`, which must not be used after this has gone. An empty
    /// `admin_token` turns the API off.
    Api(const ApiDef& def, std::string admin_token, Lobby& lobby, Router& router);

    /// Adds a route that needs the token.
    void add(Router& router, const std::string& method, const std::string& pattern,
             Handler handler);
    /// Adds those by which a backend, or a guest with no token, finds a seat. The two routers may
    /// be one.
    void add_join_routes(Router& players, Router& backend, const OriginPolicy& origins);
    /// For an API that is on.
    void replace_token(std::string admin_token) { guard_.replace_token(std::move(admin_token)); }

    /// Null unless the definition has `watch`.
    [[nodiscard]] Watcher* watcher() { return watcher_ ? &*watcher_ : nullptr; }
    /// Has it follow the room `default`, if its `source` has files, and the rooms that have come
    /// back from checkpoints, whose games are that one or are in the folder.
    void watch_rooms(const std::shared_ptr<WatchedScene>& source);

private:
    struct RoomRequest;
    using CallHandler = std::function<void(const std::shared_ptr<const api::Call>&)>;

    [[nodiscard]] Route guarded_route(const std::string& method, const std::string& pattern,
                                      Handler handler);
    [[nodiscard]] std::optional<HttpResponse> objection_to(const HttpRequest& request);
    [[nodiscard]] std::shared_ptr<HostedRoom> room_of(const HttpRequest& request) const;
    void parse_on(WorkerPool& pool, const HttpRequest& request, const Responder& respond,
                  CallHandler handler);
    void operate(const api::Operation& operation, const HttpRequest& request,
                 const Responder& respond);
    [[nodiscard]] static RoomRequest read_room_request(const api::Call& call);
    [[nodiscard]] bool is_served(const std::string& game) const;
    void open_for_players(const std::string& name, const SeatRequest& wanted,
                          const Responder& respond);
    void reopen_default_room();
    /// For the I/O thread. It does `load_room` on another.
    void start_loading(RoomRequest request, const Responder& respond);
    void load_room(const RoomRequest& request, const Responder& respond);
    void open_room(RoomServer server, const RoomOptions& options, const Responder& respond);

    const ApiDef def_;
    AdminGuard guard_;
    Lobby& lobby_;
    SceneLibrary scenes_;
    std::optional<Watcher> watcher_;
    std::shared_ptr<const WatchedScene> served_source_;  ///< Null unless it is watched.
    std::vector<std::string> routes_;
    Matchmaker matchmaker_;
    Instant next_reopening_{};
    // Apart, so that a large level holds up no other kind of request. Last, so that their threads
    // end first.
    std::optional<WorkerPool> loaders_;
    std::optional<WorkerPool> parsers_;
};

}  // namespace fulcrum::host
