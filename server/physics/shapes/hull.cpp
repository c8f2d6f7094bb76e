#include <algorithm>
#include <utility>

#include "physics/shapes/hull_data.hpp"
#include "physics/shapes/limits.hpp"
#include "physics/shapes/mass.hpp"

namespace fulcrum {

using namespace geometry;
using physics::HullData;

namespace {

constexpr float min_hull_width = 1e-3f;  // m
/// How far a vertex may stand above a face, as a share of the hull's width.
constexpr float convexity_tolerance = 1e-3f;
/// A hull is flat if its volume is less than this share of its width cubed.
constexpr double flatness = 1e-9;

Status check_lists(const HullDef& def) {
    if (def.vertices.size() > max_hull_vertices) {
        return Error{"points", "a hull can have at most 16384 vertices"};
    }
    for (std::size_t i = 0; i < def.vertices.size(); ++i) {
        if (!in_range(def.vertices[i])) return out_of_range(element("points", i));
    }
    if (def.vertices.size() < 4) return Error{"points", "the hull is flat: it needs 4 vertices"};
    if (def.faces.size() > 2 * def.vertices.size()) {
        return Error{"faces", "there are too many for a convex hull of these vertices"};
    }
    for (std::size_t i = 0; i < def.faces.size(); ++i) {
        if (def.faces[i].size() < 3) return Error{element("faces", i), "needs at least 3 vertices"};
        for (const std::uint32_t index : def.faces[i]) {
            if (index < def.vertices.size()) continue;
            return Error{element("faces", i), "there is no vertex " + std::to_string(index)};
        }
    }
    return {};
}

/// Lists the edges round each vertex, and checks that each has just one that runs the other way.
Status link_edges(const HullDef& def, HullData& hull) {
    std::vector<std::array<std::uint32_t, 3>> edges;  // From, to, face.
    for (std::uint32_t face = 0; face < def.faces.size(); ++face) {
        std::uint32_t from = def.faces[face].back();
        for (const std::uint32_t to : def.faces[face]) {
            edges.push_back({std::exchange(from, to), to, face});
        }
    }
    std::sort(edges.begin(), edges.end());

    const auto by_ends = [](const auto& a, const auto& b) {
        return std::pair(a[0], a[1]) < std::pair(b[0], b[1]);
    };
    hull.first_spoke.assign(def.vertices.size() + 1, 0);
    for (const auto& [from, to, face] : edges) {
        const auto [first, last] =
            std::equal_range(edges.begin(), edges.end(), std::array{to, from, face}, by_ends);
        if (from == to || last - first != 1) {
            return Error{element("faces", face),
                         "the hull is open, or its faces are not all wound the same way"};
        }
        hull.spokes.push_back({static_cast<std::uint16_t>(to), static_cast<std::uint16_t>(face)});
        hull.first_spoke[from + 1] = static_cast<std::uint32_t>(hull.spokes.size());
    }
    for (std::size_t i = 0; i < def.vertices.size(); ++i) {
        if (hull.first_spoke[i + 1] == 0) return Error{element("points", i), "is on no face"};
    }
    return {};
}

void add_vertices(const HullDef& def, HullData& hull) {
    hull.vertex_count = static_cast<std::uint32_t>(def.vertices.size());
    constexpr std::size_t size = HullData::block_size;
    hull.blocks.resize((def.vertices.size() + size - 1) / size);
    for (std::size_t i = 0; i < size * hull.blocks.size(); ++i) {
        const Vec3 v =
            def.vertices[std::min(i, def.vertices.size() - 1)] - hull.mass.centre_of_mass;
        HullData::Block& block = hull.blocks[i / size];
        block.x[i % size] = v.x;
        block.y[i % size] = v.y;
        block.z[i % size] = v.z;
        hull.outer_radius = greater(hull.outer_radius, length(v));
    }
}

/// `rounding` is how far the given coordinates may be from what was meant.
Status add_face(const std::vector<std::uint32_t>& corners, float rounding, HullData& hull) {
    const auto refuse = [&](const char* cause) {
        return Error{element("faces", hull.faces.size()), cause};
    };
    const DVec3 first = widen(hull.vertex(corners[0]));
    DVec3 area{}, previous = widen(hull.vertex(corners.back()));
    double perimeter = 0;
    for (const std::uint32_t index : corners) {
        const DVec3 corner = widen(hull.vertex(index));
        area += cross(previous - first, corner - first);
        perimeter += length(corner - previous);
        previous = corner;
    }
    // A face that rounding has closed up has no plane, so it gets one that touches the hull there.
    const bool closed_up = length(area) <= rounding * perimeter;
    const Vec3 normal =
        closed_up ? direction_or(narrow(first), {0, 1, 0}) : narrow(normalize(area));
    const float offset = dot(normal, hull.vertex(hull.farthest(normal)));
    if (!closed_up) {
        // Rounding tilts a narrow face more than a wide one.
        const auto tilt = static_cast<float>(rounding * perimeter / length(area));
        const float tolerance = 2 * hull.outer_radius * (convexity_tolerance + tilt);
        for (const std::uint32_t index : corners) {
            if (dot(normal, hull.vertex(index)) < offset - tolerance) {
                return refuse("the hull is not convex here, or the face is not flat");
            }
        }
    }
    hull.faces.push_back({normal, offset, static_cast<std::uint32_t>(hull.corners.size()),
                          static_cast<std::uint32_t>(corners.size())});
    for (const std::uint32_t index : corners) {
        hull.corners.push_back(static_cast<std::uint16_t>(index));
    }
    hull.inner_radius = lesser(hull.inner_radius, offset);
    return {};
}

/// Combines a column's values, four at a time.
template <class Combine>
inline float fold(const HullData::Column& c, Combine combine) {
    Four f;
    for (std::size_t i = 0; i < 4; ++i) {
        f[i] = combine(combine(c[i], c[i + 4]), combine(c[i + 8], c[i + 12]));
    }
    return combine(combine(f[0], f[1]), combine(f[2], f[3]));
}

constexpr auto take_greater = [](float a, float b) { return greater(a, b); };
constexpr auto take_lesser = [](float a, float b) { return lesser(a, b); };

}  // namespace

std::uint32_t HullData::farthest(Vec3 direction) const {
    std::uint32_t best = 0;
    if (vertex_count > block_size) {
        float highest = -far_away;
        for (std::uint32_t i = 0; i < blocks.size(); ++i) {
            const float top = fold(blocks[i].heights(direction), take_greater);
            best = top > highest ? i : best;
            highest = greater(top, highest);
        }
    }
    // Counting down from the first vertex makes the one that is wanted the greatest.
    static constexpr Column countdown{16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    Column values = blocks[best].heights(direction);
    const float top = fold(values, take_greater);
    for (std::size_t i = 0; i < block_size; ++i) {
        const float rank = countdown[i];
        values[i] = values[i] < top ? 0 : rank;
    }
    const auto rank = static_cast<std::uint32_t>(fold(values, take_greater));
    return std::min((best + 1) * block_size - rank, vertex_count - 1);
}

Aabb HullData::bounds(const Mat3& rotation) const {
    const Mat3 rows = transpose(rotation);
    Aabb box;  // The centre is inside.
    for (const Block& block : blocks) {
        const Column x = block.heights(rows.x), y = block.heights(rows.y),
                     z = block.heights(rows.z);
        box = joined(box,
                     Aabb{{fold(x, take_lesser), fold(y, take_lesser), fold(z, take_lesser)},
                          {fold(x, take_greater), fold(y, take_greater), fold(z, take_greater)}});
    }
    return moved(box, rotation * mass.centre_of_mass);
}

Result<Hull> Hull::create(HullDef def) {
    if (const Status status = check_lists(def); !status) return status.error();
    Aabb box = empty_box;
    for (const Vec3 vertex : def.vertices) box = joined(box, vertex);
    const float width = greatest(box.max - box.min);
    if (width < min_hull_width) return Error{"points", "the hull is tiny: under 1 mm across"};

    auto hull = std::make_shared<HullData>();
    if (const Status status = link_edges(def, *hull); !status) return status.error();
    hull->mass = polyhedron_mass(def);
    const Error flat{"points", "the hull is flat"};
    if (std::abs(hull->mass.volume) <= flatness * width * width * width) return flat;
    if (hull->mass.volume < 0) return Error{"faces", "must be counter-clockwise from outside"};

    add_vertices(def, *hull);
    hull->inner_radius = hull->outer_radius;
    const float rounding = 2e-7f * greatest(greater(-box.min, box.max));
    for (const auto& face : def.faces) {
        if (const Status status = add_face(face, rounding, *hull); !status) return status.error();
    }
    if (hull->inner_radius < greater(min_size / 2, 1e-5f * width)) return flat;

    hull->def = std::move(def);
    Hull result;
    result.data_ = std::move(hull);
    return result;
}

const HullDef& Hull::def() const {
    return data_->def;
}

}  // namespace fulcrum
