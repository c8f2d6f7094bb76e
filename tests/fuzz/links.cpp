// What lies under the game's messages: datagrams, handshakes, stream framing and tokens.
#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>
#include <fulcrum/protocol/udp/udp_acceptor.hpp>

#include "protocol/link/link_messages.hpp"
#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

using namespace protocol;
using namespace std::chrono_literals;

constexpr Instant start{1h};
constexpr std::string_view secret = "0123456789abcdef0123456789abcdef";

// A piece's control bits. The four highest are the time that passes.
constexpr unsigned to_client = 1;
constexpr unsigned as_it_is = 2;  ///< It is not sealed or wrapped, as from someone with no key.
constexpr unsigned elsewhere = 4;
constexpr unsigned answered = 8;  ///< The link has messages of its own to send.

Duration pause_before(const Piece& piece) {
    return 1ms * (1 << (piece.control >> 4));
}

Authenticator gate_with(bool tokens) {
    AuthenticatorDef def{.audience = "eu", .codecs = {1}, .calendar = [] { return 1000; }};
    if (tokens) def.secrets = {std::string(secret)};
    return Authenticator(std::move(def));
}

std::string good_token() {
    return sign_token({"ada", "default", 2000, Role::debugger, "eu", "Ada"}, secret);
}

Bytes hello_with(const std::string& token) {
    const JoinRequest request{.token = token, .name = "Ada", .codecs = {7, 1}};
    return encode(hello_for(request, std::get<Credential>(credential_of(request))));
}

Bytes an_accept() {
    return encode(accept_for({.subject = "ada", .room = "default", .resume_key = good_token()}, 1));
}

void require_printable(const std::string& text, std::size_t max_size) {
    require(printable(text, max_size) == text);
}

/// Does as a room or a client would. Gives how many messages had come.
std::size_t use(Link& link, const Piece& piece, Instant now) {
    std::size_t count = 0;
    while (const auto message = link.receive()) {
        require(message->bytes.size() <= max_message_to_client);
        ++count;
    }
    if (piece.has(answered)) {
        link.send_reliable(Stream::events, Bytes(100));
        link.send_reliable(Stream::bulk, Bytes(3000));
        link.send_unreliable(Bytes(std::min(link.allowance(now), max_unreliable_size)));
    }
    require(link.backlog(Stream::events) + link.backlog(Stream::bulk) <= 2 * max_reliable_backlog);
    require(link.stats().round_trip >= Duration{} && link.stats().send_limit >= 0);
    if (link.closure()) require_printable(link.closure()->reason, max_reason_size);
    return count;
}

std::vector<Bytes> transmissions(DatagramLink& link, Instant now) {
    std::vector<Bytes> sent;
    std::array<std::uint8_t, max_datagram_size> buffer{};
    while (const auto transmit = link.poll_transmit(now, buffer)) {
        sent.emplace_back(transmit->bytes.begin(), transmit->bytes.end());
        require(sent.size() < 2000);
    }
    return sent;
}

// Datagrams. The harness has the session's keys, so that frames get past the cipher.

std::size_t header_size(bool for_client) {
    return for_client ? 3 : 3 + sizeof(ConnectionId);
}

Bytes sealed(ByteView frames, std::uint64_t number, bool for_client) {
    Bytes datagram(header_size(for_client) + frames.size() + tag_size);
    ByteWriter out(datagram);
    out.write(static_cast<std::uint8_t>(DatagramType::data));
    if (!for_client) out.write(ConnectionId{0});
    out.write(static_cast<std::uint16_t>(number));
    const ByteView header = out.written();
    out.put(frames);
    seal(Key{}, number, header, std::span(datagram).subspan(header.size()));
    return datagram;
}

/// A piece is the step from the last packet's number, and then frames.
bool run_datagrams(ByteView input) {
    UdpLink server(Side::server, start), client(Side::client, start);
    server.establish({}, start);
    client.establish({}, start);
    for (UdpLink* link : {&server, &client}) transmissions(*link, start);
    std::array<std::uint64_t, 2> numbers{UINT64_MAX, UINT64_MAX};
    Instant now = start;
    std::size_t messages = 0;
    for (const Piece& piece : split(input)) {
        UdpLink& link = piece.has(to_client) ? client : server;
        ByteReader in(piece.bytes);
        std::uint64_t& number = numbers.at(piece.control & to_client);
        number += static_cast<std::int16_t>(in.read<std::uint16_t>());
        now += pause_before(piece);
        link.handle_datagram(
            now, piece.has(as_it_is) ? piece.bytes : sealed(in.rest(), number, &link == &client),
            {.port = static_cast<std::uint16_t>(piece.control & elsewhere)});
        messages += use(link, piece, now);
        transmissions(link, now);
    }
    return messages > 0 && client.is_open() && server.is_open();
}

