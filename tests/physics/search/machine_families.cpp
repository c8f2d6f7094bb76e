// Scenes of conveyors, rolling resistance, gears and pulleys.
#include <algorithm>

#include "families.hpp"

namespace fulcrum::search {

/// A column stands on a belt that starts under it, or any bodies fall on one.
void draw_conveyor(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10), ratio = draft.mass_ratio();
    const float speed = draft.natural_speed() * draft.spread(0.05f, 2);
    const float friction = draft.between(0.2f, 0.5f);
    draft.add_slope(0, friction);
    draft.scene.bodies[0].surface_velocity = along_x * speed;
    const int count = 1 + draft.below(3);
    const bool column = draft.one_in(2);
    const Vec3 half = Vec3{1, 0.3f, 1} * (size / 2);
    double top = 0;
    for (int i = 0; i < count; ++i) {
        BodyDef body = draft.any_body(ratio);
        if (column) body = {.shape = Box{half}, .mass = body.mass, .friction = 1};
        const double reach = column ? half.y : bounding_radius(body.shape);
        body.position.y = top + reach;
        top += 2 * reach;
        draft.add(body);
    }
    const float time = speed / (friction * gravity) + 10 * fall_time(size);
    if (column) draft.scene.promises = {{along_z}, time};
    draft.run_for(time);
}

/// Round bodies are bowled over a slope that is too gentle for them, and so stop with no damping.
void draw_rolling(Draft& draft) {
    const float size = draft.choose_size(0.02f, 10), ratio = draft.mass_ratio();
    const float resistance = draft.spread(0.03f, 0.4f);
    draft.add_slope(draft.one_in(2) ? 0 : resistance * draft.between(0, 0.4f));
    const bool of_ground = draft.one_in(2);
    if (of_ground) draft.scene.bodies[0].rolling_resistance = resistance;
    const float speed = draft.natural_speed() * draft.spread(0.2f, 2);
    const int count = 1 + draft.below(4);
    for (int i = 0; i < count; ++i) {
        const Shape shape = draft.one_in(2) ? Shape{Sphere{size / 2}} : draft.bar(size, size / 2);
        const Quat lying = from_axis_angle(along_x, pi / 2);
        draft.add({.shape = shape,
                   .position = {1.5 * size * i, 0.6 * size, 0},
                   .rotation = lying,
                   .velocity = along_x * (i == 0 ? speed : 0),
                   .mass = draft.mass(ratio),
                   .rolling_resistance = of_ground ? 0 : resistance});
    }
    // A light body may leave a blow at the speed of the heavy one, and slows at over a third of c
    // g.
    const float time = 3 * (speed + draft.natural_speed()) / (resistance * gravity);
    // A box trips over its edge, or just fails to.
    if (count == 1 && !std::holds_alternative<Box>(draft.scene.bodies[1].shape))
        draft.scene.promises.repeatable_for = time;
    draft.run_to_rest(time);
}

/// A train of wheels, on axes that lie any way. The first is out of balance, and swings the rest.
void draw_gears(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10), ratio = draft.mass_ratio();
    const int count = 2 + draft.below(4);
    const bool parallel = draft.one_in(2);
    for (int i = 0; i < count; ++i) {
        const Vec3 axis = parallel || i == 0 ? along_z : draft.direction();
        const DVec3 anchor{3.0 * size * i, 0, 0};
        const int wheel = draft.add({.shape = draft.block(Vec3{1, 0.4f, 1} * (size / 2)),
                                     .position = anchor - DVec3{i == 0 ? size : 0, 0, 0},
                                     .rotation = draft.rotation(),
                                     .mass = draft.mass(ratio)});
        draft.scene.joints.push_back({HingeJoint{}, no_body, wheel, anchor, axis});
    }
    for (int i = 1; i < count; ++i) {
        const float teeth = draft.spread(0.3f, 3);
        draft.scene.joints.push_back({GearJoint{draft.one_in(4) ? -teeth : teeth}, i - 1, i});
    }
    draft.scene.promises.repeatable_for = 2 * fall_time(size);
    draft.run_for(20 * fall_time(size));
}

/// Two weights hang over a floor, on which the heavier lands. One of them may swing.
void draw_pulley(Draft& draft) {
    const float size = draft.choose_size(0.03f, 5), ratio = draft.mass_ratio();
    const float tackle = draft.one_in(2) ? 1 : draft.spread(0.5f, 3);
    const float height = size * draft.between(1, 3), rope = 12 * height;
    const float aside = draft.one_in(2) ? 0 : rope * draft.between(0, 0.2f);
    draft.add_slope(0);
    const DVec3 up{0, size / 2, 0}, left{0, height, 0}, right{4.0 * size, height, 0};
    const int a = draft.add({.shape = Box{Vec3{1, 1, 1} * (size / 2)},
                             .position = left - DVec3{aside, 0, 0},
                             .mass = draft.mass(ratio)});
    const int b =
        draft.add({.shape = Sphere{size / 2}, .position = right, .mass = draft.mass(ratio)});
    const PulleyJoint pulley{{{0, length(Vec3{aside, rope, 0}) + tackle * rope}},
                             tackle,
                             left + up + DVec3{0, rope, 0},
                             right + up + DVec3{0, rope, 0}};
    const DVec3 anchor = draft.scene.bodies[a].position + up;
    draft.scene.joints.push_back(
        {.kind = pulley, .a = a, .b = b, .anchor = anchor, .span = narrow(right + up - anchor)});
    draft.scene.promises.repeatable_for = fall_time(height - size / 2);
    draft.run_or_damp(10 * fall_time(height));
}

}  // namespace fulcrum::search
