// What is given no input stays where it is, and lets its island sleep.
#include "tests/control/laws/stage.hpp"

using namespace fulcrum;
using namespace fulcrum::laws;

namespace {

/// A flat crate on a car's roof.
BodyDef cargo_for(const Actor& car, float share, Dice& dice) {
    const Vec3 half = scale(car.half, {0.5f, 0.6f, 0.25f});
    const Vec3 place = scale(car.half, {dice.between(-0.2f, 0.2f), 1, dice.between(-0.3f, 0.3f)});
    return {.shape = Box{half},
            .position = car.body.position + widen(place + up * half.y),
            .mass = car.body.mass * share,
            .friction = 2};
}

/// Lets the scene settle, and then checks that these bodies stay put and that all sleep.
std::vector<Figure> check_rest(Stage& stage, const std::vector<BodyId>& bodies) {
    stage.run(4);
    std::vector<Figure> figures;
    for (const BodyId body : bodies)
        figures.push_back({"rest", stage.position(body), 0.01f, 0.05f});
    stage.run(8);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const float creep = length(stage.position(bodies[i]) - figures[i].value);
        CHECK(creep < 0.003f);
    }
    CHECK(stage.all_asleep());
    return figures;
}

}  // namespace

TEST_CASE("riders keep their spots on a turntable", "[turntable]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const bool drives = dice.chance(0.5f), laden = drives && dice.chance(0.5f);
        const Actor actor = drives ? random_car(dice) : random_character(dice);
        const float radius = dice.between(0, 12);
        const float rate = std::min(dice.between(0.1f, 1.5f), std::sqrt(3 / radius));
        const Vec3 spin = up * (dice.chance(0.5f) ? rate : -rate),
                   place = dice.direction() * radius;
        const Vec3 drift = dice.chance(0.3f) ? dice.offset(0, 10) : Vec3{};
        CAPTURE(drives, laden, radius, rate);
        const BodyId disc = stage.add({.type = BodyType::kinematic,
                                       .shape = Box{{20, 0.2f, 20}},
                                       .position = {0, -0.2, 0},
                                       .velocity = drift,
                                       .angular_velocity = spin});
        const Quat heading = dice.heading();
        const auto carried = [&](BodyDef body) {
            body = placed(body, place, heading);
            body.velocity = drift + cross(spin, narrow(body.position));
            body.angular_velocity = spin;
            return body;
        };
        const BodyId rider = stage.add(carried(actor.body), actor.controller);
        if (laden) stage.add(carried(cargo_for(actor, dice.magnitude(0.02f, 0.5f), dice)));

        stage.run(2);
        const Vec3 spot = stage.position_on(rider, disc);
        stage.run(20);
        const float drifted = length(stage.position_on(rider, disc) - spot);
        CHECK(drifted < 0.015f);
        return {{"spot", spot, 0.005f, 0.03f}};
    });
}

TEST_CASE("a parked car stays and sleeps, whatever it carries, tows or stands on", "[parked]") {
    check_scene([](Dice& dice, Stage& stage) {
        const Actor car = random_car(dice);
        const Quat tilt = dice.tilt(20 * degree);
        const Quat rotation = tilt * dice.heading();
        const bool on_board = dice.chance(0.3f);
        const int load = dice.below(4);
        CAPTURE(on_board, load);
        stage.add_plane(rotate(tilt, up), rotate(tilt, up) * (on_board ? -0.2f : 0));
        if (on_board) {
            const BodyDef board{.shape = Box{{2 * car.half.x, 0.1f, 3 * car.half.z}},
                                .position = {0, -0.1, 0},
                                .mass = car.body.mass * dice.magnitude(0.02f, 10),
                                .friction = 1};
            stage.add(placed(board, {}, rotation));
        }
        const BodyId body = stage.add(placed(car.body, {}, rotation), car.controller);
        std::vector bodies{body};
        if (load == 1) {
            const BodyDef crate = cargo_for(car, dice.magnitude(0.01f, 1), dice);
            bodies.push_back(stage.add(placed(crate, {}, rotation)));
        } else if (load == 2) {
            Actor rider = random_character(dice);
            const float share = car.body.mass * dice.magnitude(0.01f, 0.2f) / rider.body.mass;
            rider.body.mass *= share;
            rider.body.shape = Capsule{0.2f * car.half.x, 0.5f * car.half.x};
            rider.body.position.y = 0.72f * car.half.x;
            const Vec3 roof = rotate(rotation, narrow(car.body.position) + up * car.half.y);
            bodies.push_back(stage.add(placed(rider.body, roof), rider.controller));
        } else if (load == 3) {
            const Vec3 hitch = narrow(car.body.position) + Vec3{0, 0, car.half.z};
            const BodyDef sledge{.shape = Box{{car.half.x, hitch.y / 4, car.half.z / 2}},
                                 .position = {0, hitch.y / 4, 2 * car.half.z},
                                 .mass = car.body.mass * dice.magnitude(0.05f, 0.5f),
                                 .friction = 1};
            const BodyId towed = stage.add(placed(sledge, {}, rotation));
            stage.join(BallJoint{}, body, towed, rotate(rotation, hitch));
        }
        return check_rest(stage, bodies);
    });
}

