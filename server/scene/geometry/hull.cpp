#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

#include <libqhull_r/libqhull_r.h>
#include <libqhull_r/poly_r.h>
#include <libqhull_r/qset_r.h>

#include <fulcrum/scene/load.hpp>

namespace fulcrum {
namespace {

constexpr double least_size = 1e-3;       ///< m, from end to end
constexpr double least_thickness = 1e-4;  ///< As a share of the size.
/// Faces that are this near to one plane, as a share of the size, become one face. It covers the
/// rounding of numbers that were saved to five places.
constexpr double coplanar = 2e-5;

/// The size and thickness of a cloud, to within a small factor.
struct Extent {
    double size = 0, thickness = 0;
};

/// Finds two points far apart, the one furthest from their line, and then from their plane.
Extent measure(const std::vector<DVec3>& points) {
    const auto furthest = [&](auto distance) {
        return *std::ranges::max_element(points, {}, distance);
    };
    const DVec3 a = furthest([&](const DVec3& p) { return length_squared(p - points[0]); });
    const DVec3 along = furthest([&](const DVec3& p) { return length_squared(p - a); }) - a;
    const DVec3 across =
        furthest([&](const DVec3& p) { return length_squared(cross(along, p - a)); }) - a;
    const DVec3 normal = cross(along, across);
    if (normal == DVec3{}) return {.size = length(along)};
    const auto height = [&](const DVec3& p) { return std::abs(dot(p - a, normal)); };
    return {length(along), height(furthest(height)) / length(normal)};
}

/// One run of Qhull, which would otherwise write its complaints to standard error.
class Qhull {
public:
    Qhull() : log_(open_memstream(&log_text_, &log_size_)) { qh_zero(&qh_, log_); }
    Qhull(const Qhull&) = delete;
    Qhull& operator=(const Qhull&) = delete;
    ~Qhull() {
        int blocks = 0, bytes = 0;
        qh_freeqhull(&qh_, False);
        qh_memfreeshort(&qh_, &blocks, &bytes);
        if (log_ != nullptr) std::fclose(log_);
        std::free(log_text_);
    }

    bool run(const std::vector<DVec3>& points, std::string options) {
        for (const DVec3& p : points) coordinates_.insert(coordinates_.end(), {p.x, p.y, p.z});
        const int count = static_cast<int>(points.size());
        return qh_new_qhull(&qh_, 3, count, coordinates_.data(), False, options.data(), nullptr,
                            log_) == 0;
    }

    /// Each face, as indices of the points, counter-clockwise from outside.
    std::vector<std::vector<std::uint32_t>> faces() {
        std::vector<std::vector<std::uint32_t>> faces;
        for (facetT* facet = qh_.facet_list; facet->next != nullptr; facet = facet->next) {
            setT* corners = qh_facet3vertex(&qh_, facet);
            std::vector<std::uint32_t>& face = faces.emplace_back();
            for (int i = qh_setsize(&qh_, corners); i-- > 0;) {
                pointT* point = SETelemt_(corners, i, vertexT)->point;
                face.push_back(static_cast<std::uint32_t>(qh_pointid(&qh_, point)));
            }
            qh_settempfree(&qh_, &corners);
        }
        return faces;
    }

private:
    char* log_text_ = nullptr;
    std::size_t log_size_ = 0;
    std::FILE* log_;
    std::vector<double> coordinates_;
    qhT qh_{};
};

/// Keeps the points that are corners, and puts all in an order that does not depend on Qhull's.
HullDef tidy(std::vector<std::vector<std::uint32_t>> faces, std::span<const Vec3> points) {
    std::map<std::uint32_t, std::uint32_t> renumbered;
    for (const auto& face : faces) {
        for (const std::uint32_t point : face) renumbered[point] = 0;
    }
    HullDef hull;
    for (auto& [point, vertex] : renumbered) {
        vertex = static_cast<std::uint32_t>(hull.vertices.size());
        hull.vertices.push_back(points[point]);
    }
    for (auto& face : faces) {
        for (std::uint32_t& corner : face) corner = renumbered[corner];
        std::ranges::rotate(face, std::ranges::min_element(face));
    }
    std::ranges::sort(faces);
    hull.faces = std::move(faces);
    return hull;
}

}  // namespace

Result<Hull> convex_hull(std::span<const Vec3> points) {
    if (points.size() < 4) return Error{"points", "a hull needs at least 4 points"};
    std::vector<DVec3> cloud;
    for (const Vec3 point : points) {
        if (!is_finite(point)) return Error{"points", "must be finite"};
        cloud.push_back(widen(point) - widen(points[0]));
    }
    const Extent extent = measure(cloud);
    if (extent.size < least_size) return Error{"points", "the hull is tiny: under 1 mm across"};
    if (extent.thickness < least_thickness * extent.size) {
        return Error{"points", "the hull is flat: its points lie in one plane"};
    }
    for (DVec3& point : cloud) point = point / extent.size;

    const auto qhull = std::make_unique<Qhull>();
    const auto millionths = static_cast<int>(coplanar * 1e6);
    if (!qhull->run(cloud, "qhull Pp Q12 C-" + std::to_string(millionths) + "e-6")) {
        return Error{"points", "no hull could be made: the points are too nearly flat"};
    }
    return Hull::create(tidy(qhull->faces(), points));
}

}  // namespace fulcrum
