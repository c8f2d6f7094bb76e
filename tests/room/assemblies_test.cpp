// Seats, prefabs of several bodies, and ragdolls.
#include <random>

#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/room/match.hpp>

#include "tests/room/car_park.hpp"
#include "tests/room/game.hpp"

namespace fulcrum::test {
namespace {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// Two players stand near the car.
struct Park : Game {
    explicit Park(const std::string& more_bodies = {}, const std::string& script = {})
        : Game(script, car_park(more_bodies)) {
        run(60);
    }

    [[nodiscard]] BodyState state(BodyId body) const { return room.world().state(body).value(); }
    [[nodiscard]] BodyDef def(BodyId body) const { return room.world().body_def(body).value(); }
    [[nodiscard]] float upward(BodyId body) const {
        return rotate(state(body).rotation, Vec3{0, 1, 0}).y;
    }

    /// Full throttle, a little to the left.
    void steer(PlayerId player, int ticks, const std::function<void()>& after_each = {}) {
        Input input;
        input.set_axis(Axis::z, -1);
        input.set_axis(Axis::yaw, 0.3f);
        for (int i = 0; i < ticks; ++i) {
            room.receive(player, InputBatch{++batches, room.tick() + 1, {{0, {}, input}}});
            room.step();
            if (after_each) after_each();
        }
    }

