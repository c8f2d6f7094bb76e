#include <random>

#include "tests/scene/loading.hpp"

namespace fulcrum::testing {
namespace {

TEST_CASE("a box's hull has six faces, however untidy its points", "[scene][hull]") {
    std::mt19937 random(GENERATE(range(0U, 20U)));
    std::normal_distribution<float> normal;
    const Quat turn =
        normalize(Quat{normal(random), normal(random), normal(random), normal(random)});
    std::vector<Vec3> points;
    for (int i = 0; i < 2 * 27; ++i) {
        const int x = i % 3, y = i / 3 % 3, z = i / 9 % 3;
        Vec3 point = rotate(turn, Vec3{float(x), 2.0f * float(y), 0.5f * float(z)});
        for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] * 1e5f) / 1e5f;
        points.push_back(point);
    }
    const Hull hull = convex_hull(points).value();
    CHECK(hull.def().vertices.size() == 8);
    CHECK(hull.def().faces.size() == 6);
    CHECK_THAT(shape_mass(hull).volume, WithinRel(8.0f, 1e-4f));
}

TEST_CASE("a cloud of any size and proportion gives a hull that bounds it", "[scene][hull]") {
    std::mt19937 random(GENERATE(range(0U, 60U)));
    std::normal_distribution<float> normal;
    const float size = std::exp(1.5f * normal(random));
    const Vec3 stretch = Vec3{1, std::exp(normal(random)), std::exp(normal(random))} * size;
    std::vector<Vec3> points(8 + random() % 600);
    for (Vec3& point : points) {
        point = scale(normalize(Vec3{normal(random), normal(random), normal(random)}), stretch);
    }
    const Aabb box = shape_bounds(convex_hull(points).value());
    float outside = 0;
    for (const Vec3 point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            outside = std::max({outside, point[axis] - box.max[axis], box.min[axis] - point[axis]});
        }
    }
    CHECK(outside < 1e-3f * length(stretch));
}

TEST_CASE("a hull without volume is refused", "[scene][hull]") {
    const auto cause = [](std::vector<Vec3> points) { return convex_hull(points).error().cause; };
    CHECK_THAT(cause({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}}), ContainsSubstring("flat"));
    CHECK_THAT(cause({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1e-6f}}), ContainsSubstring("flat"));
    CHECK_THAT(cause({{0, 0, 0}, {1e-4f, 0, 0}, {0, 1e-4f, 0}, {0, 0, 1e-4f}}),
               ContainsSubstring("tiny"));
    CHECK_THAT(cause({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), ContainsSubstring("at least 4"));
}

}  // namespace
}  // namespace fulcrum::testing
