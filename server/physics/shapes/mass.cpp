#include "physics/shapes/mass.hpp"

#include "physics/shapes/compound_data.hpp"
#include "physics/shapes/hull_data.hpp"

namespace fulcrum {

namespace {

using DMat3 = Matrix3<double>;

DMat3 outer(const DVec3& v) {
    return {v * v.x, v * v.y, v * v.z};
}

double trace(const DMat3& m) {
    return m.x.x + m.y.y + m.z.z;
}

/// s 1 - m
DMat3 subtracted_from(double s, const DMat3& m) {
    return {DVec3{s, 0, 0} - m.x, DVec3{0, s, 0} - m.y, DVec3{0, 0, s} - m.z};
}

/// The integrals of 1, x and x x^T over a solid, with x measured from `origin`.
struct Moments {
    DVec3 origin;
    double volume = 0;
    DVec3 first{};
    DMat3 second{};

    [[nodiscard]] ShapeMass mass() const {
        if (volume == 0) return {};
        // With the covariance C about the centre, the inertia is trace(C) 1 - C.
        const DVec3 centre = first / volume;
        const DMat3 covariance = second * (1 / volume) + outer(centre) * -1.0;
        const DMat3 inertia = subtracted_from(trace(covariance), covariance);
        return {static_cast<float>(volume),
                narrow(origin + centre),
                {narrow(inertia.x), narrow(inertia.y), narrow(inertia.z)}};
    }
};

struct MassOf {
    ShapeMass operator()(const Sphere& sphere) const {
        const float r = sphere.radius;
        return {4 * pi / 3 * r * r * r, {}, diagonal(splat(0.4f * r * r))};
    }
    ShapeMass operator()(const Box& box) const {
        const Vec3 h = box.half_extents, s = scale(h, h);
        return {8 * h.x * h.y * h.z, {}, diagonal(Vec3{s.y + s.z, s.z + s.x, s.x + s.y} / 3.0f)};
    }
    ShapeMass operator()(const Capsule& capsule) const {
        // A cylinder, and two half balls whose centres of mass lie 3 r / 8 beyond its ends.
        const float r = capsule.radius, h = capsule.half_height;
        const float length = 2 * h + 4 * r / 3, tube = 2 * h / length, ball = 1 - tube;
        const float along = (tube / 2 + 0.4f * ball) * r * r;
        const float across =
            tube * (r * r / 4 + h * h / 3) + ball * (0.4f * r * r + h * h + 0.75f * h * r);
        return {pi * r * r * length, {}, diagonal({across, along, across})};
    }
    ShapeMass operator()(const Cylinder& cylinder) const {
        const float r = cylinder.radius, h = cylinder.half_height;
        const float across = r * r / 4 + h * h / 3;
        return {2 * pi * r * r * h, {}, diagonal({across, r * r / 2, across})};
    }
    ShapeMass operator()(const Hull& hull) const { return hull.data().mass; }
    ShapeMass operator()(const Compound& compound) const { return compound.data().mass; }
    ShapeMass operator()(const Plane& /*plane*/) const { return {}; }
    ShapeMass operator()(const Mesh& /*mesh*/) const { return {}; }
    ShapeMass operator()(const HeightField& /*field*/) const { return {}; }
};

}  // namespace

ShapeMass geometry::polyhedron_mass(const HullDef& def) {
    // Each triangle a, b, c makes a tetrahedron with the origin. With s = a + b + c, its moments
    // are V = a . b x c / 6,  V s / 4  and  V (a a^T + b b^T + c c^T + s s^T) / 20.
    Moments sum{.origin = widen(def.vertices[0])};
    for (const auto& face : def.faces) {
        const auto corner = [&](std::size_t i) {
            return widen(def.vertices[face[i]]) - sum.origin;
        };
        for (std::size_t i = 2; i < face.size(); ++i) {
            const DVec3 a = corner(0), b = corner(i - 1), c = corner(i), s = a + b + c;
            const double volume = dot(a, cross(b, c)) / 6;
            sum.volume += volume;
            sum.first += s * (volume / 4);
            sum.second = sum.second + (outer(a) + outer(b) + outer(c) + outer(s)) * (volume / 20);
        }
    }
    return sum.mass();
}

ShapeMass geometry::combined_mass(std::span<const Collider> children) {
    Moments sum{.origin = widen(children[0].position)};
    for (const Collider& child : children) {
        const ShapeMass part = shape_mass(child.shape);
        const Quat q = child.rotation;
        const DMat3 turn = to_matrix(normalize(Quaternion<double>{q.x, q.y, q.z, q.w}));
        const Mat3& own = part.inertia_per_kg;
        const DMat3 inertia =
            turn * DMat3{widen(own.x), widen(own.y), widen(own.z)} * transpose(turn);
        const DVec3 centre = widen(child.position) - sum.origin + turn * widen(part.centre_of_mass);
        const double volume = part.volume;
        sum.volume += volume;
        sum.first += centre * volume;
        sum.second =
            sum.second + (subtracted_from(trace(inertia) / 2, inertia) + outer(centre)) * volume;
    }
    return sum.mass();
}

ShapeMass shape_mass(const Shape& shape) {
    return std::visit(MassOf{}, shape);
}

}  // namespace fulcrum
