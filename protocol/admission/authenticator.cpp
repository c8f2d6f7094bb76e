#include <fulcrum/protocol/admission/authenticator.hpp>

#include <algorithm>
#include <stdexcept>

#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/limits.hpp>

#include "protocol/admission/jwt.hpp"

namespace fulcrum::protocol {
namespace {

using nlohmann::json;

constexpr std::string_view resume_type = "fulcrum-resume";
/// Seconds by which a backend's clock may run ahead of this one, for `nbf`.
constexpr double clock_skew = 60.0;

/// Unwinds to `Authenticator::admit`, which returns it.
struct Refusal : std::runtime_error {
    Refusal(CloseCode why, const std::string& reason) : std::runtime_error(reason), code(why) {}
    CloseCode code;
};

[[noreturn]] void refuse_claim(const std::string& claim, const std::string& fault) {
    throw Refusal(CloseCode::bad_token, "the token's `" + claim + "` " + fault);
}

/// Null counts as absent, as some JWT libraries write it for a claim left unset.
const json* find_claim(const json& claims, const char* name) {
    const auto found = claims.find(name);
    return found == claims.end() || found->is_null() ? nullptr : &*found;
}

std::string optional_text(const json& claims, const char* name) {
    const json* claim = find_claim(claims, name);
    if (claim != nullptr && !claim->is_string()) refuse_claim(name, "must be a string");
    return claim != nullptr ? claim->get<std::string>() : "";
}

std::string identifier(const json& claims, const char* name, std::size_t max_size) {
    std::string text = optional_text(claims, name);
    if (text.empty()) refuse_claim(name, "is missing");
    if (printable(text, max_size) != text) {
        refuse_claim(name, "must be at most " + std::to_string(max_size) + " printable bytes");
    }
    return text;
}

Role role_of(const json& claims) {
    const std::string name = optional_text(claims, "role");
    if (name.empty()) return Role::player;
    for (const Role role : {Role::player, Role::spectator, Role::debugger}) {
        if (name == to_string(role)) return role;
    }
    refuse_claim("role", "must be player, spectator or debugger");
}

void check_period(const json& claims, double now) {
    const json* expires = find_claim(claims, "exp");
    if (expires == nullptr) refuse_claim("exp", "is missing");
    if (!expires->is_number()) refuse_claim("exp", "must be a number of seconds since 1970");
    if (const double age = now - expires->get<double>(); age >= 0.0) {
        const auto seconds = static_cast<std::int64_t>(std::min(age, 1e15));
        throw Refusal(CloseCode::token_expired,
                      "the token expired " + std::to_string(seconds) + " s ago");
    }
    const json* start = find_claim(claims, "nbf");
    if (start == nullptr) return;
    if (!start->is_number()) refuse_claim("nbf", "must be a number of seconds since 1970");
    if (start->get<double>() > now + clock_skew) refuse_claim("nbf", "has not been reached");
}

/// RFC 7519, section 4.1.3: a token that has an audience is refused by everyone outside it.
void check_audience(const json& claims, const std::string& server) {
    const json* audience = find_claim(claims, "aud");
    if (server.empty()) {
        if (audience == nullptr) return;
        throw Refusal(CloseCode::wrong_audience,
                      "the token has an `aud`, but this server has no name");
    }
    // Iterating over a JSON string gives the string itself, so this serves for a list too.
    const auto is_server = [&](const json& name) { return name == server; };
    if (audience == nullptr || audience->is_object() ||
        std::none_of(audience->begin(), audience->end(), is_server)) {
        throw Refusal(CloseCode::wrong_audience, "the token's `aud` must name '" + server + "'");
    }
}

void check_header(const json& header) {
    if (header.is_null()) throw Refusal(CloseCode::bad_token, "the token is not a JWT");
    if (optional_text(header, "alg") != "HS256") refuse_claim("alg", "must be HS256");
    if (header.contains("crit")) refuse_claim("crit", "names an extension that is not supported");
}

std::string own_claims(json claims) {
    for (const char* name : server_claims) claims.erase(name);
    return claims.empty() ? "" : claims.dump();
}

std::string resume_key_for(const Admission& admission, std::string_view secret) {
    const json claims{{"sub", admission.subject},          {"room", admission.room},
                      {"role", to_string(admission.role)}, {"name", admission.name},
                      {"guest", admission.guest},          {"origin", admission.token_id}};
    const Credential key = sign_jwt(resume_type, claims, secret);
    // Only claims that are mostly quotation marks escape to this length.
    return key.signed_part.size() <= max_token_size ? key.token() : "";
}

}  // namespace

Authenticator::Authenticator(AuthenticatorDef def)
    : def_(std::move(def)), random_secret_(to_base64url(random_key())) {}

void Authenticator::set_secrets(std::vector<std::string> secrets) {
    def_.secrets = std::move(secrets);
}

std::variant<Admission, Closure> Authenticator::admit(
    const JoinRequest& request, const std::function<bool(const Key&)>& knows) const {
    try {
        if (request.token.empty() && !knows(Key{})) {
            throw Refusal(CloseCode::protocol_error, "a guest's key must be 32 zeros");
        }
        Admission admission =
            request.token.empty() ? identify_guest(request) : identify_holder(request, knows);
        if (admission.name.empty()) admission.name = request.name;
        admission.name = printable(admission.name, max_name_size);
        admission.spectate = request.spectate || admission.role == Role::spectator;
        admission.engine_revision = request.engine_revision;
        admission.predict = request.predict;
        admission.neighbours = request.neighbours;
        const auto codec = std::ranges::find_if(request.codecs, [&](std::uint32_t id) {
            return id == 0 || std::ranges::find(def_.codecs, id) != def_.codecs.end();
        });
        admission.codec = codec == request.codecs.end() ? 0 : *codec;
        if (const auto objection = def_.screen ? def_.screen(admission) : std::nullopt) {
            throw Refusal(objection->code, objection->reason);
        }
        admission.resume_key = resume_key_for(admission, resume_secrets().front());
        return admission;
    } catch (const Refusal& refusal) {
        return Closure{refusal.code, printable(refusal.what(), max_reason_size)};
    }
}

std::string Authenticator::sign(TokenClaims claims, std::int64_t lifetime) const {
    if (admits_guests()) return {};
    claims.audience = def_.audience;
    claims.expires = (def_.calendar ? def_.calendar() : 0) + lifetime;
    return sign_token(claims, def_.secrets.front());
}

std::vector<std::string> Authenticator::resume_secrets() const {
    if (!def_.resume_secret.empty()) return {def_.resume_secret};
    if (def_.secrets.empty()) return {random_secret_};
    std::vector<std::string> derived;
    derived.reserve(def_.secrets.size());
    for (const std::string& secret : def_.secrets) {
        // The label holds no dot, so this is never the signature of a token.
        derived.push_back(to_base64url(hmac_sha256(as_bytes(secret), {as_bytes(resume_type)})));
    }
    return derived;
}

Admission Authenticator::identify_guest(const JoinRequest& request) const {
    if (!def_.secrets.empty()) {
        throw Refusal(CloseCode::token_required, "this server admits only players with a token");
    }
    if (printable(request.room, max_name_size) != request.room) {
        throw Refusal(CloseCode::no_such_room, "no room can have that name");
    }
    const Key random = random_key();
    return {.subject = "guest-" + to_base64url(ByteView(random).first(9)),
            .room = request.room.empty() ? "default" : request.room,
            .guest = true,
            .token_id = random_number()};
}

Admission Authenticator::identify_holder(const JoinRequest& request,
                                         const std::function<bool(const Key&)>& knows) const {
    const std::string_view text = request.token;
    if (text.size() > max_token_size || std::ranges::count(text, '.') != 1) {
        throw Refusal(CloseCode::bad_token,
                      "send the token's header and claims alone, in at most " +
                          std::to_string(max_token_size) + " bytes");
    }
    const json header = decode_jwt_part(text.substr(0, text.find('.')));
    check_header(header);

    const bool resumed = optional_text(header, "typ") == resume_type;
    const auto signed_with = [&](const std::string& secret) {
        return knows(hmac_sha256(as_bytes(secret), {as_bytes(text)}));
    };
    if (std::ranges::none_of(resumed ? resume_secrets() : def_.secrets, signed_with)) {
        if (resumed) throw Refusal(CloseCode::resume_expired, "the resume key is no longer valid");
        throw Refusal(CloseCode::bad_token,
                      def_.secrets.empty() ? "this server has no secret, so join without a token"
                                           : "the token was not signed with this server's secret");
    }

    const json claims = decode_jwt_part(text.substr(text.find('.') + 1));
    if (claims.is_null()) throw Refusal(CloseCode::bad_token, "the token's claims are not JSON");
    Admission admission{.subject = identifier(claims, "sub", max_subject_size),
                        .room = identifier(claims, "room", max_name_size),
                        .name = optional_text(claims, "name"),
                        .role = role_of(claims),
                        .resumed = resumed};
    if (resumed) {
        const json* origin = find_claim(claims, "origin");
        const json* guest = find_claim(claims, "guest");
        admission.guest = guest != nullptr && *guest == true;
        if (origin == nullptr || !origin->is_number_unsigned() ||
            (admission.guest && !def_.secrets.empty())) {
            throw Refusal(CloseCode::resume_expired, "the resume key is no longer valid");
        }
        admission.token_id = origin->get<std::uint64_t>();
    } else {
        check_period(claims, def_.calendar ? static_cast<double>(def_.calendar()) : 0.0);
        check_audience(claims, def_.audience);
        admission.claims = own_claims(claims);
        const Key digest = sha256({as_bytes(text)});
        admission.token_id = ByteReader(digest).read<std::uint64_t>();
    }
    if (!request.room.empty() && request.room != admission.room) {
        throw Refusal(CloseCode::wrong_room, "the token is for the room '" + admission.room +
                                                 "', not '" + request.room + "'");
    }
    return admission;
}

}  // namespace fulcrum::protocol
