#pragma once

#include "host/http/router.hpp"

namespace fulcrum::host {

class Lobby;

/// /metrics, for Prometheus. docs/monitoring.md lists what it has.
void add_metrics_route(Router& router, const Lobby& lobby);

}  // namespace fulcrum::host
