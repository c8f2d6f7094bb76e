#include "samples.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::test {

namespace {

constexpr std::uint32_t every_layer = 0xffffffff;

/// Checks that nothing is met before `fraction`. `gap_at` gives the distance at any fraction.
void check_clear_until(float fraction, Vec3 translation,
                       const std::function<double(float)>& gap_at) {
    for (float t = 0; t < fraction;) {
        const double gap = gap_at(t);
        REQUIRE(gap > -1e-3);
        t += static_cast<float>(std::max(gap, 0.03)) / length(translation);
    }
}

}  // namespace

TEST_CASE("rays agree with brute force", "[query][property]") {
    int hits = 0;
    for (int seed = 0; seed < 1600; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Posed target{dice.shape(seed % all_kinds), {}, dice.rotation()};
        const Vec3 direction = seed % 3 == 0 ? -up : dice.direction();
        const Vec3 origin = dice.within(0.5f) - direction * 4.0f;
        const Vec3 translation = direction * dice.between(3, 8);
        const auto hit = cast_ray(target.placed(), origin, translation, every_layer);
        const Pieces pieces = target.pieces();
        const float fraction = hit ? hit->fraction : 1;
        check_clear_until(fraction, translation, [&](float t) {
            return distance(pieces, point_at(origin + translation * t));
        });
        // Those steps can pass through a triangle unseen, so try the plane of each.
        for (const Piece& piece : pieces) {
            if (piece.vertices.size() != 3) continue;
            const Vec3 normal = narrow(piece.normals[0]);
            const float t =
                dot(normal, narrow(piece.vertices[0]) - origin) / dot(normal, translation);
            if (t > 0 && t < fraction - 1e-4f)
                CHECK(distance({piece}, point_at(origin + translation * t)) > 1e-5);
        }
        if (!hit) continue;
        ++hits;
        CHECK(length(hit->point - origin - translation * hit->fraction) < 1e-5f);
        CHECK_THAT(distance(pieces, point_at(hit->point)), WithinAbs(0, 1e-4));
        CHECK(dot(hit->normal, direction) <= 0);
        if (seed % all_kinds < convex_kinds) {
            CHECK_THAT(extent(pieces, hit->normal), WithinAbs(dot(hit->normal, hit->point), 1e-4));
        }
    }
    CHECK(hits > 600);
}

TEST_CASE("a ray does not hit a solid that it starts in", "[query]") {
    Dice dice(1);
    for (int kind = 0; kind < convex_kinds; ++kind) {
        const Posed target{dice.shape(kind)};
        const Vec3 centre = shape_mass(target.shape).centre_of_mass;
        CHECK_FALSE(cast_ray(target.placed(), centre, {0, 5, 0}, every_layer));
        CHECK_FALSE(cast_ray(target.placed(), {0, 5, 0}, {}, every_layer));
    }
    const Posed ground{Plane{up, 2}};
    CHECK_FALSE(cast_ray(ground.placed(), {}, {0, 5, 0}, every_layer));
    CHECK(cast_ray(ground.placed(), {7, 4, 0}, {1, -8, 0}, every_layer).value().fraction == 0.25f);
}

TEST_CASE("no ray slips between triangles", "[query]") {
    const HeightFieldDef def =
        sampled_field(20, 0.3f, [](float x, float z) { return 0.1f * x * z; });
    const Posed ground = GENERATE_COPY(Posed{HeightField::create(def).value()},
                                       Posed{Mesh::create(loose_triangles(def)).value()});
    Dice dice(1);
    for (const Vec3 vertex : loose_triangles(def).vertices) {
        if (std::max(std::abs(vertex.x), std::abs(vertex.z)) > 2.7f) continue;
        for (const Vec3 away : {up, (up + dice.within(0.5f)) * 300.0f}) {
            const auto hit = cast_ray(ground.placed(), vertex + away, away * -2.0f, every_layer);
            REQUIRE(hit);
            CHECK(length(hit->point - vertex) < 1e-3f);
        }
    }
}

TEST_CASE("shape casts agree with brute force", "[query][property]") {
    int hits = 0;
    for (int seed = 0; seed < 720; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Posed target{dice.shape(seed % all_kinds), {}, dice.rotation()};
        const Vec3 direction = dice.direction(), translation = direction * dice.between(4, 9);
        const Posed moving{dice.shape(seed / all_kinds % solid_kinds),
                           dice.within(0.8f) - direction * 5.5f, dice.rotation()};
        const auto hit = cast_shape(target.placed(), moving.placed(), moving.position, translation);
        const Pieces pieces = target.pieces();
        const auto gap_at = [&](float t) {
            return distance(pieces, moving.pieces(translation * t));
        };
        check_clear_until(hit ? hit->fraction : 1, translation, gap_at);
        if (!hit) continue;
        ++hits;
        CHECK_THAT(gap_at(hit->fraction), WithinAbs(0, 3e-4));
        CHECK_THAT(distance(pieces, point_at(hit->point)), WithinAbs(0, 1e-3));
        CHECK(distance(moving.pieces(translation * hit->fraction), point_at(hit->point)) < 1e-3);
        CHECK(dot(hit->normal, direction) < 1e-2f);
    }
    CHECK(hits > 300);
}

TEST_CASE("a cast that has landed can slide on or leave, but one in overlap hits at once",
          "[query]") {
    const auto level = [](float, float) { return 0.5f; };
    const Posed floor =
        GENERATE_COPY(Posed{Box{{50, 0.5f, 50}}}, Posed{Plane{up, 0.5f}},
                      Posed{HeightField::create(sampled_field(9, 1, level)).value()});
    const Posed body = GENERATE(Posed{Capsule{0.25f, 0.25f}}, Posed{Box{}}, Posed{Sphere{}});
    CAPTURE(floor.shape.index(), body.shape.index());
    const auto cast = [&](Vec3 from, Vec3 by) {
        return cast_shape(floor.placed(), body.placed(), from, by);
    };
    const float height = 3 - 4 * cast({0.2f, 3, 0.1f}, {0, -4, 0}).value().fraction;
    CHECK_THAT(height, WithinAbs(1, 2e-4));
    CHECK_FALSE(cast({0.2f, height, 0.1f}, {3, 0, 1}));
    CHECK_FALSE(cast({0.2f, height, 0.1f}, up));
    CHECK(cast({0.2f, height, 0.1f}, -up).value().fraction < 1e-4f);
    CHECK(cast({0.2f, 0.9f, 0.1f}, up).value().fraction == 0);
}

TEST_CASE("overlaps agree with brute force", "[query][property]") {
    int found = 0;
    for (int seed = 0; seed < 1280; ++seed) {
        Dice dice(seed);
        const Posed a{dice.shape(seed % all_kinds), {}, dice.rotation()};
        const Posed b{dice.shape(seed / all_kinds % all_kinds), dice.within(1), dice.rotation()};
        const double exact = distance(a.pieces(), b.pieces());
        if (std::abs(exact) < 1e-3) continue;
        CAPTURE(seed, exact);
        CHECK(overlaps(a.placed(), b.placed(), b.position) == (exact < 0));
        found += exact < 0 ? 1 : 0;
    }
    CHECK(found > 300);
    CHECK(found < 1000);
}

}  // namespace fulcrum::test
