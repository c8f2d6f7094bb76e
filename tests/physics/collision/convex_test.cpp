
#include <algorithm>

#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

/// Two shapes that nearly touch, from `least` to `most` of their size past first contact.
std::array<Posed, 2> meeting(Dice& dice, int kind_a, int kind_b, float size, float least,
                             float most) {
    for (;;) {
        const Posed a{dice.shape(kind_a, size), {}, dice.rotation()};
        const Vec3 direction = dice.below(3) == 0 ? up : dice.direction();
        Posed b{dice.shape(kind_b, size), dice.within(0.3f * size), dice.rotation()};
        b.position -= direction * (3 * size);
        if (bring_together(a, b, direction, dice.between(least, most) * size)) return {a, b};
    }
}

void check_against_brute_force(const Posed& a, const Posed& b, float size, CollisionCache* cache) {
    const Pieces solid_a = a.pieces(), solid_b = b.pieces();
    const double exact = distance(solid_a, solid_b), tolerance = 2e-3 * size;
    const Contacts found = contacts(a, b, {}, margin * size, cache);
    CAPTURE(exact, found.count, found.deepest());
    if (found.count == 0) {
        // Boxes that are apart, corner to corner, have no faces over each other.
        const bool boxes = a.shape.index() == 1 && b.shape.index() == 1;
        CHECK(exact > (boxes ? 0 : margin * size) - tolerance);
        CHECK(found.clearance <= std::max(exact, 0.0) + tolerance / 10);
        return;
    }
    const Manifold& manifold = found.first();
    const Vec3 normal = manifold.normal;
    REQUIRE(found.count == 1);
    CHECK_THAT(length(normal), WithinAbs(1, 1e-5));
    // A face's normal is taken when it is within 1.4 degrees of the best.
    CHECK(-extent(solid_a, normal) - extent(solid_b, -normal) >
          std::min(exact, 0.0) * 1.1 - 0.03 * size);
    if (exact < 0 || a.shape.index() != 1 || b.shape.index() != 1) {
        CHECK_THAT(found.deepest(), WithinAbs(exact, tolerance + 0.1 * std::max(-exact, 0.0)));
    }
    if (exact < -0.03 * size) return;

    for (const ManifoldPoint& point : points_of(manifold)) {
        const Vec3 half = normal * (point.separation / 2);
        CAPTURE(point.separation, manifold.count);
        CHECK(point.separation <= margin * size + tolerance);
        CHECK(distance(solid_a, point_at(point.position - half)) < 0.03 * size);
        CHECK(distance(solid_b, point_at(point.position + half)) < 0.03 * size);
    }
}

Posed floor_of_kind(int kind) {
    const auto level = [](float, float) { return 0.0f; };
    switch (kind) {
        case 0: return {Plane{}};
        case 1: return {Box{{400, 1, 400}}, {300, -1, -200}};
        case 2: return {Hull::create(prism(6, 20, 1)).value(), {0, -1, 0}};
        case 3: return {Cylinder{20, 1}, {0, -1, 0}};
        case 4: return {Mesh::create(loose_triangles(sampled_field(9, 0.7f, level))).value()};
        default: return {HeightField::create(sampled_field(9, 0.7f, level)).value()};
    }
}

constexpr int floor_kinds = 6;

}  // namespace

TEST_CASE("convex contacts agree with brute force", "[collision][property]") {
    const float size = GENERATE(0.02f, 1.0f, 30.0f);
    for (int seed = 0; seed < 1500; ++seed) {
        const int kind_a = seed % convex_kinds, kind_b = seed / convex_kinds % convex_kinds;
        CAPTURE(size, seed, kind_a, kind_b);
        Dice dice(seed);
        const auto [a, b] =
            meeting(dice, kind_a, kind_b, size, -0.04f, seed % 7 == 0 ? 0.6f : 0.03f);
        check_against_brute_force(a, b, size, nullptr);
    }
}

TEST_CASE("a cache from earlier poses, or of any bits, gives the same answers",
          "[collision][property]") {
    for (int seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        auto [a, b] = meeting(dice, seed % convex_kinds, 3 + seed / convex_kinds % 2, 1, 0, 0.01f);
        CollisionCache cache;
        for (auto& word : cache.words) word = static_cast<std::uint32_t>(dice.below(1 << 30));
        cache.words[3] %= 6;
        for (int tick = 0; tick < 12; ++tick) {
            CAPTURE(seed, tick);
            check_against_brute_force(a, b, 1, &cache);
            b.position += dice.within(0.01f);
            b.rotation = from_rotation_vector(dice.within(tick == 8 ? 2 : 0.05f)) * b.rotation;
            if (tick == 10) b.position = -b.position;
        }
    }
}