    std::uint16_t batches = 0;
    PlayerId ada = join("ada"), bob = join("bob");
    BodyId driver = room.player(ada)->bodies[0], passenger = room.player(bob)->bodies[0];
    BodyId car = room.find_body("car"), dummy = room.find_body("dummy");
};

std::string wall(const std::string& position, const std::string& half_extents) {
    return R"(,{"type": "static", "position": [)" + position +
           R"(], "shape": {"type": "box", "half_extents": [)" + half_extents + "]}}";
}

TEST_CASE("riders keep to their seats, and the car drives as it does without them", "[seats]") {
    Park park, bare;
    REQUIRE(room::drive(park.room, park.driver, park.car).value());
    REQUIRE(room::take_seat(park.room, park.passenger, park.car).value());
    bare.room.apply(command::Remove{bare.driver}).value();
    bare.room.apply(command::SetOwner{bare.car, bare.ada}).value();
    park.steer(park.ada, 180, [&] {
        const BodyState car = park.state(park.car);
        for (const auto& [body, x] : {std::pair(park.driver, -0.4f), {park.passenger, 0.4f}}) {
            const Vec3 arm = rotate(car.rotation, Vec3{x, 0.5f, -0.3f});
            REQUIRE(length(park.state(body).position - (car.position + widen(arm))) < 1e-5);
            REQUIRE(length(park.state(body).velocity - car.velocity -
                           cross(car.angular_velocity, arm)) < 1e-4f);
        }
    });
    bare.steer(bare.ada, 180);
    CHECK(length(park.state(park.car).velocity) > 10);
    CHECK(park.state(park.car).position == bare.state(bare.car).position);
    CHECK(park.room.counters().refused(Refusal::invalid) == 0);

    const Vec3 speed = park.state(park.driver).velocity;
    REQUIRE(room::leave_seat(park.room, park.driver).value());
    CHECK(length(park.state(park.driver).velocity - speed) < 1e-4f);
    CHECK(park.room.body(park.car)->owner == no_player);
    CHECK((park.def(park.driver).type == BodyType::dynamic && park.def(park.driver).mass == 70));
    CHECK(park.def(park.driver).filter == Filter{});
    park.run(1200);
    CHECK((park.state(park.car).asleep && park.state(park.passenger).asleep));
}

TEST_CASE("a rider is put down on free ground, and never through a wall", "[seats]") {
    const std::string left = wall("-1.1, 2, 0", "0.02, 2, 9"),
                      right = wall("1.1, 2, 0", "0.02, 2, 9");
    const std::string ends = wall("0, 2, -2.2", "9, 2, 0.02") + wall("0, 2, 2.2", "9, 2, 0.02");
    const auto exit_from = [](const std::string& walls) -> std::optional<DVec3> {
        Park park(walls);
        REQUIRE(room::drive(park.room, park.driver, park.car).value());
        if (!room::leave_seat(park.room, park.driver).value()) {
            CHECK(room::ride_of(park.room, park.driver));
            return {};
        }
        const DVec3 place = park.state(park.driver).position;
        park.run(30);
        CHECK(length(park.state(park.driver).position - place) < 0.03);
        return place;
    };
    // The car is 1.8 by 4 m, and the rider's radius is 0.3 m.
    const DVec3 open = exit_from("").value();
    CHECK((open.x < -1.2 && open.x > -1.5));
    CHECK_THAT(open.y, WithinAbs(0.9, 0.03));
    CHECK(exit_from(left).value().x > 1.2);
    CHECK(exit_from(wall("0, 1.95, 0", "4, 0.05, 4")).value().x < -1.2);
    CHECK(std::abs(exit_from(left + right).value().z) > 2.3);
    CHECK(exit_from(left + right + ends).value().y > 1.7);
    CHECK_FALSE(exit_from(left + right + ends + wall("0, 2.1, 0", "4, 0.05, 4")));
}

TEST_CASE("among any walls, a rider is put where it fits and could have walked, or stays",
          "[seats]") {
    const unsigned seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    std::mt19937 dice(seed);
    const auto between = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(dice() % 1000) / 1000;
    };
    Game game("", car_park());
    Room& room = game.room;
    const BodyId rider = room.player(game.join("ada"))->bodies[0], car = room.find_body("car");
    REQUIRE(room::drive(room, rider, car).value());
    const Quat heading = from_axis_angle({0, 1, 0}, between(0, 6));
    const Quat tilt = from_axis_angle({0, 0, 1}, between(-0.4f, 0.4f));
    room.apply(command::Teleport{car, {{0, 1, 0}, heading * tilt}}).value();
    const World& world = room.world();
    const Shape shape = world.body_def(rider)->shape;
    const DVec3 seat = world.state(rider)->position;
    for (unsigned walls = 0; walls < 2 * seed;) {
        SceneBody block;
        block.def = {.type = BodyType::static_,
                     .shape = Box{{between(0.02f, 2), between(0.02f, 2), between(0.02f, 0.3f)}},
                     .position = {between(-4, 4), between(0, 4), between(-4, 4)},
                     .rotation = from_axis_angle({0, 1, 0}, between(0, 6))};
        const Pose pose{block.def.position, block.def.rotation};
        if (std::ranges::count(world.overlap(block.def.shape, pose), rider) > 0) continue;
        room.apply(command::Spawn{block}).value();
        ++walls;
    }
    if (!room::leave_seat(room, rider).value()) {
        CHECK((room::ride_of(room, rider) && room.body(car)->owner != no_player && seed > 4));
        return;
    }
    const BodyState out = world.state(rider).value();
    CHECK(world.overlap(shape, {out.position, out.rotation}) == std::vector{rider});
    CHECK(rotate(out.rotation, Vec3{0, 1, 0}).y > 0.9999f);
    // Some point above it, from which it dropped, is in plain sight of the seat.
    const std::array open{rider, car};
    CHECK(std::ranges::any_of(std::array{0.0, 0.9, 1.8}, [&](double lift) {
        const DVec3 above{out.position.x, seat.y + lift, out.position.z};
        return !world.cast_ray({seat, narrow(above - seat)}, {.ignore = open});
    }));
}

TEST_CASE("a rider stands up against the gravity of the place, and not on a lake's bed",
          "[seats]") {
    const std::string zone = R"(,{"type": "static", "sensor": true, "position": [60, 0, 0], )";
    const std::string raft = R"(,{"name": "raft", "type": "static", "position": [60, 2, 0],
        "shape": {"type": "box", "half_extents": [1, 0.1, 1]}, "seats": [{"position": [0, 0.7, 0]}]})";
    const auto exit_in = [&](const std::string& keys) {
        Park park(zone + keys + raft);
        REQUIRE(room::take_seat(park.room, park.driver, park.room.find_body("raft")).value());
        REQUIRE(room::leave_seat(park.room, park.driver).value());
        return park.state(park.driver);
    };
    const std::string pool = R"("shape": {"type": "box", "half_extents": [9, 2, 9]})";
    CHECK_THAT(exit_in(pool + '}').position.y, WithinAbs(0.9, 0.03));
    CHECK_THAT(exit_in(pool + R"(, "fluid": {}})").position.y, WithinAbs(3, 0.03));
    const BodyState sideways = exit_in(
        R"("shape": {"type": "sphere", "radius": 9}, "gravity": {"acceleration": [5, 0, 0]}})");
    CHECK(length(rotate(sideways.rotation, Vec3{0, 1, 0}) - Vec3{-1, 0, 0}) < 1e-5f);
}

