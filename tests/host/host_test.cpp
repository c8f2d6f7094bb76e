// A whole host in this process, and clients on real sockets.
#include <netinet/in.h>
#include <unistd.h>

#include <future>

#include <fulcrum/client/client.hpp>
#include <fulcrum/host/host.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/link/datagram_link.hpp>
#include <fulcrum/scene/load.hpp>

#include "host/http/router.hpp"
#include "host/net/socket.hpp"
#include "host/rooms/lobby.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

bool eventually(const std::function<bool()>& condition) {
    for (const Instant end = current_time() + 30s; current_time() < end;) {
        if (condition()) return true;
        std::this_thread::sleep_for(2ms);
    }
    return false;
}

class Server {
public:
    explicit Server(HostDef def = {}) {
        set_log_level(LogLevel::off);
        def.port = def.http_port = 0;
        def.threads = 2;
        host_ = Host::create(def).value();
        thread_ = std::thread([this] { host_->run(); });
    }

    ~Server() {
        host_->stop();
        thread_.join();
    }

    template <class Work>
    auto on_loop(Work work) {
        std::packaged_task task([&] { return work(*host_); });
        auto result = task.get_future();
        host_->loop().post(
            [task = std::make_shared<decltype(task)>(std::move(task))] { (*task)(); });
        return result.get();
    }

    std::shared_ptr<HostedRoom> open(const std::string& name,
                                     const char* json = R"({"bodies": []})") {
        const auto scene = std::make_shared<const Scene>(parse_scene(json).value());
        RoomServer room(Room::create({.name = name, .scene = scene}).value());
        return on_loop([&](Host& host) { return host.lobby().open_room(std::move(room)).value(); });
    }

    std::size_t clients() {
        return on_loop([](Host& host) { return host.lobby().client_count(); });
    }

    [[nodiscard]] Endpoint at(const char* address = "127.0.0.1") const {
        return {parse_address(address).value(), host_->game_endpoint().port};
    }

    Host* operator->() { return host_.get(); }

private:
    std::unique_ptr<Host> host_;
    std::thread thread_;
};

/// Its socket is connected, so it hears only from the address that it dialled.
class UdpPlayer {
public:
    explicit UdpPlayer(const Endpoint& server, const std::string& room = "default")
        : link(protocol::connect_datagram({.room = room, .spectate = true}, current_time())),
          server_(server) {
        move_house();
    }

    void move_house() {
        const bool ipv4 = protocol::is_ipv4(server_.address);
        socket_.emplace(
            Socket::bind_udp({parse_address(ipv4 ? "127.0.0.1" : "::1").value()}).value());
        SocketAddress address(server_, !ipv4);
        REQUIRE(connect(socket_->descriptor(), address.get(), address.size) == 0);
    }

    void pump() {
        std::array<std::uint8_t, protocol::max_datagram_size> buffer{};
        for (ssize_t size = 0;
             (size = recv(socket_->descriptor(), buffer.data(), buffer.size(), 0)) > 0;) {
            link->handle_datagram(current_time(), {buffer.data(), static_cast<std::size_t>(size)},
                                  {});
        }
        while (link->receive()) ++heard;
        while (const auto transmit = link->poll_transmit(current_time(), buffer)) {
            send(socket_->descriptor(), transmit->bytes.data(), transmit->bytes.size(), 0);
        }
    }

    /// Waits for some more messages.
    bool hears() {
        return eventually([&, enough = heard + 5] { return pump(), heard >= enough; });
    }

    CloseCode fate() {
        REQUIRE(eventually([&] { return pump(), link->closure() != nullptr; }));
        return link->closure()->code;
    }

    std::unique_ptr<protocol::DatagramLink> link;
    int heard = 0;

private:
    Endpoint server_;
    std::optional<Socket> socket_;
};

constexpr const char* ball_each = R"({"gravity": [0, 0, 0], "bodies": [], "player": {
    "body": {"shape": {"type": "sphere", "radius": 0.5}}, "spawn_points": [[0, 0, 0], [0, 0, 9]]}})";

