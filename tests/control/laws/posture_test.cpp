// However a character crouches or falls, it stays out of the scenery and ends up standing.
#include "tests/control/laws/stage.hpp"

using namespace fulcrum;
using namespace fulcrum::laws;

TEST_CASE("a character goes through any tunnel that it fits, and stands beyond it", "[crouch]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        Actor actor = random_character(dice);
        if (std::holds_alternative<Sphere>(actor.body.shape)) {
            actor.body.shape = Capsule{actor.half.x, 2 * actor.half.x};
            actor.body.position.y = actor.half.y = 3 * actor.half.x;
        }
        const float share = dice.between(0.5f, 0.8f), height = 2 * actor.half.y;
        std::get<CharacterDef>(actor.controller).crouch_height = share;
        const float ceiling = height * dice.between(share + 0.02f, 0.97f);
        CAPTURE(share, ceiling, height, actor.body.shape.index());
        stage.add_plane();
        stage.add(block({2, 1, 30}, {3.5f, ceiling + 1, 0}));
        const BodyId body = stage.add(placed(actor.body, {}, dice.heading()), actor.controller);
        const Vec3 way = rotate(from_axis_angle(up, dice.between(-0.5f, 0.5f)), Vec3{1, 0, 0});
        float depth = 0;
        const auto watch = [&] { depth = std::max(depth, stage.depth(body)); };
        stage.hold(body, way, button::crouch);
        stage.run(1.25f, watch);
        stage.hold(body, way);
        stage.run(0.5f, watch);
        CHECK(stage.status(body).crouching);
        stage.run(3, watch);
        CHECK(depth < 0.01f);
        CHECK_FALSE(stage.status(body).crouching);
        CHECK(shape_bounds(stage.world.body_def(body)->shape).max ==
              shape_bounds(actor.body.shape).max);
        return {{"end", stage.position(body), 0.05f, 0.25f}};
    });
}

TEST_CASE("a character that is flung about a room gets up, and sleeps", "[stun]") {
    check_scene([](Dice& dice, Stage& stage) -> std::vector<Figure> {
        const Actor actor = random_character(dice);
        const float half = actor.half.y * dice.between(2.5f, 6);
        CAPTURE(half, actor.body.shape.index());
        stage.add_plane(rotate(dice.tilt(20 * degree), up), up * -actor.half.x);
        for (const Vec3 inward : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
            stage.add_plane(inward, inward * -half);
        }
        const BodyId body = stage.add(actor.body, actor.controller);
        for (int blow = 0; blow < 3; ++blow) {
            const Vec3 way = dice.direction(), spin = dice.offset(0, 10);
            stage.hold(body, way, dice.chance(0.3f) ? button::crouch : 0);
            stage.run(0.25f * float(1 + dice.below(4)));
            const float seconds = 0.25f * float(1 + dice.below(8));
            stage.stun(body, seconds);
            stage.set_velocity(body, dice.offset(0, 8) + up * 2.0f, spin);
            stage.run(seconds, [&] { CHECK(stage.status(body).stunned); });
        }
        stage.hold(body, {});
        stage.run(5);
        CHECK(rotate(stage.state(body).rotation, up).y > 0.9999f);
        CHECK(stage.status(body) == ControlStatus{.grounded = true});
        CHECK(stage.depth(body) < 0.01f);
        CHECK(stage.all_asleep());
        return {};
    });
}
