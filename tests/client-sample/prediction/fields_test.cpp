// A client's world has the server's zones and materials.
#include <fulcrum/scene/load.hpp>

#include "tests/client-sample/prediction/drives.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {
namespace {

/// The player steers a boat of 900 kg from the origin.
Scene with_boat(const std::string& bodies) {
    return parse_scene(R"({"bodies": [)" + bodies + R"(], "player": {"spawn_points": [[0, 0.3, 0]],
        "body": {"shape": {"type": "box", "half_extents": [0.9, 0.3, 2]}, "mass": 900,
                 "contact_events": true},
        "controller": {"type": "ship", "max_force": [0, 0, 6000], "max_torque": [1, 6000, 1]}}})")
        .value();
}

Outcome steer(Match& match, Match::Seat& seat) {
    Input input;
    input.set_axis(Axis::z, -1);
    input.set_axis(Axis::yaw, 0.1f);
    seat->set_input(input);
    return follow(match, seat, match.body_of(seat), 4s);
}

void check_foreseen(const Outcome& outcome) {
    CHECK(outcome.path > 5);
    CHECK(outcome.ticks_predicted == outcome.ticks);
    CHECK(outcome.largest_correction < 0.001);
    CHECK(outcome.largest_miss < 0.001);
}

const std::string lake = R"("name": "lake", "sensor": true, "fluid": {"flow": [0.5, 0, 0]},
    "shape": {"type": "box", "half_extents": [300, 5, 300]}, "position": [200, -5, 0])";

}  // namespace

TEST_CASE("a boat is predicted in every kind of zone, and on ground of several materials") {
    const std::string sea = R"({"type": "static", "sensor": true, "shape": {"type": "plane"},
                                "position": [900, 0, 0], "fluid": {}})";
    const std::string ahead = R"(, {"type": "static", "sensor": true, "position": [0, 0, -12],
                                    "shape": {"type": "sphere", "radius": 8}, )";
    const std::string bodies =
        GENERATE_COPY(std::string(sea), R"({"type": "static", )" + lake + '}',
                      R"({"type": "kinematic", "velocity": [0, 0.2, 0], )" + lake + '}',
                      sea + ahead + R"("wind": {"velocity": [30, 0, 0]}})",
                      sea + ahead + R"("gravity": {"strength": 3, "additive": true}})",
                      R"({"type": "static", "shape": {"type": "height_field", "spacing": [100, 8],
            "heights": [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0]],
            "materials": [{"friction": 0.02}, {"friction": 0.3}],
            "cell_materials": [[0], [1], [0], [1], [0], [1], [0], [1], [0]]}})");
    CAPTURE(bodies);
    Scene scene = with_boat(bodies);
    if (GENERATE(false, true)) scene.interest.radius = 40;
    Match match(scene);
    Match::Seat& seat = match.join(predicting());
    match.run(2s);
    check_foreseen(steer(match, seat));
}

TEST_CASE("a client is told of a change to a zone, and predicts by it") {
    Match match(with_boat(R"({"type": "static", )" + lake + '}'));
    Match::Seat& seat = match.join(predicting());
    const BodyId water = match.room().find_body("lake");
    match.run(1s);
    CHECK(seat->body(water)->fluid.value().flow == Vec3{0.5f, 0, 0});
    BodyDef def = match.room().world().body_def(water).value();
    def.fluid = Fluid{400};
    match.room().apply(command::Redefine{water, def}).value();
    match.run(1s);
    CHECK(seat->body(water)->fluid.value().density == 400);
    check_foreseen(steer(match, seat));
}

TEST_CASE("a client's contact events name the part and the material") {
    Match match(with_boat(R"({"type": "static", )" + lake + R"(},
        {"type": "static", "position": [0, 0, -8], "shape": {"type": "compound", "children": [
            {"shape": {"type": "sphere", "radius": 1}, "position": [0, 9, 0]},
            {"shape": {"type": "box", "half_extents": [9, 1, 1]}, "name": "pier", "material": "oak"}]}})"));
    Match::Seat& seat = match.join(predicting());
    steer(match, seat);
    const ContactEvent event = seat.all<ContactEvent>().at(0);
    CHECK(event.part_a + event.part_b == "pier");
    CHECK(event.material_a + event.material_b == "oak");
    CHECK(event.child_a + event.child_b == 1);
}

}  // namespace fulcrum::test
