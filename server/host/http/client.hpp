#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include <fulcrum/base/result.hpp>
#include <fulcrum/protocol/session.hpp>

#include "host/net/address.hpp"
#include "host/net/tls.hpp"

namespace fulcrum::host {

/// Asks a server, over a new connection each time. It blocks, and follows no redirect.
struct HttpClient {
    std::string host;  ///< A name or an address, with no brackets.
    std::uint16_t port = 0;
    TlsContext tls;                               ///< Null for plain HTTP.
    Duration patience = std::chrono::seconds(2);  ///< For one whole exchange.
    std::stop_token stop;                         ///< Ends it early.

    /// The body of the answer. Any status but a 2xx is an error. Each header ends with "\r\n".
    [[nodiscard]] Result<std::string> ask(const std::string& method, const std::string& path,
                                          const std::string& json = {},
                                          const std::string& headers = {}) const;
};

struct HttpUrl {
    HttpClient client;  ///< For HTTPS, it checks the server's certificate.
    std::string path;   ///< With the query.

    static Result<HttpUrl> parse(const std::string& text);
};

/// What `ask` makes of the bytes that `read` gives: none at the stream's end, and nothing if it
/// fails.
[[nodiscard]] Result<std::string> read_answer(
    const std::function<std::optional<std::string>()>& read);

}  // namespace fulcrum::host
