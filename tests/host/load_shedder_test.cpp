// The shedder against a model of a room whose costs are known.
#include "host/rooms/load_shedder.hpp"

#include "host/limits.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

/// All in tick periods.
struct Load {
    double stepping = 0;
    double sending = 0;  ///< With nothing shed.
    double rooms = 1;    ///< That are alike, and take turns on one thread.
};

class ModelRoom {
public:
    /// Gives the game's speed, as a share of real time.
    double run(const Load& load, int seconds) {
        double dropped = 0;
        for (int tick = 0; tick < 60 * seconds; ++tick) {
            const LoadShedding& shedding = shedder.shedding();
            const double sending = load.sending * shedding.byte_share / shedding.stride;
            shedder.observe({lateness, load.stepping, sending});
            lateness = std::max(lateness + load.rooms * (load.stepping + sending) - 1, 0.0);
            dropped += std::max(lateness - max_catch_up_ticks, 0.0);
            lateness = std::min<double>(lateness, max_catch_up_ticks);
        }
        return 60 * seconds / (60 * seconds + dropped);
    }

    LoadShedder shedder{60, 60};
    double lateness = 0;
};

TEST_CASE("a room whose step fits keeps time whatever its snapshots cost", "[shedding]") {
    const Load load{GENERATE(0.1, 0.5, 0.9), GENERATE(1.0, 3.0, 15.0)};
    CAPTURE(load.stepping, load.sending);
    ModelRoom room;
    room.run(load, 2);
    CHECK(room.run(load, 60) > 0.99);
    const LoadShedding& shedding = room.shedder.shedding();
    const double spent = load.sending * shedding.byte_share / shedding.stride;
    CHECK(spent > (0.85 - load.stepping) / 3);

    room.run({0.1, 0.1}, 60);
    CHECK_FALSE(room.shedder.is_shedding());
}

TEST_CASE("light rooms that overload a thread together shed too", "[shedding]") {
    ModelRoom room;
    room.run({0.01, 0.03, 50}, 5);
    CHECK(room.run({0.01, 0.03, 50}, 60) > 0.98);

    // Nothing that one room gives up could make these fit.
    room.run({0.01, 0.03, 200}, 10);
    CHECK(room.shedder.shedding() == LoadShedding{.stride = 6});
}

TEST_CASE("nothing is shed for a stall, a load that fits, or a slow step alone", "[shedding]") {
    ModelRoom room;
    for (int stall = 0; stall < 40; ++stall) {
        room.lateness = max_catch_up_ticks;
        CHECK(room.run({0.2, 0.2}, 1) == 1);
        REQUIRE_FALSE(room.shedder.is_shedding());
    }
    CHECK(room.run({0.5, 0.48}, 10) == 1);
    CHECK(room.run({2, 0.1}, 10) < 0.5);
    CHECK_FALSE(room.shedder.is_shedding());
}

}  // namespace
}  // namespace fulcrum::host
