// Materials for each child, triangle and cell: what they do, and how hits name them.
#include <fulcrum/physics/world_image.hpp>

#include "tests/physics/collision/dice.hpp"
#include "zones.hpp"

namespace fulcrum::test {
namespace {

enum class Floor : std::uint8_t { compound, mesh, height_field, mesh_in_compound };

/// Level, with ice where x < 0, and beyond that the body's own material, which is stone.
BodyDef half_frozen(Floor kind) {
    const std::vector<SurfaceMaterial> materials{{"ice", Material{0.05f, 0.8f}}, {}};
    HeightFieldDef field = sampled_field(21, 2, [](float, float) { return 0.0f; });
    MeshDef mesh = loose_triangles(field);
    field.materials = mesh.materials = materials;
    for (int cell = 0; cell < 400; ++cell) field.cell_materials.push_back(cell % 20 < 10 ? 0 : 1);
    for (const auto& [a, b, c] : mesh.triangles) {
        const float x = mesh.vertices[a].x + mesh.vertices[b].x + mesh.vertices[c].x;
        mesh.triangle_materials.push_back(x < 0 ? 0 : 1);
    }
    const Box slab{{10, 1, 20}};
    const std::array<Shape, 4> shapes{
        Compound::create({{slab, {-10, -1, 0}, {}, materials[0].material, {}, "ice", "rink"},
                          {.shape = slab, .position = {10, -1, 0}, .name = "yard"}})
            .value(),
        Mesh::create(mesh).value(), HeightField::create(field).value(),
        Compound::create(
            {{Sphere{}, {0, -9, 0}}, {.shape = Mesh::create(mesh).value(), .name = "rink"}})
            .value()};
    return {.type = BodyType::static_,
            .shape = shapes[static_cast<std::size_t>(kind)],
            .friction = 0.8f,
            .material = "stone"};
}

Floor any_floor() {
    return static_cast<Floor>(GENERATE(range(0, 4)));
}

std::string part_under_ice(Floor kind) {
    return kind == Floor::compound || kind == Floor::mesh_in_compound ? "rink" : "";
}

TEST_CASE("a puck slows on each material as Coulomb says") {
    const Floor kind = any_floor();
    CAPTURE(kind);
    Rig rig;
    rig.add(half_frozen(kind));
    const BodyId puck = rig.add({.shape = Box{{0.1f, 0.02f, 0.1f}},
                                 .position = {-15, 0.02, 0.3},
                                 .velocity = {10, 0, 0},
                                 .friction = 0.2f});
    CHECK(sleeps_within(rig, puck, 6));
    // The pairs have 0.1 and 0.4.
    const double reach = (10 * 10 / (2 * gravity) - 0.1 * 15) / 0.4;
    CHECK_THAT(rig[puck].position.x, WithinAbs(reach, 10 * tick));
}

TEST_CASE("a ball bounces as the material under it says, and the contact names that") {
    const Floor kind = any_floor();
    const bool on_ice = GENERATE(true, false), floor_first = GENERATE(true, false);
    const float speed = GENERATE(3.0f, 300.0f);
    CAPTURE(kind, on_ice, floor_first, speed);
    Rig rig({.gravity = {}, .contact_events = true});
    if (floor_first) rig.add(half_frozen(kind));
    const Compound pair = Compound::create({{.shape = Sphere{0.1f}, .position = {0, 0.3f, 0}},
                                            {.shape = Sphere{0.1f}, .name = "nose"}})
                              .value();
    const BodyId ball = rig.add({.shape = pair,
                                 .position = {on_ice ? -0.5 : 0.5, 1, 0.7},
                                 .velocity = {0, -speed, 0},
                                 .material = "rubber"});
    if (!floor_first) rig.add(half_frozen(kind));
    while (rig.events().contacts.empty() && rig.tick() < 60) rig.step();
    REQUIRE(!rig.events().contacts.empty());
    const ContactEvent event = restore_world(save_world(rig))->events().contacts[0];
    const std::tuple a(event.part_a, event.material_a), b(event.part_b, event.material_b);
    CHECK((event.a == ball ? a : b) == std::tuple("nose", "rubber"));
    CHECK((event.a == ball ? event.child_a : event.child_b) == 1);
    const auto& [part, material] = event.a == ball ? b : a;
    CHECK(material == (on_ice ? "ice" : "stone"));
    if (on_ice) CHECK(part == part_under_ice(kind));
    rig.run(2);
    CHECK_THAT(rig[ball].velocity.y / speed, WithinAbs(on_ice ? 0.8 : 0, 0.01));
}

TEST_CASE("casts and contact points name the part and the material") {
    const Floor kind = any_floor();
    CAPTURE(kind);
    Rig rig;
    rig.add(half_frozen(kind));
    Dice dice(3);
    for (int i = 0; i < 30; ++i) {
        const bool on_ice = i % 2 == 0;
        const DVec3 above{dice.between(0.3f, 19) * (on_ice ? -1 : 1), 1, dice.between(-19, 19)};
        const auto check = [&](const auto& found) {
            CHECK(found.material_name == (on_ice ? "ice" : "stone"));
            CHECK(found.material.friction == (on_ice ? 0.05f : 0.8f));
            if (on_ice) CHECK(found.part == part_under_ice(kind));
        };
        check(rig.cast_ray({above, {0, -2, 0}}).value());
        check(rig.cast_shape({Sphere{0.2f}, {above}, {0, -2, 0}}).value());
        const DVec3 resting{above.x, 0.2, above.z};
        std::vector<ContactPoint> points;
        rig.collide(Sphere{0.2f}, {resting}, 0.01f, {}, points);
        const BodyId ball = rig.add({.shape = Sphere{0.2f}, .position = resting});
        rig.step();
        rig.contacts(ball, points);
        CHECK(points.size() == 2);
        for (const ContactPoint& point : points) check(point);
        rig.destroy_body(ball).value();
    }
}

TEST_CASE("a plank across two materials feels each under its own end") {
    const Floor kind = any_floor();
    CAPTURE(kind);
    Rig rig;
    rig.add(half_frozen(kind));
    const BodyId plank = rig.add({.shape = Box{{3, 0.05f, 0.5f}}, .position = {0, 0.05, 0}});
    rig.run(10);
    rig.set_velocity(plank, {0, 0, 3}).value();
    rig.run(10);
    const float friction = (std::sqrt(0.5f * 0.05f) + std::sqrt(0.5f * 0.8f)) / 2;
    CHECK_THAT(3 - rig[plank].velocity.z, WithinRel(friction * gravity * 10 * tick, 0.03f));
}

TEST_CASE("materials that do not fit their triangles are refused by name") {
    MeshDef mesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}, {{"ice"}}};
    CHECK(Mesh::create(mesh).error().field == "triangle_materials");
    mesh.triangle_materials = {1};
    CHECK(Mesh::create(mesh).error().field == "triangle_materials[0]");
    mesh.materials.push_back({"tar", Material{-1}});
    CHECK(Mesh::create(mesh).error().field == "materials[1].friction");
}

}  // namespace
}  // namespace fulcrum::test
