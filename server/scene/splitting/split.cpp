// Approximate convex decomposition, from the top down. The piece whose hull holds the most air is
// cut in two by a plane, until all are near enough to convex; and pieces whose union is convex are
// joined again. Air is measured along the surface's normals, after Mamou and Ghorbel (2009). A cut
// is chosen by the pairs of points that it parts, after Liu, Liu and Latecki (2010). The triangles
// themselves are cut, and not voxels, so a flat face stays where it was.
#include "scene/splitting/split.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fulcrum/base/number_text.hpp>
#include <fulcrum/scene/load.hpp>

#include "scene/splitting/piece.hpp"

namespace fulcrum::scene {
namespace splitting {
namespace {

// As shares of the diagonal of the mesh's box.

/// A hollow that is shallower than this is filled.
constexpr double tolerated_hollow = 0.01;
/// One that is still deeper than this when the hulls have run out gets a warning.
constexpr double reported_hollow = 0.04;
constexpr double wall_thickness = 0.01;

/// Hulls are joined if that adds no more than this share of their volume.
constexpr double tolerated_growth = 0.01;
/// A hull of more points is made of only the outermost in some directions.
constexpr std::size_t most_hull_points = 128;

struct Wrapped {
    Piece piece;
    Hull hull;
    double volume = 0;
    double hollow = 0;  ///< How deep the air in the hull is.
    double air = 0;     ///< About its volume.
    bool settled = false;
    std::size_t serial = 0;
};

std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
    Vec3 low = points[0], high = low;
    for (const Vec3& p : points) {
        for (int k = 0; k < 3; ++k)
            low[k] = std::min(low[k], p[k]), high[k] = std::max(high[k], p[k]);
    }
    std::vector<Vec3> kept;
    // Towards the points of a 5 x 5 x 5 grid's outside, stretched to suit a flat or a long piece.
    for (int cell = 0; cell < 125; ++cell) {
        const std::array steps{cell % 5 - 2, cell / 5 % 5 - 2, cell / 25 - 2};
        if (std::ranges::none_of(steps, [](int step) { return std::abs(step) == 2; })) continue;
        Vec3 way;
        for (int k = 0; k < 3; ++k)
            way[k] =
                static_cast<float>(steps[static_cast<std::size_t>(k)]) / (high[k] - low[k] + 1e-3f);
        kept.push_back(*std::ranges::max_element(points, {}, [&](Vec3 p) { return dot(p, way); }));
    }
    return kept;
}

/// Of points that have been scaled to the mesh's size.
Result<Hull> hull_round(std::vector<Vec3> points) {
    if (points.size() > 16 * most_hull_points) return convex_hull(outermost(points));
    std::ranges::sort(points, {}, [](Vec3 p) { return std::array{p.x, p.y, p.z}; });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    Result<Hull> hull = convex_hull(points);
    if (!hull || hull->def().vertices.size() <= most_hull_points) return hull;
    return convex_hull(outermost(hull->def().vertices));
}

/// One that is flat is given some thickness.
Result<Hull> hull_of(const Piece& piece) {
    const auto points_with = [&](double least_thickness) {
        std::vector<Vec3> points;
        for (const DVec3& corner : piece.corners) points.push_back(narrow(corner));
        for (const Facet& facet : piece.facets) {
            const DVec3 half = facet.normal * ((facet.thin ? wall_thickness : least_thickness) / 2);
            for (const DVec3& corner : facet.corners) {
                points.push_back(narrow(corner + half));
                if (half != DVec3{}) points.push_back(narrow(corner - half));
            }
        }
        return points;
    };
    Result<Hull> hull = hull_round(points_with(0));
    return hull ? hull : hull_round(points_with(wall_thickness / 4));
}

std::vector<Cut> planes_of(const HullDef& hull) {
    std::vector<Cut> planes;
    for (const auto& face : hull.faces) {
        const DVec3 first = widen(hull.vertices[face[0]]);
        DVec3 area;
        for (std::size_t i = 2; i < face.size(); ++i)
            area += cross(widen(hull.vertices[face[i - 1]]) - first,
                          widen(hull.vertices[face[i]]) - first);
        if (length_squared(area) > 1e-20)
            planes.push_back({normalize(area), dot(normalize(area), first)});
    }
    return planes;
}

/// A ray along a normal crosses air until it leaves the hull. One that runs just under the hull's
/// face may be long, so the depth is taken at its middle.
void measure_air(Wrapped& wrapped) {
    const std::vector<Cut> planes = planes_of(wrapped.hull.def());
    for (const Sample& sample : samples_of(wrapped.piece.facets, 256)) {
        for (const double side : {1.0, -1.0}) {
            if (side < 0 && !sample.thin) continue;
            const DVec3 way = sample.normal * side;
            const DVec3 start = sample.point + way * (sample.thin ? wall_thickness / 2 : 0);
            double run = 1, depth = 1;
            for (const Cut& plane : planes) {
                const double rate = dot(plane.normal, way);
                if (rate > 1e-6) run = std::min(run, -plane.height(start) / rate);
            }
            if (run <= 0) continue;
            for (const Cut& plane : planes)
                depth = std::min(depth, -plane.height(start + way * (run / 2)));
            wrapped.hollow = std::max(wrapped.hollow, 2 * depth);
            wrapped.air += sample.area * std::max(2 * depth, 0.0);
        }
    }
    wrapped.settled = wrapped.hollow <= tolerated_hollow;
}

class Splitter {
public:
    Splitter(std::vector<Facets> surfaces, std::size_t max_hulls)
        : surfaces_(std::move(surfaces)), max_hulls_(max_hulls) {
        // With too many to give each a hull, they are cut as one.
        if (surfaces_.size() > max_hulls_) {
            for (const Facets& more : std::span(surfaces_).subspan(1))
                surfaces_[0].insert(surfaces_[0].end(), more.begin(), more.end());
            surfaces_.resize(1);
        }
        for (std::size_t i = 0; i < surfaces_.size(); ++i) add({i, surfaces_[i]});
    }

