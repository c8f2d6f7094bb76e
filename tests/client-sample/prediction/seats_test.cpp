#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/scene/load.hpp>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/room/car_park.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

Input full_throttle(float steering) {
    Input input;
    input.set_axis(Axis::z, -1);
    input.set_axis(Axis::yaw, steering);
    return input;
}

}  // namespace

TEST_CASE("a driver's car is predicted, and everyone draws its riders in their seats") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Peer peer = predicting();
    peer.transport = GENERATE(Transport::datagram, Transport::stream);
    Match::Seat &driver = match.join(peer), &passenger = match.join(peer), &watcher = match.join();
    Room& room = match.room();
    const BodyId car = room.find_body("car");
    const std::array riders{match.body_of(driver), match.body_of(passenger)};
    match.run(1s);
    REQUIRE(room::drive(room, riders[0], car).value());
    REQUIRE(room::take_seat(room, riders[1], car).value());
    for (int ticks = 0; driver->own_body()->id != car; ++ticks) {
        REQUIRE(ticks < 10);
        match.tick();
    }
    // Its exact state may come one snapshot after the news.
    match.tick();
    CHECK(driver->own_body()->predicted);
    match.run(1s);
    REQUIRE(passenger->own_body()->id == riders[1]);

    driver->set_input(full_throttle(-0.1f));
    const Outcome outcome = follow(match, driver, car, 3s, [&] {
        for (Match::Seat* seat : {&driver, &passenger, &watcher}) {
            const Pose at = (*seat)->body(car)->pose;
            for (const BodyId rider : riders) {
                const Vec3 place{rider == riders[0] ? -0.4f : 0.4f, 0.5f, -0.3f};
                const DVec3 drawn = (*seat)->body(rider)->pose.position;
                REQUIRE(length(drawn - at.position - widen(rotate(at.rotation, place))) < 1e-5);
            }
        }
    });
    CHECK(outcome.path > 20);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.corrections == 0);
    CHECK(outcome.largest_miss < 1e-4);

    driver->set_input({.buttons = button::brake});
    match.run(4s);
    REQUIRE(room::leave_seat(room, riders[0]).value());
    match.run(1s);
    REQUIRE(driver->own_body()->id == riders[0]);
    driver->set_input(full_throttle(0));
    const Outcome walk = follow(match, driver, riders[0], 1s);
    CHECK((walk.path > 2 && walk.ticks_predicted == walk.ticks));
    CHECK(walk.largest_miss < 1e-3);
}

TEST_CASE("a player's ragdoll is predicted whole, and so is the character that gets up") {
    Match match(parse_scene('{' + car_park() + '}').value());
    Match::Seat& seat = match.join(predicting());
    Room& room = match.room();
    const BodyId body = match.body_of(seat);
    match.run(1s);
    room.apply(command::SetVelocity{body, Vec3{0, 8, 2}}).value();
    REQUIRE(room::become_ragdoll(room, body, "ragdoll"));
    match.run(700ms);
    for (const auto& part : room::parts_of(room, body)) CHECK(seat->body(part.id)->predicted);
    const Outcome fall = follow(match, seat, body, 4s);
    CHECK((fall.path > 2 && fall.ticks_predicted == fall.ticks));
    CHECK(fall.largest_miss < 0.05);

    REQUIRE(room::get_up(room, body).value());
    match.run(1s);
    seat->set_input(full_throttle(0));
    const Outcome walk = follow(match, seat, body, 1s);
    CHECK((walk.path > 2 && walk.corrections == 0));
}

}  // namespace fulcrum::test
