#include <algorithm>
#include <limits>

#include <fulcrum/physics/shape_traits.hpp>

#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

void check_mass(const ShapeMass& found, const ShapeMass& exact, float tolerance) {
    CHECK_THAT(found.volume, WithinRel(exact.volume, tolerance));
    CHECK(length(found.centre_of_mass - exact.centre_of_mass) < tolerance);
    for (int axis = 0; axis < 3; ++axis) {
        CHECK(length(found.inertia_per_kg[axis] - exact.inertia_per_kg[axis]) <
              tolerance * length(exact.inertia_per_kg[axis]));
    }
}

template <class T>
std::string refusal(const Result<T>& result) {
    return result ? "accepted" : result.error().message();
}

}  // namespace

TEST_CASE("mass properties match their closed forms", "[shape]") {
    check_mass(shape_mass(Sphere{2}), {32 * pi / 3, {}, diagonal({1.6f, 1.6f, 1.6f})}, 1e-6f);
    check_mass(shape_mass(Box{{1, 2, 3}}), {48, {}, diagonal(Vec3{13, 10, 5} / 3.0f)}, 1e-6f);
    check_mass(shape_mass(Cylinder{2, 3}), {24 * pi, {}, diagonal({4, 2, 4})}, 1e-6f);
    check_mass(shape_mass(Capsule{2, 0}), shape_mass(Sphere{2}), 1e-6f);
    check_mass(shape_mass(Hull::create(prism(500, 2, 3)).value()), shape_mass(Cylinder{2, 3}),
               1e-4f);
    CHECK(shape_mass(Plane{}).volume == 0);

    // The corner of a unit cube, far from its shape's origin.
    const Vec3 at{100, -50, 25};
    const HullDef corner{{at, at + Vec3{1, 0, 0}, at + up, at + Vec3{0, 0, 1}},
                         {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
    const Mat3 inertia = Mat3{{6, 1, 1}, {1, 6, 1}, {1, 1, 6}} * (1.0f / 80);
    check_mass(shape_mass(Hull::create(corner).value()),
               {1.0f / 6, at + Vec3{0.25f, 0.25f, 0.25f}, inertia}, 1e-5f);
}

TEST_CASE("a compound has the mass of the solid that it fills", "[shape]") {
    // A capsule, as a pile of discs.
    std::vector<Collider> discs;
    for (int i = 0; i < 1000; ++i) {
        const float y = (static_cast<float>(i) + 0.5f) * 0.003f - 1.5f;
        const float beyond = std::max(std::abs(y) - 1, 0.0f);
        discs.push_back({Cylinder{std::sqrt(0.25f - beyond * beyond), 0.0015f}, up * y});
    }
    const Compound pile = Compound::create(discs).value();
    const ShapeMass capsule = shape_mass(Capsule{0.5f, 1});
    check_mass(shape_mass(pile), capsule, 1e-3f);

    const Quat rotation = from_rotation_vector({0.3f, 1, -2});
    const Mat3 turn = to_matrix(rotation);
    check_mass(shape_mass(Compound::create({{pile, {1, 2, 3}, rotation}}).value()),
               {capsule.volume, {1, 2, 3}, turn * capsule.inertia_per_kg * transpose(turn)}, 1e-3f);
}

TEST_CASE("bounds and radii hold the whole shape, and a solid's bounds are tight",
          "[shape][property]") {
    for (int seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Posed posed{dice.shape(seed % all_kinds), {}, dice.rotation()};
        const Aabb box = shape_bounds(posed.shape, posed.rotation);
        const Pieces pieces = posed.pieces();
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 direction;
            direction[axis] = 1;
            for (const double spare : {box.max[axis] - extent(pieces, direction),
                                       -box.min[axis] - extent(pieces, -direction)}) {
                CHECK(spare > -1e-5);
                if (physics::is_solid(posed.shape)) CHECK(spare < 1e-5);
            }
        }
        const Vec3 pivot = dice.within(0.3f), direction = dice.direction();
        CHECK(extent(pieces_of(posed.shape, -pivot, {}), direction) <
              physics::shape_extent(posed.shape, pivot).outer_radius + 1e-5);
    }
    CHECK(physics::shape_extent(Sphere{2}, {}).turn_radius == 0);
    CHECK(physics::shape_extent(Capsule{1, 3}, {}).turn_radius == 3);
    CHECK(physics::shape_extent(Box{{3, 0.1f, 2}}, {}).inner_radius == 0.1f);
}

TEST_CASE("bad sizes are refused by name", "[shape]") {
    CHECK(refusal(validate(Sphere{-1})) == "radius: must be positive");
    CHECK(refusal(validate(Box{{1, not_a_number, 1}})) == "half_extents: must be finite");
    CHECK(refusal(validate(Cylinder{1, 0})) == "half_height: must be positive");
    CHECK_THAT(refusal(validate(Sphere{1e-20f})), ContainsSubstring("radius: must be between"));
    CHECK_THAT(refusal(validate(Capsule{1, not_a_number})), ContainsSubstring("half_height"));
    CHECK(refusal(validate(Plane{{}})) == "normal: must have length 1");
    CHECK(validate(Capsule{1, 0}));
    CHECK(refusal(Compound::create({})) == "children: must not be empty");
    CHECK(refusal(Compound::create({{Box{}}, {Sphere{0}}})) ==
          "children[1].shape.radius: must be positive");
    CHECK_THAT(refusal(Compound::create({{Box{}, {}, {0, 0, 0, 0}}})),
               ContainsSubstring("children[0].rotation"));
    CHECK_THAT(refusal(Compound::create({{Box{}, {}, {}, Material{-1}}})),
               ContainsSubstring("children[0].friction"));
}

TEST_CASE("bad hulls are refused with the cause", "[shape]") {
    const auto spoilt = [](const std::function<void(HullDef&)>& spoil) {
        HullDef def = prism(6, 1, 1);
        spoil(def);
        return refusal(Hull::create(def));
    };
    CHECK(spoilt([](HullDef&) {}) == "accepted");
    CHECK_THAT(refusal(Hull::create({})), ContainsSubstring("flat"));
    CHECK_THAT(refusal(Hull::create(prism(6, 1, 0))), ContainsSubstring("flat"));
    CHECK_THAT(refusal(Hull::create(prism(6, 1, 1e-6f))), ContainsSubstring("flat"));
    CHECK_THAT(refusal(Hull::create(prism(6, 1e-4f, 1e-4f))), ContainsSubstring("tiny"));
    CHECK_THAT(refusal(Hull::create(prism(6, 1, -1))), ContainsSubstring("counter-clockwise"));
    CHECK_THAT(spoilt([](HullDef& d) { d.faces.pop_back(); }), ContainsSubstring("open"));
    CHECK_THAT(spoilt([](HullDef& d) { d.faces.push_back(d.faces[3]); }),
               ContainsSubstring("open"));
    CHECK_THAT(spoilt([](HullDef& d) { d.vertices[0].x = d.vertices[1].x = 0.2f; }),
               ContainsSubstring("not convex"));
    CHECK_THAT(spoilt([](HullDef& d) { d.vertices[4].y = not_a_number; }),
               ContainsSubstring("points[4]: must be finite"));
    CHECK(spoilt([](HullDef& d) { d.faces[2][1] = 12; }) == "faces[2]: there is no vertex 12");
    CHECK(spoilt([](HullDef& d) { d.vertices.emplace_back(); }) == "points[12]: is on no face");
}

TEST_CASE("bad surfaces are refused, and triangles without area are dropped", "[shape]") {
    const std::vector<Vec3> vertices{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {2, 0, 0}};
    CHECK(refusal(Mesh::create({vertices, {{0, 1, 2}, {0, 1, 4}}})) ==
          "triangles[1]: there is no vertex 4");
    CHECK_THAT(refusal(Mesh::create({{{not_a_number, 0, 0}}, {}})),
               ContainsSubstring("vertices[0]"));
    CHECK_THAT(refusal(Mesh::create({vertices, {{0, 1, 3}}})), ContainsSubstring("has an area"));
    CHECK(Mesh::create({vertices, {{0, 0, 1}, {0, 1, 2}, {0, 1, 3}}})->def().triangles.size() == 1);

    CHECK_THAT(refusal(HeightField::create({1, 2, 1, 1, {0, 0}})), ContainsSubstring("columns"));
    CHECK_THAT(refusal(HeightField::create({2, 2, 1, 0, {0, 0, 0, 0}})),
               ContainsSubstring("spacing_z"));
    CHECK_THAT(refusal(HeightField::create({2, 2, 1, 1, {0, 0, 0}})),
               ContainsSubstring("must have 4"));
    CHECK_THAT(refusal(HeightField::create({2, 2, 1, 1, {0, not_a_number, 0, 0}})),
               ContainsSubstring("heights[1]"));
}

TEST_CASE("a mesh that is made again from its definition is the same", "[shape]") {
    // A client or a checkpoint rebuilds it, and must then find its contacts in the same order.
    Dice dice(1);
    MeshDef def =
        loose_triangles(sampled_field(40, 1, [&](float, float) { return dice.between(0, 2); }));
    def.triangles.insert(def.triangles.end(), 100, def.triangles[7]);
    const Mesh mesh = Mesh::create(def).value();
    CHECK(mesh.def().triangles.size() == def.triangles.size());
    CHECK((Mesh::create(mesh.def())->def().triangles == mesh.def().triangles));
}

}  // namespace fulcrum::test
