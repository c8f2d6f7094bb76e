#pragma once

#include <cstdint>
#include <string>

#include <fulcrum/base/result.hpp>

namespace fulcrum::host {

/// Asks a server on this machine for /healthz, so that an image needs no other tool. `bind` is the
/// address that the server was given. Its certificate is not checked, as nothing secret is sent.
[[nodiscard]] Status probe_health(const std::string& bind, std::uint16_t http_port, bool tls);

}  // namespace fulcrum::host
