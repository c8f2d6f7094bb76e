#include <fulcrum/host/health_probe.hpp>

#include "host/http/client.hpp"

namespace fulcrum::host {

Status probe_health(const std::string& bind, std::uint16_t http_port, bool tls) {
    auto endpoint = resolve(bind, http_port);
    if (endpoint && is_wildcard(endpoint->address)) endpoint = resolve("127.0.0.1", http_port);
    if (!endpoint) return Error{"--bind", "'" + bind + "' is neither an address nor a known name"};
    // Nothing secret is sent, so its certificate need not be checked.
    const Result<TlsContext> context = tls ? make_tls_context() : TlsContext();
    if (!context) return context.error();
    const HttpClient client{to_string(endpoint->address), http_port, context.value()};
    const Result<std::string> answer = client.ask("GET", "/healthz");
    return answer ? Status() : answer.error();
}

}  // namespace fulcrum::host
