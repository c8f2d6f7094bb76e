#include "host/http/router.hpp"

namespace fulcrum::host {
namespace {

std::optional<StringMap> match(std::string_view pattern, const std::vector<std::string>& segments) {
    const std::vector<std::string_view> wanted = split(pattern, '/');
    if (wanted.size() != segments.size()) return {};
    StringMap parameters;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (wanted[i].starts_with('{') && !segments[i].empty()) {
            parameters.emplace(wanted[i].substr(1, wanted[i].size() - 2), segments[i]);
        } else if (wanted[i] != segments[i]) {
            return {};
        }
    }
    return parameters;
}

}  // namespace

std::variant<const Route*, HttpResponse> Router::find(HttpRequest& request) const {
    std::vector<std::string> segments;
    for (const std::string_view segment : split(request.path, '/')) {
        segments.push_back(percent_decode(segment));
    }
    std::string allowed;
    for (const Route& route : routes_) {
        auto parameters = match(route.pattern, segments);
        if (!parameters) continue;
        if (route.method == request.method || (route.method == "GET" && request.method == "HEAD")) {
            request.parameters = *std::move(parameters);
            if (auto refusal = route.guard ? route.guard(request) : std::nullopt) return *refusal;
            return &route;
        }
        allowed +=
            (allowed.empty() ? "" : ", ") + route.method + (route.method == "GET" ? ", HEAD" : "");
    }
    if (allowed.empty()) return HttpResponse::error(404, "there is nothing at " + request.path);
    HttpResponse response = HttpResponse::error(405, request.path + " takes only " + allowed);
    response.headers.emplace_back("Allow", allowed);
    return response;
}

}  // namespace fulcrum::host
