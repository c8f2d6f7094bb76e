#pragma once

#include <functional>
#include <optional>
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

/// What `ask` makes of the bytes that `read` gives: none at the stream's end, and nothing if it
/// fails.
[[nodiscard]] Result<std::string> read_answer(
    const std::function<std::optional<std::string>()>& read);

}  // namespace fulcrum::host
