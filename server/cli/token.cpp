#include <fulcrum/protocol/admission/token.hpp>

#include <CLI/CLI.hpp>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/host/credentials.hpp>
#include <fulcrum/json/document.hpp>
#include <fulcrum/protocol/admission/authenticator.hpp>

#include "cli/commands.hpp"

namespace fulcrum::cli {
namespace {

struct TokenOptions {
    protocol::TokenClaims claims{.room = "default"};
    std::string role = "player";
    std::int32_t lifetime = 3600;  ///< s
    std::string secret_file;
};

/// Puts the token to an authenticator like the server's, so that none is printed that a server
/// would refuse.
void check_admissible(const std::string& token, const TokenOptions& options,
                      const std::string& secret) {
    const protocol::Authenticator authenticator(
        {.secrets = {secret}, .audience = options.claims.audience});
    const auto verdict = authenticator.admit({.token = token.substr(0, token.rfind('.'))},
                                             [](const protocol::Key&) { return true; });
    if (const auto* refusal = std::get_if<Closure>(&verdict)) throw BadInput(refusal->reason);
}

std::string read_claims(const std::string& text) {
    return or_exit(as_result([&] {
        const json::Document document = json::parse_json(text, "--claims");
        const json::Value claims(document, 0);
        for (const char* name : protocol::server_claims) {
            if (const auto taken = claims.find(name)) taken->refuse("is read by the server itself");
        }
        return claims.dump();
    }));
}

void sign(TokenOptions options) {
    const auto secrets = or_exit(host::load_secrets(
        {.secret = variable("FULCRUM_SECRET"), .secret_file = options.secret_file}));
    if (secrets.empty())
        throw BadInput("set FULCRUM_SECRET to the server's secret, or pass --secret-file");

    for (const Role role : {Role::spectator, Role::debugger}) {
        if (options.role == to_string(role)) options.claims.role = role;
    }
    if (std::string& own = options.claims.own; !own.empty()) own = read_claims(own);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    options.claims.expires = now / std::chrono::seconds(1) + options.lifetime;
    const std::string token = protocol::sign_token(options.claims, secrets.front());
    check_admissible(token, options, secrets.front());
    print(token + '\n');
}

}  // namespace

void add_token(CLI::App& app) {
    const auto options = std::make_shared<TokenOptions>();
    protocol::TokenClaims& claims = options->claims;
    CLI::App* command = app.add_subcommand("token", "Sign a player's token with FULCRUM_SECRET");
    command->add_option("subject,--sub", claims.subject, "The player's id")->required();
    command->add_option("--room", claims.room, "The room that it opens")->capture_default_str();
    command->add_option("--role", options->role, "What its holder may do")
        ->check(CLI::IsMember({"player", "spectator", "debugger"}))
        ->capture_default_str();
    command->add_option("--ttl", options->lifetime, "Seconds within which it must first be used")
        ->check(CLI::Range(1, INT32_MAX))
        ->capture_default_str();
    command->add_option("--name", claims.name, "What other players are shown");
    command->add_option("--claims", claims.own, "A JSON object, which rules see as player.claims");
    command->add_option("--aud", claims.audience, "The server's name, if it has one")
        ->envname("FULCRUM_SERVER_NAME");
    command->add_option("--secret-file", options->secret_file, "File that holds FULCRUM_SECRET")
        ->envname("FULCRUM_SECRET_FILE");
    command->callback([options] { sign(*options); });
}

}  // namespace fulcrum::cli