TEST_CASE("a rider leaves by the seat's exit, and upright from a car on its roof", "[seats]") {
    Park park;
    REQUIRE(room::drive(park.room, park.driver, park.car).value());
    REQUIRE(room::take_seat(park.room, park.passenger, park.car).value());
    REQUIRE(room::leave_seat(park.room, park.passenger).value());
    CHECK(length(park.state(park.passenger).position - park.state(park.car).position -
                 DVec3{2, 0.5, 1}) < 0.01);

    park.room.apply(command::Teleport{park.car, {{50, 0.3, 0}, {0, 0, 1, 0}}}).value();
    CHECK(park.state(park.driver).position.y < 0);
    REQUIRE(room::leave_seat(park.room, park.driver).value());
    CHECK_THAT(park.state(park.driver).position.y, WithinAbs(0.9, 0.03));
    CHECK_THAT(park.upward(park.driver), WithinAbs(1, 1e-6));
}

TEST_CASE("whatever ends a ride frees the seat and gives the car back", "[seats]") {
    const std::string ending =
        GENERATE("ada:exit()", "ada:respawn()", "ada:kick()", "car:remove()",
                 "ada.body:teleport({9, 1, 9})", "ada.body:remove()", "ada.body:ragdoll()",
                 "ada:ride(room.body('bench'))", "ada.body:set_owner(nil)");
    CAPTURE(ending);
    Park park({}, R"(function on_message()
        local ada, bob, car = room.players()[1], room.players()[2], room.body("car")
        print(ada:drive(car), bob:drive(car), bob:ride(car), ada:ride(car), ada.vehicle == car, bob.seat)
        )" + ending + R"(
        print(ada.exists and ada.vehicle == car, not car.exists or car.owner == nil and bob:drive(car))
        end)");
    park.tell("go");
    park.run(30);
    CHECK(park.lines == Lines{"true false true false true 2", "false true"});
    for (const BodyId body : {park.driver, park.passenger}) {
        if (!park.room.body(body) || room::ride_of(park.room, body)) continue;
        CHECK(park.def(body).type == BodyType::dynamic);
        CHECK(park.state(body).position.y > 0);
    }
}

TEST_CASE("a driver who is cut off keeps the seat while the room holds theirs", "[seats]") {
    Park park;
    REQUIRE(room::drive(park.room, park.driver, park.car).value());
    park.steer(park.ada, 30);
    park.room.disconnect(park.ada);
    park.run(240);
    if (GENERATE(false, true)) park.restart();
    CHECK_FALSE(room::drive(park.room, park.passenger, park.car).value());
    REQUIRE(park.join("ada") == park.ada);
    const float coasting = length(park.state(park.car).velocity);
    park.steer(park.ada, 60);
    CHECK(length(park.state(park.car).velocity) > coasting + 3);

    park.room.disconnect(park.ada);
    park.run(601);
    CHECK_FALSE(park.room.body(park.driver));
    CHECK(park.room.body(park.car)->owner == no_player);
}

TEST_CASE("a bot drives as a person does", "[seats]") {
    Park park({}, R"(function on_message()
        local bot = room.add_bot{}
        bot:drive(room.body("car"))
        bot:hold{z = -1}
        end)");
    park.tell("go");
    park.run(60);
    CHECK(park.lines.empty());
    CHECK(park.state(park.car).velocity.z < -5);
}

/// A level with a lorry in a walled yard, and a loose crate.
const std::string depot = R"(
    "kill_plane": -20,
    "player": {"body": {"shape": {"type": "capsule", "radius": 0.3, "half_height": 0.6}, "mass": 70},
               "spawn_points": [[5, 0.9, 0]], "controller": {"type": "character"}},
    "prefabs": {
      "lorry": {
        "bodies": [{"name": "cab", "shape": {"type": "box", "half_extents": [0.9, 0.3, 2]}, "mass": 1000,
                    "position": [0, 0.65, 0], "controller": {"type": "car"},
                    "seats": [{"position": [-0.4, 0.5, 0]}]},
                   {"name": "trailer", "shape": {"type": "box", "half_extents": [0.5, 0.3, 1]},
                    "mass": 100, "position": [0, 0.3, 3.5]}],
        "joints": [{"type": "ball", "a": "cab", "b": "trailer", "anchor": [0, 0.5, 2.2]}]},
      "depot": {
        "bodies": [{"name": "ground", "type": "static", "position": [0, -1, 0],
                    "shape": {"type": "box", "half_extents": [30, 1, 30]}},
                   {"type": "static", "position": [-1.1, 2, 0],
                    "shape": {"type": "box", "half_extents": [0.02, 2, 9]}},
                   {"name": "crate", "shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]},
                    "position": [9, 0.5, 9]}],
        "instances": [{"prefab": "lorry", "name": "lorry"}]}})";

