#pragma once

#include <string>
#include <string_view>

#include <fulcrum/base/result.hpp>

namespace fulcrum::client {

enum class Scheme { udp, tcp, tls };

struct Endpoint {
    Scheme scheme = Scheme::udp;
    std::string host;
    std::string port;
};

/// As `ClientDef::address` describes.
Result<Endpoint> parse_endpoint(std::string_view address);

}  // namespace fulcrum::client
