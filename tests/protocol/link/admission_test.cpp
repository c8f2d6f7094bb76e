#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/crypto/noise.hpp>
#include <fulcrum/protocol/link/handshake_limiter.hpp>
#include <fulcrum/protocol/link/message_queue.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>

#include "protocol/link/link_messages.hpp"
#include "tests/protocol/link/rig.hpp"

namespace fulcrum::protocol::test {
namespace {

const std::string next_secret = "the secret that replaces it, as long";

AuthenticatorDef guarded(std::string audience = "") {
    return {.secrets = {secret}, .audience = std::move(audience), .calendar = [] { return 1000; }};
}

std::string ada(const std::string& key = secret) {
    return sign_token({.subject = "ada", .room = "arena", .expires = 2000}, key);
}

/// A token as another library might write it.
std::string jwt(const std::string& claims, const std::string& header = R"({"alg":"HS256"})") {
    const std::string text = to_base64url(as_bytes(header)) + "." + to_base64url(as_bytes(claims));
    return text + "." + to_base64url(hmac_sha256(as_bytes(secret), {as_bytes(text)}));
}

Bytes from_hex(const std::string& hex) {
    Bytes bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
    }
    return bytes;
}

Key key_from_hex(const std::string& hex) {
    Key key{};
    std::ranges::copy(from_hex(hex), key.begin());
    return key;
}

/// Everything that a stream link has to say, as link messages.
std::vector<LinkMessage> said_by(StreamLink& link) {
    Bytes bytes;
    link.poll_transmit({}, bytes, stream_window);
    MessageQueue queue;
    queue.push_bytes(bytes);
    std::vector<LinkMessage> messages;
    for (; !queue.empty(); queue.pop_message()) {
        messages.push_back(decode_link_message(queue.front().value()).value());
    }
    return messages;
}

void tell(StreamLink& link, const LinkMessage& message) {
    MessageQueue queue;
    queue.push_message(encode(message));
    for (const std::uint8_t& byte : queue.bytes()) link.handle_bytes({}, {&byte, 1});
}

TEST_CASE("the Noise handshake matches the published vectors", "[noise]") {
    const char* data = std::getenv("FULCRUM_TEST_DATA");
    if (data == nullptr) {
        WARN("Skipped: FULCRUM_TEST_DATA is not set");
        return;
    }
    const auto file =
        nlohmann::json::parse(std::ifstream(std::string(data) + "/noise/nnpsk0.json"));
    int checked = 0;
    for (const auto& vector : file["vectors"]) {
        if (vector["protocol_name"] != "Noise_NNpsk0_25519_ChaChaPoly_SHA256") continue;
        const auto payload = [&](std::size_t i) {
            return from_hex(vector["messages"][i]["payload"]);
        };
        const auto sent = [&](std::size_t i) {
            return from_hex(vector["messages"][i]["ciphertext"]);
        };
        NoiseHandshake client(from_hex(vector["init_prologue"]),
                              key_from_hex(vector["init_psks"][0]));
        NoiseHandshake server(from_hex(vector["resp_prologue"]),
                              key_from_hex(vector["resp_psks"][0]));

        CHECK(client.write_first(key_from_hex(vector["init_ephemeral"]), payload(0)) == sent(0));
        CHECK(server.read_first(sent(0)) == payload(0));
        CHECK(server.write_second(key_from_hex(vector["resp_ephemeral"]), payload(1)) == sent(1));
        Bytes forged = sent(1);
        forged[3] ^= 1U;
        CHECK_FALSE(client.read_second(forged));
        CHECK(client.read_second(sent(1)) == payload(1));
        CHECK(client.hash() == key_from_hex(vector["handshake_hash"]));

        for (std::size_t i = 2; i < vector["messages"].size(); ++i) {
            Bytes text = payload(i);
            text.resize(text.size() + tag_size);
            seal(i % 2 == 0 ? client.split().to_server : server.split().to_client, i / 2 - 1, {},
                 text);
            CHECK(text == sent(i));
        }
        ++checked;
    }
    CHECK(checked > 0);
}

TEST_CASE("a token admits its holder with its claims", "[admission]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    AuthenticatorDef authenticator = guarded("eu-1");
    authenticator.codecs = {1};
    authenticator.engine_revision = 7;
    Rig rig(authenticator);
    const std::string token = jwt(R"({"sub":"ada","room":"arena","exp":1000.5,"role":"spectator",
                                      "aud":["us-1","eu-1"],"name":"Ada"})");
    REQUIRE(rig.join(
        transport,
        {.token = token + "\r\n", .name = "Eve", .codecs = {9, 1, 0}, .engine_revision = 6}));

    for (const Admission* admission : {rig.client->admission(), rig.server->admission()}) {
        CHECK(admission->subject == "ada");
        CHECK(admission->room == "arena");
        CHECK(admission->role == Role::spectator);
        CHECK(admission->spectate);
        CHECK_FALSE(admission->guest);
        CHECK(admission->codec == 1);
    }
    CHECK(rig.server->admission()->name == "Ada");
    CHECK(rig.server->admission()->engine_revision == 6);
    CHECK(rig.client->admission()->engine_revision == 7);
}

