#pragma once

#include "host/http/message.hpp"

namespace fulcrum::host {
class Lobby;
}

namespace fulcrum::host::api {

/// A room's events: as server-sent events until it closes, or with `follow=false` as one page.
[[nodiscard]] HttpResponse events_of(Lobby& lobby, const HttpRequest& request);

}  // namespace fulcrum::host::api
