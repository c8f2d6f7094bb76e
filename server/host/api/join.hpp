// The requests for a seat: a backend's, and on a server with no secret a guest's own.
#pragma once

#include <fulcrum/host/host_def.hpp>

#include "host/api/call.hpp"
#include "host/api/matchmaker.hpp"
#include "host/http/trust.hpp"

namespace fulcrum::host::api {

/// A room's `params`, with the keys of each object in order. Empty for an empty object.
[[nodiscard]] std::string read_params(Value object);
[[nodiscard]] Duration read_close_when_empty(Value seconds);

/// `POST /v1/join`. Any thread may call it.
void join_for_backend(const Call& call, Lobby& lobby, Matchmaker& matchmaker);
/// Adds `GET /games`, and gives a guest's `POST /v1/join` for the caller to add. `games` and what
/// follows it must outlive their use.
[[nodiscard]] Route add_guest_routes(Router& router, const OriginPolicy& origins,
                                     const Games& games, Lobby& lobby, Matchmaker& matchmaker);
/// Both on one port. A request is a guest's if it has no token, and the server admits guests.
[[nodiscard]] Route either(const Route& for_guests, const Route& for_backend, Lobby& lobby);

}  // namespace fulcrum::host::api