template <class Work>
auto in_room(HostedRoom& room, Work work) {
    std::packaged_task<std::invoke_result_t<Work, Room&>(Room&)> task(work);
    auto result = task.get_future();
    room.visit([task = std::make_shared<decltype(task)>(std::move(task))](RoomServer* server) {
        (*task)(server->room());
    });
    return result.get();
}

/// Waits until the client has its body, or has been refused.
Client play(const Server& server, const std::string& scheme, const std::string& token = {}) {
    Client client = Client::connect({scheme + to_string(server.at()), {.token = token}}).value();
    REQUIRE(eventually([&] { return client.update(), client.own_body() || client.closure(); }));
    return client;
}

bool has_ipv6() {
    return static_cast<bool>(Socket::bind_udp({parse_address("::1").value()}));
}

TEST_CASE("a server on all addresses replies from the one that was dialled", "[host]") {
    const std::string bind = GENERATE("0.0.0.0", "::");
    if (bind == "::" && !has_ipv6()) return;
    Server server({.bind = bind, .allow_guests = true});
    server.open("default");
    CHECK(UdpPlayer(server.at("127.0.0.1")).hears());
    CHECK(UdpPlayer(server.at("127.0.0.2")).hears());
    if (bind == "::") CHECK(UdpPlayer(server.at("::1")).hears());
}

TEST_CASE("a session survives a change of the client's port", "[host]") {
    Server server;
    server.open("default");
    UdpPlayer player(server.at());
    REQUIRE(player.hears());
    player.move_house();
    CHECK(player.hears());
    CHECK(server.clients() == 1);
}

TEST_CASE("256 players join at once from one address, and leave nothing behind", "[host]") {
    Server server({.max_clients = 256});
    for (int i = 0; i < 4; ++i) server.open("room" + std::to_string(i));
    std::deque<UdpPlayer> players;
    for (int i = 0; i < 256; ++i) players.emplace_back(server.at(), "room" + std::to_string(i % 4));
    REQUIRE(eventually([&] {
        for (UdpPlayer& player : players) player.pump();
        return std::ranges::all_of(players,
                                   [](const UdpPlayer& player) { return player.heard > 0; });
    }));
    CHECK(UdpPlayer(server.at(), "room0").fate() == CloseCode::server_full);

    for (UdpPlayer& player : players) player.link->close(CloseCode::left, "");
    CHECK(eventually([&] {
        for (UdpPlayer& player : players) player.pump();
        return server.clients() == 0;
    }));
}

TEST_CASE("a kick on a real socket revokes the token and the key, and no one else's", "[host]") {
    const std::string scheme = GENERATE("udp://", "tcp://");
    const std::string secret = "an example secret of over 32 bytes";
    const auto token_of = [&](const char* subject) {
        return protocol::sign_token({.subject = subject, .room = "default", .expires = 1LL << 32},
                                    secret);
    };
    Server server({.credentials = {.secret = secret}});
    const auto room = server.open("default", ball_each);
    Client ada = play(server, scheme, token_of("ada"));
    const std::string key = ada.resume_key();

    in_room(*room, [&](Room& inside) { inside.kick(ada.room().player, "too rough"); });
    REQUIRE(eventually([&] { return ada.update(), ada.state() == ClientState::closed; }));
    CHECK(ada.closure()->message() == "too rough (kicked)");
    for (const std::string& credential : {token_of("ada"), key}) {
        const Client again = play(server, scheme, credential);
        REQUIRE(again.closure() != nullptr);
        CHECK(again.closure()->code == CloseCode::revoked);
    }
    CHECK(play(server, scheme, token_of("bob")).state() == ClientState::joined);
}

