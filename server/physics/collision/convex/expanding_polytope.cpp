// For deep overlaps: grows a polytope inside the set of all a - b, always at the face that is
// nearest to the origin, until that face is on the set's surface.
#include "physics/collision/convex/gap.hpp"
#include "physics/shapes/fixed_list.hpp"

namespace fulcrum::inline geometry {

namespace {

constexpr int max_vertices = 64;

class Polytope {
public:
    Polytope(const Convex& a, const Convex& b, float tolerance)
        : a_(a), b_(b), tolerance_(tolerance) {}

    Vec3 shallowest(Vec3 guess) {
        best_normal_ = guess;
        if (!make_tetrahedron(guess)) return best_normal_;
        while (!vertices_.full()) {
            const Face* nearest = faces_.begin();
            for (const Face& face : faces_) {
                if (face.offset < nearest->offset) nearest = &face;
            }
            const Vec3 point = farthest(nearest->normal);
            if (best_depth_ - nearest->offset <= tolerance_ || !add(point)) break;
        }
        return best_normal_;
    }

private:
    struct Face {
        Vec3 normal;
        float offset = 0;
        std::array<int, 3> corners{};
    };
    struct Edge {
        int from = 0, to = 0;
    };

    /// Every direction that is tried is a way out, so the best is kept whatever befalls the faces.
    Vec3 farthest(Vec3 direction) {
        const Vec3 point =
            a_.origin - b_.origin + support(a_, direction).point - support(b_, -direction).point;
        if (dot(point, direction) < best_depth_) {
            best_depth_ = dot(point, direction);
            best_normal_ = direction;
        }
        return point;
    }

    /// Adds the point that is farthest from the first vertex along `axis`, either way.
    bool add_across(Vec3 axis) {
        const Vec3 high = farthest(axis), low = farthest(-axis);
        const float rise = dot(high - vertices_[0], axis), fall = dot(vertices_[0] - low, axis);
        vertices_.push(rise > fall ? high : low);
        return greater(rise, fall) > tolerance_;
    }

    /// False if the set is flat.
    bool make_tetrahedron(Vec3 guess) {
        const Vec3 first = vertices_.push(farthest(guess));
        if (!add_across(guess)) return false;
        const Vec3 edge = vertices_[1] - first;
        if (!add_across(perpendicular(normalize(edge)))) return false;
        const Vec3 normal = direction_or(cross(edge, vertices_[2] - first), guess);
        if (!add_across(normal)) return false;
        if (dot(normal, vertices_[3] - first) > 0) std::swap(vertices_[1], vertices_[2]);
        return add_face(0, 1, 2) && add_face(1, 0, 3) && add_face(2, 1, 3) && add_face(0, 2, 3);
    }

    bool add_face(int i, int j, int k) {
        const DVec3 corner = widen(vertices_[i]);
        const DVec3 area = cross(widen(vertices_[j]) - corner, widen(vertices_[k]) - corner);
        if (faces_.full() || length_squared(area) == 0) return false;
        const Vec3 normal = narrow(normalize(area));
        faces_.push({normal, dot(normal, vertices_[i]), {i, j, k}});
        return true;
    }

    /// Replaces the faces that `point` can see with a fan from their rim.
    bool add(Vec3 point) {
        FixedList<Edge, 6 * max_vertices> rim;
        const auto toggle = [&](int from, int to) {
            for (int i = 0; i < rim.size(); ++i) {
                if (rim[i].from != to || rim[i].to != from) continue;
                rim.remove(i);
                return;
            }
            rim.push({from, to});
        };
        for (int i = faces_.size(); i-- > 0;) {
            const auto [normal, offset, corners] = faces_[i];
            if (dot(normal, point) - offset <= tolerance_ / 2) continue;
            for (std::size_t k = 0; k < 3; ++k) toggle(corners[k], corners[(k + 1) % 3]);
            faces_.remove(i);
        }
        vertices_.push(point);
        for (const Edge edge : rim) {
            if (!add_face(edge.from, edge.to, vertices_.size() - 1)) return false;
        }
        return !rim.empty();
    }

    const Convex& a_;
    const Convex& b_;
    float tolerance_;
    FixedList<Vec3, max_vertices> vertices_;
    FixedList<Face, 2 * max_vertices> faces_;
    Vec3 best_normal_;
    float best_depth_ = far_away;
};

}  // namespace

Vec3 shallowest_normal(const Convex& a, const Convex& b, Vec3 guess, float tolerance) {
    return Polytope(a, b, tolerance).shallowest(guess);
}

}  // namespace fulcrum::inline geometry
