#include <random>
#include <set>

#include <fulcrum/protocol/udp/udp_acceptor.hpp>

#include "tests/protocol/link/rig.hpp"

namespace fulcrum::protocol::test {
namespace {

const Path home{.remote = {0x20, 0x01, 0x0d, 0xb8, 1}, .port = 1000};
const Path elsewhere{.remote = {0x20, 0x01, 0x0d, 0xb8, 2}, .port = 2000};

/// Both ends, with each datagram carried by hand.
struct Bench {
    struct Sent {
        Path path;
        Bytes bytes;
    };

    std::vector<Sent> sent_by(DatagramLink& link) const {
        std::vector<Sent> sent;
        std::array<std::uint8_t, max_datagram_size> buffer{};
        while (const auto transmit = link.poll_transmit(now, buffer)) {
            sent.push_back({transmit->path, {transmit->bytes.begin(), transmit->bytes.end()}});
        }
        return sent;
    }

    /// Carries the client's next datagram to the acceptor, and any reply back.
    Bytes exchange() {
        Bytes datagram = sent_by(*client).at(0).bytes;
        auto outcome = acceptor.handle_datagram(now, datagram, home);
        if (!outcome.reply.empty()) client->handle_datagram(now, outcome.reply, {});
        server = std::move(outcome.link);
        return datagram;
    }

    void join() {
        for (int i = 0; i < 3; ++i) exchange();
        REQUIRE(server != nullptr);
    }

    Bytes client_says(std::uint32_t number) const {
        client->send_unreliable(numbered(number, 8));
        return sent_by(*client).at(0).bytes;
    }