TEST_CASE("each bad token is refused with its own code and reason", "[admission]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const std::string good = R"({"sub":"ada","room":"arena","exp":2000)";
    struct Case {
        std::string token;
        CloseCode code;
        std::string reason;
    };
    const std::vector<Case> cases{
        {"", CloseCode::token_required, "token"},
        {"not a token", CloseCode::bad_token, "not a JWT"},
        {ada(next_secret), CloseCode::bad_token, "not signed with"},
        {jwt(good + "}", R"({"alg":"none"})"), CloseCode::bad_token, "HS256"},
        {jwt(good + "}", R"({"alg":"RS256"})"), CloseCode::bad_token, "HS256"},
        {jwt(good + "}", R"({"alg":"HS256","crit":["b64"]})"), CloseCode::bad_token, "crit"},
        {jwt(good + "}", R"({"alg":"HS256","typ":"fulcrum-resume"})"), CloseCode::resume_expired,
         "resume"},
        {jwt("[]"), CloseCode::bad_token, "not JSON"},
        {jwt(R"({"sub":"ada","room":"arena","exp":995})"), CloseCode::token_expired, "5 s ago"},
        {jwt(R"({"sub":"ada","room":"arena"})"), CloseCode::bad_token, "`exp` is missing"},
        {jwt(R"({"sub":"ada","room":"arena","exp":"soon"})"), CloseCode::bad_token, "`exp`"},
        {jwt(R"({"sub":7,"room":"arena","exp":2000})"), CloseCode::bad_token,
         "`sub` must be a string"},
        {jwt(R"({"sub":"a\nb","room":"arena","exp":2000})"), CloseCode::bad_token, "printable"},
        {jwt(R"({"sub":"ada","exp":2000})"), CloseCode::bad_token, "`room` is missing"},
        {jwt(R"({"sub":"ada","room":"lobby","exp":2000})"), CloseCode::wrong_room,
         "'lobby', not 'arena'"},
        {jwt(good + R"(,"nbf":1500})"), CloseCode::bad_token, "`nbf`"},
        {jwt(good + R"(,"nbf":"0"})"), CloseCode::bad_token, "`nbf` must be a number"},
        {jwt(good + '}' + '\0' + "more"), CloseCode::bad_token, "not JSON"},
        {jwt(good + R"(,"role":"admin"})"), CloseCode::bad_token, "`role`"},
        {jwt(good + R"(,"aud":"eu-1"})"), CloseCode::wrong_audience, "no name"},
        {jwt(good + R"(,"pad":")" + std::string(800, 'x') + "\"}"), CloseCode::bad_token, "768"},
    };
    Rig rig(guarded());
    for (const Case& bad : cases) {
        const Closure refusal = rig.refusal(transport, {.room = "arena", .token = bad.token});
        CAPTURE(refusal.message());
        CHECK(refusal.code == bad.code);
        CHECK_THAT(refusal.reason, ContainsSubstring(bad.reason));
    }
    CHECK(Rig(guarded("eu-1")).refusal(transport, {.token = ada()}).code ==
          CloseCode::wrong_audience);
    CHECK_THAT(Rig().refusal(transport, {.token = ada()}).reason, ContainsSubstring("no secret"));
}

TEST_CASE("the largest request and answer each fit in a datagram", "[admission]") {
    const std::string room(max_name_size, 'r');
    const std::string claims = R"({"exp":2000,"sub":")" + std::string(max_subject_size, '+') +
                               R"(","room":")" + room + R"(","pad":")" + std::string(322, 'x') +
                               "\"}";
    Rig rig(guarded());
    REQUIRE(rig.join(Transport::datagram, {.room = room,
                                           .token = jwt(claims),
                                           .name = std::string(500, '"'),
                                           .codecs = std::vector<std::uint32_t>(100, 5)}));
    CHECK(rig.join(Transport::datagram, {.token = rig.client->admission()->resume_key}));
}

TEST_CASE("sessions and resume keys outlive a token and a rotation", "[admission]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    std::int64_t date = 1000;
    Rig rig({.secrets = {secret}, .calendar = [&] { return date; }});
    REQUIRE(rig.join(transport, {.token = ada()}));
    const auto first = rig.client;
    const std::uint64_t token_id = rig.server->admission()->token_id;

    rig.network.authenticator().set_secrets({next_secret, secret});
    CHECK(rig.join(transport, {.token = ada()}));
    CHECK(rig.join(transport, {.token = ada(next_secret)}));
    CHECK(rig.server->admission()->token_id == token_id);  // Signing it anew undoes no kick.

    date = 3000;
    CHECK(rig.refusal(transport, {.token = ada()}).code == CloseCode::token_expired);
    REQUIRE(rig.join(transport, {.token = first->admission()->resume_key}));
    CHECK(rig.server->admission()->resumed);
    CHECK(rig.server->admission()->subject == "ada");
    CHECK(rig.server->admission()->token_id == token_id);
    const std::string renewed = rig.client->admission()->resume_key;

    rig.network.authenticator().set_secrets({next_secret});
    CHECK(rig.refusal(transport, {.token = first->admission()->resume_key}).code ==
          CloseCode::resume_expired);
    CHECK(rig.join(transport, {.token = renewed}));
    CHECK(first->is_open());
}

