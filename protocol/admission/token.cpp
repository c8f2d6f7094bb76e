#include <fulcrum/protocol/admission/token.hpp>

#include "protocol/admission/jwt.hpp"

namespace fulcrum::protocol {

using nlohmann::json;

Credential sign_jwt(std::string_view type, const json& claims, std::string_view secret) {
    const auto encode = [](const json& object) {
        return to_base64url(as_bytes(object.dump(-1, ' ', false, json::error_handler_t::replace)));
    };
    const std::string text = encode({{"alg", "HS256"}, {"typ", type}}) + "." + encode(claims);
    return {.signed_part = text, .key = hmac_sha256(as_bytes(secret), {as_bytes(text)})};
}

json decode_jwt_part(std::string_view part) {
    const auto bytes = from_base64url(part);
    // The parser would stop at a zero byte, and pass what follows it unread.
    if (!bytes || as_text(*bytes).find('\0') != std::string_view::npos) return nullptr;
    json object = json::parse(as_text(*bytes), nullptr, false);
    return object.is_object() ? object : nullptr;
}

std::string sign_token(const TokenClaims& claims, std::string_view secret) {
    json object = json::parse(claims.own, nullptr, false);
    if (!object.is_object()) object = json::object();
    for (const char* name : server_claims) object.erase(name);
    object.update({{"sub", claims.subject}, {"room", claims.room}, {"exp", claims.expires}});
    if (claims.role != Role::player) object["role"] = to_string(claims.role);
    if (!claims.audience.empty()) object["aud"] = claims.audience;
    if (!claims.name.empty()) object["name"] = claims.name;
    return sign_jwt("JWT", object, secret).token();
}

}  // namespace fulcrum::protocol
