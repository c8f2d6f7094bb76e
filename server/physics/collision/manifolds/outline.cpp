#include "physics/collision/manifolds/outline.hpp"

namespace fulcrum::inline geometry {

namespace {

/// A cap that leans by less than this, in radians, keeps its corners fixed on the cylinder.
constexpr float level_cap = 0.01f;

Facing deviating(Vec3 normal, Vec3 direction, std::uint32_t index) {
    return {normal, length_squared(normal - direction), index};
}

Facing hull_facing(const Convex& piece, Vec3 direction, std::uint32_t vertex) {
    const Vec3 local = unrotate(piece.basis, direction);
    std::uint32_t best = 0;
    float smallest = far_away;
    for (const auto& spoke : piece.hull->spokes_of(vertex)) {
        const float deviation = length_squared(piece.hull->faces[spoke.face].normal - local);
        best = deviation < smallest ? spoke.face : best;
        smallest = lesser(deviation, smallest);
    }
    return {piece.basis * piece.hull->faces[best].normal, smallest, best};
}

void trace_hull(const Convex& piece, std::uint32_t index, std::uint32_t vertex, Outline& out) {
    const physics::HullData& hull = *piece.hull;
    const auto& face = hull.faces[index];
    const std::uint32_t stride = (face.count + max_face_corners - 2) / (max_face_corners - 1);
    for (std::uint32_t i = 0; i < face.count; ++i) {
        const std::uint32_t corner = hull.corners[face.first + i];
        if (stride > 1 && i % stride != 0 && corner != vertex) continue;
        if (out.size() == max_face_corners) break;
        out.push(piece.origin + piece.basis * hull.vertex(corner));
    }
}

/// A regular polygon in the rim, with a corner at the point that lies farthest along `direction`.
void trace_cap(const Convex& cylinder, Vec3 normal, Vec3 direction, Outline& out) {
    constexpr std::array<float, 12> cosines{1,  0.8660254f,  0.5f,  0, -0.5f, -0.8660254f,
                                            -1, -0.8660254f, -0.5f, 0, 0.5f,  0.8660254f};
    const bool level = length_squared(cross(normal, direction)) < level_cap * level_cap;
    const Vec3 u = level ? cylinder.basis.x * cylinder.half.x : rim_point(cylinder, direction);
    const Vec3 v = cross(normal, u), centre = cylinder.origin + normal * cylinder.half.y;
    for (std::uint32_t i = 0; i < cosines.size(); ++i) {
        out.push(centre + u * cosines[i] + v * cosines[(i + 9) % cosines.size()]);
    }
}

Segment between(Vec3 from, Vec3 to) {
    return {(from + to) * 0.5f, direction_or(to - from, {1, 0, 0}), length(to - from) / 2};
}

}  // namespace

Facing facing(const Convex& piece, Vec3 direction, std::uint32_t vertex) {
    switch (piece.kind) {
        case Kind::hull: return hull_facing(piece, direction, vertex);
        case Kind::box: {
            const Vec3 local = unrotate(piece.basis, direction);
            const int axis = greatest_axis(absolute(local));
            const bool positive = local[axis] > 0;
            return deviating(piece.basis[axis] * (positive ? 1.0f : -1.0f), direction,
                             static_cast<std::uint32_t>(2 * axis) + (positive ? 1 : 0));
        }
        case Kind::cylinder: {
            const float along = dot(piece.basis.y, direction);
            if (along * along < 0.5f) return {};
            return deviating(along > 0 ? piece.basis.y : -piece.basis.y, direction, 0);
        }
        case Kind::triangle: {
            const Vec3 normal = triangle_normal(piece.basis);
            const bool front = dot(normal, direction) > 0;
            return deviating(front ? normal : -normal, direction, front ? 0 : 1);
        }
        case Kind::plane: return deviating(piece.basis.y, direction, 0);
        default: return {};
    }
}

void trace(const Convex& piece, const Facing& face, Vec3 direction, std::uint32_t vertex,
           Outline& out) {
    const auto add = [&](std::uint32_t index) {
        out.push(piece.origin + core_vertex(piece, index));
    };
    switch (piece.kind) {
        case Kind::plane: return;
        case Kind::sphere: add(0); break;
        case Kind::hull: trace_hull(piece, face.index, vertex, out); break;
        case Kind::box:
            for (const std::uint32_t corner : box_faces[face.index]) add(corner);
            break;
        case Kind::triangle:
            for (const std::uint32_t corner : {0U, 1 + face.index, 2 - face.index}) add(corner);
            break;
        default:
            if (face.deviation < far_away) {
                trace_cap(piece, face.normal, direction, out);
                break;
            }
            const Segment side = ridge(piece, direction, vertex);
            out.push(side.centre - side.axis * side.half);
            out.push(side.centre + side.axis * side.half);
    }
}

bool ends_in_point(const Convex& piece, Vec3 direction, std::uint32_t vertex, float depth) {
    constexpr float steep = 0.1f;  // A sine.
    if (piece.kind == Kind::sphere) return true;
    const Vec3 local = unrotate(piece.basis, direction);
    if (piece.kind == Kind::capsule) {
        return std::abs(local.y) > steep && 2 * std::abs(local.y) * piece.half.y > depth;
    }
    if (piece.kind == Kind::box) {
        const Vec3 slopes = absolute(local);
        return least(slopes) > steep && 2 * least(scale(slopes, piece.half)) > depth;
    }
    if (piece.kind != Kind::hull) return false;
    const Vec3 start = piece.hull->vertex(vertex);
    float spare = far_away;
    for (const auto& spoke : piece.hull->spokes_of(vertex)) {
        const float fall = dot(start - piece.hull->vertex(spoke.vertex), local);
        spare = lesser(spare, fall - greater(depth, steep * spoke.length));
    }
    return spare > 0;
}

Segment ridge(const Convex& piece, Vec3 direction, std::uint32_t vertex) {
    if (piece.kind == Kind::capsule) return {piece.origin, piece.basis.y, piece.half.y};
    if (piece.kind == Kind::cylinder) {
        return {piece.origin + rim_point(piece, direction), piece.basis.y, piece.half.y};
    }
    const Vec3 start = core_vertex(piece, vertex);
    Vec3 end = start;
    float gentlest = far_away;
    const auto consider = [&](std::uint32_t neighbour) {
        const Vec3 point = core_vertex(piece, neighbour), edge = point - start;
        const float fall = dot(edge, direction), squared = length_squared(edge);
        if (fall * fall >= gentlest * squared) return;
        gentlest = fall * fall / squared;
        end = point;
    };
    if (piece.kind == Kind::hull) {
        for (const auto& spoke : piece.hull->spokes_of(vertex)) consider(spoke.vertex);
    } else if (piece.kind == Kind::box) {
        for (const std::uint32_t bit : {1U, 2U, 4U}) consider(vertex ^ bit);
    } else {
        for (const std::uint32_t step : {1U, 2U}) consider((vertex + step) % 3);
    }
    return between(piece.origin + start, piece.origin + end);
}

}  // namespace fulcrum::inline geometry
