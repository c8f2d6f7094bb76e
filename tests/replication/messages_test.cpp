// A player's message acts exactly once, or its client is told that it may not have.
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using Names = std::vector<std::string>;

struct MessageLog final : RoomObserver {
    void on_message_from(PlayerId /*sender*/, const CustomMessage& message) override {
        names.push_back(message.name);
    }
    Names names;
};

TEST_CASE("messages act once and in order, however often the connection breaks", "[messages]") {
    const unsigned seed = GENERATE(range(1U, 4U));
    MessageLog log;
    Match match(open_space(), {.seed = seed});
    match.room().add_observer(log);
    Match::Seat& seat =
        match.join({GENERATE(Transport::datagram, Transport::stream), path_with(80ms, 10ms, 0.1)});
    std::mt19937 random(seed);
    Names sent;
    for (int tick = 0; tick < 600; ++tick, match.tick()) {
        const CustomMessage message{std::to_string(tick), std::string(random() % 3000, 'x')};
        if (seat->send(message)) sent.push_back(message.name);
        if (random() % 50 == 0) seat.link->close(CloseCode::connection_lost, "cut");
    }
    REQUIRE(match.run_until([&] { return log.names.size() >= sent.size(); }, 20s));
    match.run(1s);
    CHECK(seat.all<Joined>().size() > 3);
    CHECK(log.names == sent);
    seat->leave();
    CHECK_FALSE(seat->poll_event());
    CHECK(seat.all<MessageUnconfirmed>().empty());
}

TEST_CASE("a message whose seat has gone comes back to its sender", "[messages]") {
    Scene scene = open_space();
    scene.reconnect_grace = 0;
    MessageLog log;
    Match match(std::move(scene));
    match.room().add_observer(log);
    Match::Seat& seat = match.join({Transport::stream, path_with(80ms)});
    REQUIRE(seat->send({"heard"}));
    match.run(1s);
    REQUIRE(seat->send({"cut off", "7"}));
    match.accepted.back()->close(GENERATE(CloseCode::too_slow, CloseCode::kicked), "cut");
    match.run(3s);
    CHECK(log.names == Names{"heard"});
    const auto unconfirmed = seat.all<MessageUnconfirmed>();
    REQUIRE(unconfirmed.size() == 1);
    CHECK((unconfirmed[0].message.name == "cut off" && unconfirmed[0].message.data == "7"));
}

TEST_CASE("a burst of messages waits in the client, which refuses what it cannot hold",
          "[messages]") {
    Scene scene = open_space();
    scene.rules = {"rules.lua", "function on_message() for i = 1, 9e5 do end end"};
    Match match(std::move(scene));
    Match::Seat& seat = match.join();
    std::uint64_t taken = 0;
    while (seat->send({"big", std::string(14000, 'x')})) ++taken;
    CHECK(taken > 64);
    const PlayerId player = seat->room().player;
    CHECK(match.run_until([&] { return match.room().last_handled_message(player) == taken; }, 30s));
    CHECK(match.room().counters().refused(Refusal::overflow) == 0);
    CHECK(seat.all<Disconnected>().empty());
}

}  // namespace
}  // namespace fulcrum::test
