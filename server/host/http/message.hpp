#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/net/stream.hpp"

namespace fulcrum::host {

using StringMap = std::map<std::string, std::string, std::less<>>;

struct HttpRequest {
    std::string method;
    std::string path;      ///< As sent, still percent-encoded.
    StringMap query;       ///< Decoded.
    StringMap parameters;  ///< What the route's {names} matched, decoded.
    StringMap headers;     ///< Names in lower case. Repeats are joined with ", ".
    std::string body;
    bool before_http_1_1 = false;
    /// Who asked. Where a trusted proxy vouched for the address, the port is 0.
    Endpoint client;
    bool via_trusted_proxy = false;

    /// `name` is in lower case. Empty if the header is absent.
    [[nodiscard]] std::string_view header(std::string_view name) const;
    /// Whether that header's comma-separated list has `token`, in any case.
    [[nodiscard]] bool header_lists(std::string_view name, std::string_view token) const;
};

struct HttpResponse {
    int status = 200;
    std::string content_type = "text/plain; charset=utf-8";
    std::string body;
    /// Follows `body`, uncopied, so it must outlive the server or else have `body_owner`.
    std::string_view lasting_body;
    std::vector<std::pair<std::string, std::string>> headers;
    /// Makes the handler that takes the connection over: with status 101 for another protocol, and
    /// otherwise to write a body that ends when the connection does.
    std::function<std::shared_ptr<StreamHandler>(Stream&)> upgrade;
    Duration delay{};  ///< For which a guard's refusal is held back.
    std::shared_ptr<const void> body_owner;

    /// JSON, as in {"error": "no such page"}.
    [[nodiscard]] static HttpResponse error(int status, std::string_view cause);
    /// The status line and the headers.
    [[nodiscard]] std::string head(bool keep_alive) const;
};

/// As RFC 3986 names them, undecoded. Those that are absent are empty.
struct UrlParts {
    std::string_view scheme, authority, path, query;
};

[[nodiscard]] UrlParts split_url(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
/// The parts between separators, without the spaces around them.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// A '%' that starts no escape stands for itself.
[[nodiscard]] std::string percent_decode(std::string_view text);

}  // namespace fulcrum::host
