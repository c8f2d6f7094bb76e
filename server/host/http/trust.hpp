// What is believed of a request: who sent it, and from which page.
#pragma once

#include <optional>

#include "host/http/message.hpp"

namespace fulcrum::host {

/// Sets the request's `client`. X-Forwarded-For counts only as far back as trusted proxies wrote
/// it.
void identify_client(HttpRequest& request, const Endpoint& peer,
                     const std::vector<Subnet>& proxies);

/// As browsers send it: "scheme://host[:port]", in lower case and without a default port. Empty if
/// `text` is not an origin.
[[nodiscard]] std::string normal_origin(std::string_view text);

struct OriginPolicy {
    std::vector<std::string> listed;  ///< Each in normal form, or "*" for any.
    bool loopback = false;            ///< Admit any page that the player's own machine serves.
    /// If there is a list, `Host` is believed only if it is an address or one of these lower-case
    /// names. Any page can point its own name at this server, and then seems to be the server's.
    std::optional<std::vector<std::string>> own_names;

    /// The server's own origin is admitted, and so is a request with none, which no browser makes.
    [[nodiscard]] bool admits(const HttpRequest& request) const;
};

}  // namespace fulcrum::host