    std::vector<Wrapped> run() && {
        constexpr int rounds = 3;
        for (int round = 0; round < rounds; ++round) {
            for (std::size_t cuts = 0; cuts < 2 * max_hulls_ && cut_worst();) ++cuts;
            if (!join_convex()) break;
        }
        return std::move(parts_);
    }

private:
    /// One that is too small to have a hull is dropped.
    void add(Piece piece) {
        if (const Result<Hull> hull = hull_of(piece)) add(std::move(piece), hull.value());
    }

    void add(Piece piece, const Hull& hull) {
        parts_.push_back({std::move(piece), hull, shape_mass(hull).volume});
        parts_.back().serial = ++serials_;
        measure_air(parts_.back());
    }

    bool cut_worst() {
        const auto worst = std::ranges::max_element(
            parts_, {}, [](const Wrapped& part) { return part.settled ? -1 : part.air; });
        if (parts_.size() >= max_hulls_ || worst == parts_.end() || worst->settled) return false;
        worst->settled = true;
        const std::optional<Cut> cut = best_cut(samples_of(worst->piece.facets, 192));
        if (!cut) return true;
        std::array halves = halves_of(worst->piece, *cut, surfaces_[worst->piece.surface]);
        if (halves[0].facets.empty() || halves[1].facets.empty()) return true;
        parts_.erase(worst);
        for (Piece& half : halves) add(std::move(half));
        return true;
    }

    static bool are_beside(const Wrapped& a, const Wrapped& b) {
        const Aabb one = shape_bounds(a.hull), other = shape_bounds(b.hull);
        for (int k = 0; k < 3; ++k) {
            if (std::max(one.min[k] - other.max[k], other.min[k] - one.max[k]) > 1e-4f)
                return false;
        }
        return a.piece.surface == b.piece.surface;
    }