/// What two honest ends say to each other.
std::vector<Bytes> datagram_seeds() {
    std::array<UdpLink, 2> links{UdpLink(Side::server, start), UdpLink(Side::client, start)};
    for (UdpLink& link : links) link.establish({}, start);
    std::array<std::uint64_t, 2> numbers{};
    std::vector<Piece> pieces;
    Instant now = start;
    for (unsigned turn = 0; turn < 8; ++turn) {
        const unsigned to = turn % 2;
        UdpLink& sender = links.at(1 - to);
        sender.send_unreliable(Bytes(8));
        sender.send_reliable(turn % 4 < 2 ? Stream::events : Stream::bulk, Bytes(20));
        for (const Bytes& datagram : transmissions(sender, now += 20ms)) {
            links.at(to).handle_datagram(now, datagram, {});
            const std::size_t header = header_size(to == to_client);
            Bytes step_and_frames(2 + datagram.size() - header - tag_size);
            step_and_frames[0] = 1;
            require(unseal(Key{}, numbers.at(to)++, ByteView(datagram).first(header),
                           ByteView(datagram).subspan(header),
                           std::span(step_and_frames).subspan(2)));
            pieces.push_back({static_cast<std::uint8_t>(0x40 | answered | to), step_and_frames});
        }
    }
    return {join(pieces)};
}

// The UDP handshake. Its pieces are a Hello for a server, and for a client the payload of the
// second Noise message, or any reply.

bool greet_server(UdpAcceptor& acceptor, const Piece& piece, Instant now) {
    const Path path{.port = static_cast<std::uint16_t>(piece.control & elsewhere)};
    if (piece.has(as_it_is)) {
        const auto outcome = acceptor.handle_datagram(now, piece.bytes, path);
        require(!outcome.link && outcome.reply.size() <= piece.bytes.size());
        return !outcome.reply.empty();
    }
    if (piece.bytes.size() > 1000) return false;
    const Key key = piece.has(answered) ? split_token(good_token())->key : Key{};
    const Bytes noise = NoiseHandshake(piece.bytes, key).write_first(Key{1}, {});
    const Bytes no_cookie(cookie_size);
    Initial initial{.noise = noise, .cookie = no_cookie, .hello = piece.bytes};
    const Bytes retry = acceptor.handle_datagram(now, encode(initial), path).reply;
    if (retry.size() < cookie_size) return false;
    initial.cookie = ByteView(retry).last(cookie_size);
    const auto outcome = acceptor.handle_datagram(now, encode(initial), path);
    require(!outcome.link && outcome.reply.size() <= max_datagram_size);
    return !outcome.refusal;
}

bool answer_client(const Piece& piece, Instant now) {
    const auto client = connect_datagram({}, now);
    const Bytes first = transmissions(*client, now).at(0);
    const Initial initial = decode_initial(first).value();
    DatagramType type{static_cast<std::uint8_t>(piece.control >> 4)};
    Bytes body = piece.bytes;
    if (!piece.has(as_it_is)) {
        NoiseHandshake noise(initial.hello, Key{});
        require(noise.read_first(initial.noise).has_value());
        type = DatagramType::response;
        body = noise.write_second(Key{1}, piece.bytes).value();
    }
    if (body.size() > 1000) return false;
    client->handle_datagram(now, encode_reply(type, echo_of(initial.noise), body), {});
    use(*client, piece, now);
    transmissions(*client, now + 1s);
    return client->is_open() || client->closure();
}

bool run_handshake(ByteView input) {
    std::vector<Piece> pieces = split(input);
    if (pieces.empty()) return false;
    pieces.resize(std::min<std::size_t>(pieces.size(), 4));  // Each costs a key agreement.
    const Authenticator authenticator = gate_with(pieces[0].has(answered));
    HandshakeLimiter limiter(start);
    UdpAcceptor acceptor(authenticator, limiter, [](ConnectionId) { return false; });
    Instant now = start;
    bool taken = true;
    for (const Piece& piece : pieces) {
        now += pause_before(piece);
        taken &=
            piece.has(to_client) ? answer_client(piece, now) : greet_server(acceptor, piece, now);
    }
    return taken;
}