TEST_CASE("a vehicle of a level takes along only what hangs on it", "[seats]") {
    const bool is_level = GENERATE(false, true);
    Game game(is_level ? "function on_start() room.load_level('depot') end"
                       : "function on_start() room.spawn('depot') end",
              depot);
    Room& room = game.room;
    const auto place = [&](BodyId body) { return room.world().state(body).value().position; };
    const BodyId rider = room.player(game.join("ada"))->bodies[0], cab = room.find_body("lorry"),
                 trailer = room.find_body("lorry.trailer"), crate = room.find_body("crate");
    CHECK(room::parts_of(room, cab).size() == (is_level ? 2 : 5));
    REQUIRE(room::drive(room, rider, cab).value());
    REQUIRE(room::leave_seat(room, rider).value());
    CHECK((place(rider).x > 1.2 && place(rider).y < 1));

    REQUIRE(room::drive(room, rider, cab).value());
    for (const BodyId body : {cab, trailer, crate}) {
        room.apply(command::Teleport{body, {place(body) + DVec3{90, -19, 0}}}).value();
    }
    game.run(120);
    CHECK_FALSE(room.body(crate));
    CHECK(place(room.find_body("ground")) == DVec3{0, -1, 0});
    CHECK(length(place(cab) - DVec3{0, 0.65, 0}) < 0.1);
    CHECK(length(place(trailer) - DVec3{0, 0.3, 3.5}) < 0.1);
    CHECK(room::ride_of(room, rider));
}

TEST_CASE("a player who is a lorry respawns with its trailer", "[seats]") {
    Game game(R"(function on_join(player)
        player.body:remove()
        local cab = room.spawn("lorry", {owner = player, position = {40, 0, 0}})
        player:respawn({0, 0.65, 0})
        print(cab.position.x, cab:part("trailer").position.x)
        end)",
              depot);
    game.join("ada");
    CHECK(game.lines == Lines{"0.0 0.0"});
}

TEST_CASE("a car that no one has driven comes back too, on top of what is in its place",
          "[seats]") {
    Park park;
    park.room.apply(command::Teleport{park.car, {{300, -20.1, 0}}}).value();
    park.room.apply(command::Teleport{park.driver, {{0, 0.9, 0}}}).value();
    park.run(1);
    CHECK(length(park.state(park.car).position - DVec3{0, 0.65 + 3 * 0.6, 0}) < 1e-5);
}

TEST_CASE("a car that is driven off the world comes back, with its riders", "[seats]") {
    Park park;
    const DVec3 home = park.state(park.car).position;
    REQUIRE(room::drive(park.room, park.driver, park.car).value());
    const bool bails_out = GENERATE(false, true);
    park.room.apply(command::Teleport{park.car, {{300, -15, 0}}}).value();
    if (bails_out) REQUIRE(room::leave_seat(park.room, park.driver).value());
    park.restart();
    park.run(120);
    CHECK(length(park.state(park.car).position - home) < 0.01);
    CHECK((room::ride_of(park.room, park.driver) == nullptr) == bails_out);
}

TEST_CASE("a change to a rider holds once it has left its seat", "[seats]") {
    Park park({}, R"(function on_message()
        local ada = room.players()[1]
        ada:drive(room.body("car"))
        ada.body:change({mask = {0, 3}})
        ada.body:change({mass = 50})
        print(ada.body.type, ada:exit(), ada.body.type, ada.body.mass)
        end)");
    park.tell("go");
    CHECK(park.lines == Lines{"kinematic true dynamic 50.0"});
    CHECK(park.def(park.driver).filter.mask == 9);
}

TEST_CASE("a rider cannot be pushed apart from its vehicle", "[seats]") {
    const std::string call = GENERATE("add_impulse", "set_velocity", "move_to");
    Park park({}, "function on_message() room.players()[1].body:" + call + "({0, 9, 0}) end");
    REQUIRE(room::drive(park.room, park.driver, park.car).value());
    park.tell("go");
    REQUIRE(park.lines.size() == 1);
    CHECK_THAT(park.lines[0], ContainsSubstring("is in a seat"));
}

