// The routes that every server has.
#pragma once

#include <fulcrum/host/host_def.hpp>

#include "host/http/router.hpp"
#include "host/http/trust.hpp"

namespace fulcrum::host {

class Lobby;

/// /healthz and /readyz.
void add_health_routes(Router& router, const Lobby& lobby);
/// /ws.
void add_websocket_route(Router& router, Lobby& lobby, OriginPolicy origins);
/// /assets/NAME.
void add_asset_route(Router& router, Lobby& lobby);
void add_file_routes(Router& router, const std::vector<StaticFile>& files);

}  // namespace fulcrum::host
