// The routes that every server has.
#pragma once

#include "host/http/router.hpp"
#include "host/http/trust.hpp"

namespace fulcrum::host {

class Lobby;

/// Both views must outlive the server.
struct StaticFile {
    std::string_view path;  ///< Without a leading slash. "index.html" is served at "/" too.
    std::string_view bytes;
};

/// /healthz and /readyz.
void add_health_routes(Router& router, const Lobby& lobby);
/// /ws.
void add_websocket_route(Router& router, Lobby& lobby, OriginPolicy origins);
void add_file_routes(Router& router, const std::vector<StaticFile>& files);

}  // namespace fulcrum::host
