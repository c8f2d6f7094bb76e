// Gathers the manifolds of many pairs of pieces into a few.
#pragma once

#include "physics/collision/manifolds/manifold.hpp"

namespace fulcrum::inline geometry {

/// Normals whose dot product is above this are taken as one: 1.8 degrees.
inline constexpr float same_normal = 0.9995f;

inline float deepest_separation(const Manifold& manifold) {
    float deepest = far_away;
    for (std::size_t i = 0; i < manifold.count; ++i) {
        deepest = lesser(deepest, manifold.points[i].separation);
    }
    return deepest;
}

/// Whether `a` touches sooner than `b`, or at the same time and deeper.
inline bool is_more_urgent(const Manifold& a, const Manifold& b) {
    return a.time != b.time ? a.time < b.time : deepest_separation(a) < deepest_separation(b);
}

class Patches {
public:
    Patches(const physics::ContactQuery& query, physics::ContactSet& out)
        : query_(query), out_(out) {}

    /// Says which children the next manifolds are between.
    void set_children(std::uint16_t a, std::uint16_t b) {
        child_a_ = a;
        child_b_ = b;
    }

    /// Joins it to one in the same plane, or else adds it, if need be in place of a less urgent
    /// one. Points within `spacing` of each other count as one.
    void add(Manifold manifold, float spacing);

private:
    [[nodiscard]] bool can_join(const Manifold& a, const Manifold& b, float spacing) const;

    const physics::ContactQuery& query_;
    physics::ContactSet& out_;
    std::uint16_t child_a_ = 0, child_b_ = 0;
};

}  // namespace fulcrum::inline geometry
