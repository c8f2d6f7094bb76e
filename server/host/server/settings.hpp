// What a server needs before it can start. An error names the flag at fault.
#pragma once

#include <fulcrum/host/host_def.hpp>

#include "host/http/trust.hpp"
#include "host/net/tcp_listener.hpp"
#include "host/webhook/webhook.hpp"

namespace fulcrum::host {

/// A `HostDef` that has been checked, with its files read.
struct Settings {
    Endpoint bind;
    std::vector<std::string> secrets;
    std::string admin_token;
    ListenerPolicy listeners;
    OriginPolicy origins;
    std::string resume_secret;
    std::optional<WebhookDef> webhook;
};

struct Ports {
    Socket tcp;
    Socket udp;
    Socket http;
    std::optional<Socket> admin;
};

[[nodiscard]] Result<Settings> settings_of(const HostDef& def);
[[nodiscard]] Result<Ports> bind_ports(const HostDef& def, const Settings& settings);

}  // namespace fulcrum::host
