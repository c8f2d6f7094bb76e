// HS256 JSON Web Tokens (RFC 7519).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

inline constexpr std::size_t min_secret_size = 32;

struct TokenClaims {
    std::string subject;
    std::string room;
    std::int64_t expires = 0;  ///< Seconds since 1970.
    Role role = Role::player;
    std::string audience;  ///< The server's name; may be empty.
    std::string name;      ///< For display; may be empty.
};

[[nodiscard]] std::string sign_token(const TokenClaims& claims, std::string_view secret);

}  // namespace fulcrum::protocol
