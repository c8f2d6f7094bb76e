// A polyhedron is cut into tetrahedra, which a plane cuts into more. A sphere, capsule or cylinder
// is a stack of discs: what planes leave of a disc has a closed form, which is summed along the
// axis.
#include "physics/shapes/portions.hpp"

#include <algorithm>
#include <numbers>

#include "physics/shapes/hull_data.hpp"

namespace fulcrum::physics {
namespace {

using Cuts = std::span<const HalfSpace>;
using Tetrahedron = std::array<DVec3, 4>;

void add_tetrahedron(const Tetrahedron& corners, Cuts cuts, Portion& sum) {
    if (cuts.empty()) {
        const auto& [a, b, c, d] = corners;
        const double volume = std::abs(dot(b - a, cross(c - a, d - a))) / 6;
        return sum += {volume, (a + b + c + d) * (volume / 4)};
    }
    // The corners that are kept go first.
    Tetrahedron p;
    std::array<double, 4> heights{};
    std::size_t kept = 0, lost = 4;
    for (const DVec3& corner : corners) {
        const double height = dot(cuts[0].normal, corner) - cuts[0].offset;
        const std::size_t place = height < 0 ? kept++ : --lost;
        p[place] = corner, heights[place] = height;
    }
    const auto crossing = [&](std::size_t in, std::size_t out) {
        return p[in] + (p[out] - p[in]) * (heights[in] / (heights[in] - heights[out]));
    };
    const auto add = [&](const Tetrahedron& part) { add_tetrahedron(part, cuts.subspan(1), sum); };
    using End = std::array<DVec3, 3>;
    const auto add_prism = [&](const End& a, const End& b) {
        add({a[0], a[1], a[2], b[0]}), add({a[1], a[2], b[0], b[1]}), add({a[2], b[0], b[1], b[2]});
    };
    if (kept == 4) add(p);
    if (kept == 1) add({p[0], crossing(0, 1), crossing(0, 2), crossing(0, 3)});
    if (kept == 2)
        add_prism({p[0], crossing(0, 2), crossing(0, 3)}, {p[1], crossing(1, 2), crossing(1, 3)});
    if (kept == 3) add_prism({p[0], p[1], p[2]}, {crossing(0, 3), crossing(1, 3), crossing(2, 3)});
}

Portion box_portion(const Box& box, Cuts cuts) {
    // The corners of even parity make one tetrahedron, and each of the others cuts off one more.
    const DVec3 h = widen(box.half_extents);
    const Tetrahedron inner{h, {h.x, -h.y, -h.z}, {-h.x, h.y, -h.z}, {-h.x, -h.y, h.z}};
    Portion sum;
    add_tetrahedron(inner, cuts, sum);
    for (std::size_t i = 0; i < inner.size(); ++i) {
        Tetrahedron outer = inner;
        outer[i] = -inner[i];
        add_tetrahedron(outer, cuts, sum);
    }
    return sum;
}

Portion hull_portion(const HullData& hull, Cuts cuts) {
    const DVec3 centre = widen(hull.mass.centre_of_mass);
    Portion sum;
    for (const auto& face : hull.def.faces) {
        const auto corner = [&](std::size_t i) { return widen(hull.def.vertices[face[i]]); };
        for (std::size_t i = 2; i < face.size(); ++i)
            add_tetrahedron({centre, corner(0), corner(i - 1), corner(i)}, cuts, sum);
    }
    return sum;
}

/// atan(y / x) for x >= 0, from the series of an eighth of the angle. The engine's `arc_tangent`
/// is a float's, whose error would be much of a shallow segment's area.
double fine_angle(double y, double x) {
    for (int halving = 0; halving < 3; ++halving) x += std::sqrt(x * x + y * y);
    const double t = y / x;
    double sum = 0;
    for (int n = 17; n > 0; n -= 2) sum = 1.0 / n - t * t * sum;
    return 8 * t * sum;
}

/// A solid of revolution: a tube, and perhaps a half ball on each end.
class DiscStack {
public:
    DiscStack(double radius, double half_height, bool capped, const DVec3& axis, Cuts cuts)
        : radius_(radius), half_height_(half_height), capped_(capped), axis_(axis), cuts_(cuts) {}

    [[nodiscard]] Portion portion() const {
        // Gauss-Legendre nodes and weights, of which the other four are the mirror image.
        static constexpr std::array<std::array<double, 2>, 4> rule{
            {{0.1834346424956498, 0.3626837833783620},
             {0.5255324099163290, 0.3137066458778873},
             {0.7966664774136267, 0.2223810344533745},
             {0.9602898564975363, 0.1012285362903763}}};
        const double end = half_height_ + (capped_ ? radius_ : 0);
        Portion sum;
        for (double from = -end; from < end;) {
            const double to = next_break(from, end), half = (to - from) / 2;
            // Near a break an area goes as a power 3/2, which y = (3 u - u^3) / 2 makes smooth.
            for (const auto& [u, weight] : rule) {
                const double along = half * u * (3 - u * u) / 2;
                const double thickness = half * weight * 1.5 * (1 - u * u);
                for (const double y : {from + half - along, from + half + along}) {
                    const Portion disc = slice(y);
                    sum += {disc.volume * thickness, disc.moment * thickness};
                }
            }
            from = to;
        }
        return sum;
    }

private:
    /// A plane's trace on a disc. The normal lies in the disc.
    [[nodiscard]] HalfSpace trace(const HalfSpace& cut, double y) const {
        const double rise = dot(cut.normal, axis_), offset = cut.offset - rise * y;
        const DVec3 across = cut.normal - axis_ * rise;
        const double size = length(across);
        if (size < 1e-9) return {{}, offset < 0 ? -radius_ : radius_};
        // Through the very centre, a chord's ends would have no angle.
        const double least = 1e-9 * radius_, distance = offset / size;
        return {across / size, std::abs(distance) < least ? least : distance};
    }

