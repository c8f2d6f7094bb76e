// Scenes of fluids, wind, gravity zones, and ground of several materials.
#include "families.hpp"

namespace fulcrum::search {
namespace {

void add_sea(Draft& draft, const Fluid& fluid, double level = 0) {
    draft.add({.type = BodyType::static_,
               .shape = Plane{},
               .position = {0, level, 0},
               .sensor = true,
               .fluid = fluid});
}

/// Stacks bodies of any shape above a height. Densities are in kg/m^3.
void add_column(Draft& draft, double bottom, float least_density, float most_density,
                bool joined = false) {
    const int count = 1 + draft.below(4);
    for (int i = 0; i < count; ++i) {
        BodyDef body = draft.any_body(1);
        body.mass = draft.spread(least_density, most_density) * shape_mass(body.shape).volume;
        const double reach = bounding_radius(body.shape);
        body.position.y = bottom + reach;
        const int added = draft.add(body);
        if (joined && i > 0)
            draft.scene.joints.push_back({BallJoint{}, added - 1, added, {0, bottom, 0}});
        bottom += 2 * reach;
    }
}

}  // namespace

/// A raft falls flat on still water, perhaps under a load.
void draw_raft(Draft& draft) {
    const float size = draft.choose_size(0.1f, 20), density = draft.spread(30, 700);
    add_sea(draft, {});
    const Vec3 half = Vec3{1, draft.between(0.05f, 0.2f), draft.between(0.7f, 1)} * (size / 2);
    const Shape shape = draft.block(half);
    const double height = half.y + draft.drop_height(0.5f);
    const float mass = density * shape_mass(shape).volume;
    draft.add({.shape = shape, .position = {0, height, 0}, .mass = mass});
    if (draft.one_in(2)) {
        draft.add({.shape = Box{half / 4.0f},
                   .position = {0, height + 1.25 * half.y, 0},
                   .mass = mass * draft.spread(0.01f, 0.3f)});
    } else {
        draft.scene.promises = {{along_x, along_z}, 5};
    }
    draft.run_to_rest(18);
}

/// Any bodies, from foam to steel, fall into a river, or into a pool that has a bed.
void draw_flotsam(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10);
    Fluid fluid{.drag = draft.one_in(2) ? 1 : draft.spread(0.05f, 20)};
    const double level = size * draft.spread(0.2f, 5);
    const bool has_bed = draft.one_in(2);
    if (has_bed) {
        draft.add_floor(draft.one_in(2) ? Terrain::level : Terrain::rough, 20 * size);
    } else {
        fluid.flow = along_x * (draft.natural_speed() * draft.between(0, 1));
    }
    add_sea(draft, fluid, level);
    const float height = draft.drop_height(5);
    const bool joined = !has_bed && draft.one_in(2);
    add_column(draft, draft.one_in(4) ? 0 : level + height, 10, 8000, joined);
    if (draft.scene.body_count() == 2)
        draft.scene.promises.repeatable_for = fall_time(height) + fall_time(size);
    draft.run_for(fall_time(height) + 20 * fall_time(size));
}

/// Any bodies, from paper to wood, tumble through a level wind.
void draw_wind(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10);
    draft.add({.type = BodyType::static_,
               .shape = Box{Vec3{1, 1, 1} * 1e4f},
               .sensor = true,
               .wind = Wind{along_x * draft.spread(1, 60)}});
    add_column(draft, 0, 0.5f, 500, draft.one_in(3));
    for (BodyDef& body : std::span(draft.scene.bodies).subspan(1))
        body.angular_velocity = draft.scene.joints.empty() ? draft.within(3) : Vec3{};
    if (draft.scene.body_count() == 2) draft.scene.promises.repeatable_for = fall_time(size);
    draft.run_for(4);
}

/// Bodies are thrown over a planet, on which they land, or which they go round.
void draw_planet(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10), radius = size * draft.spread(3, 30);
    // It lies above y = 0, under which the law of floors looks for bodies.
    const DVec3 centre{0, 50.0 * radius, 0};
    const GravityZone pull{.unit_distance = draft.one_in(2) ? radius : 0};
    draft.add({.type = BodyType::static_,
               .shape = Sphere{40 * radius},
               .position = centre,
               .sensor = true,
               .gravity = pull});
    draft.add({.type = BodyType::static_, .shape = Sphere{radius}, .position = centre});
    draft.scene.floor_reach = unlimited;
    const float height = draft.drop_height(5);
    add_column(draft, radius + height, 200, 2000);
    const Quat side = draft.rotation();
    const float speed = draft.one_in(2) ? 0 : draft.between(0, 0.9f) * std::sqrt(gravity * radius);
    for (BodyDef& body : std::span(draft.scene.bodies).subspan(2)) {
        body.position = centre + widen(rotate(side, narrow(body.position)));
        body.rotation = side * body.rotation;
        body.velocity = rotate(side, along_x * speed);
    }
    if (draft.scene.body_count() == 3) draft.scene.promises.repeatable_for = fall_time(height);
    draft.run_for(fall_time(height) + 6 * fall_time(radius));
}

/// Any bodies are thrown over level ground, each cell of which has one of several materials.
void draw_patchwork(Draft& draft) {
    const float size = draft.choose_size(0.03f, 10), cell = size * draft.spread(0.4f, 4);
    HeightFieldDef field = test::sampled_field(33, cell, [](float, float) { return 0.0f; });
    for (const char* name : {"a", "b", "c", "d"}) {
        const float friction = draft.spread(0.02f, 1.5f);
        field.materials.push_back({name, Material{friction, draft.one_in(3) ? 0.5f : 0}});
    }
    for (int i = 0; i < 32 * 32; ++i)
        field.cell_materials.push_back(static_cast<std::uint8_t>(draft.below(4)));
    MeshDef mesh = test::loose_triangles(field);
    mesh.materials = field.materials;
    for (const std::uint8_t material : field.cell_materials)
        mesh.triangle_materials.insert(mesh.triangle_materials.end(), 2, material);
    draft.add({.type = BodyType::static_,
               .shape = draft.one_in(2) ? Shape{HeightField::create(field).value()}
                                        : Mesh::create(mesh).value()});
    draft.scene.floor_reach = 16 * cell - 2 * size;
    add_column(draft, draft.drop_height(1), 200, 2000);
    const Vec3 velocity = along_x * (draft.natural_speed() * draft.between(0, 1));
    for (BodyDef& body : std::span(draft.scene.bodies).subspan(1)) body.velocity = velocity;
    draft.run_for(12 * fall_time(size));
}

}  // namespace fulcrum::search
