// Scenes of loose bodies.
#include <algorithm>

#include "families.hpp"

namespace fulcrum::search {
namespace {

/// For bodies on one vertical, which meet face to face without bouncing.
void promise_upright_rest(Draft& draft, float drop) {
    draft.scene.promises = {{along_x, along_z}, fall_time(drop) + 0.5f};
    draft.run_to_rest(fall_time(drop));
}

/// Puts a block on a column whose top is at `top`, and raises that.
void add_to_column(Draft& draft, double& top, const Shape& shape, float mass) {
    const double half_height = shape_bounds(shape).max.y;
    draft.add({.shape = shape,
               .position = {0, top + half_height, 0},
               .mass = mass,
               .friction = draft.between(0.2f, 1)});
    top += 2 * half_height;
}

void draw_column(Draft& draft) {
    const float size = draft.choose_size(0.01f, 10), ratio = draft.mass_ratio();
    draft.add_floor(Terrain::level, size);
    // The blocks are of one shape, so that a table's legs stand on a table.
    const Shape shape = draft.block(Vec3{1, draft.between(0.3f, 1), 1} * (size / 2));
    const int count = 2 + draft.below(std::holds_alternative<Compound>(shape) ? 3 : 11);
    double top = 0;
    for (int i = 0; i < count; ++i) add_to_column(draft, top, shape, draft.mass(ratio));
    promise_upright_rest(draft, 0);
}

/// A triangle of bricks, each of which lies on two.
void draw_wall(Draft& draft) {
    const float size = draft.choose_size(0.01f, 10), ratio = draft.mass_ratio();
    const int base = 2 + draft.below(4);
    const Vec3 half = Vec3{1, draft.between(0.4f, 1), draft.between(0.5f, 1)} * (size / 2);
    const double pitch = draft.one_in(2) ? size : 1.05 * size;
    draft.add_floor(Terrain::level, size * static_cast<float>(base));
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i) {
            const DVec3 place{pitch * (i - (base - row - 1) / 2.0), half.y * (2.0 * row + 1), 0};
            draft.add({.shape = Box{half}, .position = place, .mass = draft.mass(ratio)});
        }
    }
    promise_upright_rest(draft, 0);
}

void draw_level_bounce(Draft& draft) {
    const float radius = draft.choose_size(0.01f, 50) / 2;
    const float drop = draft.spread(0.3f, 10);
    const float restitution = draft.one_in(3) ? 1 : draft.between(0.3f, 1);
    draft.add_floor(Terrain::level, radius);
    draft.add({.shape = Sphere{radius},
               .position = {0, double{radius} + drop, 0},
               .mass = draft.least_mass(),
               .restitution = restitution});
    // Bouncing stops abruptly at 1 m/s, so runs are compared only until an impact comes near that.
    float time = fall_time(drop), speed = gravity * time;
    for (int bounces = 0; bounces < 2 && speed > 1.5f; ++bounces) {
        speed *= restitution;
        time += 2 * speed / gravity;
    }
    draft.scene.promises = {{along_x, along_z}, time};
    draft.run_for(10 * fall_time(drop));
}

/// Any shape strikes one face or several. The least offset sends it another way.
void draw_groove_bounce(Draft& draft) {
    draft.choose_size(0.03f, 20);
    const float angle = draft.between(0.1f, 1), drop = draft.spread(0.3f, 10);
    draft.add_slope(angle);
    draft.add_slope(-angle);
    BodyDef body = draft.any_body(1);
    if (draft.one_in(2)) body.shape = Sphere{draft.scene.size / 2};
    body.position.y = drop + bounding_radius(body.shape) / sin_cos(angle).cos;
    body.restitution = draft.one_in(2) ? 1 : draft.between(0.5f, 1);
    draft.add(body);
    draft.run_for(10 * fall_time(drop));
}

/// A weightless ball strikes the end of a row.
void draw_row_of_balls(Draft& draft) {
    const float size = draft.choose_size(0.01f, 5), speed = draft.spread(2, 20);
    const float ratio = draft.one_in(2) ? 1 : draft.mass_ratio();
    const double pitch = size * (1 + draft.spread(0.01f, 0.5f));
    draft.scene.world.gravity = {};
    const int count = 2 + draft.below(5);
    for (int i = 0; i < count; ++i) {
        draft.add({.shape = Sphere{size / 2},
                   .position = {i == 0 ? -size : pitch * i, 0, 0},
                   .velocity = along_x * (i == 0 ? speed : 0),
                   .mass = draft.mass(ratio),
                   .friction = 0,
                   .restitution = 1,
                   .ccd = true});
    }
    const float time = 5 * size / speed + 0.25f;
    // Unequal balls rattle between their neighbours, and each blow magnifies any offset.
    if (ratio == 1) draft.scene.promises = {{along_y, along_z}, time};
    draft.run_for(time);
}

}  // namespace

