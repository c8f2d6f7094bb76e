// Conveyors, ice, water and planets act alike on every character and car.
#include "tests/control/laws/stage.hpp"

using namespace fulcrum;
using namespace fulcrum::laws;

TEST_CASE("a conveyor carries what stands on it at its own speed", "[conveyor]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const bool drives = dice.chance(0.5f);
        const Actor actor = drives ? random_car(dice) : random_character(dice);
        const Quat tilt = dice.tilt(15 * degree), heading = dice.heading();
        BodyDef belt = placed(block({60, 1, 60}, {0, -1, 0}), {}, tilt);
        belt.surface_velocity = dice.direction();
        belt.surface_velocity *= dice.magnitude(0.02f, 4);
        CAPTURE(drives, length(belt.surface_velocity), actor.body.shape.index());
        stage.add(belt);
        const BodyDef start = drives ? placed(actor.body, {}, tilt * heading)
                                     : placed(actor.body, up * (0.4f * actor.half.x), heading);
        const BodyId body = stage.add(start, actor.controller);
        stage.run(5);
        const Vec3 before = stage.position(body);
        stage.run(4);
        const Vec3 slip =
            stage.position(body) - before - rotate(tilt, belt.surface_velocity) * 4.0f;
        CHECK(length(slip) < 0.02f);
        CHECK(stage.status(body).grounded);
        return {{"slip", slip, 0.01f, 0.02f}};
    });
}

TEST_CASE("a character strafes over any ground as its grip allows", "[grip]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        Actor actor = random_character(dice);
        auto& def = std::get<CharacterDef>(actor.controller);
        def.facing = Facing::aim;
        const float friction = dice.magnitude(0.02f, 2);
        CAPTURE(friction, actor.body.shape.index());
        stage.add_plane(up, {}, friction);
        const BodyId body = stage.add(actor.body, actor.controller);
        const Vec3 way = dice.direction(), look = dice.direction();
        stage.hold(body, way);
        stage.aim(body, look + up * dice.between(-3, 3));
        stage.run(2);
        const float traction = def.acceleration * std::pow(std::min(2 * friction, 1.0f), 1.5f);
        const float gaining = std::min(def.speed / traction, 2.0f);
        const Vec3 end = actor.half.y * up + way * (traction * gaining * (2 - gaining / 2));
        CHECK(length(stage.position(body) - end) < 0.02f);
        CHECK(dot(rotate(stage.state(body).rotation, Vec3{0, 0, -1}), look) > 0.9999f);
        return {{"end", stage.position(body), 0.005f, 0.02f}};
    });
}

TEST_CASE("a character walks into the sea, floats there, and walks out again", "[swimming]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        const float slope = dice.between(15, 40) * degree, height = 2 * actor.half.y;
        CAPTURE(slope, height, actor.body.shape.index());
        stage.add(pool(100, {.density = dice.between(600, 2000)}));
        stage.add_plane({std::sin(slope), std::cos(slope), 0});
        const BodyId body = stage.add(placed(actor.body, up * actor.half.x), actor.controller);
        stage.run(1);
        int changes = 0;
        bool swam = false;
        const auto watch = [&] {
            if (stage.status(body).swimming != swam) ++changes, swam = !swam;
        };
        stage.hold(body, {1, 0, 0});
        stage.run(6, watch);
        stage.hold(body, {});
        stage.run(5, watch);
        const Vec3 afloat = stage.position(body);
        CHECK(std::abs(afloat.y + height / 4) < 0.04f);
        CHECK(stage.all_asleep());

        stage.hold(body, {-1, 0, 0});
        stage.run(8, watch);
        CHECK(stage.position(body).y > actor.half.y);
        CHECK(stage.status(body).grounded);
        CHECK(changes == 2);
        return {{"afloat", afloat, 0.05f, 0.2f}};
    });
}

TEST_CASE("a character or a car goes round a planet, and rests anywhere on it", "[planet]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const bool drives = dice.chance(0.3f);
        Actor actor = drives ? random_car(dice) : random_character(dice);
        if (drives) std::get<CarDef>(actor.controller).max_speed = 5;
        const float radius = drives ? dice.magnitude(8, 30) * actor.half.z : dice.magnitude(3, 50);
        CAPTURE(drives, radius, actor.body.shape.index());
        stage.add({.type = BodyType::static_, .shape = Sphere{radius}});
        stage.add(pull_to_origin(radius + 20));
        const Quat place = dice.tilt(pi);
        const BodyId body =
            stage.add(placed(placed(actor.body, up * radius), {}, place), actor.controller);
        const auto vertical = [&] { return normalize(stage.position(body)); };
        const Vec3 axis = rotate(place, dice.direction());
        const std::uint32_t buttons = dice.chance(0.5f) ? button::run : 0;
        stage.run(1);
        const auto steer = [&] {
            stage.hold(body, drives ? Vec3{0, 0, -1} : cross(axis, vertical()), buttons);
        };
        steer();
        stage.run(3, [&] {
            steer();
            CHECK(stage.status(body).grounded);
        });
        stage.hold(body, {}, button::brake);
        stage.run(5);
        CHECK(dot(rotate(stage.state(body).rotation, up), vertical()) > 0.9999f);
        CHECK(stage.depth(body) < 0.01f);
        CHECK(stage.all_asleep());
        return {{"end", stage.position(body), 0.03f, 0.4f}};
    });
}
