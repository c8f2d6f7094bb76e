#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "physics/shapes/limits.hpp"
#include "physics/shapes/surface_data.hpp"
#include "physics/shapes/surfaces.hpp"

namespace fulcrum {

using physics::MeshData;

namespace {

/// Where more triangles than this share an edge, the rest are not considered as neighbours.
constexpr std::size_t max_triangles_on_edge = 8;

Status check(const MeshDef& def) {
    if (def.triangles.size() > FixedTree::max_items || def.vertices.size() > FixedTree::max_items) {
        return Error{"triangles", "a mesh can have at most 268435456 triangles and vertices"};
    }
    for (std::size_t i = 0; i < def.vertices.size(); ++i) {
        if (!in_range(def.vertices[i])) return out_of_range(element("vertices", i));
    }
    for (std::size_t i = 0; i < def.triangles.size(); ++i) {
        for (const std::uint32_t index : def.triangles[i]) {
            if (index < def.vertices.size()) continue;
            return Error{element("triangles", i), "there is no vertex " + std::to_string(index)};
        }
    }
    return physics::check_materials(def.materials, "triangle_materials", def.triangle_materials,
                                    def.triangles.size());
}

/// Whether it is too small or too narrow to have a normal.
bool is_degenerate(const Triangle& t) {
    const Vec3 u = t[1] - t[0], v = t[2] - t[0];
    const float longest = greater(length_squared(u), length_squared(v));
    return length(cross(u, v)) <= greater(1e-6f * longest, 1e-14f);
}

std::uint64_t hash_of(Vec3 point) {
    std::uint64_t hash = 0;
    for (const float coordinate : {point.x, point.y, point.z}) {
        std::uint32_t bits = 0;
        if (coordinate != 0) std::memcpy(&bits, &coordinate, sizeof bits);  // -0 is 0 too.
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

/// For each vertex, the first that is in the same place.
std::vector<std::uint32_t> weld(const std::vector<Vec3>& vertices) {
    constexpr std::uint32_t vacant = 0xffffffff;
    std::size_t size = 1;
    while (size < 2 * vertices.size()) size *= 2;
    std::vector<std::uint32_t> table(size, vacant), first(vertices.size());
    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
        auto slot = static_cast<std::size_t>(hash_of(vertices[i]) & (size - 1));
        while (table[slot] != vacant && vertices[table[slot]] != vertices[i]) {
            slot = (slot + 1) & (size - 1);
        }
        if (table[slot] == vacant) table[slot] = i;
        first[i] = table[slot];
    }
    return first;
}

/// One triangle's edge, filed under the lower of its two vertices.
struct Side {
    std::uint32_t higher_vertex = 0;
    std::uint32_t id = 0;  ///< 3 times the triangle, plus the edge.

    friend bool operator<(Side a, Side b) {
        return std::pair(a.higher_vertex, a.id) < std::pair(b.higher_vertex, b.id);
    }
};

/// Gives each of the triangles on one edge the neighbour that continues it most nearly flat.
void pair_up(std::span<const Side> sides, MeshData& mesh) {
    const auto far_vertex = [&](Side side) {
        return mesh.def.triangles[side.id / 3][(side.id + 2) % 3];
    };
    const auto inward = [&](Side side) {
        const Triangle t = mesh.triangle(side.id / 3);
        const Vec3 start = t[side.id % 3], edge = normalize(t[(side.id + 1) % 3] - start);
        return direction_or(cross(cross(edge, t[(side.id + 2) % 3] - start), edge), {});
    };
    for (const Side side : sides) {
        float flattest = far_away;
        for (const Side other : sides.first(std::min(sides.size(), max_triangles_on_edge))) {
            if (other.id == side.id) continue;
            const float fold = sides.size() == 2 ? 0 : dot(inward(side), inward(other));
            if (fold >= flattest) continue;
            flattest = fold;
            mesh.far_vertices[side.id / 3][side.id % 3] = far_vertex(other);
        }
    }
}

void find_neighbours(MeshData& mesh) {
    const auto& triangles = mesh.def.triangles;
    const std::vector<std::uint32_t> welded = weld(mesh.def.vertices);
    const auto ends_of = [&](std::uint32_t id) {
        const std::uint32_t a = welded[triangles[id / 3][id % 3]];
        const std::uint32_t b = welded[triangles[id / 3][(id + 1) % 3]];
        return std::pair(std::min(a, b), std::max(a, b));
    };

    // A counting sort by the lower vertex. Each entry of `ends` moves from its start to its end.
    std::vector<Side> sides(3 * triangles.size());
    std::vector<std::uint32_t> ends(welded.size() + 1);
    for (std::uint32_t id = 0; id < sides.size(); ++id) ++ends[ends_of(id).first + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t id = 0; id < sides.size(); ++id) {
        const auto [lower, higher] = ends_of(id);
        sides[ends[lower]++] = {higher, id};
    }

    constexpr std::uint32_t none = MeshData::no_neighbour;
    mesh.far_vertices.assign(triangles.size(), {none, none, none});
    Side* run = sides.data();
    for (const std::uint32_t end : ends) {
        Side* const last = sides.data() + end;
        std::sort(run, last);
        while (run != last) {
            Side* const next = std::find_if(
                run, last, [&](Side side) { return side.higher_vertex != run->higher_vertex; });
            pair_up({run, next}, mesh);
            run = next;
        }
    }
}

/// Leaves these triangles, in this order.
void keep_triangles(MeshDef& def, const std::vector<std::uint32_t>& order) {
    const auto pick = [&](auto& list) {
        std::remove_reference_t<decltype(list)> picked(list.empty() ? 0 : order.size());
        for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = list[order[i]];
        list = std::move(picked);
    };
    pick(def.triangles), pick(def.triangle_materials);
}

void drop_degenerate(MeshDef& def) {
    std::vector<std::uint32_t> sound;
    sound.reserve(def.triangles.size());
    for (std::uint32_t i = 0; i < def.triangles.size(); ++i) {
        const auto& [a, b, c] = def.triangles[i];
        if (!is_degenerate({def.vertices[a], def.vertices[b], def.vertices[c]})) sound.push_back(i);
    }
    if (sound.size() < def.triangles.size()) keep_triangles(def, sound);
}

void build_tree(MeshData& mesh) {
    const auto& triangles = mesh.def.triangles;
    std::vector<Aabb> boxes(triangles.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        const auto [a, b, c] = mesh.triangle(i);
        boxes[i] = bounds_of(a, b, c);
    }
    std::vector<std::uint32_t> order;
    mesh.tree = FixedTree::build(boxes, 2, order);
    keep_triangles(mesh.def, order);
}

}  // namespace

Result<Mesh> Mesh::create(MeshDef def) {
    if (const Status status = check(def); !status) return status.error();
    drop_degenerate(def);
    if (def.triangles.empty()) return Error{"triangles", "needs at least one that has an area"};

    auto mesh = std::make_shared<MeshData>();
    mesh->def = std::move(def);
    build_tree(*mesh);
    find_neighbours(*mesh);

    Mesh result;
    result.data_ = std::move(mesh);
    return result;
}

const MeshDef& Mesh::def() const {
    return data_->def;
}

}  // namespace fulcrum
