// On a fine mesh a solid's box meets dozens of triangles, of which it can touch only a few. But
// those that a search finds one after another lie close together, and so just under one plane.
#pragma once

#include "physics/collision/convex/convex.hpp"
#include "physics/shapes/fixed_list.hpp"

namespace fulcrum::inline geometry {

/// A plane with no triangle of a run above it.
struct Roof {
    Vec3 up;
    float level = 0;  ///< m
};

class TriangleRun {
public:
    struct Entry {
        Mat3 corners;
        std::uint32_t index;
    };

    /// Calls `visit(run)` for the triangles that `probe` meets, measured from `origin`.
    template <class Surface, class Visit>
    static void search(const Surface& surface, BoxProbe& probe, Vec3 origin, const Visit& visit) {
        TriangleRun run;
        surface.search(probe,
                       [&](std::uint32_t index, const Vec3& a, const Vec3& b, const Vec3& c) {
                           run.entries_.push({{a - origin, b - origin, c - origin}, index});
                           if (run.entries_.full()) visit(run), run.entries_.clear();
                       });
        if (!run.entries_.empty()) visit(run);
    }

    [[nodiscard]] int size() const { return entries_.size(); }
    [[nodiscard]] const Entry* begin() const { return entries_.begin(); }
    [[nodiscard]] const Entry* end() const { return entries_.end(); }

    /// Along their mean normal, on the side of the origin.
    [[nodiscard]] Roof roof() const;

private:
    FixedList<Entry, 96> entries_;
};

/// Where the points lie that are under `roof`, and within `margin` of a solid at the origin.
/// `clearance` is how far the solid is above the roof, and at most `margin`.
Aabb bounds_under(const Roof& roof, const Convex& solid, float margin, float clearance);

}  // namespace fulcrum::inline geometry
