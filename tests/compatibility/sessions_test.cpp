// What released clients sent, byte for byte, which every later server must still accept. Never
// change a captured file. To add a release's, run `test_compatibility [capture]` in this folder,
// and put its version in the names of the two new files.
#include <filesystem>
#include <fstream>

#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/protocol/udp/udp_acceptor.hpp>

#include <fulcrum/client/core.hpp>
#include "protocol/link/link_messages.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

using namespace fulcrum;
using namespace fulcrum::protocol;
using namespace std::chrono_literals;

namespace {

constexpr std::string_view secret = "the secret of the captured sessions";
constexpr Instant start{1h};
constexpr Duration period = 16'667us;
constexpr int ticks = 40;

/// One line of a file: a datagram, or what was written to a stream. On UDP the first three are the
/// client's first datagram, and the session's keys to the server and to the client.
struct Sent {
    int tick = 0;
    std::size_t heard = 0;  ///< Datagrams that the server had sent, which this may acknowledge.
    Bytes bytes;
};

Authenticator authenticator_for(Transport transport) {
    AuthenticatorDef def{.codecs = {snapshot::packed_codec_id}, .engine_revision = engine_revision};
    // A stream's proof answers a fresh challenge, so only a guest's session can be played again.
    if (transport == Transport::datagram) def.secrets = {std::string(secret)};
    return Authenticator(std::move(def));
}

/// A room, the server's end of one link, and what that link's client has been seen to do.
class ServerSide : private RoomObserver {
public:
    explicit ServerSide(Transport transport) : authenticator(authenticator_for(transport)) {
        server_.room().add_observer(*this);
        if (transport == Transport::stream) stream_ = accept_stream(authenticator, start);
    }

    /// Takes the place of the acceptor, whose keys are fresh each time. Gives who the client is.
    Admission establish(const Initial& initial, const SessionKeys& keys) {
        const auto hello = std::get<Hello>(decode_link_message(initial.hello).value());
        const auto admission =
            std::get<Admission>(authenticator.admit(hello.request, [&](const Key& key) {
                return NoiseHandshake(initial.hello, key).read_first(initial.noise).has_value();
            }));
        udp_ = std::make_shared<UdpLink>(Side::server, start);
        udp_->establish({1, keys, admission}, start);
        return admission;
    }

    void receive(const Sent& sent) {
        const Instant now = start + sent.tick * period;
        if (stream_) return stream_->handle_bytes(now, sent.bytes);
        while (udp_->is_open() && datagrams < sent.heard) {
            udp_->send_unreliable(Bytes(1));
            REQUIRE(!transmit(now).empty());
        }
        udp_->handle_datagram(now, sent.bytes, {});
    }

    std::vector<Bytes> step(int tick) {
        const Instant now = start + tick * period;
        if (link()->is_open() && !std::exchange(admitted_, true)) server_.admit(link());
        server_.tick(now);
        return transmit(now);
    }

    void check_outcome() const {
        CHECK(identity_.name == "Ada");
        CHECK(message_ == R"(hello {"n":1})");
        // 1 kg, under 30 N for 12 ticks, an impulse of 2 N s, and 6 N for 5 ticks.
        CHECK_THAT(last_state_.velocity.x, Catch::Matchers::WithinAbs(6, 1e-4));
        CHECK_THAT(last_state_.velocity.y, Catch::Matchers::WithinAbs(2, 1e-4));
        CHECK_THAT(last_state_.velocity.z, Catch::Matchers::WithinAbs(0.5, 1e-4));
        CHECK(buttons_ == 5);
        CHECK(server_.room().players().empty());
        CHECK(server_.room().counters().refusals == RoomCounters{}.refusals);
        CHECK(link()->stats().datagrams_refused == 0);
        REQUIRE(link()->closure());
        CHECK(link()->closure()->code == CloseCode::left);
    }

    const Authenticator authenticator;
    std::size_t datagrams = 0;

private:
    std::shared_ptr<Link> link() const { return stream_ ? std::shared_ptr<Link>(stream_) : udp_; }

    std::vector<Bytes> transmit(Instant now) {
        std::vector<Bytes> sent;
        if (stream_) stream_->poll_transmit(now, sent.emplace_back(), stream_window);
        std::array<std::uint8_t, max_datagram_size> buffer{};
        while (const auto next = udp_ ? udp_->poll_transmit(now, buffer) : std::nullopt) {
            sent.emplace_back(next->bytes.begin(), next->bytes.end());
            ++datagrams;
        }
        return sent;
    }

    void on_join(const Player& player) override { identity_ = player.identity; }
    void on_message_from(PlayerId, const CustomMessage& message) override {
        message_ += message.name + ' ' + message.data;
    }
    void after_step() override {
        for (const auto& [id, player] : server_.room().players()) {
            last_state_ = server_.room().world().state(player.bodies.at(0)).value();
            buttons_ |= player.input.buttons;
        }
    }