TEST_CASE("shapes with the same centre get a normal and a depth", "[collision]") {
    for (int seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        const Posed a{dice.shape(seed % convex_kinds), {}, dice.rotation()};
        const Posed b = seed % 8 == 0 ? a : Posed{dice.shape(seed / convex_kinds % convex_kinds)};
        CAPTURE(seed);
        check_against_brute_force(a, b, 1, nullptr);
    }
}

TEST_CASE("a swept contact is where the shapes first touch, and a miss has none",
          "[collision][property]") {
    int hits = 0, misses = 0;
    for (int seed = 0; seed < 1000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Posed a{dice.shape(seed % convex_kinds), {}, dice.rotation()};
        const Vec3 direction = dice.direction(), travel = direction * dice.between(2, 8);
        const Posed b{dice.shape(seed / convex_kinds % convex_kinds),
                      dice.within(0.8f) - direction * 3.2f, dice.rotation()};
        const Contacts found = contacts(a, b, travel);
        const Pieces solid = a.pieces();
        const float time = found.count > 0 ? found.first().time : 1;
        // No gap closes faster than the travel, so stepping by the gap skips nothing.
        for (float t = 0; t < time;) {
            const double gap = distance(solid, b.pieces(travel * t));
            REQUIRE(gap > -1e-3);
            t += static_cast<float>(std::max(gap, 0.05)) / length(travel);
        }
        if (found.count == 0 || time == 0) {
            ++misses;
            continue;
        }
        ++hits;
        CHECK_THAT(distance(solid, b.pieces(travel * time)), WithinAbs(5e-4, 1e-3));
        CHECK_THAT(found.deepest(), WithinAbs(5e-4, 2e-3));
        for (const ManifoldPoint& point : points_of(found.first())) {
            CHECK(distance(solid, point_at(point.position)) < margin);
        }
    }
    CHECK(hits > 200);
    CHECK(misses > 200);
}

TEST_CASE("a near miss inside the margin has no contact that would stop it", "[collision]") {
    const Posed post{Box{}}, ball{Sphere{0.5f}, {-0.6f, 1.005f, 0}};
    CHECK(contacts(post, ball).count == 1);
    CHECK(contacts(post, ball, {3, 0, 0}).count == 0);
}

TEST_CASE("a slow graze has a contact, which its path does not close", "[collision]") {
    const float height = GENERATE(0.002f, 0.005f, 0.01f), speed = GENERATE(0.06f, 0.12f, 0.3f);
    const Posed post{Box{}}, ball{Sphere{0.5f}, {-0.58f, 1 + height, 0}};
    const Vec3 travel{speed, 0, 0};
    const Contacts found = contacts(post, ball, travel);
    CAPTURE(height, speed);
    REQUIRE(found.count == 1);
    CHECK(found.deepest() + dot(found.first().normal, travel) * (1 - found.first().time) > 0);
}

TEST_CASE("shapes rest on every floor with the points that they need", "[collision]") {
    const Quat lying = from_axis_angle({0, 0, 1}, pi / 2);
    struct Rest {
        Posed body;
        int points;
        float span;  ///< m, between the points that are farthest apart
    };
    const std::vector<Rest> rests{
        {{Sphere{0.5f}}, 1, 0},
        {{Box{{0.3f, 0.5f, 0.4f}}}, 4, 1},
        {{Capsule{0.5f, 0.7f}, {}, lying}, 2, 1.4f},
        {{Capsule{0.2f, 0.3f}}, 1, 0},
        {{Cylinder{0.6f, 0.5f}}, 4, 1.2f},
        {{Cylinder{0.5f, 0.8f}, {}, lying}, 2, 1.6f},
        {{Hull::create(prism(200, 0.6f, 0.5f)).value()}, 4, 1.2f},
    };
    Dice dice(1);
    for (int trial = 0; trial < 30 * floor_kinds; ++trial) {
        const Posed floor = floor_of_kind(trial % floor_kinds);
        for (auto [body, points, span] : rests) {
            CAPTURE(trial, trial % floor_kinds, body.shape.index(), points);
            const bool rolls = points == 2;
            const Quat roll = from_axis_angle({1, 0, 0}, rolls ? dice.between(0, 7) : 0);
            body.rotation = from_axis_angle(up, dice.between(0, 7)) * roll * body.rotation;
            body.position = {dice.between(-1, 1), 0.499f, dice.between(-1, 1)};
            const bool floor_first = trial / floor_kinds % 2 == 0;
            const Contacts found = floor_first ? contacts(floor, body) : contacts(body, floor);
            REQUIRE(found.count == 1);
            const Manifold& manifold = found.first();
            CHECK(length(manifold.normal - (floor_first ? up : -up)) < 1e-5f);
            CHECK((floor_first ? manifold.on_face_a : manifold.on_face_b));
            CHECK(manifold.count == points);
            float widest = 0;
            for (const ManifoldPoint& point : points_of(manifold)) {
                CHECK_THAT(point.separation, WithinAbs(-0.001, 2e-5));
                for (const ManifoldPoint& other : points_of(manifold)) {
                    widest = std::max(widest, length(point.position - other.position));
                }
            }
            // The points on a round cap need not include both ends of a diameter. Elsewhere,
            // each end may have been joined to a point 5 mm away on the next triangle.
            const bool round_cap = points == 4 && !std::holds_alternative<Box>(body.shape);
            CHECK_THAT(widest, WithinAbs(span, round_cap ? 0.1 : 0.01));
        }
    }
}