TEST_CASE("bad commands on a real socket are refused and counted, or clamped", "[host]") {
    const std::string scheme = GENERATE("udp://", "tcp://");
    Server server;
    const auto room = server.open("default", ball_each);
    Client victim = play(server, scheme);
    Client cheat = play(server, scheme);
    const BodyId own = cheat.own_body()->id;
    const BodyId other = victim.own_body()->id;

    const Push shove{{1, 0, 0}, ForceMode::impulse};
    cheat.push(shove, 1, other).value();
    cheat.push(shove, 1, {own.index, own.generation + 1}).value();
    cheat.push({{1e30f, 0, 0}, ForceMode::velocity_change}).value();
    cheat.set_input({.force = {NAN, 0, 0}});
    RoomCounters counters;
    REQUIRE(eventually([&] {
        victim.update();
        cheat.update();
        counters = in_room(*room, [](Room& inside) { return inside.counters(); });
        return counters.clamped > 0 && counters.refused(Refusal::not_finite) > 0;
    }));
    CHECK(counters.refused(Refusal::not_owner) == 1);
    CHECK(counters.refused(Refusal::stale_id) == 1);
    const auto velocity_of = [&](BodyId body) {
        return in_room(*room, [&](Room& inside) { return inside.world().state(body)->velocity; });
    };
    CHECK_THAT(velocity_of(own).x, WithinRel(DirectDef{}.max_impulse, 1e-4f));
    CHECK(velocity_of(other) == Vec3{});
}

TEST_CASE("a room that blocks, fails or closes takes no other with it", "[host]") {
    Server server;
    server.open("default");
    auto troubled = server.open("troubled");
    UdpPlayer bystander(server.at());
    UdpPlayer victim(server.at(), "troubled");
    REQUIRE(victim.hears());

    std::promise<void> release;
    troubled->visit([released = release.get_future().share()](RoomServer*) { released.wait(); });
    CHECK(bystander.hears());
    release.set_value();
    CHECK(victim.hears());

    SECTION("it throws") {
        troubled->visit([](RoomServer*) { throw std::runtime_error("a bug"); });
        CHECK(victim.fate() == CloseCode::internal_error);
    }
    SECTION("it is closed") {
        server.on_loop([](Host& host) {
            host.lobby().close_room("troubled", CloseCode::room_closed, "game over");
        });
        CHECK(victim.fate() == CloseCode::room_closed);
    }
    std::promise<bool> is_gone;
    troubled->visit([&](RoomServer* room) { is_gone.set_value(room == nullptr); });
    CHECK(is_gone.get_future().get());
    CHECK(UdpPlayer(server.at(), "troubled").fate() == CloseCode::no_such_room);
    CHECK(bystander.hears());
    CHECK(eventually([&] { return troubled.use_count() == 1; }));
}

TEST_CASE("a room keeps its ticks while the I/O thread is held up", "[host]") {
    Server server;
    const auto room = server.open("default");
    UdpPlayer player(server.at());
    REQUIRE(player.hears());
    CHECK(server.on_loop([&](Host&) {
        return eventually(
            [&, enough = room->counters().ticks + 10] { return room->counters().ticks >= enough; });
    }));
}

TEST_CASE("a route may answer from a room's task", "[host]") {
    Server server;
    server.open("a b");
    server.on_loop([](Host& host) {
        host.router().add({"POST", "/rooms/{name}",
                           [&host](const HttpRequest& request, const Responder& respond) {
                               host.lobby()
                                   .find_room(request.parameters.at("name"))
                                   ->visit([respond, body = request.body](RoomServer* room) {
                                       respond({.body = body + room->room().name()});
                                   });
                           },
                           100});
    });
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    SocketAddress address(server->http_endpoint(), false);
    REQUIRE(connect(client, address.get(), address.size) == 0);
    const std::string_view requests =
        "POST /rooms/a%20b HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\n"
        "Expect: 100-continue\r\n\r\nroom "
        "POST /rooms/a%20b HTTP/1.1\r\nHost: a\r\nContent-Length: 101\r\n\r\n";
    send(client, requests.data(), requests.size(), 0);
    std::string answer(2000, '\0');
    answer.resize(
        static_cast<std::size_t>(recv(client, answer.data(), answer.size(), MSG_WAITALL)));
    close(client);
    CHECK(answer.starts_with("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK"));
    CHECK_THAT(answer, ContainsSubstring("\r\n\r\nroom a bHTTP/1.1 413 "));
}

}  // namespace
}  // namespace fulcrum::host
