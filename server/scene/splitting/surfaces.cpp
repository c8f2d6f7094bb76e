// Sorts a mesh's triangles into connected surfaces, and finds which of those enclose a solid.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "scene/splitting/piece.hpp"

namespace fulcrum::scene::splitting {
namespace {

/// Vertices that round to the same multiple of this are one.
constexpr double weld_step = 1e-6;
/// A surface whose holes come to less than this share of its area is taken as closed.
constexpr double largest_holes = 0.01;

class Sets {
public:
    explicit Sets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }
    std::size_t root(std::size_t item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }
    void join(std::size_t a, std::size_t b) {
        const std::size_t one = root(a), other = root(b);
        parents_[std::max(one, other)] = std::min(one, other);
    }

private:
    std::vector<std::size_t> parents_;
};

using Corners = std::array<std::size_t, 3>;

/// The triangles on each edge, with whether they run along it from its lower vertex.
using Edges = std::map<std::array<std::size_t, 2>, std::vector<std::pair<std::size_t, bool>>>;

Edges edges_of(const std::vector<Corners>& triangles) {
    Edges edges;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k) {
            const std::size_t from = triangles[t][k], to = triangles[t][(k + 1) % 3];
            edges[{std::min(from, to), std::max(from, to)}].emplace_back(t, from < to);
        }
    }
    return edges;
}

/// Which triangles must be turned over, so that each agrees with its neighbours. Item 2 t is a
/// triangle as it is, and 2 t + 1 is its back.
std::vector<bool> find_reversed(const Edges& edges, std::size_t count) {
    Sets sides(2 * count);
    for (const auto& [ends, users] : edges) {
        if (users.size() != 2) continue;
        const std::size_t differ = users[0].second == users[1].second ? 1 : 0;
        sides.join(2 * users[0].first, 2 * users[1].first + differ);
        sides.join(2 * users[0].first + 1, 2 * users[1].first + 1 - differ);
    }
    std::vector<bool> reversed(count);
    for (std::size_t t = 0; t < count; ++t) reversed[t] = sides.root(2 * t) % 2 == 1;
    return reversed;
}

/// The area of the holes, by the vertex that stands for each surface. A crack has none.
std::map<std::size_t, double> hole_areas(const Edges& edges, const std::vector<bool>& reversed,
                                         const std::vector<DVec3>& points, Sets& surfaces) {
    const auto excess_of = [&](const auto& users) {
        double excess = 0;
        for (const auto& [t, forwards] : users) excess += forwards != reversed[t] ? 1 : -1;
        return excess;
    };
    Sets rims(points.size());
    for (const auto& [ends, users] : edges) {
        if (excess_of(users) != 0) rims.join(ends[0], ends[1]);
    }
    std::map<std::size_t, DVec3> holes;
    for (const auto& [ends, users] : edges) {
        if (const double excess = excess_of(users); excess != 0)
            holes[rims.root(ends[0])] += cross(points[ends[0]], points[ends[1]]) * (excess / 2);
    }
    std::map<std::size_t, double> areas;
    for (const auto& [rim, area] : holes) areas[surfaces.root(rim)] += length(area);
    return areas;
}

void settle(Facets& facets, double holes) {
    double area = 0, volume = 0;
    const DVec3 from = facets[0].corners[0];
    for (const Facet& facet : facets) {
        area += facet.area();
        volume += facet.area() * dot(facet.normal, facet.corners[0] - from) / 3;
    }
    // A sheet that is drawn from both sides is closed, and encloses nothing.
    const bool thin = holes > largest_holes * area || std::abs(volume) < 1e-4 * area;
    for (Facet& facet : facets) {
        facet.thin = thin;
        if (volume < 0) facet.normal = -facet.normal;
    }
}

}  // namespace

std::vector<Facets> surfaces_of(const MeshDef& mesh, const DVec3& origin, double size) {
    std::vector<DVec3> points;
    std::vector<std::size_t> welded;
    std::map<std::array<long long, 3>, std::size_t> places;
    for (const Vec3& vertex : mesh.vertices) {
        const DVec3 p = (widen(vertex) - origin) / size, steps = p / weld_step;
        const std::array key{std::llround(steps.x), std::llround(steps.y), std::llround(steps.z)};
        const auto [place, is_new] = places.try_emplace(key, points.size());
        if (is_new) points.push_back(p);
        welded.push_back(place->second);
    }

    std::vector<Corners> triangles;
    Facets facets;
    Sets connected(points.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const auto& [i, j, k] = mesh.triangles[t];
        const std::size_t a = welded[i], b = welded[j], c = welded[k];
        const DVec3 area = cross(points[b] - points[a], points[c] - points[a]);
        if (length_squared(area) < 1e-30) continue;
        triangles.push_back({a, b, c});
        facets.push_back({{points[a], points[b], points[c]}, normalize(area)});
        if (!mesh.materials.empty()) facets.back().material = mesh.triangle_materials[t];
        connected.join(a, b), connected.join(a, c);
    }

    const Edges edges = edges_of(triangles);
    const std::vector<bool> reversed = find_reversed(edges, triangles.size());
    std::map<std::size_t, double> holes = hole_areas(edges, reversed, points, connected);
    std::map<std::size_t, Facets> by_root;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        if (reversed[t]) facets[t].normal = -facets[t].normal;
        by_root[connected.root(triangles[t][0])].push_back(facets[t]);
    }
    std::vector<Facets> surfaces;
    for (auto& [root, surface] : by_root) {
        settle(surface, holes[root]);
        surfaces.push_back(std::move(surface));
    }
    return surfaces;
}

}  // namespace fulcrum::scene::splitting
