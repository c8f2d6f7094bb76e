#include "host/server/settings.hpp"

#include <filesystem>

#include "host/limits.hpp"
#include "host/server/credential_files.hpp"

namespace fulcrum::host {
namespace {

Result<Endpoint> endpoint_for(const char* flag, const std::string& name, std::uint16_t port) {
    if (const auto endpoint = resolve(name, port)) return *endpoint;
    return Error{flag, "'" + name + "' is neither an address nor a known name"};
}

Error blame(const Error& error, const char* port_flag, const char* address_flag = "--bind") {
    return {error.field == "address" ? address_flag : port_flag, error.cause};
}

Result<Ports> bind_players_ports(const Endpoint& game, std::uint16_t http_port) {
    if (game.port == http_port && http_port != 0)
        return Error{"--http-port", "must differ from --port"};
    // The port that the system picks for TCP may be taken for UDP.
    for (int attempts_left = game.port == 0 ? 50 : 1;;) {
        auto tcp = Socket::listen_tcp(game);
        if (!tcp) return blame(tcp.error(), "--port");
        auto udp = Socket::bind_udp(tcp->endpoint());
        if (!udp && --attempts_left > 0) continue;
        if (!udp) return blame(udp.error(), "--port");
        auto http = Socket::listen_tcp({game.address, http_port, game.scope});
        if (!http) return blame(http.error(), "--http-port");
        return Ports{std::move(tcp).value(), std::move(udp).value(), std::move(http).value()};
    }
}

}  // namespace

Result<Settings> settings_of(const HostDef& def) {
    const auto bind = endpoint_for("--bind", def.bind, def.port);
    if (!bind) return bind.error();
    const auto secrets = load_secrets(def.credentials);
    if (!secrets) return secrets.error();
    const auto admin_token = load_admin_token(def.credentials);
    if (!admin_token) return admin_token.error();
    const auto certificate = load_certificate(def.credentials);
    if (!certificate) return certificate.error();
    if (secrets->empty() && !is_loopback(bind->address) && !def.allow_guests) {
        return Error{"", "anyone who can reach " + to_string(bind->address) +
                             " could join. Set FULCRUM_SECRET to require tokens (make one with "
                             "`openssl rand -hex 32`), or pass --allow-guests "
                             "(FULCRUM_ALLOW_GUESTS=1) to admit everyone"};
    }

    if (std::error_code ignored; !def.api.games.folder.empty() &&
                                 !std::filesystem::is_directory(def.api.games.folder, ignored)) {
        return Error{"--games", "'" + def.api.games.folder + "' is not a folder"};
    }
    if (!def.admin_bind.empty() && !def.admin_port) {
        return Error{"--admin-bind", "needs --admin-port beside it"};
    }

    Settings settings{.bind = bind.value(),
                      .secrets = secrets.value(),
                      .admin_token = admin_token.value(),
                      .listeners = {certificate.value(), def.max_clients + spare_connections},
                      .origins = {.loopback = secrets->empty()}};
    for (const std::string& text : def.allowed_origins) {
        if (settings.origins.listed.emplace_back(text == "*" ? text : normal_origin(text))
                .empty()) {
            return Error{"--allow-origin",
                         "'" + text + "' is not an origin, such as https://example.com"};
        }
    }
    // Only such a server counts on being out of reach. With TLS, a browser checks the name itself.
    const bool is_private = secrets->empty() && is_loopback(bind->address) && !certificate.value();
    if (is_private || !def.allowed_hosts.empty())
        settings.origins.own_names.emplace({lower_case(def.bind)});
    for (const std::string& name : def.allowed_hosts) {
        if (name.empty() || name.find_first_of(":/* ") != std::string::npos)
            return Error{"--allow-host", "'" + name + "' is not a name, such as game.example.com"};
        settings.origins.own_names->push_back(lower_case(name));
    }
    for (const std::string& text : def.trusted_proxies) {
        const auto subnet = Subnet::parse(text);
        if (!subnet) {
            return Error{"--trusted-proxy",
                         "'" + text + "' is not an address or a range, such as 10.0.0.0/8"};
        }
        settings.listeners.trusted_proxies.push_back(*subnet);
    }
    if (!def.webhook.empty()) {
        const Result<HttpUrl> url = HttpUrl::parse(def.webhook);
        if (!url) return Error{"--webhook", url.error().cause};
        const Result<std::string> key = load_webhook_key(def.credentials);
        if (!key) return key.error();
        settings.webhook = {url->client, url->path, key.value(), def.server_name};
    }
    return settings;
}

Result<Ports> bind_ports(const HostDef& def, const Settings& settings) {
    Result<Ports> ports = bind_players_ports(settings.bind, def.http_port);
    if (!ports || !def.admin_port) return ports;
    const auto endpoint = endpoint_for(
        "--admin-bind", def.admin_bind.empty() ? def.bind : def.admin_bind, *def.admin_port);
    if (!endpoint) return endpoint.error();
    auto admin = Socket::listen_tcp(endpoint.value());
    if (!admin) return blame(admin.error(), "--admin-port", "--admin-bind");
    ports->admin.emplace(std::move(admin).value());
    return ports;
}

}  // namespace fulcrum::host
