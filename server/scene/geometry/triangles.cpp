#include "scene/geometry/triangles.hpp"

#include <utility>

#include "scene/geometry/materials.hpp"

namespace fulcrum::scene {
namespace {

/// What is left of a polygon, as ears are cut off it.
class Outline {
public:
    Outline(const std::vector<Vec3>& vertices, std::span<const std::uint32_t> corners)
        : vertices_(vertices), corners_(corners.begin(), corners.end()) {
        for (std::size_t i = 1; i + 1 < size(); ++i) {
            normal_ += cross(point(i) - point(0), point(i + 1) - point(0));
        }
    }

    [[nodiscard]] std::size_t size() const { return corners_.size(); }

    /// Positive where the outline turns left at the corner after `i`.
    [[nodiscard]] double turn(std::size_t i) const {
        return side(point(i), point(i + 1), point(i + 2));
    }

    /// Whether the three corners from `i` on make a triangle that is inside the outline. A hole is
    /// joined to the rim by an edge that is walked twice, so corners that coincide do not count.
    [[nodiscard]] bool is_ear(std::size_t i) const {
        if (turn(i) <= 0) return false;
        const DVec3 a = point(i), b = point(i + 1), c = point(i + 2);
        for (std::size_t other = i + 3; other < i + size(); ++other) {
            const DVec3 p = point(other);
            if (p == a || p == b || p == c) continue;
            if (side(c, a, p) >= 0 && side(a, b, p) >= 0 && side(b, c, p) >= 0) return false;
        }
        return true;
    }

    std::array<std::uint32_t, 3> cut(std::size_t i) {
        const std::size_t tip = (i + 1) % size();
        const std::array triangle{corners_[i % size()], corners_[tip], corners_[(i + 2) % size()]};
        corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(tip));
        return triangle;
    }

private:
    [[nodiscard]] DVec3 point(std::size_t i) const {
        return widen(vertices_[corners_[i % size()]]);
    }
    [[nodiscard]] double side(const DVec3& from, const DVec3& to, const DVec3& p) const {
        return dot(cross(to - from, p - from), normal_);
    }

    const std::vector<Vec3>& vertices_;
    std::vector<std::uint32_t> corners_;
    DVec3 normal_{};
};

}  // namespace

void transform(MeshDef& mesh, const Affine& by) {
    for (Vec3& vertex : mesh.vertices) vertex = narrow(by(widen(vertex)));
    if (by.determinant() >= 0) return;
    for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
}

void append(MeshDef& mesh, MeshDef part, const Affine& by) {
    transform(part, by);
    if (mesh.vertices.empty()) {
        mesh = std::move(part);
        return;
    }
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), part.vertices.begin(), part.vertices.end());
    for (const auto& [a, b, c] : part.triangles)
        mesh.triangles.push_back({first + a, first + b, first + c});
    append_materials(mesh, part);
}

void drop_unused_vertices(MeshDef& mesh) {
    const std::vector<Vec3> given = std::exchange(mesh.vertices, {});
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> renumbered(given.size(), unused);
    for (auto& triangle : mesh.triangles) {
        for (std::uint32_t& corner : triangle) {
            std::uint32_t& vertex = renumbered[corner];
            if (vertex == unused) {
                vertex = static_cast<std::uint32_t>(mesh.vertices.size());
                mesh.vertices.push_back(given[corner]);
            }
            corner = vertex;
        }
    }
}

bool add_polygon(MeshDef& mesh, std::span<const std::uint32_t> corners) {
    if (corners.size() == 3) {
        mesh.triangles.push_back({corners[0], corners[1], corners[2]});
        return true;
    }
    Outline outline(mesh.vertices, corners);
    bool simple = true;
    std::size_t at = 0;
    while (outline.size() >= 3) {
        // Once the edges are known to cross, searching for ears only wastes time.
        std::size_t tried = simple ? 0 : outline.size();
        for (; tried < outline.size() && !outline.is_ear(at); ++tried) ++at;
        if (tried == outline.size()) {
            for (tried = 0; simple && tried < outline.size() && outline.turn(at) != 0; ++tried)
                ++at;
            simple = simple && outline.turn(at) == 0;
        }
        at %= outline.size();
        mesh.triangles.push_back(outline.cut(at));
    }
    return simple;
}

}  // namespace fulcrum::scene