    RoomServer server_{
        Room::create({.scene = std::make_shared<Scene>(test::open_space())}).value()};
    std::shared_ptr<StreamLink> stream_;
    std::shared_ptr<UdpLink> udp_;
    bool admitted_ = false;
    Identity identity_;
    std::string message_;
    BodyState last_state_;
    std::uint32_t buttons_ = 0;
};

std::vector<Sent> read_session(const std::filesystem::path& path) {
    std::vector<Sent> session;
    std::ifstream file(path);
    std::string text;
    for (Sent sent; file >> sent.tick >> sent.heard >> text; session.push_back(sent)) {
        sent.bytes = from_base64url(text).value();
    }
    return session;
}

/// The acceptor must answer the datagram with a cookie, and then with its half of the handshake.
void check_is_answered(const Authenticator& authenticator, Bytes first) {
    constexpr std::ptrdiff_t cookie_offset = 51;
    HandshakeLimiter limiter(start);
    UdpAcceptor acceptor(authenticator, limiter, [](ConnectionId) { return false; });
    const Bytes retry = acceptor.handle_datagram(start, first, {}).reply;
    REQUIRE(retry.size() == 29);
    std::ranges::copy(ByteView(retry).last(20), first.begin() + cookie_offset);
    CHECK(acceptor.handle_datagram(start, first, {}).reply.at(0) == 4);
}

void play(client::Core& client, int tick) {
    if (tick == 8) {
        client.hold_input({.buttons = 5, .force = {30, 0, 0}}, 12);
        client.push({{0, 2, 0}, ForceMode::impulse}).value();
        client.push({{0, 0, 6}}, 5).value();
        client.send({"hello", R"({"n":1})"}).value();
    }
    if (tick == ticks - 4) client.leave();
}

}  // namespace

TEST_CASE("every captured session still has the effect that it had", "[compatibility]") {
    int sessions = 0;
    for (const auto& entry : std::filesystem::directory_iterator(".")) {
        const std::filesystem::path& path = entry.path();
        if (path.extension() != ".udp" && path.extension() != ".tcp") continue;
        CAPTURE(path, ++sessions);
        const std::vector<Sent> session = read_session(path);
        auto next = session.begin();
        ServerSide server(path.extension() == ".udp" ? Transport::datagram : Transport::stream);
        if (path.extension() == ".udp") {
            check_is_answered(server.authenticator, session.at(0).bytes);
            SessionKeys keys;
            std::ranges::copy(session.at(1).bytes, keys.to_server.begin());
            std::ranges::copy(session.at(2).bytes, keys.to_client.begin());
            server.establish(decode_initial(session[0].bytes).value(), keys);
            next += 3;
        }
        for (int tick = 0; tick < ticks; ++tick) {
            for (; next != session.end() && next->tick == tick; ++next) server.receive(*next);
            server.step(tick);
        }
        server.check_outcome();
    }
    CHECK(sessions >= 2);
}

TEST_CASE("capture this client's sessions", "[.capture]") {
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    const bool on_udp = transport == Transport::datagram;
    std::ofstream file(on_udp ? "session.udp" : "session.tcp");
    ServerSide server(transport);
    const auto keep = [&](int tick, ByteView bytes) {
        file << tick << ' ' << server.datagrams << ' ' << to_base64url(bytes) << '\n';
        return Sent{tick, server.datagrams, {bytes.begin(), bytes.end()}};
    };

    const std::string token = on_udp ? sign_token({"ada", "default", 1000}, secret) : "";
    std::shared_ptr<DatagramLink> udp;
    std::shared_ptr<StreamLink> stream;
    client::Core client({.token = token, .name = "Ada", .prediction = {.enabled = on_udp}},
                        [&](const JoinRequest& request, Instant now) -> std::shared_ptr<Link> {
                            if (on_udp) return udp = connect_datagram(request, now);
                            return stream = connect_stream(request, now);
                        });
    client.update(start);
    std::array<std::uint8_t, max_datagram_size> buffer{};
    if (on_udp) {
        const Sent first = keep(0, udp->poll_transmit(start, buffer).value().bytes);
        const Initial initial = decode_initial(first.bytes).value();
        NoiseHandshake noise(initial.hello, split_token(token)->key);
        REQUIRE(noise.read_first(initial.noise));
        Bytes payload{1, 0, 0, 0};
        append(payload, encode(accept_for(server.establish(initial, {}), engine_revision)));
        const Bytes second = noise.write_second(random_key(), payload).value();
        udp->handle_datagram(
            start, encode_reply(DatagramType::response, echo_of(initial.noise), second), {});
        server.establish(initial, noise.split());
        keep(0, noise.split().to_server);
        keep(0, noise.split().to_client);
    }
    for (int tick = 0; tick < ticks; ++tick) {
        const Instant now = start + tick * period;
        play(client, tick);
        client.update(now);
        Bytes written;
        if (stream) stream->poll_transmit(now, written, stream_window);
        if (!written.empty()) server.receive(keep(tick, written));
        while (const auto next = udp ? udp->poll_transmit(now, buffer) : std::nullopt) {
            server.receive(keep(tick, next->bytes));
        }
        for (const Bytes& bytes : server.step(tick)) {
            udp ? udp->handle_datagram(now, bytes, {}) : stream->handle_bytes(now, bytes);
        }
    }
    server.check_outcome();
}