    /// The next height at which a cap begins, or a plane's trace enters or leaves the discs.
    [[nodiscard]] double next_break(double after, double next) const {
        const auto offer = [&](double y, double low, double high) {
            if (y > after && y < next && y >= low && y <= high) next = y;
        };
        const double h = half_height_, top = h + radius_;
        offer(-h, -top, top), offer(h, -top, top);
        for (const HalfSpace& cut : cuts_) {
            const double rise = dot(cut.normal, axis_), run = length(cut.normal - axis_ * rise);
            for (const double side : {-1.0, 1.0}) {
                if (rise != 0) offer((cut.offset + side * run * radius_) / rise, -h, h);
                // The lowest and highest points of the circle in which it meets a cap's ball.
                const double distance = cut.offset - rise * side * h;
                if (!capped_ || std::abs(distance) >= radius_) continue;
                const double spread = run * std::sqrt(radius_ * radius_ - distance * distance);
                for (const double y : {rise * distance - spread, rise * distance + spread})
                    offer(side * h + y, side < 0 ? -top : h, side < 0 ? -h : top);
            }
        }
        return next;
    }

    /// Where the other traces end a chord, measured along `tangent` from its middle.
    void shorten(std::size_t index, const HalfSpace& line, const DVec3& tangent, double y,
                 double& low, double& high) const {
        for (std::size_t k = 0; k < cuts_.size(); ++k) {
            if (k == index) continue;
            const HalfSpace other = trace(cuts_[k], y);
            if (other.normal == DVec3{}) continue;
            const double rate = dot(other.normal, tangent), facing = dot(other.normal, line.normal);
            const double room = other.offset - facing * line.offset;
            if (rate > 1e-12) {
                high = std::min(high, room / rate);
            } else if (rate < -1e-12) {
                low = std::max(low, room / rate);
            } else if (facing < 0 ? other.offset + line.offset <= 0
                                  : std::pair(other.offset, k) < std::pair(line.offset, index)) {
                high = -radius_;
            }
        }
    }

    /// The area, in place of a volume, and its moment. By Green's theorem it is the whole disc if
    /// its centre is kept, and for each chord its triangle with the centre, less its sector.
    [[nodiscard]] Portion slice(double y) const {
        const double beyond = std::max(std::abs(y) - half_height_, 0.0);
        const double r = std::sqrt(std::max(radius_ * radius_ - beyond * beyond, 0.0));
        Portion sum;
        bool has_centre = true;
        for (std::size_t i = 0; i < cuts_.size(); ++i) {
            const HalfSpace line = trace(cuts_[i], y);
            const double d = line.offset;
            if (d <= -r) return {};
            if (d >= r) continue;
            has_centre = has_centre && d > 0;
            const DVec3 tangent = cross(axis_, line.normal);
            double high = std::sqrt(r * r - d * d), low = -high;
            shorten(i, line, tangent, y, low, high);
            if (low >= high) continue;
            const double triangle = d * (high - low) / 2;
            sum += {triangle, (line.normal * (2 * d) + tangent * (low + high)) * (triangle / 3)};
            for (const auto& [t, sign] : {std::pair(low, 1.0), std::pair(high, -1.0)}) {
                const double angle = fine_angle(d > 0 ? t : -t, std::abs(d));
                const DVec3 turned = (line.normal * t - tangent * d) / std::sqrt(d * d + t * t);
                sum += {sign * r * r / 2 * angle, turned * (sign * r * r * r / 3)};
            }
        }
        if (has_centre) sum.volume += std::numbers::pi * r * r;
        sum.moment += axis_ * (y * sum.volume);
        return sum;
    }

    double radius_, half_height_;
    bool capped_;
    DVec3 axis_;
    Cuts cuts_;
};

}  // namespace

Portion portion_within(const Shape& solid, std::span<const HalfSpace> cuts) {
    if (cuts.empty()) {
        const ShapeMass whole = shape_mass(solid);
        return {whole.volume, widen(whole.centre_of_mass) * double{whole.volume}};
    }
    if (const auto* box = std::get_if<Box>(&solid)) return box_portion(*box, cuts);
    if (const auto* hull = std::get_if<Hull>(&solid)) return hull_portion(hull->data(), cuts);
    if (const auto* capsule = std::get_if<Capsule>(&solid))
        return DiscStack(capsule->radius, capsule->half_height, true, {0, 1, 0}, cuts).portion();
    if (const auto* cylinder = std::get_if<Cylinder>(&solid))
        return DiscStack(cylinder->radius, cylinder->half_height, false, {0, 1, 0}, cuts).portion();
    return DiscStack(std::get<Sphere>(solid).radius, 0, true, cuts[0].normal, cuts).portion();
}

}  // namespace fulcrum::physics
