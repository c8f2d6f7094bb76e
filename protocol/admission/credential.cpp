#include "protocol/admission/credential.hpp"

#include <algorithm>

#include <fulcrum/protocol/limits.hpp>

namespace fulcrum::protocol {

std::optional<Credential> split_token(std::string_view token) {
    if (std::ranges::count(token, '.') != 2) return {};
    const std::size_t dot = token.rfind('.');
    const auto signature = from_base64url(token.substr(dot + 1));
    if (!signature || signature->size() != sizeof(Key)) return {};
    Credential credential{.signed_part = std::string(token.substr(0, dot))};
    std::ranges::copy(*signature, credential.key.begin());
    return credential;
}

std::variant<Credential, Closure> credential_of(const JoinRequest& request) {
    if (request.room.size() > max_name_size) {
        return Closure{CloseCode::no_such_room,
                       "a room's name has at most " + std::to_string(max_name_size) + " bytes"};
    }
    // A token read from a file or pasted into a terminal often brings white space along.
    constexpr std::string_view space = " \t\r\n";
    std::string_view token = request.token;
    token.remove_prefix(std::min(token.find_first_not_of(space), token.size()));
    token = token.substr(0, token.find_last_not_of(space) + 1);
    if (token.empty()) return Credential{};

    auto credential = split_token(token);
    if (!credential)
        return Closure{CloseCode::bad_token, "the token is not a JWT signed with HS256"};
    if (credential->signed_part.size() > max_token_size) {
        return Closure{CloseCode::bad_token, "the token's header and claims exceed " +
                                                 std::to_string(max_token_size) + " bytes"};
    }
    return *std::move(credential);
}

}  // namespace fulcrum::protocol
