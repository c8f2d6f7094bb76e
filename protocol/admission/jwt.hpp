// The JSON inside tokens. Only this folder's sources include it.
#pragma once

#include <nlohmann/json.hpp>

#include "protocol/admission/credential.hpp"

namespace fulcrum::protocol {

[[nodiscard]] Credential sign_jwt(std::string_view type, const nlohmann::json& claims,
                                  std::string_view secret);

/// Null unless `part` is a JSON object in base64url.
[[nodiscard]] nlohmann::json decode_jwt_part(std::string_view part);

}  // namespace fulcrum::protocol
