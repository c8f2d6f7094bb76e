#include "host/api/admin_guard.hpp"

#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

constexpr int unauthorized = 401, too_many_requests = 429;

/// Empty if there is none.
std::string_view bearer_token(const HttpRequest& request) {
    constexpr std::string_view scheme = "bearer ";
    const std::string_view header = request.header("authorization");
    if (lower_case(header.substr(0, scheme.size())) != scheme) return {};
    // RFC 6750 allows more than one space after the scheme.
    return header.substr(std::min(header.find_first_not_of(' ', scheme.size()), header.size()));
}

/// Digests are compared, so that the time taken does not even tell the token's length.
bool are_equal(std::string_view a, std::string_view b) {
    return protocol::secrets_equal(protocol::sha256({as_bytes(a)}),
                                   protocol::sha256({as_bytes(b)}));
}

}  // namespace

std::optional<HttpResponse> AdminGuard::objection_to(const HttpRequest& request, Instant now) {
    const std::string_view offered = bearer_token(request);
    if (offered.empty()) {
        return refuse(request, unauthorized,
                      "send FULCRUM_ADMIN_TOKEN as `Authorization: Bearer TOKEN`");
    }
    // To admit the right token out of turn tells a guesser that it is right. That is harmless only
    // for a long one, and then no flood from its own address can shut the backend out.
    const bool has_turn = guesses_.has_turn(now, request.client.address);
    if ((has_turn || token_.size() >= unguessable_token_size) && are_equal(offered, token_)) {
        guesses_.trust(request.client.address);
        return {};
    }
    if (!has_turn) {
        return refuse(request, too_many_requests,
                      "too many requests have had a wrong FULCRUM_ADMIN_TOKEN; try again shortly");
    }
    HttpResponse response =
        refuse(request, unauthorized, "the bearer token is not the server's FULCRUM_ADMIN_TOKEN");
    response.delay = guesses_.take_turn(now, request.client.address);
    return response;
}

HttpResponse AdminGuard::refuse(const HttpRequest& request, int status, const std::string& cause) {
    refusals_(LogLevel::warning,
              "refused /v1 to " + to_string(request.client.address) + ": " + cause);
    HttpResponse response = HttpResponse::error(status, cause);
    if (status == unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
    if (status == too_many_requests) response.headers.emplace_back("Retry-After", "1");
    return response;
}

}  // namespace fulcrum::host
