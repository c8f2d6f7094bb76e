#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <fulcrum/protocol/admission/admission.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

namespace fulcrum::protocol {

struct AuthenticatorDef {
    /// The secret that signs tokens, then any that is still accepted during a rotation. With none,
    /// everyone joins as a guest.
    std::vector<std::string> secrets;
    /// Signs resume keys. When empty it is derived from `secrets`, or is random if there are none.
    /// Keep it across a restart for guests to get their seats back.
    std::string resume_secret;
    std::string audience;               ///< When set, a token's `aud` must name it.
    std::vector<std::uint32_t> codecs;  ///< Those served besides 0, plain.
    std::uint32_t engine_revision = 0;
    /// Seconds since 1970, which `exp` is held against. When empty, it is always 1970.
    std::function<std::int64_t()> calendar;
    /// Has the last word on a client that has proven itself: there may be no such room, say.
    std::function<std::optional<Closure>(const Admission&)> screen;
};

/// Decides who a client is. It keeps nothing per client: a resume key is a token that it signs.
class Authenticator {
public:
    explicit Authenticator(AuthenticatorDef def);

    /// Sessions outlive this, and so do resume keys while the secret behind them is still listed.
    void set_secrets(std::vector<std::string> secrets);

    /// `request.token` lacks its signature. `knows` says whether the client has shown that it
    /// holds a given key, and is asked about each signature that the token could have.
    [[nodiscard]] std::variant<Admission, Closure> admit(
        const JoinRequest& request, const std::function<bool(const Key&)>& knows) const;

    [[nodiscard]] bool admits_guests() const { return def_.secrets.empty(); }
    /// A token that this admits for `lifetime` seconds. Empty if it has no secret.
    [[nodiscard]] std::string sign(TokenClaims claims, std::int64_t lifetime) const;

    [[nodiscard]] std::uint32_t engine_revision() const { return def_.engine_revision; }

private:
    /// The first signs new resume keys.
    [[nodiscard]] std::vector<std::string> resume_secrets() const;
    [[nodiscard]] Admission identify_guest(const JoinRequest& request) const;
    [[nodiscard]] Admission identify_holder(const JoinRequest& request,
                                            const std::function<bool(const Key&)>& knows) const;

    AuthenticatorDef def_;
    std::string random_secret_;
};

}  // namespace fulcrum::protocol
