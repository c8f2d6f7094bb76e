#pragma once

#include <deque>
#include <variant>

#include "host/http/message.hpp"

namespace fulcrum::host {

/// Answers one request. Any thread may call it, at any time; only the first call counts.
using Responder = std::function<void(HttpResponse)>;

struct Route {
    std::string method;   ///< A GET route answers HEAD too.
    std::string pattern;  ///< As in "/v1/rooms/{name}", where {name} matches one whole segment.
    /// It runs on the I/O thread, so slow work goes elsewhere with the responder.
    std::function<void(const HttpRequest&, const Responder&)> handler;
    std::size_t max_body = 0;
    /// If there is one, it sees the request's head, and may refuse it before any body is read.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> guard;
};

class Router {
public:
    /// Where two routes match, the one added first is taken.
    void add(Route route) { routes_.push_back(std::move(route)); }

    /// Fills in the request's `parameters`. With no route, or one whose guard objects, gives the
    /// answer.
    [[nodiscard]] std::variant<const Route*, HttpResponse> find(HttpRequest& request) const;

private:
    std::deque<Route> routes_;
};

}  // namespace fulcrum::host
