#include <algorithm>
#include <bit>
#include <utility>

#include "physics/shapes/hull_data.hpp"
#include "physics/shapes/limits.hpp"
#include "physics/shapes/mass.hpp"

namespace fulcrum {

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
        hull.spokes.push_back({static_cast<std::uint16_t>(to), static_cast<std::uint16_t>(face),
                               length(def.vertices[to] - def.vertices[from])});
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

// Each loop over four lanes below compiles to straight vector code.

inline float greatest_lane(const Four& f) {
    return greater(greater(f[0], f[1]), greater(f[2], f[3]));
}

/// The heights of a block's vertices along a direction.
struct Heights {
    Four a, b, c, d;

    Heights(const HullData::Block& block, const Vec3& direction) {
        const float x = direction.x, y = direction.y, z = direction.z;
        for (std::size_t i = 0; i < 4; ++i) {
            a[i] = x * block.x[i] + y * block.y[i] + z * block.z[i];
            b[i] = x * block.x[i + 4] + y * block.y[i + 4] + z * block.z[i + 4];
            c[i] = x * block.x[i + 8] + y * block.y[i + 8] + z * block.z[i + 8];
            d[i] = x * block.x[i + 12] + y * block.y[i + 12] + z * block.z[i + 12];
        }
    }

    [[nodiscard]] float top() const {
        Four f;
        for (std::size_t i = 0; i < 4; ++i)
            f[i] = greater(greater(a[i], b[i]), greater(c[i], d[i]));
        return greatest_lane(f);
    }

    [[nodiscard]] float bottom() const {
        Four f;
        for (std::size_t i = 0; i < 4; ++i) f[i] = -lesser(lesser(a[i], b[i]), lesser(c[i], d[i]));
        return -greatest_lane(f);
    }

    /// The place of the first that is at the top.
    [[nodiscard]] std::uint32_t highest() const {
        const float level = top();
        const auto bit = [&](float height, std::uint32_t value) {
            return (0U - static_cast<std::uint32_t>(height >= level)) & value;
        };
        static constexpr std::array<std::uint32_t, 4> lane{1, 2, 4, 8};
        std::array<std::uint32_t, 4> bits;
        for (std::size_t i = 0; i < 4; ++i) {
            bits[i] = bit(a[i], lane[i]) | bit(b[i], lane[i] << 4) | bit(c[i], lane[i] << 8) |
                      bit(d[i], lane[i] << 12);
        }
        const std::uint32_t all = bits[0] | bits[1] | bits[2] | bits[3];
        return static_cast<std::uint32_t>(std::countr_zero(all | 1U << 15));
    }
};

}  // namespace

float HullData::extent(const Vec3& direction) const {
    float highest = 0;  // The centre is inside.
    for (const Block& block : blocks) highest = greater(highest, Heights(block, direction).top());
    return highest;
}

std::uint32_t HullData::farthest(const Vec3& direction) const {
    std::uint32_t best = 0;
    if (vertex_count > block_size) {
        float highest = -far_away;
        for (std::uint32_t i = 0; i < blocks.size(); ++i) {
            const float top = Heights(blocks[i], direction).top();
            best = top > highest ? i : best;
            highest = greater(top, highest);
        }
    }
    return std::min(best * block_size + Heights(blocks[best], direction).highest(),
                    vertex_count - 1);
}

Aabb HullData::bounds(const Mat3& rotation) const {
    const Mat3 rows = transpose(rotation);
    Aabb box;  // The centre is inside.
    for (const Block& block : blocks) {
        const Heights x(block, rows.x), y(block, rows.y), z(block, rows.z);
        box = joined(box, Aabb{{x.bottom(), y.bottom(), z.bottom()}, {x.top(), y.top(), z.top()}});
    }
    return box;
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
