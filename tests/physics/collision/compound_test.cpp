#include <fulcrum/physics/shape_traits.hpp>

#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

std::vector<Collider> four_feet() {
    std::vector<Collider> feet;
    for (const float x : {-1.0f, 1.0f}) {
        for (const float z : {-1.0f, 1.0f}) feet.push_back({Box{{0.1f, 0.5f, 0.1f}}, {x, 0.5f, z}});
    }
    return feet;
}

}  // namespace

TEST_CASE("compound contacts agree with brute force", "[collision][property]") {
    for (int seed = 0; seed < 600; ++seed) {
        Dice dice(seed);
        Posed a{dice.shape(convex_kinds), {}, dice.rotation()};
        const Vec3 direction = dice.direction();
        Posed b{dice.shape(seed % solid_kinds), direction * -4.0f, dice.rotation()};
        if (!bring_together(a, b, direction, dice.between(-0.2f, 0.03f))) continue;
        const double exact = distance(a.pieces(), b.pieces());
        if (dice.below(2) == 0) std::swap(a, b);
        const Contacts found = contacts(a, b);
        CAPTURE(seed, exact, found.count);
        if (found.count == 0) {
            CHECK(exact > 0);
            CHECK(found.clearance <= exact + 2e-4);
        } else {
            CHECK_THAT(found.deepest(), WithinAbs(exact, exact > 0 ? margin : 3e-3));
        }
    }
}

TEST_CASE("feet on one floor share a patch unless their materials differ", "[collision]") {
    auto feet = four_feet();
    const Contacts shared = contacts({Plane{}}, {Compound::create(feet).value()});
    REQUIRE(shared.count == 1);
    REQUIRE(shared.first().count == 4);
    for (const ManifoldPoint& point : points_of(shared.first())) {
        CHECK_THAT(length(point.position), WithinAbs(1.1 * std::sqrt(2), 1e-4));
    }

    feet[2].material = Material{.friction = 0};
    const Contacts split = contacts({Plane{}}, {Compound::create(feet).value()});
    REQUIRE(split.count == 2);
    CHECK((split.manifolds[0].child_b == 2) != (split.manifolds[1].child_b == 2));
}

TEST_CASE("feet that touch are kept before wider ones that nearly do", "[collision]") {
    std::vector<Collider> feet;
    for (int i = 0; i < 7; ++i) {
        const bool touches = i % 2 == 1;
        const Vec3 out =
            rotate(from_axis_angle(up, static_cast<float>(i)), {touches ? 1.0f : 2.0f, 0, 0});
        feet.push_back({Sphere{0.2f}, out + up * (touches ? 0.2f : 0.205f)});
    }
    const Contacts found = contacts({Plane{}}, {Compound::create(feet).value()});
    REQUIRE(found.count == 1);
    int touching = 0;
    for (const ManifoldPoint& point : points_of(found.first()))
        touching += point.separation < 1e-4f ? 1 : 0;
    CHECK(touching == 3);
}

TEST_CASE("a ball near the join of two children has one point on each", "[collision][seams]") {
    const Posed tiles{Compound::create({{Box{}, {-0.5f, 0, 0}}, {Box{}, {0.5f, 0, 0}}}).value()};
    for (int step = -40; step <= 40; ++step) {
        CAPTURE(step);
        const Contacts found =
            contacts(tiles, {Sphere{}, {0.0005f * static_cast<float>(step), 0.999f, 0}});
        REQUIRE(found.count > 0);
        for (const Manifold& manifold : found.all()) CHECK(manifold.count == 1);
    }
}

TEST_CASE("a child's filter replaces its body's", "[collision]") {
    auto feet = four_feet();
    feet[3].filter = Filter{.layers = 4, .mask = 2};
    const Posed table{Compound::create(feet).value()};
    const Posed ball{Sphere{0.2f}, {1, 0.5f, 1}};
    CHECK(contacts(table, ball).count == 0);
    CHECK_FALSE(overlaps(table.placed(), ball.placed(), ball.position));
    CHECK(overlaps(table.placed(), {&ball.shape, {}, {.layers = 2}}, ball.position));
    CHECK_FALSE(cast_ray(table.placed(), {1, 3, 1}, {0, -5, 0}, 1));
    CHECK(cast_ray(table.placed(), {1, 3, 1}, {0, -5, 0}, 4).value().child == 3);
    CHECK(physics::combined_filter(table.shape, {1, 8}) == Filter{5, 10});
}

TEST_CASE("a compound may hold meshes and planes", "[collision]") {
    const Mesh floor = Mesh::create(loose_triangles(sampled_field(4, 1, [](float, float) {
                           return 0.0f;
                       }))).value();
    const Posed level{Compound::create({{floor, {0, 2, 0}}, {Plane{{1, 0, 0}, -1}}}).value()};
    CHECK_FALSE(physics::is_solid(level.shape));
    CHECK(physics::has_plane(level.shape));
    const Contacts found = contacts(level, {Box{}, {-0.5f, 2.5f, 0}});
    REQUIRE(found.count == 2);
    for (const Manifold& manifold : found.all()) {
        CHECK(manifold.normal == (manifold.child_a == 0 ? up : Vec3{1, 0, 0}));
    }
}

TEST_CASE("nested compounds are flattened, and hand down their material", "[shape]") {
    const Material ice{.friction = 0.02f};
    const Compound table = Compound::create(four_feet()).value();
    const Compound nested =
        Compound::create({{Sphere{}}, {table, {0, 0, 5}, from_axis_angle(up, pi / 2), ice}})
            .value();
    REQUIRE(nested.children().size() == 5);
    CHECK(length(nested.children()[1].position - Vec3{-1, 0.5f, 6}) < 1e-5f);
    CHECK(nested.children()[1].material == ice);
    CHECK_FALSE(nested.children()[0].material);
}

}  // namespace fulcrum::test
