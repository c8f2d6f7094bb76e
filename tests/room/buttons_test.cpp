// A press or a release is only ever the player's, and none of theirs is lost.
#include <random>

#include <fulcrum/room/storage/checkpoint.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

using States = std::vector<std::uint32_t>;

/// Each change of the first player's buttons, as the rules see it.
class ButtonLog final : public RoomObserver {
public:
    explicit ButtonLog(Room& room) : room_(room) { room.add_observer(*this); }

    void before_step() override {
        const Player* player = room_.player(1);
        if (player && player->input.buttons != player->previous_buttons) {
            states.push_back(player->input.buttons);
        }
    }

    States states;

private:
    Room& room_;
};

Room open_room() {
    return Room::create({.scene = std::make_shared<Scene>(open_space())}).value();
}

void step(Room& room, int ticks) {
    while (ticks-- > 0) room.step();
}

TEST_CASE("a stall or a lost connection lets go of forces, but of no button", "[buttons]") {
    Match match(open_space());
    const ButtonLog log(match.room());
    Match::Seat& seat = match.join({GENERATE(Transport::datagram, Transport::stream)});
    seat->set_input({.buttons = 1 | button::jump | button::boost, .force = {1, 0, 0}});
    match.run(200ms);

    match.stall(seat, 400ms);
    match.run(380ms);
    CHECK(match.room().control(match.body_of(seat))->input == Input{.buttons = button::jump});
    match.run(1s);
    match.accepted.back()->close(CloseCode::too_slow, "");
    match.run(2s);
    REQUIRE(seat.all<Joined>().size() == 2);
    CHECK(match.room().control(match.body_of(seat))->input.force.x == 1);

    seat->set_input({});
    match.run(200ms);
    CHECK(log.states == States{1 | button::jump | button::boost, 0});
}

TEST_CASE("the rules see just the player's presses and releases, on any network", "[buttons]") {
    const std::uint64_t seed = GENERATE(range(1U, 9U));
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    CAPTURE(seed, transport);
    std::mt19937_64 random(seed);
    Match match(open_space(), {.seed = seed});
    const ButtonLog log(match.room());
    Match::Seat& seat = match.join({transport, path_with(20ms * seed, 10ms, 0.05)});

    States made;
    Input input;
    for (int round = 0; round < 200; ++round) {
        const auto outage = std::chrono::milliseconds(100 + random() % 600);
        switch (round % 10 == 0 ? random() % 3 : 3) {
            case 0: match.stall(seat, outage), match.run(outage); break;
            case 1: match.network.black_out_until(*seat.link, match.now + outage); break;
            case 2: match.stall_server(outage); break;
            default: break;
        }
        made.push_back(input.buttons ^= 1U << random() % 3);
        // A stick that never rests fills each message with changes that are not of buttons.
        for (std::uint64_t ticks = 4 + random() % 12; ticks > 0; --ticks, match.tick()) {
            input.axes[0] = static_cast<std::int16_t>(random());
            seat->set_input(input);
        }
    }
    match.run(3s);
    CHECK(log.states == made);
}

TEST_CASE("presses that come late and together act one after another", "[buttons]") {
    Room room = open_room();
    const ButtonLog log(room);
    const PlayerId ada = room.join({"ada"}).value();
    room.receive(ada, {1, 1, {{1, {}, {.buttons = 1}}}});
    step(room, 30);
    InputBatch late{2, 9, {{1, {}, {.buttons = 1}}, {3}, {5, {}, {.buttons = 1}}, {7}}};
    for (; late.number < 9; ++late.number, room.step()) room.receive(ada, late);
    CHECK(log.states == States{1, 0, 1, 0});
}

TEST_CASE("a restart keeps the buttons that are held, and those that wait", "[buttons]") {
    Room room = open_room();
    const PlayerId ada = room.join({"ada"}).value();
    room.receive(ada, {1, 9, {{1, {}, {.buttons = 1}}, {8, {}, {.buttons = 3}}}});
    step(room, 2);
    const Bytes file = storage::encode(storage::take_checkpoint(room).value()).value();
    Room restored = storage::restore_room(storage::decode_checkpoint(file).value()).value();
    const ButtonLog log(restored);
    step(restored, 60);
    restored.join({"ada"}).value();
    restored.receive(ada, {1, 63, {{63, {}, {.buttons = 3}}}});
    step(restored, 5);
    CHECK(log.states == States{3});
}

}  // namespace
}  // namespace fulcrum::test
