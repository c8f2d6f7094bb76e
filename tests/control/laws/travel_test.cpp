// Controllers get to the same places at any tick rate, and never into the scenery.
#include <fulcrum/physics/world_image.hpp>

#include "tests/control/laws/stage.hpp"

using namespace fulcrum;
using namespace fulcrum::laws;

namespace {

/// They rise eastwards from x = 0, as boxes or as the triangles that a level would have.
void add_stairs(Stage& stage, int count, float rise, float run, bool as_mesh) {
    MeshDef mesh;
    for (int i = 0; i < count; ++i) {
        const float x = run * float(i), y = rise * float(i);
        if (!as_mesh) stage.add(block({30, rise / 2, 30}, {x + 30, y + rise / 2, 0}));
        for (const float height : {y, y + rise}) {
            mesh.vertices.insert(mesh.vertices.end(), {{x, height, -30}, {x, height, 30}});
        }
    }
    const float top = rise * float(count);
    mesh.vertices.insert(mesh.vertices.end(), {{60, top, -30}, {60, top, 30}});
    for (std::uint32_t i = 0; i + 2 < mesh.vertices.size(); i += 2) {
        mesh.triangles.insert(mesh.triangles.end(), {{i, i + 1, i + 2}, {i + 2, i + 1, i + 3}});
    }
    if (as_mesh) stage.add({.type = BodyType::static_, .shape = Mesh::create(mesh).value()});
}

BodyDef hills(Dice& dice, float spacing, float height) {
    HeightFieldDef field{.columns = 41, .rows = 41, .spacing_x = spacing, .spacing_z = spacing};
    for (int i = 0; i < 41 * 41; ++i) field.heights.push_back(-dice.between(0, height));
    return {.type = BodyType::static_, .shape = HeightField::create(field).value()};
}

}  // namespace

TEST_CASE("a character keeps to stairs, and keeps its pace on them", "[stairs]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        const CharacterDef& def = std::get<CharacterDef>(actor.controller);
        const float rise = def.step_height * dice.between(0.3f, 0.75f);
        const float run = rise * dice.between(1.3f, 2.5f);
        const int count = static_cast<int>(4 / run);
        const bool as_mesh = dice.chance(0.5f), runs = dice.chance(0.5f),
                   climbs = dice.chance(0.5f);
        CAPTURE(rise, run, as_mesh, runs, climbs, actor.half.x, actor.body.shape.index());
        stage.add_plane();
        add_stairs(stage, count, rise, run, as_mesh);
        const float top = rise * float(count), end = run * float(count);
        const Vec3 start = climbs ? Vec3{-2, 0, 0} : Vec3{end + 2, top, 0};
        const BodyId body = stage.add(placed(actor.body, start), actor.controller);
        stage.run(0.25f);

        const float angle = dice.between(-0.5f, 0.5f), speed = runs ? def.run_speed : def.speed;
        const Vec3 way{std::cos(angle) * (climbs ? 1.0f : -1.0f), 0, std::sin(angle)};
        stage.hold(body, way, runs ? button::run : 0);
        float air = 0, depth = 0;
        stage.run(3, [&] {
            const Vec3 feet = stage.position(body) - up * actor.half.y;
            const float nosings = rise * ((feet.x + 1.5f * actor.half.x) / run + 1);
            air = std::max(air, feet.y - std::clamp(nosings, 0.0f, top));
            const float tread = std::clamp(rise * std::ceil(feet.x / run), 0.0f, top);
            depth = std::max(depth, tread - feet.y);
        });
        CHECK(air < def.step_height + speed * stage.dt() * rise / run);
        CHECK(depth < 0.03f);
        const Vec3 feet = stage.position(body) - up * actor.half.y;
        CHECK(std::abs(feet.y - (climbs ? top : 0)) < 0.01f);
        const float lost = 3 - (feet.x - start.x) / (way.x * speed);
        CHECK(lost < 0.5f);
        return {{"time lost", up * lost, 0.15f, 0.25f}};
    });
}

