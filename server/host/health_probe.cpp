#include "host/health_probe.hpp"

#include "host/http/client.hpp"

namespace fulcrum::host {

Status probe_health(const std::string& bind, std::uint16_t http_port, bool tls) {
    auto endpoint = resolve(bind, http_port);
    if (endpoint && is_wildcard(endpoint->address)) endpoint = resolve("127.0.0.1", http_port);
    if (!endpoint) return Error{"--bind", "'" + bind + "' is neither an address nor a known name"};
    const Result<std::string> answer = HttpClient{*endpoint, tls}.ask("GET", "/healthz");
    return answer ? Status() : answer.error();
}

}  // namespace fulcrum::host