TEST_CASE("misuse of seats, parts and ragdolls is an error that changes nothing", "[seats]") {
    const auto [statement, cause] = GENERATE(table<std::string, std::string>({
        {"ada:drive(room.body('bench'))", "has no controller"},
        {"ada:ride(room.body('ground'))", "has no seats"},
        {"ada:ride(car, 3)", "from 1 to 2"},
        {"ada:drive(ada.body)", "cannot ride on itself"},
        {"ada:exit()", "in a seat"},
        {"room.body('bench'):ride(car)", "static"},
        {"dummy:ride(car)", "has joints"},
        {"dummy:ragdoll()", "part of a prefab"},
        {"room.body('bench'):ragdoll()", "must be dynamic"},
        {"ada.body:ragdoll('gaet')", "no prefab \"gaet\""},
        {"ada.body:get_up()", "has become a ragdoll"},
        {"dummy:hold_pose({left_knee = 1, left_elbo = 1})", "left_elbow"},
        {"dummy:hold_pose({left_knee = {0, 1, 0}})", "only one angle"},
        {"dummy:hold_pose({}, -1)", "stiffness"},
        {"car:hold_pose()", "not part of a prefab"},
        {"dummy:teleport_assembly({0, 2e9, 0})", "position"},
    }));
    Park park({},
              "function on_message() local ada, car, dummy = room.players()[1], "
              "room.body('car'), room.body('dummy') " +
                  statement + " end");
    const std::uint64_t before = park.room.world().hash();
    park.tell("go");
    REQUIRE(park.lines.size() == 1);
    CHECK_THAT(park.lines[0], ContainsSubstring(cause));
    CHECK(park.room.world().hash() == before);
    CHECK(park.room.body(park.car)->owner == no_player);
}

