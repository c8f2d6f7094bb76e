#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

Posed surface_of(const HeightFieldDef& def, bool as_mesh) {
    if (as_mesh) return {Mesh::create(loose_triangles(def)).value()};
    return {HeightField::create(def).value()};
}

/// Extrudes a line in x and y along z.
Posed extruded(const std::vector<Vec3>& line) {
    MeshDef def;
    for (std::uint32_t i = 0; i < line.size(); ++i) {
        def.vertices.push_back(line[i] - Vec3{0, 0, 3});
        def.vertices.push_back(line[i] + Vec3{0, 0, 3});
        if (i == 0) continue;
        def.triangles.push_back({2 * i - 2, 2 * i - 1, 2 * i});
        def.triangles.push_back({2 * i, 2 * i - 1, 2 * i + 1});
    }
    return {Mesh::create(def).value()};
}

/// Puts the lowest point of `body` at `height`.
void stand(Posed& body, float height) {
    body.position.y += height + static_cast<float>(extent(body.pieces(), -up));
}

}  // namespace

TEST_CASE("contacts with rough surfaces agree with brute force", "[collision][property]") {
    const float size = GENERATE(0.05f, 1.0f);
    for (int seed = 0; seed < 1200; ++seed) {
        Dice dice(seed);
        const int kind = seed % solid_kinds;
        const Posed ground{
            dice.shape(solid_kinds + seed / solid_kinds % 2, size), {}, dice.rotation()};
        const Vec3 down = rotate(ground.rotation, seed % 5 == 0 ? up : -up);
        Posed body{dice.shape(kind, size), dice.within(2 * size) - down * (4 * size),
                   dice.rotation()};
        if (!bring_together(ground, body, down, dice.between(-0.05f, 0.02f) * size)) continue;

        const Pieces surface = ground.pieces(), solid = body.pieces();
        const double exact = distance(surface, solid), tolerance = 3e-3 * size;
        const bool ground_first = dice.below(2) == 0;
        const Posed& a = ground_first ? ground : body;
        const Contacts found = contacts(a, ground_first ? body : ground, {}, margin * size);
        CAPTURE(size, seed, kind, exact, found.count);
        if (found.count == 0) {
            CHECK(exact > margin * size - tolerance);
            CHECK(found.clearance <= exact + tolerance / 10);
            continue;
        }
        CHECK_THAT(found.deepest(), WithinAbs(exact, tolerance + 0.5 * std::max(-exact, 0.0)));
        for (const Manifold& manifold : found.all()) {
            for (const ManifoldPoint& point : points_of(manifold)) {
                const Pieces there = point_at(a.position + point.position);
                CHECK(distance(surface, there) < 0.03 * size);
                CHECK(distance(solid, there) < 0.03 * size);
            }
        }
    }
}

TEST_CASE("no triangle of a fine surface is culled that a body touches", "[collision][property]") {
    int touches = 0;
    for (int seed = 0; seed < 120; ++seed) {
        Dice dice(seed);
        const float roughness = dice.between(0, 0.05f), slope = dice.between(-0.3f, 0.3f);
        const Posed ground = surface_of(
            sampled_field(15, 0.2f,
                          [&](float x, float) { return slope * x + dice.between(0, roughness); }),
            seed % 2 == 0);
        Posed body{dice.shape(seed / 2 % convex_kinds), dice.within(0.2f) + up * 3.0f,
                   dice.rotation()};
        if (!bring_together(ground, body, -up, dice.between(-0.015f, 0.002f))) continue;
        const double exact = distance(ground.pieces(), body.pieces());
        const Contacts found = contacts(ground, body);
        CAPTURE(seed, exact);
        REQUIRE(found.count > 0);
        CHECK_THAT(found.deepest(), WithinAbs(exact, 3e-3));
        ++touches;
    }
    CHECK(touches > 100);
}

TEST_CASE("a fast body is stopped where it meets a surface, from either side",
          "[collision][property]") {
    int hits = 0;
    for (int seed = 0; seed < 1500; ++seed) {
        Dice dice(seed);
        const Posed ground{dice.shape(solid_kinds + seed % 2)};
        const Vec3 travel = (seed % 4 < 2 ? up : -up) * 5.0f + dice.within(2);
        const Posed body{dice.shape(seed / 4 % solid_kinds), dice.within(0.4f) - travel * 0.7f,
                         dice.rotation()};
        const auto cast = cast_shape(ground.placed(), body.placed(), body.position, travel);
        const bool ground_first = dice.below(2) == 0;
        const Contacts found =
            ground_first ? contacts(ground, body, travel) : contacts(body, ground, -travel);
        CAPTURE(seed, found.count);
        if (!cast || cast->fraction == 0) continue;
        ++hits;
        REQUIRE(found.count > 0);
        const Manifold* first = &found.first();
        for (const Manifold& manifold : found.all()) {
            if (manifold.time < first->time) first = &manifold;
        }
        const Vec3 moved = travel * first->time;
        const Vec3 point =
            first->points[0].position + (ground_first ? Vec3{} : body.position + moved);
        CHECK(first->time < cast->fraction + 1e-3f);
        CHECK(distance(ground.pieces(), body.pieces(moved)) < 2e-3);
        CHECK(distance(ground.pieces(), point_at(point)) < margin);
    }
    CHECK(hits > 1000);
}

