#pragma once

#include <optional>
#include <string>
#include <variant>

#include <fulcrum/protocol/admission/admission.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

namespace fulcrum::protocol {

/// A token in two parts. A guest's is empty, with a key of zeros that everyone knows.
struct Credential {
    std::string signed_part;  ///< Header and claims, which are sent.
    Key key{};                ///< The signature, which never is.

    [[nodiscard]] std::string token() const { return signed_part + "." + to_base64url(key); }
};

/// Empty unless `token` has three parts, the last of 32 bytes.
[[nodiscard]] std::optional<Credential> split_token(std::string_view token);

/// The credential in a client's request, or why no server would take the request.
[[nodiscard]] std::variant<Credential, Closure> credential_of(const JoinRequest& request);

}  // namespace fulcrum::protocol