TEST_CASE("the parts of each copy of a prefab are found, moved and removed as one", "[prefabs]") {
    Park park({}, R"(function on_message()
        local one, two = room.spawn("gate", {position = {40, 0, 0}}), room.spawn("gate", {name = "two"})
        local east = room.body("east.flap")
        print(one:part("flap").position.x // 1, two:part("flap").position.x // 1, one:part("lid"))
        print(east:part("leaf").name, east.part_name, east:part_joint("fold") == room.joint("east.fold"))
        two:part("flap"):remove_assembly()
        one:remove()
        print(two.exists, #room.body("flap").parts, #room.body("car").parts)
        end)");
    const std::uint32_t bodies = park.room.world().stats().bodies;
    park.tell("go");
    CHECK(park.lines == Lines{"41.0 1.0 nil", "east flap true", "false 1 1"});
    CHECK(park.room.world().stats().bodies == bodies + 1);

    // The gate was placed a quarter turn round, so it reaches along -z.
    const BodyId leaf = park.room.find_body("east"), flap = park.room.find_body("east.flap");
    CHECK(length(park.state(flap).position - DVec3{20, 1, -1.3}) < 1e-3);
    park.restart();
    REQUIRE(room::teleport_assembly(park.room, flap, {{-30, 5, 7}, {0, 1, 0, 0}}));
    park.run(120);
    CHECK(length(park.state(flap).position - DVec3{-30, 5, 7}) < 1e-3);
    CHECK(length(park.state(leaf).position - DVec3{-29.2, 5, 7}) < 1e-3);
}

TEST_CASE("a ragdoll has its character's size and momentum, and gives it back whole", "[ragdoll]") {
    Park park;
    park.room.apply(command::SetVelocity{park.driver, Vec3{3, 1, 0}}).value();
    const BodyDef before = park.def(park.driver);
    const WorldStats world = park.room.world().stats();
    REQUIRE(room::become_ragdoll(park.room, park.driver, "ragdoll"));
    Vec3 momentum{};
    double low = 9, high = -9;
    for (const auto& part : room::parts_of(park.room, park.driver)) {
        const BodyDef def = park.def(part.id);
        momentum += def.velocity * def.mass;
        low = std::min(low, def.position.y + shape_bounds(def.shape, def.rotation).min.y);
        high = std::max(high, def.position.y + shape_bounds(def.shape, def.rotation).max.y);
    }
    CHECK(length(momentum - Vec3{3, 1, 0} * 70) < 0.01f);
    CHECK_THAT(low, WithinAbs(before.position.y - 0.9, 1e-4));
    CHECK_THAT(high, WithinAbs(before.position.y + 0.9, 1e-4));

    park.steer(park.ada, 600);
    CHECK(park.state(park.driver).position.y < 0.4);
    CHECK(park.state(park.driver).asleep);
    CHECK(park.room.counters().refused(Refusal::invalid) == 0);
    park.restart();
    const DVec3 lying = park.state(park.driver).position;
    REQUIRE(room::get_up(park.room, park.driver).value());
    park.run(10);
    CHECK(length(park.state(park.driver).position - DVec3{lying.x, 0.9, lying.z}) < 0.01);
    CHECK_THAT(park.upward(park.driver), WithinAbs(1, 1e-6));
    CHECK(park.room.control(park.driver)->controller.type() == "character");
    CHECK((park.def(park.driver).mass == 70 &&
           park.def(park.driver).lock_rotation == before.lock_rotation));
    CHECK(park.room.world().stats().bodies == world.bodies);
    CHECK(park.room.world().stats().joints == world.joints);
}

TEST_CASE("a ragdoll's limbs go where it goes, and it stays down without headroom", "[ragdoll]") {
    Park park(wall("60, 1.2, 0", "9, 0.05, 9"));
    const std::uint32_t bodies = park.room.world().stats().bodies;
    REQUIRE(room::become_ragdoll(park.room, park.driver, "ragdoll"));
    park.room.apply(command::Teleport{park.driver, {{60, 0.3, 0}, {1, 0, 0, 1}}}).value();
    park.run(60);
    for (const auto& part : room::parts_of(park.room, park.driver)) {
        CHECK(length(park.state(part.id).position - DVec3{60, 0, 0}) < 1.1);
    }
    CHECK_FALSE(room::get_up(park.room, park.driver).value());
    REQUIRE(park.room.respawn(park.ada));
    CHECK(park.room.world().stats().bodies == bodies);
    REQUIRE(room::become_ragdoll(park.room, park.driver, "ragdoll"));
    park.room.leave(park.ada);
    CHECK(park.room.world().stats().bodies == bodies - 1);
}

TEST_CASE("one who stands quite still collapses at once", "[ragdoll]") {
    Park park;
    BodyDef def = park.def(park.driver);
    const float half = GENERATE(0.5f, 0.9f, 1.3f);
    def.shape = Capsule{.radius = 0.3f, .half_height = half - 0.3f};
    def.position.y = half;
    park.room.apply(command::Redefine{park.driver, def}).value();
    park.run(60);
    REQUIRE(room::become_ragdoll(park.room, park.driver, "ragdoll"));
    park.run(60);
    CHECK(park.state(park.driver).position.y < 0.6 * half);
}

TEST_CASE("one who crouches in a tunnel falls within it", "[ragdoll]") {
    const double roof = GENERATE(1.15, 1.3, 1.5);
    const float heading = GENERATE(0.0f, 1.0f, pi / 2);
    CAPTURE(roof, heading);
    Park park(wall("60, " + std::to_string(roof + 0.02) + ", 0", "9, 0.02, 9") +
              wall("60, 1, 0.52", "9, 1, 0.02") + wall("60, 1, -0.52", "9, 1, 0.02"));
    REQUIRE(hold_input(park.room, park.ada, {.buttons = button::crouch}));
    park.run(5);
    const Pose inside{{60, 0.9, 0}, from_axis_angle({0, 1, 0}, heading)};
    park.room.apply(command::Teleport{park.driver, inside}).value();
    park.run(5);
    REQUIRE(room::become_ragdoll(park.room, park.driver, "ragdoll"));
    park.run(180);
    for (const auto& part : room::parts_of(park.room, park.driver)) {
        CHECK(park.state(part.id).position.y < roof - 0.2);
        CHECK(std::abs(park.state(part.id).position.z) < 0.5);
    }
}

TEST_CASE("a ragdoll of a person's size and weight floats", "[ragdoll]") {
    Game game(
        R"(function on_start() room.spawn("ragdoll", {name = "doll", position = {0, -3, 0}}) end)",
        R"("bodies": [{"type": "static", "sensor": true, "shape": {"type": "plane"}, "fluid": {}}])");
    game.run(900);
    CHECK(game.room.world().state(game.room.find_body("doll"))->position.y > -0.7);
}

TEST_CASE("ragdolls of any size that fall over ledges sleep within 20 s", "[ragdoll]") {
    Game game(R"(
        function on_start()
          for i = 1, 40 do
            local half, x = 0.4 + 0.6 * math.random(), 6 * i
            room.spawn({type = "static", shape = {type = "box", half_extents = {0.7, 0.3, 1}}, position = {x, 0.3, 1.31}})
            room.spawn({shape = {type = "box", half_extents = {0.3, half, 0.3}}, mass = 1 + 99 * math.random(),
                        position = {x, half + 0.7 * math.random(), 0}, velocity = {0, 0, 2 * math.random()}}):ragdoll()
          end
        end)",
              R"("bodies": [{"type": "static", "shape": {"type": "plane"}}])");
    REQUIRE(game.room.world().stats().awake_bodies == 40 * 11);
    game.run(1200);
    CHECK(game.room.world().stats().awake_bodies == 0);
}

TEST_CASE("a ragdoll is drawn as its parts, in its character's colour", "[ragdoll]") {
    Scene scene = scripted("", car_park());
    scene.player->body.extras = R"({"pattern":"checks"})";
    scene.player->body.model = std::make_shared<const Model>(Model{.file = "a.glb", .url = "a"});
    scene.assets.push_back({"a.glb", "a", std::make_shared<const std::string>()});
    Game game(std::move(scene));
    Room& room = game.room;
    const BodyId body = room.player(game.join("ada"))->bodies.at(0);
    room.apply(command::SetProperty{body, "colour", R"("red")"}).value();
    REQUIRE(room::become_ragdoll(room, body, "ragdoll"));
    for (const auto& part : room::parts_of(room, body)) {
        CHECK_FALSE(room::model_of(room, part.id));
        CHECK(room.body(part.id)->extras == room.body(body)->extras);
        Properties expected = room.properties(body);
        if (part.id != body) expected["limb_of"] = std::to_string(body.index);
        CHECK(room.properties(part.id) == expected);
    }
    REQUIRE(room::get_up(room, body).value());
    CHECK(room::model_of(room, body));
}

TEST_CASE("a character stays as it is if the room has no place for its ragdoll", "[ragdoll]") {
    const std::string quota = GENERATE("bodies", "joints");
    Game game("", R"("quotas": {")" + quota + R"(": 5},)" + car_park());
    const BodyId body = game.room.player(game.join("ada"))->bodies[0];
    const WorldStats before = game.room.world().stats();
    CHECK_THAT(room::become_ragdoll(game.room, body, "ragdoll").error().cause,
               ContainsSubstring("quotas." + quota));
    CHECK(game.room.world().stats().bodies == before.bodies);
    CHECK(game.room.world().stats().joints == before.joints);
    CHECK((game.room.control(body) && game.room.world().body_def(body)->mass == 70));
}

TEST_CASE("a ragdoll stands in the pose that it holds, and an arm sags as its spring says",
          "[ragdoll]") {
    Park park;
    const BodyId fresh =
        park.room.spawn(*find_prefab(park.room.scene(), "ragdoll").value(), {{{40, 0, 40}}})
            .value()
            .bodies[0];
    const room::JointAngles pose{{"left_elbow", {pi / 2, 0, 0}}, {"right_shoulder", {0, 0, 0.6f}}};
    REQUIRE(room::hold_pose(park.room, fresh, pose));
    park.run(600);
    CHECK_THAT(park.state(fresh).position.y, WithinAbs(0.97, 0.01));
    const auto angles = [&](std::string_view name) {
        const auto joints = room::joints_of_parts(park.room, fresh);
        const JointId id = std::ranges::find(joints, name, &room::Part<JointId>::name)->id;
        return park.room.world().joint_state(id).value().angles;
    };
    CHECK(length(angles("right_shoulder") - Vec3{0, 0, 0.6f}) < 0.01f);
    // The level forearm has 2 kg at 0.19 m from the elbow, whose spring has 30 N m/rad for each kg.
    CHECK_THAT(pi / 2 - angles("left_elbow").x, WithinRel(2 * 9.81f * 0.19f / (30 * 80), 0.05f));

    REQUIRE(room::hold_pose(park.room, fresh, {}, 0));
    park.run(300);
    CHECK(park.state(fresh).position.y < 0.5);
}

}  // namespace
}  // namespace fulcrum::test
