// What clients are told of characters and cars, and how they foresee a character's every posture.
#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/scene/load.hpp>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/room/car_park.hpp"
#include "tests/support/near.hpp"

namespace fulcrum::test {
namespace {

Input westward(std::uint32_t buttons = 0) {
    Input input{.buttons = buttons};
    input.set_axis(Axis::x, -1);
    input.set_aim(2, 0.3);
    return input;
}

/// As an addition to `car_park`: a box that lies across the way west.
std::string in_the_way(const std::string& keys, double y, double half_height) {
    return R"(, {"type": "static", )" + keys + R"(, "position": [-17, )" + std::to_string(y) +
           R"(, 0], "shape": {"type": "box", "half_extents": [5, )" + std::to_string(half_height) +
           ", 9]}}";
}

}  // namespace

TEST_CASE("a character is predicted in a tunnel, in water, on ice and under another gravity") {
    const auto [bodies, buttons, flags] = GENERATE(table<std::string, std::uint32_t, unsigned>({
        {in_the_way(R"("name": "roof")", 1.7, 0.5), button::crouch, 3},
        {in_the_way(R"("sensor": true, "fluid": {"flow": [0, 0, 0.5]})", 1, 2), 0, 4},
        {in_the_way(R"("friction": 0.02)", 0, 0.05), 0, 1},
        {in_the_way(R"("sensor": true, "gravity": {"acceleration": [0, -9, 3]})", 0, 9), 0, 1},
    }));
    CAPTURE(bodies);
    Scene scene = parse_scene('{' + car_park(bodies) + '}').value();
    scene.player->controller = CharacterDef{.facing = Facing::aim, .crouch_speed = 4.5f};
    Match match(scene);
    Match::Seat &walker = match.join(predicting()), &watcher = match.join();
    const BodyId body = match.body_of(walker);
    match.room().apply(command::Teleport{body, {{-10, 0.9, 3}}}).value();
    match.run(2s);

    walker->set_input(westward(buttons));
    const Outcome entry = follow(match, walker, body, 1s);
    walker->set_input(westward());
    const Outcome inside = follow(match, walker, body, 1s);
    for (const Outcome& outcome : {entry, inside}) {
        CHECK((outcome.path > 2 && outcome.ticks_predicted == outcome.ticks));
        CHECK(outcome.largest_miss < 1e-3);
    }
    CHECK(match.room().control(body)->report.status.flags() == flags);
    CHECK(walker->body(body)->status.flags() == flags);
    CHECK(watcher->body(body)->status.flags() == flags);
    CHECK(std::holds_alternative<Capsule>(*watcher->body(body)->shape));
}

TEST_CASE("once a client has heard of a stun, it foresees the fall and the getting up") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Match::Seat &walker = match.join(predicting()), &watcher = match.join();
    const BodyId body = match.body_of(walker);
    match.room().apply(command::Teleport{body, {{-10, 0.9, 3}}}).value();
    walker->set_input(westward());
    match.run(2s);
    match.room().apply(command::Stun{body, 1.5f}).value();
    match.run(500ms);
    CHECK((walker->body(body)->status.stunned && watcher->body(body)->status.stunned));
    const Outcome outcome = follow(match, walker, body, 2500ms);
    CHECK((outcome.path > 4 && outcome.ticks_predicted == outcome.ticks));
    CHECK(outcome.largest_miss < 0.01);
    for (Match::Seat* seat : {&walker, &watcher}) {
        CHECK((*seat)->body(body)->status == ControlStatus{.grounded = true});
    }
}

TEST_CASE("a driver, a watcher and one who comes late all see a car's wheels") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Match::Seat& driver = match.join(predicting());
    Match::Seat& watcher = match.join({.conditions = path_with(80ms, 10ms, 0.05)});
    const BodyId car = match.room().find_body("car");
    match.room().apply(command::SetController{car, CarDef{.max_speed = 3}}).value();
    match.room().apply(command::Teleport{car, {{50, 0.65, 50}}}).value();
    REQUIRE(room::drive(match.room(), match.body_of(driver), car).value());
    match.run(1s);
    Input input;
    input.set_axis(Axis::z, -1);
    input.set_axis(Axis::yaw, 1);
    driver->set_input(input);
    match.run(4s);
    Match::Seat& late = match.join();
    match.run(500ms);

    const std::vector<WheelState>& truth = match.room().control(car)->report.status.wheels;
    REQUIRE((truth.size() == 4 && truth[0].spin > 5 && truth[0].steering > 0.3f));
    for (Match::Seat* seat : {&driver, &watcher, &late}) {
        const ControlStatus& seen = (*seat)->body(car)->status;
        REQUIRE((seen.grounded && seen.wheels.size() == 4));
        for (std::size_t i = 0; i < 4; ++i) {
            // To within a step of the wire's.
            CHECK(seen.wheels[i].contact);
            CHECK_THAT(seen.wheels[i].spin, WithinAbs(truth[i].spin, 16.0 / 127));
            CHECK_THAT(seen.wheels[i].steering, WithinAbs(truth[i].steering, pi / 2 / 127));
            CHECK_THAT(seen.wheels[i].travel, WithinAbs(truth[i].travel, 0.25 / 127));
        }
    }
}

}  // namespace fulcrum::test