TEST_CASE("characters stand still and sleep, on slopes, on boards and on each other",
          "[standing]") {
    check_scene([](Dice& dice, Stage& stage) {
        const Actor lower = random_character(dice);
        const bool on_board = dice.chance(0.3f), stacked = dice.chance(0.6f);
        const float slope = dice.chance(0.3f) ? 0 : dice.between(0, on_board ? 20 : 40) * degree;
        CAPTURE(on_board, stacked, slope, lower.body.shape.index());
        const Quat tilt = from_axis_angle({0, 0, 1}, slope);
        stage.add_plane(rotate(tilt, up), rotate(tilt, up) * (on_board ? -0.2f : 0));
        if (on_board) {
            const BodyDef board{.shape = Box{{2, 0.1f, 2}},
                                .position = {0, -0.1, 0},
                                .mass = lower.body.mass * dice.magnitude(0.1f, 10),
                                .friction = 1};
            stage.add(placed(board, {}, tilt));
        }
        const float sunk = -shape_bounds(lower.body.shape, conjugate(tilt)).min.y;
        const Vec3 feet = up * (sunk / std::cos(slope) - lower.half.y);
        std::vector bodies{stage.add(placed(lower.body, feet), lower.controller)};
        if (stacked) {
            Actor upper = random_character(dice);
            upper.body.mass = lower.body.mass * dice.magnitude(0.2f, 2);
            upper.body.shape = Capsule{lower.half.x, lower.half.x};
            upper.body.position.y = 2 * lower.half.x;
            const Vec3 aside = dice.offset(0, 0.7f * lower.half.x);
            const Vec3 head = feet + up * (2 * lower.half.y) + aside;
            bodies.push_back(stage.add(placed(upper.body, head), upper.controller));
        }
        std::vector<Figure> figures = check_rest(stage, bodies);
        if (stacked) CHECK(figures[1].value.y > figures[0].value.y + lower.half.y);
        return figures;
    });
}

TEST_CASE("a character rests in a crevice, cannot walk up it, and jumps out", "[crevice]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        const int walls = 2 + dice.below(3);
        const Quat heading = dice.heading();
        for (int i = 0; i < walls; ++i) {
            // The grooves between the walls of a pit are too steep to walk, too.
            const float slope = dice.between(walls == 2 ? 50 : 66, i == 0 ? 90 : 80) * degree;
            const Quat round = from_axis_angle(up, 2 * pi * float(i) / float(walls));
            const Vec3 normal = rotate(heading * round, Vec3{std::sin(slope), std::cos(slope), 0});
            // Each wall lies on the box round the body, which leaves it a short fall.
            const float reach = dot(actor.half, {std::abs(normal.x), normal.y, std::abs(normal.z)});
            stage.add_plane(normal, up * actor.half.y - normal * reach);
        }
        CAPTURE(walls, actor.body.shape.index());
        const BodyId body = stage.add(actor.body, actor.controller);
        stage.run(3);
        const float rest = stage.position(body).y;
        stage.run(2);
        CHECK(stage.all_asleep());

        float top = rest;
        const auto watch = [&] { top = std::max(top, stage.position(body).y); };
        stage.hold(body, {}, button::jump);
        stage.run(2, watch);
        const float shortfall = std::get<CharacterDef>(actor.controller).jump_height - (top - rest);
        CHECK(std::abs(shortfall) < 0.03f);

        top = rest;
        stage.hold(body, dice.direction(), button::run);
        stage.run(2, watch);
        CHECK(stage.depth(body) < 0.02f);
        // A box lodges at a height that depends on how it has turned.
        if (std::holds_alternative<Box>(actor.body.shape)) return {};
        CHECK(top - rest < 0.05f);
        return {{"height", up * rest, 0.01f, 0.01f}};
    });
}