std::vector<Bytes> handshake_seeds() {
    Bytes response(sizeof(ConnectionId));
    append(response, an_accept());
    constexpr auto refusal = static_cast<unsigned>(DatagramType::refusal) << 4;
    return {join({{0, hello_with("")}}), join({{answered, hello_with(good_token())}}),
            join({{as_it_is, transmissions(*connect_datagram({}, start), start).at(0)}}),
            join({{to_client, response}}),
            join({{refusal | as_it_is | to_client, encode_closure({CloseCode::kicked, "go"})}})};
}

// TCP's framing and handshake. A piece is one message, or any bytes.

bool run_streams(ByteView input) {
    const Authenticator authenticator = gate_with(false);
    const auto server = accept_stream(authenticator, start), client = connect_stream({}, start);
    Instant now = start;
    std::size_t messages = 0;
    for (const Piece& piece : split(input)) {
        StreamLink& link = piece.has(to_client) ? *client : *server;
        MessageQueue queue;
        piece.has(as_it_is) ? queue.push_bytes(piece.bytes) : queue.push_message(piece.bytes);
        link.handle_bytes(now += pause_before(piece), queue.bytes());
        messages += use(link, piece, now);
        Bytes out;
        link.poll_transmit(now, out, piece.has(elsewhere) ? 0 : stream_window);
    }
    return messages > 0;
}

std::vector<Bytes> stream_seeds() {
    const auto after = [](std::vector<Piece> pieces) {
        for (const Bytes& message : {encode(Ping{1}), encode(Pong{1}), Bytes(12),
                                     encode(Closure{CloseCode::left, "bye"})}) {
            pieces.push_back({pieces[0].control, message});
        }
        return join(pieces);
    };
    constexpr std::uint8_t client = to_client | answered;
    return {after({{answered, hello_with("")}}),
            after({{client, encode(Challenge{})}, {client, an_accept()}})};
}

// Tokens. The pieces are the header and the claims, as if a backend had signed them.

bool run_tokens(ByteView input) {
    std::string text;
    for (const Piece& piece : split(input)) {
        text += text.empty() ? "" : ".";
        text += piece.has(as_it_is) ? std::string(as_text(piece.bytes)) : to_base64url(piece.bytes);
    }
    const Authenticator authenticator = gate_with(true);
    const auto admit = [&](const std::string& token, bool knows) {
        return authenticator.admit({.token = token}, [knows](const Key&) { return knows; });
    };
    (void)credential_of({.token = text});
    require(std::holds_alternative<Closure>(admit(text, false)));
    const auto verdict = admit(text, true);
    if (const auto* refusal = std::get_if<Closure>(&verdict)) {
        require_printable(refusal->reason, max_reason_size);
        return false;
    }
    const auto& first = std::get<Admission>(verdict);
    require_printable(first.subject, max_subject_size);
    require_printable(first.name, max_name_size);
    if (const auto key = split_token(first.resume_key)) {
        const auto again = std::get<Admission>(admit(key->signed_part, true));
        require(again.subject == first.subject && again.room == first.room &&
                again.role == first.role && again.token_id == first.token_id);
    }
    return true;
}

std::vector<Bytes> token_seeds() {
    const auto token = [](const char* header, const char* claims) {
        return join({{0, bytes_of(header)}, {0, bytes_of(claims)}});
    };
    return {token(R"({"alg":"HS256","typ":"JWT"})",
                  R"({"sub":"a","room":"r","exp":2e3,"nbf":5,"aud":["eu"],"role":"spectator"})"),
            token(R"({"alg":"HS256","typ":"fulcrum-resume"})",
                  R"({"sub":"a","room":"r","name":"\u00e9","guest":false,"origin":7})")};
}

}  // namespace

const Target datagrams{"datagrams", run_datagrams, datagram_seeds};
const Target handshake{"handshake", run_handshake, handshake_seeds};
const Target streams{"streams", run_streams, stream_seeds};
const Target tokens{"tokens", run_tokens, token_seeds};

}  // namespace fulcrum::fuzz
