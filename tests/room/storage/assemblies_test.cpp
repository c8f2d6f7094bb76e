// Seeded sequences of every call on seats, prefabs and ragdolls.
#include <set>

#include <fulcrum/room/assemblies.hpp>

#include "tests/room/car_park.hpp"
#include "tests/room/game.hpp"
#include "tests/room/storage/matches.hpp"

namespace fulcrum::test {
namespace {

const std::string whims = R"(
local function any(list) return list[math.random(#list)] end
local function place() return vec(math.random(-9, 9), math.random(2, 3), math.random(-9, 9)) end
local function vehicle() return any(room.bodies(any({"car", "car", "bench"}))) end
local function thing() return any(room.bodies()) end
local CAR = {name = "car", shape = {type = "box", half_extents = {0.9, 0.3, 2}}, mass = 900,
             controller = {type = "car"}, seats = {{position = {0, 1, 0}}, {position = {0, 1, 1}}}}
local calls = {
  function(p) return p:drive(vehicle()) end,
  function(p) return p:ride(vehicle()) end,
  function(p) return p:exit() end,
  function(p) return p.body:ragdoll(any({"ragdoll", "ragdoll", "gate"})) end,
  function(p) return p.body:get_up() end,
  function(p) return p:respawn() end,
  function(p) return p.body:change({mass = math.random(50, 90)}) end,
  function(p) return p.body:change({shape = {type = "capsule", radius = 0.3, half_height = 0.3 + 0.3 * math.random()}}) end,
  function(p) return p.body:teleport(place()) end,
  function(p) return p.vehicle:remove() end,
  function(p) return p.vehicle:teleport(vec(300, -19.9, 0)) end,
  function() return vehicle():set_velocity(place()) end,
  function() return room.spawn(CAR, {position = place()}) end,
  function() return room.spawn(any({"gate", "ragdoll"}), {position = place()}) end,
  function() return thing():hold_pose({}, math.random(0, 500)) end,
  function() return thing():ride(vehicle()) end,
  function() local t = thing() return t.type == "static" or t:remove() end,
  function() local t = thing() return t.type == "static" or t:remove_assembly() end,
  function() local t = thing() return t.type == "static" or t:teleport_assembly(place()) end,
}
function on_tick()
  local call = math.random(#calls + 6)
  if call > #calls then call = math.random(5) end
  local worked, result = pcall(calls[call], any(room.players()))
  print(call, worked and result ~= false)
end)";

void check_seats(const Room& room) {
    const World& world = room.world();
    for (const BodyId body : world.bodies()) {
        std::set<std::uint32_t> seats;
        for (const BodyId rider : room::riders_of(room, body)) {
            const Ride& ride = *room::ride_of(room, rider);
            const BodyState at = world.state(body).value();
            REQUIRE(seats.insert(ride.seat).second);
            REQUIRE(length(world.state(rider)->position -
                           ride.pose_on({at.position, at.rotation}).position) < 1e-4);
        }
        const BodyInfo& info = *room.body(body);
        const bool is_lent = info.owner != info.made_for;
        if (is_lent) REQUIRE(room::steered_body(room, *room.player(info.owner)) == body);
        REQUIRE((world.body_def(body)->type == BodyType::kinematic) ==
                (room::ride_of(room, body) != nullptr));
    }
}

TEST_CASE("a checkpoint holds the shape that only a ragdoll's character has") {
    Game game("", car_park());
    const Capsule shape{.radius = 0.4f, .half_height = 0.5f};
    const BodyId body =
        game.room.apply(command::Spawn{{.def = {.shape = shape, .position = {9, 1, 9}}}})
            .value()
            .body;
    REQUIRE(room::become_ragdoll(game.room, body, "ragdoll"));
    game.restart();
    REQUIRE(room::get_up(game.room, body).value());
    CHECK(std::get<Capsule>(game.room.world().body_def(body)->shape).radius == shape.radius);
}

TEST_CASE("any sequence of calls on assemblies outlasts restarts, and repeats from its recording") {
    const std::uint64_t seed = GENERATE(range(1U, 7U));
    CAPTURE(seed);
    Game steady(whims, car_park(), seed), restarted(whims, car_park(), seed);
    for (const char* name : {"ada", "bob", "eve"}) steady.join(name), restarted.join(name);
    std::optional<RecordingFile> file;
    for (int tick = 0; tick < 300; ++tick) {
        if (tick == 100) file.emplace(steady.room);
        if (tick % 37 == 36) restarted.restart();
        steady.run(1);
        restarted.run(1);
        check_seats(steady.room);
        REQUIRE(restarted.room.world().hash() == steady.room.world().hash());
    }
    CHECK(restarted.lines == steady.lines);
    for (const char* call : {"1", "2", "3", "4", "5"}) {
        CHECK(std::ranges::count(steady.lines, std::string(call) + " true") > 0);
    }
    const Bytes& bytes = file->finish();
    storage::Recording recording = storage::Recording::open(bytes).value();
    const std::optional<storage::Difference> difference = storage::verify(recording).value();
    CHECK((difference ? difference->cause : "") == "");

    Room shown = storage::open_playback(storage::Recording::open(bytes).value()).value();
    for (int tick = 100; tick < 300; ++tick) shown.step();
    for (const auto& [id, player] : steady.room.players()) {
        for (const BodyId body : player.bodies) {
            const DVec3 place = steady.room.world().state(body)->position;
            const auto is_there = [&](BodyId other) {
                return length(shown.world().state(other)->position - place) < 1e-3;
            };
            CHECK(std::ranges::any_of(shown.player(id)->bodies, is_there));
        }
    }
}

}  // namespace
}  // namespace fulcrum::test
