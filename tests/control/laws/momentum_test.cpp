// Legs and wheels push on the ground as hard as it pushes on them.
#include "tests/control/laws/stage.hpp"

using namespace fulcrum;
using namespace fulcrum::laws;

namespace {

Vec3 level(Vec3 v) {
    return {v.x, 0, v.z};
}

template <class Of>
Vec3 mean_by_mass(const Stage& stage, const std::vector<BodyId>& bodies, const Of& of) {
    Vec3 sum{};
    float mass = 0;
    for (const BodyId body : bodies) {
        sum += of(stage.state(body)) * stage.mass(body);
        mass += stage.mass(body);
    }
    return level(sum / mass);
}

}  // namespace

TEST_CASE("riders do not move the centre of mass that they share with a raft on ice", "[raft]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const bool drives = dice.chance(0.4f), laden = dice.chance(0.3f);
        const int count = 1 + dice.below(3);
        const Actor actor = drives ? random_car(dice) : random_character(dice);
        const float ratio = dice.magnitude(0.1f, 30);
        CAPTURE(drives, laden, count, ratio, actor.body.shape.index());
        stage.add_plane(up, up * -0.4f, 0);
        const BodyId raft = stage.add({.shape = Box{{30, 0.2f, 30}},
                                       .position = {0, -0.2, 0},
                                       .mass = actor.body.mass * ratio});
        std::vector<BodyId> riders, all{raft};
        for (int i = 0; i < count; ++i) {
            const Quat round = from_axis_angle(up, 2 * pi * float(i) / float(count));
            const Vec3 place = rotate(round, Vec3{count == 1 ? 1.0f : 14.0f, 0, 0});
            riders.push_back(
                stage.add(placed(actor.body, place, dice.heading()), actor.controller));
            all.push_back(riders.back());
        }
        if (laden) {
            all.push_back(stage.add({.shape = Box{{1, 0.3f, 1}},
                                     .position = {-20, 0.3, 20},
                                     .mass = actor.body.mass * dice.magnitude(0.1f, 3)}));
        }
        const auto centre = [&] {
            return mean_by_mass(stage, all, [](const BodyState& s) { return narrow(s.position); });
        };
        stage.run(1);
        const Vec3 start = centre(), spot = stage.position_on(riders[0], raft);
        float fastest = 0, fastest_spin = 0;
        const auto watch = [&] {
            const auto velocity = [](const BodyState& s) { return s.velocity; };
            fastest = std::max(fastest, length(mean_by_mass(stage, all, velocity)));
            fastest_spin = std::max(fastest_spin, std::abs(stage.state(raft).angular_velocity.y));
        };
        // Only the first is sure to move; the others may have to keep their places.
        for (const BodyId rider : riders) {
            const Vec3 way = drives ? Vec3{dice.between(-1, 1), 0, -1} : dice.direction();
            if (dice.chance(0.5f) || rider == riders[0]) stage.hold(rider, way);
        }
        stage.run(1, watch);
        for (const BodyId rider : riders) stage.hold(rider, {}, button::brake);
        stage.run(2, watch);

        const float shift = length(centre() - start);
        CHECK(fastest < 0.01f);
        CHECK(shift < 0.02f);
        const Vec3 travel = stage.position_on(riders[0], raft) - spot;
        CHECK(length(travel) > 1);
        // With all at rest on it, any spin that is left is angular momentum from nowhere.
        const float spin_left = std::abs(stage.state(raft).angular_velocity.y);
        CHECK(spin_left <= 0.01f * fastest_spin + 1e-4f);
        // A car at full lock and full throttle is at the limit of its grip, where little decides
        // much.
        return {{"travel", travel, 0.02f, (drives ? 0.1f : 0.05f) * length(travel)}};
    });
}

TEST_CASE("walking moves a trolley on its rail, or a roundabout on its axle, the other way",
          "[guided]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        const bool turns = dice.chance(0.5f);
        const float mass = actor.body.mass * dice.magnitude(0.5f, 20);
        CAPTURE(turns, mass, actor.body.mass);
        const BodyId deck =
            stage.add({.shape = Cylinder{6, 0.2f}, .position = {0, -0.2, 0}, .mass = mass});
        stage.join(turns ? JointKind{HingeJoint{}} : SliderJoint{}, {}, deck, {},
                   turns ? up : Vec3{1, 0, 0});
        const BodyId walker = stage.add(placed(actor.body, {0, 0, 2}), actor.controller);
        stage.run(1);
        stage.hold(walker, {0.5f, 0, 0});
        stage.run(0.5f);

        const BodyState legs = stage.state(walker), ground = stage.state(deck);
        const float own = actor.body.mass *
                          (turns ? cross(narrow(legs.position), legs.velocity).y : legs.velocity.x);
        const float other = mass * (turns ? 18 * ground.angular_velocity.y : ground.velocity.x);
        CHECK(std::abs(own + other) < 0.03f * std::abs(own));
        return {{"velocity", legs.velocity, 0.01f, 0.05f}};
    });
}