TEST_CASE("a character walks up and down a gully whose sides are too steep", "[gully]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        Actor actor = random_character(dice);
        const float radius = actor.half.x, side = dice.between(55, 80) * degree;
        const float climb = dice.between(-35, 35) * degree;
        actor.body.shape = Capsule{radius, radius};
        CAPTURE(side, climb);
        const Quat tilt = from_axis_angle({0, 0, 1}, climb);
        for (const float z : {1.0f, -1.0f}) {
            stage.add_plane(rotate(tilt, Vec3{0, std::cos(side), z * std::sin(side)}));
        }
        actor.body.position = widen(rotate(tilt, up * (radius / std::cos(side))) + up * radius);
        const BodyId body = stage.add(actor.body, actor.controller);
        stage.run(1);
        stage.hold(body, {1, 0, 0});
        stage.run(2);
        CHECK_THAT(stage.state(body).velocity.x, WithinAbs(CharacterDef{}.speed, 0.05));
        stage.hold(body, {});
        stage.run(2);
        CHECK(stage.all_asleep());
        return {{"end", stage.position(body), 0.02f, 0.25f}};
    });
}

TEST_CASE("a character walks over hills to the same place", "[hills]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        CAPTURE(actor.body.shape.index());
        stage.add(hills(dice, 2, dice.between(0, 1)));
        const BodyId body = stage.add(actor.body, actor.controller);
        stage.run(1);
        float depth = 0;
        for (int leg = 0; leg < 4; ++leg) {
            const Vec3 way = dice.offset(0.3f, 1);
            stage.hold(body, way, dice.chance(0.5f) ? button::run : 0);
            stage.run(0.75f, [&] { depth = std::max(depth, stage.depth(body)); });
        }
        stage.hold(body, {});
        stage.run(2);
        CHECK(depth < 0.05f);
        CHECK(stage.all_asleep());
        return {{"end", stage.position(body), 0.1f, 0.4f}};
    });
}

TEST_CASE("a car drives to the same place", "[driving]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor car = random_car(dice);
        const Quat tilt = dice.tilt(10 * degree);
        stage.add_plane(rotate(tilt, up), {}, dice.between(0.3f, 1));
        const BodyId body = stage.add(placed(car.body, {}, tilt), car.controller);
        float distance = 0;
        for (int leg = 0; leg < 5; ++leg) {
            const Vec3 way{dice.between(-1, 1), 0, -dice.between(0.3f, 1)};
            stage.hold(body, way, dice.chance(0.2f) ? button::brake : 0);
            stage.run(1, [&] { distance += length(stage.state(body).velocity) * stage.dt(); });
        }
        return {{"end", stage.position(body), 0.002f * distance + 0.01f, 0.02f * distance + 0.02f}};
    });
}

TEST_CASE("a car's wheels, drawn as it tells of them, roll on the road", "[wheels]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        Actor car = random_car(dice);
        auto& def = std::get<CarDef>(car.controller);
        def.max_speed = dice.between(2, 4) * std::sqrt(car.half.z / 2);
        const Quat tilt = dice.tilt(10 * degree);
        const Vec3 normal = rotate(tilt, up);
        stage.add_plane(normal);
        const BodyId body = stage.add(placed(car.body, {}, tilt), car.controller);
        const float steering = dice.between(-1, 1);
        stage.hold(body, {steering, 0, dice.chance(0.3f) ? 1.0f : -1.0f});
        stage.run(2);

        const BodyState state = stage.state(body);
        const ControlStatus& status = stage.status(body);
        CHECK(status.grounded);
        for (std::size_t i = 0; i < def.wheels.size(); ++i) {
            const WheelState& wheel = status.wheels.at(i);
            const Vec3 hub = def.wheels[i].position - up * wheel.travel;
            const Vec3 arm = rotate(state.rotation, hub - up * def.wheel_radius);
            const Quat turned = state.rotation * from_axis_angle(up, wheel.steering);
            const Vec3 rolling = rotate(turned, Vec3{0, 0, -wheel.spin * def.wheel_radius});
            const Vec3 slip = state.velocity + cross(state.angular_velocity, arm) - rolling;
            CHECK(wheel.contact);
            CHECK(std::abs(dot(narrow(state.position) + arm, normal)) < 0.002f);
            // The tyres of two rear axles scrub sideways in a bend.
            const bool scrubs = def.wheels.size() > 4 && !def.wheels[i].steers;
            const float error = scrubs ? std::abs(unrotate(turned, slip).z) : length(slip);
            CHECK(error < 0.05f * def.max_speed);
        }
        return {};
    });
}

