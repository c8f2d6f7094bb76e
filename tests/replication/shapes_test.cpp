// A client holds the shapes of what it sees, and not of all that it has seen.
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

/// Each number gives another. One in four is too large to travel with its body.
Shape debris(std::uint32_t number) {
    const float size = 1 + static_cast<float>(number) / 1024;
    if (number % 4 != 0) return Sphere{size};
    return HeightField::create({30, 30, 1, 1, std::vector<float>(900, size)}).value();
}

TEST_CASE("a client's memory follows what is in view", "[shapes]") {
    const bool recurring = GENERATE(false, true);
    const Transport transport = GENERATE(Transport::datagram, Transport::stream);
    Match match(open_space());
    // The shapes of 6,000 pieces would take 16 MB.
    Match::Seat& seat =
        match.join({transport, path_with(60ms, 10ms, 0.02), {.max_memory = 2 << 20}});

    std::mt19937 random(1);
    std::deque<BodyId> alive;
    for (std::uint32_t n = 0; n < 6000; ++n) {
        const Shape shape = debris(recurring ? static_cast<std::uint32_t>(random() % 200) : n);
        const BodyDef def{.type = BodyType::static_, .shape = shape, .position = {0, 99, 0}};
        alive.push_back(match.room().apply(command::Spawn{{.def = def}}).value().body);
        if (alive.size() > 50) {
            match.room().apply(command::Remove{alive.front()}).value();
            alive.pop_front();
        }
        if (n % 2 == 0) match.tick();
        if (n % 500 != 499) continue;
        const auto has_all = [&] {
            return std::ranges::all_of(
                alive, [&](BodyId id) { return seat->body(id) && seat->body(id)->shape; });
        };
        REQUIRE(match.run_until(has_all, 10s));
    }
    CHECK(seat->state() == ClientState::joined);
    CHECK(seat.all<Joined>().size() == 1);
}

}  // namespace
}  // namespace fulcrum::test
