#pragma once

#include <string>

#include <fulcrum/physics/result.hpp>

#include "host/net/address.hpp"

namespace fulcrum::host {

/// Asks a server on this machine, over a new connection each time. It blocks, for a few seconds at
/// most. A certificate is not checked, so nothing secret may be sent.
struct HttpClient {
    Endpoint server;
    bool tls = false;

    /// The body of the answer. Any status but 200 is an error.
    [[nodiscard]] Result<std::string> ask(const std::string& method, const std::string& path,
                                          const std::string& json = {}) const;
};

}  // namespace fulcrum::host
