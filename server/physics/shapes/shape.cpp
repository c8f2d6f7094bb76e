#include "physics/shapes/compound_data.hpp"
#include "physics/shapes/hull_data.hpp"
#include "physics/shapes/limits.hpp"
#include "physics/shapes/surface_data.hpp"

namespace fulcrum {

namespace {

/// A larger compound is bounded by turning its own box, which is looser but takes constant time.
constexpr std::size_t max_children_bounded_singly = 16;

struct Validate {
    Status operator()(const Sphere& sphere) const { return check_size("radius", sphere.radius); }
    Status operator()(const Box& box) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (Status status = check_size("half_extents", box.half_extents[axis]); !status) {
                return status;
            }
        }
        return {};
    }
    Status operator()(const Capsule& capsule) const {
        if (Status status = check_size("radius", capsule.radius); !status) return status;
        if (capsule.half_height >= 0 && capsule.half_height <= max_size) return {};
        return Error{"half_height", "must be between 0 and 1000000 m"};
    }
    Status operator()(const Cylinder& cylinder) const {
        if (Status status = check_size("radius", cylinder.radius); !status) return status;
        return check_size("half_height", cylinder.half_height);
    }
    Status operator()(const Plane& plane) const {
        if (!(std::abs(length(plane.normal) - 1) < 1e-3f)) {
            return Error{"normal", "must have length 1"};
        }
        if (!in_range({plane.distance, 0, 0})) return out_of_range("distance");
        return {};
    }
    /// The other shapes were checked when they were made.
    template <class Shared>
    Status operator()(const Shared& /*shape*/) const {
        return {};
    }
};

struct BoundsOf {
    Quat rotation;

    static Aabb centred(Vec3 half) { return {-half, half}; }

    Aabb operator()(const Sphere& sphere) const { return centred(splat(sphere.radius)); }
    Aabb operator()(const Box& box) const {
        return centred(absolute(to_matrix(rotation)) * box.half_extents);
    }
    Aabb operator()(const Capsule& capsule) const {
        const Vec3 axis = to_matrix(rotation).y;
        return centred(absolute(axis) * capsule.half_height + splat(capsule.radius));
    }
    Aabb operator()(const Cylinder& cylinder) const {
        const Mat3 m = to_matrix(rotation);
        const Vec3 squared = scale(m.x, m.x) + scale(m.z, m.z);
        const Vec3 rim{std::sqrt(squared.x), std::sqrt(squared.y), std::sqrt(squared.z)};
        return centred(absolute(m.y) * cylinder.half_height + rim * cylinder.radius);
    }
    Aabb operator()(const Plane& plane) const {
        Aabb box = centred(splat(plane_reach));
        const Vec3 normal = rotate(rotation, plane.normal);
        const int axis = greatest_axis(absolute(normal));
        if (normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0) {
            (normal[axis] > 0 ? box.max : box.min)[axis] = plane.distance / normal[axis];
        }
        return box;
    }
    Aabb operator()(const Hull& hull) const {
        const Mat3 m = to_matrix(rotation);
        return moved(hull.data().bounds(m), m * hull.data().mass.centre_of_mass);
    }
    Aabb operator()(const Mesh& mesh) const {
        return turned(mesh.data().tree.bounds(), to_matrix(rotation));
    }
    Aabb operator()(const HeightField& field) const {
        return turned(field.data().tree.bounds(), to_matrix(rotation));
    }
    // NOLINTNEXTLINE(misc-no-recursion): no child is a compound.
    Aabb operator()(const Compound& compound) const {
        if (compound.children().size() > max_children_bounded_singly) {
            return turned(compound.data().tree.bounds(), to_matrix(rotation));
        }
        Aabb box = empty_box;
        for (const Collider& child : compound.children()) {
            const Aabb own = shape_bounds(child.shape, rotation * child.rotation);
            box = joined(box, moved(own, rotate(rotation, child.position)));
        }
        return box;
    }
};

}  // namespace

Status geometry::check_size(const std::string& field, float size) {
    if (!std::isfinite(size)) return Error{field, "must be finite"};
    if (size <= 0) return Error{field, "must be positive"};
    if (size < min_size || size > max_size) {
        return Error{field, "must be between 0.0001 and 1000000 m"};
    }
    return {};
}

Status validate(const Shape& shape) {
    return std::visit(Validate{}, shape);
}

// NOLINTNEXTLINE(misc-no-recursion): no child is a compound.
Aabb shape_bounds(const Shape& shape, Quat rotation) {
    return std::visit(BoundsOf{rotation}, shape);
}

}  // namespace fulcrum
