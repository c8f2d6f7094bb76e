// HS256 JSON Web Tokens (RFC 7519).
#pragma once

#include <array>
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
    std::string own;       ///< The game's own claims, as a JSON object; may be empty.
};

/// Those that a server reads itself. All others are the game's.
inline constexpr std::array<const char*, 7> server_claims{"sub",  "room", "exp", "nbf",
                                                          "role", "aud",  "name"};

[[nodiscard]] std::string sign_token(const TokenClaims& claims, std::string_view secret);

}  // namespace fulcrum::protocol