/// One body tumbles onto the floor, or is hurled at it.
void draw_drop(Draft& draft) {
    const float size = draft.choose_size(0.03f, 40), drop = draft.drop_height(10);
    draft.add_floor(draft.one_in(2) ? Terrain::rough : Terrain::level, 6 * size);
    BodyDef body = draft.any_body(1);
    body.position.y = drop + bounding_radius(body.shape);
    body.velocity = draft.within(draft.natural_speed() / 2);
    body.angular_velocity = draft.within(draft.natural_speed() / size);
    if (draft.one_in(4)) body.velocity.y = -draft.spread(5, 50);
    if (draft.one_in(3)) body.restitution = draft.between(0, 1);
    draft.add(body);
    draft.run_or_damp(fall_time(drop) + 4 * fall_time(size) + 1);
}

/// A plate, a crate or a post falls on its face, or a roller on its side.
void draw_landing(Draft& draft) {
    const float size = draft.choose_size(0.01f, 50), drop = draft.drop_height(30);
    draft.add_floor(Terrain::level, size);
    Vec3 half{draft.between(0.3f, 1), draft.spread(0.1f, 3), draft.between(0.3f, 1)};
    half.y *= std::min(half.x, half.z);
    half *= size / 2 / std::max({half.x, half.y, half.z});
    half.y = std::max(half.y, 0.001f);  // A scene file takes no hull that is much thinner.
    BodyDef body{.shape = draft.block(half),
                 .position = {0, double{half.y} + drop, 0},
                 .mass = draft.least_mass(),
                 .friction = draft.one_in(8) ? 0 : draft.between(0.1f, 1)};
    if (draft.one_in(5)) {
        const float radius = size * draft.between(0.1f, 0.4f);
        body.shape = draft.bar(size / 2, radius);
        body.position.y = double{radius} + drop;
        body.rotation = from_axis_angle(along_z, pi / 2);
    }
    draft.add(body);
    promise_upright_rest(draft, drop);
}

/// A block that is too low to tip, or a ball, is pushed down a slope or along a floor.
void draw_slide(Draft& draft) {
    const float size = draft.choose_size(0.01f, 50), friction = draft.between(0.2f, 0.8f);
    const float speed = std::min(draft.natural_speed() * draft.between(0.5f, 2), 5.0f);
    // Near the angle of repose, the least change to the slope decides how far a block goes.
    const bool steep = draft.one_in(4), level = !steep && draft.one_in(2);
    const float grade = level ? 0 : steep ? draft.between(1.5f, 2) : draft.between(0, 0.5f);
    const float angle = arc_tangent(grade * friction, 1);
    const float braking = gravity * sin_cos(angle).cos * friction * (1 - grade);
    const float time = steep ? 1 : std::max(speed / braking, 0.5f);
    level ? draft.add_floor(Terrain::level, size + speed * time, friction)
          : draft.add_slope(angle, friction);

    const bool rolls = draft.one_in(3);
    const Vec3 half = Vec3{1, rolls ? 1 : draft.between(0.2f, 0.6f), 1} * (size / 2);
    const Quat tilt = from_axis_angle(along_z, -angle);
    draft.add({.shape = rolls ? Sphere{half.y} : draft.block(half),
               .position = widen(rotate(tilt, along_y * half.y)),
               .rotation = tilt,
               .velocity = rotate(tilt, along_x * speed),
               .mass = draft.least_mass(),
               .friction = friction});
    draft.scene.promises = {{along_z}, time};
    rolls || steep ? draft.run_for(time) : draft.run_to_rest(time);
}

void draw_stack(Draft& draft) {
    draft.one_in(3) ? draw_wall(draft) : draw_column(draft);
}

/// A heavy block is set down or dropped on a few light ones, which are wider.
void draw_heavy_on_light(Draft& draft) {
    const float size = draft.choose_size(0.01f, 30);
    const float drop = draft.one_in(4) ? 0 : draft.drop_height(5);
    draft.add_floor(Terrain::level, size);
    double top = 0;
    for (int layers = 1 + draft.below(3); layers > 0; --layers) {
        const Box slab{Vec3{1, draft.between(0.2f, 1), 1} * (size / 2)};
        add_to_column(draft, top, slab, draft.least_mass());
    }
    top += drop;
    const Shape heavy = draft.block(Vec3{1, 1, 1} * (size * draft.between(0.25f, 0.5f)));
    add_to_column(draft, top, heavy, draft.least_mass() * draft.spread(5, 1000));
    promise_upright_rest(draft, drop);
}

void draw_bounce(Draft& draft) {
    std::array{draw_level_bounce, draw_groove_bounce, draw_row_of_balls}[draft.below(3)](draft);
}

/// Bodies of all shapes fall on each other.
void draw_heap(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10), ratio = draft.mass_ratio();
    draft.add_floor(draft.one_in(2) ? Terrain::rough : Terrain::level, 8 * size);
    const bool bouncy = draft.one_in(4);
    float top = 0;
    for (int count = 3 + draft.below(6); count > 0; --count) {
        BodyDef body = draft.any_body(ratio);
        const float radius = bounding_radius(body.shape);
        body.position = widen(draft.within(size / 3));
        body.position.y = top + radius;
        if (bouncy) body.restitution = draft.between(0, 0.9f);
        top += 2 * radius;
        draft.add(body);
    }
    draft.run_or_damp(2 * fall_time(top) + 0.5f);
}

}  // namespace fulcrum::search
