#pragma once

#include "host/http/router.hpp"
#include "host/net/event_loop.hpp"

namespace fulcrum::host {

/// Speaks HTTP/1.1 on `stream`, one request at a time. All the arguments must outlive it.
[[nodiscard]] std::shared_ptr<StreamHandler> make_http_stream(
    EventLoop& loop, Stream& stream, const Router& router,
    const std::vector<Subnet>& trusted_proxies);

}  // namespace fulcrum::host
