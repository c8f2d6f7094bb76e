// The faces and edges with which convex pieces touch, and how they are clipped.
#pragma once

#include <utility>

#include "physics/collision/convex/gap.hpp"
#include "physics/collision/convex/nearest.hpp"
#include "physics/shapes/fixed_list.hpp"

namespace fulcrum::inline geometry {

/// The flat face of a piece that looks most nearly along some direction.
struct Facing {
    Vec3 normal;
    /// The squared distance between its normal and the direction: about the angle, squared. It is
    /// `far_away` where the piece has no flat face.
    float deviation = far_away;
    std::uint32_t index = 0;
};

/// `vertex` is one that lies farthest along `direction`.
Facing facing(const Convex& piece, Vec3 direction, std::uint32_t vertex);

/// A larger face is thinned out to this many corners.
inline constexpr int max_face_corners = 24;

/// A polygon, counter-clockwise from outside; or a segment, or a point.
using Outline = FixedList<Vec3, 2 * max_face_corners>;

/// Gives the outline on the core of `face`, or of the curved side that looks along `direction`.
void trace(const Convex& piece, const Facing& face, Vec3 direction, std::uint32_t vertex,
           Outline& out);

/// The edge, or line along a curved side, that is most nearly square to `direction`.
Segment ridge(const Convex& piece, Vec3 direction, std::uint32_t vertex);

/// Whether every edge from `vertex`, which lies farthest along `direction`, falls back steeply and
/// by more than `depth`, so that a flat face can touch the piece nowhere else.
bool ends_in_point(const Convex& piece, Vec3 direction, std::uint32_t vertex, float depth);

/// The corners of face 2 * axis + (1 if on the positive side) of a box.
inline constexpr std::array<std::array<std::uint8_t, 4>, 6> box_faces{
    {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};

/// Cuts an outline down by one plane after another, as Sutherland and Hodgman do.
class Clipper {
public:
    Outline& outline() { return *current_; }

    /// Keeps the part where `height(point)` is not positive.
    template <class Height>
    void cut(Height height) {
        const Outline& in = *current_;
        float highest = 0;
        for (const Vec3 corner : in) highest = greater(highest, height(corner));
        if (highest <= 0) return;

        Outline& out = *spare_;
        out.clear();
        // A segment has one edge, not one there and another back.
        bool is_edge = in.size() > 2;
        Vec3 from = *(in.end() - 1);
        float from_height = height(from);
        for (const Vec3 to : in) {
            if (out.size() + 2 > Outline::capacity) break;
            // Which corners stay is hard to guess, so all are written and only some are counted.
            const float to_height = height(to);
            const bool leaves = from_height <= 0, stays = to_height <= 0;
            const float t = from_height / (from_height - to_height);
            out.push_if(is_edge & (leaves != stays), from + (to - from) * t);
            out.push_if(stays, to);
            is_edge = true;
            from = to;
            from_height = to_height;
        }
        std::swap(current_, spare_);
    }

private:
    Outline first_, second_;
    Outline* current_ = &first_;
    Outline* spare_ = &second_;
};

}  // namespace fulcrum::inline geometry