TEST_CASE("a guest is given an id, and comes back as it on either transport", "[admission]") {
    Rig rig;
    REQUIRE(rig.join(Transport::stream, {.name = "line\nbreak\xff"}));
    const Admission first = *rig.server->admission();
    const std::string key = rig.client->admission()->resume_key;
    CHECK(first.guest);
    CHECK(first.room == "default");
    CHECK(first.name == "line?break?");

    REQUIRE(rig.join(Transport::datagram));
    CHECK(rig.server->admission()->subject != first.subject);
    REQUIRE(rig.join(Transport::datagram, {.token = key}));
    CHECK(rig.server->admission()->subject == first.subject);
    CHECK(rig.server->admission()->guest);
    CHECK(Rig().refusal(Transport::stream, {.token = key}).code == CloseCode::resume_expired);
}

TEST_CASE("a stream shows no signature, and a proof serves only once", "[admission]") {
    const Authenticator authenticator(guarded());
    const auto client = connect_stream({.token = ada()}, {});
    const auto server = accept_stream(authenticator, {});
    tell(*client, said_by(*server).at(0));
    const LinkMessage hello = said_by(*client).at(0);
    tell(*server, hello);
    REQUIRE(server->is_open());

    const Key signature = split_token(ada()).value().key;
    CHECK(std::get<Hello>(hello).request.token == split_token(ada()).value().signed_part);
    CHECK_FALSE(secrets_equal(std::get<Hello>(hello).proof, signature));
    CHECK(std::get<Accept>(said_by(*server).at(0)).resume.token() !=
          server->admission()->resume_key);

    const auto other = accept_stream(authenticator, {});
    tell(*other, hello);
    CHECK(other->closure()->code == CloseCode::bad_token);
}

TEST_CASE("a stream refuses another version, nonsense and silence", "[admission]") {
    const Authenticator authenticator({});
    const auto server = accept_stream(authenticator, {});
    SECTION("another version") {
        tell(*server, Hello{.version = 9});
        CHECK(std::get<Closure>(said_by(*server).back()).message() ==
              "the client speaks protocol version 9 and the server version 1 (version_mismatch)");
    }
    SECTION("another protocol") {
        server->handle_bytes({}, as_bytes("GET / HTTP/1.1\r\n"));
        CHECK(server->closure()->code == CloseCode::message_too_large);
    }
    SECTION("a second Hello") {
        tell(*server, Hello{});
        tell(*server, std::monostate{});
        REQUIRE(server->is_open());
        tell(*server, Hello{});
        CHECK(server->closure()->code == CloseCode::protocol_error);
    }
    SECTION("silence") {
        Bytes out;
        server->poll_transmit(Instant{} + handshake_timeout, out, 0);
        CHECK(server->closure()->code == CloseCode::timed_out);
        CHECK(server->finished());
    }
}

TEST_CASE("one address may start hundreds of handshakes, and starves no other", "[admission]") {
    HandshakeLimiter limiter({});
    int allowed = 0;
    for (int i = 0; i < 20000; ++i) {
        // Every address in one IPv6 /64 belongs to one subscriber.
        IpAddress address{0x20, 0x01, 0x0d, 0xb8};
        address[15] = static_cast<std::uint8_t>(i);
        allowed += limiter.allow({}, address) ? 1 : 0;
    }
    CHECK(allowed == 1024);
    CHECK(limiter.allow({}, {0x20, 0x01, 0x0d, 0xb8, 1}));
    CHECK(limiter.allow(Instant{} + 20ms, {0x20, 0x01, 0x0d, 0xb8}));
}

TEST_CASE("a stranger's text is cut between characters and loses its controls", "[text]") {
    CHECK(printable("Zoë 世界 🙂", 100) == "Zoë 世界 🙂");
    CHECK(printable("שלום سلام \u200d\u202f", 100) == "שלום سلام \u200d\u202f");
    CHECK(printable("a\xd8\x9c", 100) == "a??");
    for (const int code :
         {0x200e, 0x200f, 0x202a, 0x202b, 0x202c, 0x202d, 0x202e, 0x2066, 0x2067, 0x2068, 0x2069}) {
        const std::string text{'a', '\xe2', static_cast<char>(0x80 | (code >> 6 & 0x3f)),
                               static_cast<char>(0x80 | (code & 0x3f))};
        CHECK(printable(text, 100) == "a???");
    }
    CHECK(printable("世界", 5) == "世");
    CHECK(printable("\x1b[2J\xc0\xaf\xed\xa0\x80\xc2\x9b", 100) == "?[2J???????");
}

}  // namespace
}  // namespace fulcrum::protocol::test
