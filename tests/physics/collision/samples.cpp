#include "samples.hpp"

#include <algorithm>
#include <limits>

namespace fulcrum::test {

float Dice::between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24);
}

int Dice::below(int count) {
    return static_cast<int>(engine_() % static_cast<unsigned>(count));
}

Vec3 Dice::within(float half) {
    return {between(-half, half), between(-half, half), between(-half, half)};
}

Vec3 Dice::direction() {
    return normalize(within(1));
}

Quat Dice::rotation() {
    if (below(3) > 0) {
        const Vec3 axis = direction();
        return from_axis_angle(axis, between(0, 2 * pi));
    }
    Vec3 axis;
    axis[below(3)] = 1;
    return from_axis_angle(axis, static_cast<float>(below(4)) * pi / 2);
}

Hull Dice::pebble(float size) {
    const Vec3 radii = (Vec3{0.45f, 0.45f, 0.45f} + within(0.15f)) * size;
    const Vec3 centre = within(0.1f * size);
    const auto count = static_cast<std::uint32_t>(8 + below(9));
    HullDef def;
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto step = static_cast<float>(i);
        const float y = 1 - 2 * (step + between(0.3f, 0.7f)) / static_cast<float>(count);
        const SinCos turn = sin_cos(2.4f * step + between(-0.2f, 0.2f));
        const float ring = std::sqrt(1 - y * y);
        def.vertices.push_back(centre + scale(radii, {ring * turn.cos, y, ring * turn.sin}));
    }
    // A face is any three points that have all the others behind them.
    const auto at = [&](std::uint32_t i) { return widen(def.vertices[i]); };
    for (std::uint32_t i = 0; i < count; ++i) {
        for (std::uint32_t j = i + 1; j < count; ++j) {
            for (std::uint32_t k = i + 1; k < count; ++k) {
                const DVec3 normal = cross(at(j) - at(i), at(k) - at(i));
                bool outermost = j != k;
                for (std::uint32_t m = 0; m < count && outermost; ++m) {
                    outermost = m == i || m == j || m == k || dot(normal, at(m) - at(i)) < 0;
                }
                if (outermost) def.faces.push_back({i, j, k});
            }
        }
    }
    return Hull::create(def).value();
}

// NOLINTNEXTLINE(misc-no-recursion)
Shape Dice::shape(int kind, float size) {
    const auto half = [&] { return between(0.15f, 0.6f) * size; };
    const auto rough_field = [&] {
        return sampled_field(7, 0.7f * size, [&](float, float) { return between(0, 0.4f) * size; });
    };
    switch (kind) {
        case 0: return Sphere{half()};
        case 1: return Box{{half(), half(), half()}};
        case 2: return Capsule{half() / 2, half()};
        case 3: return Cylinder{half(), half()};
        case 4: return pebble(size);
        case 6: return Mesh::create(loose_triangles(rough_field())).value();
        case 7: return HeightField::create(rough_field()).value();
        default: break;
    }
    std::vector<Collider> children(static_cast<std::size_t>(2 + below(5)));
    for (Collider& child : children) {
        child = {shape(below(convex_kinds), 0.6f * size), within(0.5f * size), rotation()};
    }
    return Compound::create(children).value();
}

HullDef prism(std::uint32_t sides, float radius, float half_height) {
    HullDef def;
    def.faces.resize(2);
    for (std::uint32_t i = 0; i < sides; ++i) {
        const SinCos turn = sin_cos(2 * pi * static_cast<float>(i) / static_cast<float>(sides));
        def.vertices.push_back({radius * turn.cos, -half_height, radius * turn.sin});
        def.vertices.push_back({radius * turn.cos, half_height, radius * turn.sin});
        const std::uint32_t next = (i + 1) % sides;
        def.faces[0].push_back(2 * i);
        def.faces[1].push_back(2 * (sides - i) - 1);
        def.faces.push_back({2 * i, 2 * i + 1, 2 * next + 1, 2 * next});
    }
    return def;
}

HeightFieldDef sampled_field(std::uint32_t samples, float spacing, const Height& height) {
    HeightFieldDef def{samples, samples, spacing, spacing};
    const auto place = [&](std::uint32_t i) {
        return (static_cast<float>(i) - static_cast<float>(samples - 1) / 2) * spacing;
    };
    for (std::uint32_t i = 0; i < samples * samples; ++i) {
        def.heights.push_back(height(place(i % samples), place(i / samples)));
    }
    return def;
}

MeshDef loose_triangles(const HeightFieldDef& field) {
    MeshDef def;
    for (const Piece& piece : pieces_of(HeightField::create(field).value(), {}, {})) {
        const auto first = static_cast<std::uint32_t>(def.vertices.size());
        for (const DVec3& vertex : piece.vertices) def.vertices.push_back(narrow(vertex));
        def.triangles.push_back({first, first + 1, first + 2});
    }
    return def;
}

std::span<const ManifoldPoint> points_of(const Manifold& manifold) {
    return {manifold.points.data(), manifold.count};
}

float Contacts::deepest() const {
    float least = std::numeric_limits<float>::infinity();
    for (const auto& manifold : all()) {
        for (const auto& point : points_of(manifold)) least = std::min(least, point.separation);
    }
    return least;
}

Contacts contacts(const Posed& a, const Posed& b, Vec3 travel, float reach, CollisionCache* cache) {
    CollisionCache fresh;
    Contacts found;
    physics::find_contacts({a.placed(), b.placed(), b.position - a.position, travel, reach},
                           cache != nullptr ? *cache : fresh, found);
    return found;
}

bool bring_together(const Posed& a, Posed& b, Vec3 direction, float further) {
    const Vec3 path = direction * (2 * length(b.position - a.position));
    const auto hit = physics::cast_shape(a.placed(), b.placed(), b.position - a.position, path);
    if (hit) b.position += path * hit->fraction + direction * further;
    return hit.has_value();
}

}  // namespace fulcrum::test
