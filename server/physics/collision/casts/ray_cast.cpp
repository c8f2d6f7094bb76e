// Rays are worked in doubles: they may be far longer than what they hit is wide.
#include "physics/collision/convex/parts.hpp"

namespace fulcrum::physics {

namespace {

/// In the frame of a collider.
struct Line {
    DVec3 origin, translation;

    [[nodiscard]] DVec3 at(double fraction) const { return origin + translation * fraction; }
};

struct Entry {
    double fraction = 0;
    DVec3 normal;  ///< Of any length.
    bool from_behind = false;
};

/// The stretch of a line that is inside a convex solid, found by narrowing it down.
class Stretch {
public:
    explicit Stretch(const Line& line) : line_(line) {}

    /// To where normal . x <= offset.
    Stretch& behind(const DVec3& normal, double offset) {
        const double height = dot(normal, line_.origin) - offset;
        const double rate = dot(normal, line_.translation);
        if (rate < 0) {
            enter(-height / rate, normal);
        } else if (rate > 0) {
            leave(-height / rate);
        } else if (height > 0) {
            leave(-1);
        }
        return *this;
    }

    Stretch& between(const DVec3& axis, double half) {
        return behind(axis, half).behind(-axis, half);
    }

    /// To within `radius` of `centre`, counting only the axes that are 1 in `axes`.
    Stretch& within(double radius, const DVec3& centre, const DVec3& axes) {
        // |p + t d| = r  gives  a t^2 + 2 b t + c = 0.
        const DVec3 p = scale(line_.origin - centre, axes), d = scale(line_.translation, axes);
        const double a = dot(d, d), b = dot(p, d), c = dot(p, p) - radius * radius;
        const double discriminant = b * b - a * c;
        if (a == 0 ? c > 0 : discriminant < 0) {
            leave(-1);
        } else if (a > 0) {
            const double root = std::sqrt(discriminant), first = (-b - root) / a;
            enter(first, p + d * first);
            leave((-b + root) / a);
        }
        return *this;
    }

    [[nodiscard]] bool holds_origin() const { return entry_.fraction < 0 && exit_ >= 0; }
    [[nodiscard]] std::optional<Entry> entry() const {
        if (entry_.fraction < 0 || entry_.fraction > exit_) return std::nullopt;
        return entry_;
    }

private:
    void enter(double fraction, const DVec3& normal) {
        if (fraction > entry_.fraction) entry_ = {fraction, normal};
    }
    void leave(double fraction) { exit_ = fraction < exit_ ? fraction : exit_; }

    Line line_;
    Entry entry_{-1, {}};
    double exit_ = 1;
};

constexpr DVec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};
constexpr DVec3 all_axes{1, 1, 1}, level_axes{1, 0, 1};

std::optional<Entry> enter_capsule(const Capsule& capsule, const Line& line) {
    const double r = capsule.radius, h = capsule.half_height;
    std::optional<Entry> first;
    for (const Stretch& part : {Stretch(line).within(r, y_axis * h, all_axes),
                                Stretch(line).within(r, y_axis * -h, all_axes),
                                Stretch(line).within(r, {}, level_axes).between(y_axis, h)}) {
        if (part.holds_origin()) return std::nullopt;
        const auto entry = part.entry();
        if (entry && (!first || entry->fraction < first->fraction)) first = entry;
    }
    return first;
}

std::optional<Entry> enter_convex(const Shape& shape, const Line& line) {
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return enter_capsule(*capsule, line);
    Stretch inside(line);
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        inside.within(sphere->radius, {}, all_axes);
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        const Vec3 half = box->half_extents;
        inside.between(x_axis, half.x).between(y_axis, half.y).between(z_axis, half.z);
    } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
        inside.within(cylinder->radius, {}, level_axes).between(y_axis, cylinder->half_height);
    } else if (const auto* plane = std::get_if<Plane>(&shape)) {
        inside.behind(normalize(widen(plane->normal)), plane->distance);
    } else {
        const HullData& hull = std::get<Hull>(shape).data();
        const DVec3 centre = widen(hull.mass.centre_of_mass);
        for (const HullData::Face& face : hull.faces) {
            inside.behind(widen(face.normal), face.offset + dot(widen(face.normal), centre));
        }
    }
    return inside.entry();
}

/// From either side. Two triangles get exactly opposite volumes for the edge that they share, so
/// no ray slips between them.
std::optional<Entry> enter_triangle(const Triangle& triangle, const Line& line) {
    const DVec3 a = widen(triangle[0]) - line.origin, b = widen(triangle[1]) - line.origin;
    const DVec3 c = widen(triangle[2]) - line.origin, d = line.translation;
    const double u = dot(d, cross(b, c)), v = dot(d, cross(c, a)), w = dot(d, cross(a, b));
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) return std::nullopt;
    const DVec3 normal = cross(b - a, c - a);
    const double rate = dot(normal, d);
    if (rate == 0) return std::nullopt;
    const double fraction = dot(normal, a) / rate;
    if (fraction < 0 || fraction > 1) return std::nullopt;
    return Entry{fraction, rate < 0 ? normal : -normal, rate > 0};
}

}  // namespace

std::optional<ShapeHit> cast_ray(const Placed& target, Vec3 origin, Vec3 translation,
                                 std::uint32_t mask) {
    std::optional<ShapeHit> first;
    float limit = 1;
    const auto probe_in = [&](const Part& frame) {
        const Vec3 start = unrotate(frame.rotation, origin - frame.position);
        return PathProbe({start, start}, unrotate(frame.rotation, translation), limit);
    };
    const auto cast_at = [&](const Part& part) {
        if ((part.filter.layers & mask) == 0) return;
        const Line line{widen(unrotate(part.rotation, origin - part.position)),
                        widen(unrotate(part.rotation, translation))};
        const auto offer = [&](const std::optional<Entry>& entry, std::uint8_t material) {
            if (!entry || (first && entry->fraction >= limit)) return;
            limit = static_cast<float>(entry->fraction);
            first = {limit,
                     part.position + rotate(part.rotation, narrow(line.at(entry->fraction))),
                     rotate(part.rotation, narrow(normalize(entry->normal))),
                     part.child,
                     entry->from_behind,
                     material};
        };
        if (is_convex(*part.shape)) {
            offer(enter_convex(*part.shape, line), 0);
            return;
        }
        PathProbe probe = probe_in(part);
        search_triangles(*part.shape, probe, [&](const Triangle& triangle, std::uint8_t material) {
            offer(enter_triangle(triangle, line), material);
        });
    };
    const Part whole = Part::whole(target, {});
    search_colliders(whole, [&] { return probe_in(whole); }, cast_at);
    return first;
}

}  // namespace fulcrum::physics