    bool try_to_join(std::size_t i, std::size_t j) {
        const Wrapped &a = parts_[i], &b = parts_[j];
        if (!a.settled || !b.settled || !tried_.emplace(a.serial, b.serial).second ||
            !are_beside(a, b))
            return false;
        std::vector<Vec3> points = a.hull.def().vertices;
        points.insert(points.end(), b.hull.def().vertices.begin(), b.hull.def().vertices.end());
        const Result<Hull> hull = hull_round(std::move(points));
        if (!hull ||
            shape_mass(hull.value()).volume > (1 + tolerated_growth) * (a.volume + b.volume))
            return false;
        Piece both{a.piece.surface, a.piece.facets};
        both.facets.insert(both.facets.end(), b.piece.facets.begin(), b.piece.facets.end());
        parts_.erase(parts_.begin() + static_cast<std::ptrdiff_t>(i));
        parts_.erase(parts_.begin() + static_cast<std::ptrdiff_t>(j));
        add(std::move(both), hull.value());
        parts_.back().settled = true;
        return true;
    }

    bool join_convex() {
        const std::size_t before = parts_.size();
        for (std::size_t i = 1; i < parts_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                if (try_to_join(i, j)) i = 0;
            }
        }
        return parts_.size() < before;
    }

    std::vector<Facets> surfaces_;
    std::size_t max_hulls_;
    std::vector<Wrapped> parts_;
    std::size_t serials_ = 0;
    std::set<std::pair<std::size_t, std::size_t>> tried_;
};

void take_material(const MeshDef& mesh, const Facets& facets, Collider& collider) {
    if (mesh.materials.empty()) return;
    std::vector<double> areas(mesh.materials.size());
    for (const Facet& facet : facets) areas[facet.material] += facet.area();
    const SurfaceMaterial& most =
        mesh.materials[static_cast<std::size_t>(std::ranges::max_element(areas) - areas.begin())];
    collider.material = most.material, collider.material_name = most.name;
}

/// Back at the mesh's own place and size.
Result<Hull> restored(const Wrapped& part, const DVec3& origin, double size) {
    std::vector<Vec3> points = part.hull.def().vertices;
    for (Vec3& point : points) point = narrow(origin + widen(point) * size);
    return convex_hull(points);
}

}  // namespace
}  // namespace splitting

Result<SplitMesh> split_into_hulls(const MeshDef& mesh, std::uint32_t max_hulls) {
    const Error no_volume{
        "triangles", "no hull can be made of them: they have no area, or are under 1 mm across"};
    if (mesh.triangles.empty()) return no_volume;
    DVec3 low = widen(mesh.vertices[mesh.triangles[0][0]]), high = low;
    for (const auto& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
            const DVec3 p = widen(mesh.vertices[corner]);
            if (!is_finite(p)) return Error{"vertices", "must be finite"};
            for (int k = 0; k < 3; ++k)
                low[k] = std::min(low[k], p[k]), high[k] = std::max(high[k], p[k]);
        }
    }
    const DVec3 origin = (low + high) / 2.0;
    const double size = length(high - low);
    if (size == 0) return no_volume;

    std::vector<Collider> children;
    double hollow = 0;
    for (const splitting::Wrapped& part :
         splitting::Splitter(splitting::surfaces_of(mesh, origin, size), max_hulls).run()) {
        const Result<Hull> hull = splitting::restored(part, origin, size);
        if (!hull) continue;
        splitting::take_material(mesh, part.piece.facets,
                                 children.emplace_back(Collider{hull.value()}));
        hollow = std::max(hollow, part.hollow);
    }
    if (children.empty()) return no_volume;

    SplitMesh split{children[0].shape};
    if (hollow > splitting::reported_hollow) {
        split.warning = "the " + std::to_string(children.size()) +
                        " hulls that its mesh is split into fill hollows up to " +
                        number_text(std::ceil(hollow * size * 1000) / 1000) + " m deep";
    }
    if (children.size() == 1 && mesh.materials.empty()) return split;
    const Result<Compound> compound = Compound::create(std::move(children));
    if (!compound) return compound.error();
    split.shape = compound.value();
    return split;
}

}  // namespace fulcrum::scene
