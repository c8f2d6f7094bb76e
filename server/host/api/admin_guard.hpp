#pragma once

#include <optional>

#include <fulcrum/host/log.hpp>

#include "host/api/guess_limiter.hpp"
#include "host/http/message.hpp"

namespace fulcrum::host {

/// Checks requests for the admin token. For the I/O thread alone.
class AdminGuard {
public:
    explicit AdminGuard(std::string token) : token_(std::move(token)) {}

    [[nodiscard]] bool has_token() const { return !token_.empty(); }
    void replace_token(std::string token) { token_ = std::move(token); }

    /// Empty if the request may go on.
    [[nodiscard]] std::optional<HttpResponse> objection_to(const HttpRequest& request, Instant now);

private:
    HttpResponse refuse(const HttpRequest& request, int status, const std::string& cause);

    std::string token_;
    GuessLimiter guesses_;
    ThrottledLog refusals_;
};

}  // namespace fulcrum::host
