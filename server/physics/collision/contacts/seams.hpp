// A surface is made of triangles, but must feel like one piece. Two rules keep its seams hidden:
//
// - A normal from an edge counts only if it does not lean over the triangle across that edge.
// - The plane of a contact that the solid lies wholly above is a cover. The solid cannot reach
//   what is beneath a cover, so the triangles there can only extend the same patch.
#pragma once

#include <algorithm>

#include "physics/collision/contacts/patches.hpp"

namespace fulcrum::inline geometry {

/// What becomes of the normal that a triangle has on its own.
enum class Verdict : std::uint8_t { keep, use_face, drop };

/// Checks a normal against the triangles across the edges that hold the nearest point. `face` is
/// the triangle's normal on the solid's side. `beyond(edge)` gives the far corner of a neighbour.
template <class Beyond>
Verdict judge(const Mat3& corners, Vec3 face, const Convex& solid, const Gap& gap, Beyond beyond) {
    constexpr float lean_tolerance = 0.005f;  // A sine, as is the next.
    constexpr float least_fold = 0.1f;
    if (gap.corners_a == 7) return dot(gap.normal, face) > 0 ? Verdict::keep : Verdict::use_face;

    Verdict verdict = Verdict::keep;
    for (int edge = 0; edge < 3; ++edge) {
        const int opposite = (edge + 2) % 3;
        if ((gap.corners_a >> opposite & 1) != 0) continue;
        const std::optional<Vec3> far_corner = beyond(static_cast<std::size_t>(edge));
        if (!far_corner) continue;
        const Vec3 start = corners[edge], along = corners[(edge + 1) % 3] - start;
        const Vec3 neighbour = cross(along, *far_corner - start);
        const Vec3 onward = direction_or(cross(neighbour, along) * (1 / length_squared(along)), {});
        if (dot(gap.normal, onward) <= lean_tolerance) continue;

        // The neighbour is nearer. That is all for a sphere, or if it stands between the two.
        const bool shields = (dot(neighbour, solid.origin - start) > 0) !=
                             (dot(neighbour, corners[opposite] - start) > 0);
        const bool folded = std::abs(dot(onward, face)) > least_fold;
        if (solid.kind == Kind::sphere || (folded && shields)) return Verdict::drop;
        verdict = Verdict::use_face;
    }
    return verdict;
}

struct Cover {
    Mat3 corners;  ///< Of the triangle that made it.
    Vec3 normal;
    float offset = 0;  ///< m
    float time = 0;
    bool is_face = false;

    static Cover of(const Mat3& corners, Vec3 normal, float time, bool is_face) {
        return {corners, normal, greatest(unrotate(corners, normal)), time, is_face};
    }

    [[nodiscard]] bool hides(const Mat3& triangle, float tolerance) const {
        return greatest(unrotate(triangle, normal)) <= offset + tolerance;
    }

    /// Whether a triangle comes within `depth` of the plane at a corner that is not the cover's
    /// own.
    [[nodiscard]] bool is_reached_by(const Mat3& triangle, float depth) const {
        const auto reaches = [&](Vec3 corner) {
            const float apart =
                least({rough_length(corner - corners.x), rough_length(corner - corners.y),
                       rough_length(corner - corners.z)});
            return lesser(apart, dot(corner, normal) - offset + depth);
        };
        return greatest({reaches(triangle.x), reaches(triangle.y), reaches(triangle.z)}) > 0;
    }
};

class Covers {
public:
    /// A triangle may stand `tolerance` above a cover and still be hidden by it.
    explicit Covers(float tolerance) : tolerance_(tolerance) {}

    void add(const Cover& cover) {
        const auto repeats = [&](const Cover& other) {
            return other.is_face == cover.is_face &&
                   dot(other.normal, cover.normal) > same_normal &&
                   other.hides(cover.corners, tolerance_);
        };
        if (!covers_.full() && std::none_of(covers_.begin(), covers_.end(), repeats)) {
            covers_.push(cover);
        }
    }

    /// Null if there is none.
    [[nodiscard]] const Cover* over(const Mat3& triangle) const {
        for (const Cover& cover : covers_) {
            if (cover.hides(triangle, tolerance_)) return &cover;
        }
        return nullptr;
    }

    /// Whether a face hides a contact that points another way, as a stair's tread does those of the
    /// riser below. Two faces that would hide each other both stay.
    [[nodiscard]] bool overrule(const Mat3& triangle, const Manifold& manifold) const {
        return std::any_of(covers_.begin(), covers_.end(), [&](const Cover& cover) {
            if (!cover.is_face || dot(cover.normal, manifold.normal) > same_normal) return false;
            if (!cover.hides(triangle, tolerance_)) return false;
            return !manifold.on_face_a ||
                   !Cover::of(triangle, manifold.normal, 0, true).hides(cover.corners, tolerance_);
        });
    }

private:
    float tolerance_;
    FixedList<Cover, 8> covers_;
};

}  // namespace fulcrum::inline geometry