TEST_CASE("a car takes a ramp straight, and lands on its wheels", "[ramp]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        Actor car = random_car(dice);
        const float size = car.half.z / 2, angle = dice.between(5, 15) * degree;
        const float speed = dice.between(14, 22) * std::sqrt(size), half = 4 * size;
        CAPTURE(size, angle, speed);
        std::get<CarDef>(car.controller).max_speed = speed;
        stage.add_plane();
        const Quat tilt = from_axis_angle({1, 0, 0}, angle);
        const Vec3 foot{0, 0, -dice.between(5, 10) * size};
        stage.add(block({half, 0.1f, half}, foot + rotate(tilt, Vec3{0, -0.1f, -half}), tilt));
        car.body.velocity.z = -speed;
        const BodyId body = stage.add(car.body, car.controller);
        stage.hold(body, {0, 0, -1});
        float upright = 1, top = 0;
        stage.run(4, [&] {
            upright = std::min(upright, rotate(stage.state(body).rotation, up).y);
            top = std::max(top, stage.position(body).y);
        });
        CHECK(upright > std::cos(60 * degree));
        CHECK(std::abs(stage.position(body).x) < 0.05f * speed * 4);
        return {{"height", up * top, 0.02f * top, 0.1f * top}};
    });
}

TEST_CASE("a crowd that runs wild in a yard stays in it, and sleeps afterwards", "[yard]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        constexpr float half = 14;
        stage.add(hills(dice, 1, dice.between(0, 0.1f)));
        for (const Vec3 inward : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
            stage.add_plane(inward, inward * -half);
        }
        std::vector<BodyId> actors;
        for (int cell = 0; cell < 9; ++cell) {
            const int row = cell / 3;
            const Vec3 place{9 * float(cell % 3 - 1), 0, 9 * float(row - 1)};
            const Vec3 size{dice.between(0.3f, 2), dice.between(0.1f, 1), dice.between(0.3f, 2)};
            const int kind = dice.below(6);
            const Quat heading = dice.heading();
            if (kind == 0) {
                const Quat tilt = from_axis_angle({1, 0, 0}, dice.between(0, 1.5f));
                stage.add(block(size, place, heading * tilt));
            } else if (kind == 1) {
                const BodyDef crate{.shape = Box{size}, .mass = dice.magnitude(20, 500)};
                stage.add(placed(crate, place + up * size.y, heading));
            } else {
                Actor actor = kind == 2 ? random_car(dice) : random_character(dice);
                if (kind == 2) actor.body.mass = dice.magnitude(300, 2000);
                actors.push_back(stage.add(placed(actor.body, place, heading), actor.controller));
            }
        }
        for (int leg = 0; leg < 6; ++leg) {
            for (const BodyId actor : actors) {
                const Vec3 way = dice.direction();
                stage.hold(actor, way, std::uint32_t(dice.below(4)) * button::jump);
            }
            stage.run(0.75f);
        }

        Stage restored = stage;
        restored.world = restore_world(save_world(stage.world)).value();
        stage.run(0.25f), restored.run(0.25f);
        CHECK(restored.world.hash() == stage.world.hash());

        for (const BodyId actor : actors) stage.hold(actor, {}, button::brake);
        stage.run(12);
        for (const BodyId actor : actors) {
            CHECK(stage.depth(actor) < 0.03f);
            CHECK(stage.position(actor).y > -0.1f);
        }
        CHECK(stage.all_asleep());
        return {};
    });
}