TEST_CASE("a trembling stack keeps its points where they are", "[collision]") {
    const Shape shape = GENERATE(Shape{Box{}}, Shape{Cylinder{}},
                                 Shape{Hull::create(prism(8, 0.5f, 0.5f)).value()});
    const Posed below = GENERATE_COPY(Posed{shape}, Posed{Box{{3, 0.5f, 3}}},
                                      Posed{shape, {0.3f, 0, 0.1f}, from_axis_angle(up, 0.3f)});
    CAPTURE(shape.index(), below.shape.index(), below.position.x);
    Dice dice(1);
    CollisionCache cache;
    Manifold start;
    for (int tick = 0; tick < 100; ++tick) {
        const Posed above{shape, Vec3{0, 0.999f, 0} + dice.within(5e-5f),
                          from_rotation_vector(dice.within(5e-5f))};
        const Contacts found = contacts(below, above, {}, margin, &cache);
        REQUIRE(found.count == 1);
        CHECK(found.first().count == 4);
        if (tick == 0) start = found.first();
        for (const ManifoldPoint& point : points_of(found.first())) {
            CHECK(std::ranges::any_of(start.points, [&](const ManifoldPoint& old) {
                return length(old.position - point.position) < 0.01f;
            }));
        }
    }
}

TEST_CASE("parallel rollers touch at both ends of the stretch that they share", "[collision]") {
    const Shape first = GENERATE(Shape{Capsule{0.5f, 1}}, Shape{Cylinder{0.5f, 1}});
    const Shape second = GENERATE(Shape{Capsule{0.5f, 1}}, Shape{Cylinder{0.5f, 1}});
    const Contacts found = contacts({first}, {second, {0.6f * 0.999f, 0.5f, 0.8f * 0.999f}});
    REQUIRE(found.count == 1);
    REQUIRE(found.first().count == 2);
    CHECK(length(found.first().normal - Vec3{0.6f, 0, 0.8f}) < 1e-4f);
    CHECK_THAT(found.first().points[0].position.y, WithinAbs(-0.5, 1e-3));
    CHECK_THAT(found.first().points[1].position.y, WithinAbs(1, 1e-3));
}

TEST_CASE("an edge's normal is not reported as a face's", "[collision]") {
    const Shape shape = GENERATE(Shape{Sphere{}}, Shape{Capsule{0.5f, 0}});
    CHECK(contacts({Box{}}, {shape, {0.499f, 0.999f, 0}}).first().on_face_a);
    CHECK_FALSE(contacts({Box{}}, {shape, {0.499f, 0.999f, 0}}).first().on_face_b);
    CHECK_FALSE(contacts({Box{}}, {shape, {0.503f, 0.999f, 0}}).first().on_face_a);
}

TEST_CASE("a centimetre prop on a huge tilted slab gets the slab's normal", "[collision]") {
    for (int seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Posed slab{Box{{300, 1, 300}}, {}, dice.rotation()};
        const Vec3 normal = rotate(slab.rotation, up);
        Posed prop{dice.shape(seed % convex_kinds, 0.03f), {}, dice.rotation()};
        const auto height = static_cast<float>(1 + extent(prop.pieces(), -normal));
        prop.position = rotate(slab.rotation, {250, height, -280});
        const Contacts found = contacts(slab, prop, {}, 0.002f);
        REQUIRE(found.count == 1);
        CHECK(length(found.first().normal - normal) < 1e-5f);
        CHECK_THAT(found.deepest(), WithinAbs(0, 2e-4));
    }
}

}  // namespace fulcrum::test