TEST_CASE("a level floor has no seams", "[collision][seams]") {
    const bool as_mesh = GENERATE(false, true);
    const float cell = GENERATE(0.11f, 1.0f);
    const Posed floor =
        surface_of(sampled_field(40, cell, [](float, float) { return 0.0f; }), as_mesh);
    for (int seed = 0; seed < 500; ++seed) {
        CAPTURE(as_mesh, cell, seed);
        Dice dice(seed);
        Posed body{dice.shape(seed % convex_kinds), dice.within(0.5f), dice.rotation()};
        const float height = dice.between(-0.02f, 0.01f);
        stand(body, height);
        const Vec3 travel = scale(dice.within(0.3f), {1, 0, 1});
        const Contacts found = contacts(floor, body, travel);
        REQUIRE(found.count == 1);
        CHECK(length(found.first().normal - up) < 1e-5f);
        CHECK(found.first().time == 0);
        CHECK_THAT(found.deepest(), WithinAbs(height, 1e-4));
    }
}

TEST_CASE("a body that is sunk in a floor is pushed back to the side that its centre is on",
          "[collision]") {
    const Posed floor =
        surface_of(sampled_field(12, 0.5f, [](float, float) { return 0.0f; }), true);
    for (int seed = 0; seed < 500; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        Posed body{dice.shape(seed % convex_kinds), dice.within(0.5f), dice.rotation()};
        const float side = seed % 2 == 0 ? 1 : -1;
        const Vec3 centre = rotate(body.rotation, shape_mass(body.shape).centre_of_mass);
        body.position.y = side * dice.between(0.001f, 0.07f) - centre.y;
        const Contacts found = contacts(floor, body);
        REQUIRE(found.count == 1);
        CHECK(length(found.first().normal - up * side) < 1e-4f);
        CHECK(found.deepest() < 0);
    }
}

TEST_CASE("the drop beyond a ledge does not catch what slides towards it", "[collision][seams]") {
    const Vec3 foot = GENERATE(Vec3{0, -1, 0}, Vec3{3, -0.5f, 0});
    const Posed ledge = extruded({{-5, 0, 0}, {0, 0, 0}, foot});
    for (int seed = 0; seed < 600; ++seed) {
        Dice dice(seed);
        const Shape shape = seed % 2 == 0 ? Shape{Sphere{}} : Shape{Box{}};
        const Posed body{shape,
                         {dice.between(-0.8f, -0.001f), 0.499f, dice.between(-1, 1)},
                         from_axis_angle(up, seed % 4 == 1 ? 0 : dice.between(0, 7))};
        CAPTURE(foot.x, seed, body.position.x);
        const Contacts found = contacts(ledge, body, {seed % 3 == 0 ? 0 : 0.15f, 0, 0});
        REQUIRE(found.count == 1);
        CHECK(length(found.first().normal - up) < 1e-4f);
    }
}

TEST_CASE("a ball goes round a ledge, and a corner holds with both faces", "[collision]") {
    const Posed step = extruded({{-5, 0, 0}, {0, 0, 0}, {0, -2, 0}, {5, -2, 0}});
    const Contacts rounding = contacts(step, {Sphere{}, {0.3f, 0.4f, 0.2f}});
    REQUIRE(rounding.count == 1);
    CHECK(rounding.first().count == 1);
    CHECK(length(rounding.first().normal - Vec3{0.6f, 0.8f, 0}) < 1e-5f);
    CHECK_FALSE(rounding.first().on_face_a);

    const Shape shape = GENERATE(Shape{Sphere{}}, Shape{Box{}}, Shape{Cylinder{}});
    const Contacts cornered = contacts(step, {shape, {0.499f, -1.501f, 0.2f}});
    REQUIRE(cornered.count == 2);
    CHECK(length(cornered.manifolds[0].normal + cornered.manifolds[1].normal - Vec3{1, 1, 0}) <
          1e-5f);
}

TEST_CASE("a rolling ball is warned of the wall ahead", "[collision]") {
    const Posed room = extruded({{-5, 0, 0}, {2, 0, 0}, {2, 3, 0}});
    const Contacts found = contacts(room, {Sphere{}, {1, 0.5f, 0}}, {2, 0, 0});
    REQUIRE(found.count == 2);
    const bool wall_first = found.first().time > 0;
    CHECK_THAT(found.manifolds[wall_first ? 0 : 1].time, WithinAbs(0.25, 1e-3));
    CHECK(found.manifolds[wall_first ? 1 : 0].time == 0);
}

TEST_CASE("a body high above a mesh is told how far it may move", "[collision]") {
    const Posed floor =
        surface_of(sampled_field(30, 1, [](float, float) { return 0.0f; }), GENERATE(false, true));
    CHECK_THAT(contacts(floor, {Sphere{}, {1, 4, 2}}).clearance, WithinAbs(3.5, 1e-4));
}

TEST_CASE("of too many patches, the deepest are kept", "[collision]") {
    // A ball in a pipe of 40 sides touches them all.
    std::vector<Vec3> ring;
    for (int i = 0; i <= 40; ++i) {
        const SinCos turn = sin_cos(static_cast<float>(i % 40) * pi / 20);
        ring.push_back({turn.cos, turn.sin, 0});
    }
    const Contacts found = contacts(extruded(ring), {Sphere{0.995f}, {0, -0.005f, 0}});
    REQUIRE(found.count == physics::max_manifolds);
    for (const Manifold& manifold : found.all()) CHECK(manifold.normal.y > 0.3f);
}

}  // namespace fulcrum::test
