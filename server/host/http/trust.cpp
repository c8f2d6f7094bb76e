#include "host/http/trust.hpp"

namespace fulcrum::host {
namespace {

std::string_view without_port(std::string_view authority) {
    const std::size_t colon = authority.rfind(':');
    const bool is_port = colon != std::string_view::npos &&
                         (authority.find(':') == colon || authority[colon - 1] == ']');
    return is_port ? authority.substr(0, colon) : authority;
}

bool is_loopback_host(std::string_view host) {
    const auto address = parse_address(host);
    return address ? is_loopback(*address) : host == "localhost" || host.ends_with(".localhost");
}

}  // namespace

void identify_client(HttpRequest& request, const Endpoint& peer,
                     const std::vector<Subnet>& proxies) {
    request.client = peer;
    request.via_trusted_proxy = is_within(proxies, peer.address);
    // Each proxy appends whom it heard from, so all left of the first stranger is that one's word.
    std::vector<std::string_view> hops = split(request.header("x-forwarded-for"), ',');
    for (; !hops.empty() && is_within(proxies, request.client.address); hops.pop_back()) {
        const auto address = parse_address(without_port(hops.back()));
        if (!address) return;
        request.client = {*address};
    }
}

std::string normal_origin(std::string_view text) {
    if (text.ends_with('/')) text.remove_suffix(1);
    std::string origin = lower_case(text);
    const std::size_t mark = origin.find("://");
    if (mark == 0 || mark == std::string::npos || mark + 3 == origin.size() ||
        origin.find_first_of("/?#@*, ", mark + 3) != std::string::npos) {
        return "";
    }
    if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
        (origin.starts_with("https:") && origin.ends_with(":443"))) {
        origin.erase(origin.rfind(':'));
    }
    return origin;
}

bool OriginPolicy::admits(const HttpRequest& request) const {
    const auto is_listed = [&](std::string_view entry) {
        return std::ranges::find(listed, entry) != listed.end();
    };
    if (!request.headers.contains("origin") || is_listed("*")) return true;
    const std::string origin = normal_origin(request.header("origin"));
    if (origin.empty()) return false;

    // A proxy may end TLS, so the page's scheme is taken as it comes.
    const std::string scheme = origin.substr(0, origin.find("://") + 3);
    const auto is_own = [&](std::string_view host) {
        return normal_origin(scheme + std::string(host)) == origin;
    };
    // A page cannot add headers to a WebSocket's handshake, so this one shows that a proxy has
    // answered to the name.
    const std::string name = lower_case(without_port(request.header("host")));
    const bool is_believed = !own_names || std::ranges::count(*own_names, name) > 0 ||
                             parse_address(name) || request.headers.contains("x-forwarded-for");
    return is_listed(origin) || (is_believed && is_own(request.header("host"))) ||
           (request.via_trusted_proxy &&
            is_own(split(request.header("x-forwarded-host"), ',').front())) ||
           (loopback &&
            is_loopback_host(without_port(std::string_view(origin).substr(scheme.size()))));
}

}  // namespace fulcrum::host