    Instant now = Instant{} + 1h;
    Authenticator authenticator{{}};
    HandshakeLimiter limiter{now};
    UdpAcceptor acceptor{authenticator, limiter, [](ConnectionId) { return false; }};
    std::unique_ptr<DatagramLink> client = connect_datagram({}, now);
    std::unique_ptr<DatagramLink> server;
};

TEST_CASE_METHOD(Bench, "an unproven address gets no state and no larger reply", "[udp]") {
    const Bytes first = exchange();
    const Bytes with_cookie = sent_by(*client).at(0).bytes;
    const auto is_retried = [&](ByteView datagram, const Path& path) {
        const auto outcome = acceptor.handle_datagram(now, datagram, path);
        return DatagramType{outcome.reply.at(0)} == DatagramType::retry &&
               outcome.reply.size() < datagram.size() && acceptor.pending() == 0;
    };
    CHECK(is_retried(first, home));
    CHECK(is_retried(with_cookie, elsewhere));
    CHECK(acceptor.handle_datagram(now, ByteView(first).first(min_initial_size - 1), home)
              .reply.empty());
    now += handshake_timeout;
    CHECK(is_retried(with_cookie, home));
}

TEST_CASE_METHOD(Bench, "a replayed handshake admits no one", "[udp]") {
    exchange();
    const Bytes initial = exchange();
    CHECK(server == nullptr);
    const Bytes response = acceptor.handle_datagram(now, initial, home).reply;
    CHECK(acceptor.handle_datagram(now, initial, home).reply == response);
    CHECK(acceptor.pending() == 1);
    const Bytes first_packet = exchange();
    REQUIRE(server != nullptr);

    CHECK(acceptor.handle_datagram(now, initial, home).reply != response);
    CHECK(acceptor.handle_datagram(now, first_packet, home).link == nullptr);
    CHECK(acceptor.handle_datagram(now + handshake_timeout, {}, home).reply.empty());
    CHECK(acceptor.pending() == 0);
}

TEST_CASE_METHOD(Bench, "a version mismatch names both versions", "[udp]") {
    Bytes initial = sent_by(*client).at(0).bytes;
    initial[1] = 2;
    Bytes refusal = acceptor.handle_datagram(now, initial, home).reply;
    CHECK(refusal.size() <= initial.size());

    refusal[1] ^= 1U;  // As from someone who has not seen the client's datagram.
    client->handle_datagram(now, refusal, {});
    CHECK(client->closure() == nullptr);
    refusal[1] ^= 1U;
    client->handle_datagram(now, refusal, {});
    CHECK(client->closure()->message() ==
          "the client speaks protocol version 2 and the server version 1 (version_mismatch)");
}

TEST_CASE_METHOD(Bench, "a repeated, altered or stale packet changes only a counter", "[udp]") {
    join();
    const Bytes stale = client_says(0);
    const Bytes late = client_says(1);
    const Bytes packet = client_says(2);
    for (std::size_t i = 0; i < packet.size(); ++i) {
        Bytes altered = packet;
        altered[i] ^= 0x10U;
        server->handle_datagram(now, altered, home);
        server->handle_datagram(now, ByteView(packet).first(i), home);
    }
    CHECK_FALSE(server->receive());
    for (const Bytes* datagram : {&packet, &late, &packet, &late}) {
        server->handle_datagram(now, *datagram, home);
    }
    CHECK(number_of(server->receive().value().bytes) == 2);
    CHECK(number_of(server->receive().value().bytes) == 1);

    for (std::size_t i = 0; i < ReceivedPackets::window; ++i) client_says(3);
    server->handle_datagram(now, client_says(4), home);
    server->handle_datagram(now, stale, home);
    CHECK(number_of(server->receive().value().bytes) == 4);
    CHECK_FALSE(server->receive());
    CHECK(server->stats().datagrams_refused == 2 * packet.size() + 3);
    CHECK(server->is_open());
}

TEST_CASE_METHOD(Bench, "a new address gets only a small probe until it answers", "[udp]") {
    join();
    const Bytes diverted = client_says(0);
    server->handle_datagram(now, diverted, elsewhere);
    std::vector<Bytes> probes;
    for (int i = 0; i < 50; ++i, now += tick) {
        server->send_unreliable(numbered(0, 1000));
        for (const Sent& sent : sent_by(*server)) {
            if (sent.path != home) probes.push_back(sent.bytes);
        }
    }
    REQUIRE(probes.size() == 1);
    CHECK(probes[0].size() <= diverted.size());

    client->handle_datagram(now, probes[0], {});
    for (const Sent& sent : sent_by(*client)) server->handle_datagram(now, sent.bytes, elsewhere);
    server->send_unreliable(numbered(0, 1000));
    CHECK(sent_by(*server).at(0).path == elsewhere);
}

TEST_CASE_METHOD(Bench, "a segment sent again goes under a new nonce", "[udp]") {
    join();
    server->send_reliable(Stream::events, numbered(0, 100));
    std::set<std::uint16_t> numbers;
    int copies = 0;
    for (int i = 0; i < 200; ++i, now += tick) {
        for (const Sent& sent : sent_by(*server)) {
            CHECK(numbers.insert(ByteReader(ByteView(sent.bytes).subspan(1)).read<std::uint16_t>())
                      .second);
            copies += sent.bytes.size() > 100 ? 1 : 0;
        }
    }
    CHECK(copies > 2);
}

TEST_CASE("random frames under the right keys close a link at worst", "[udp]") {
    std::mt19937 random(1);
    int survived = 0;
    for (int round = 0; round < 3000; ++round) {
        UdpLink server(Side::server, {});
        server.establish({}, {});
        server.send_reliable(Stream::events, numbered(0, 3000));
        std::array<std::uint8_t, max_datagram_size> buffer{};
        for (std::uint16_t number = 0; number < 4; ++number) {
            while (server.poll_transmit({}, buffer)) {
            }
            // Small bytes make plausible types, numbers and sizes.
            Bytes packet(7 + random() % 12 + tag_size);
            for (std::uint8_t& byte : packet) byte = random() % 2 == 0 ? 0 : random() % 8;
            ByteWriter header(packet);
            header.write(static_cast<std::uint8_t>(DatagramType::data));
            header.write(ConnectionId{0});
            header.write(number);
            seal({}, number, header.written(), std::span(packet).subspan(header.size()));
            server.handle_datagram({}, packet, {});
            survived += server.is_open() ? 1 : 0;
        }
        REQUIRE(server.stats().datagrams_refused == 0);
        REQUIRE((server.is_open() || !server.closure()->reason.empty()));
    }
    CHECK(survived > 100);
}

}  // namespace
}  // namespace fulcrum::protocol::test
