// Short ways to ask the narrow phase about seeded shapes.
#pragma once

#include <span>

#include "dice.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "reference.hpp"

namespace fulcrum::test {

using physics::CollisionCache;
using physics::Manifold;
using physics::ManifoldPoint;
using physics::Sweep;

inline constexpr Vec3 up{0, 1, 0};
inline constexpr float margin = 0.02f;

/// A shape at a place. The first of a pair is at the origin.
struct Posed {
    Shape shape;
    Vec3 position{};
    Quat rotation{};

    [[nodiscard]] physics::Placed placed() const { return {&shape, rotation}; }
    [[nodiscard]] Pieces pieces(Vec3 moved = {}) const {
        return pieces_of(shape, position + moved, rotation);
    }
};

struct Contacts : physics::ContactSet {
    [[nodiscard]] std::span<const Manifold> all() const {
        return {manifolds.data(), static_cast<std::size_t>(count)};
    }
    [[nodiscard]] const Manifold& first() const { return manifolds[0]; }
    /// The least separation of any point; infinite if there are none.
    [[nodiscard]] float deepest() const;
};

std::span<const ManifoldPoint> points_of(const Manifold& manifold);

Contacts contacts(const Posed& a, const Posed& b, Vec3 travel = {}, float reach = margin,
                  CollisionCache* cache = nullptr);

/// Slides `b` along `direction` until it touches `a`, then `further`. False if it never does.
bool bring_together(const Posed& a, Posed& b, Vec3 direction, float further);

}  // namespace fulcrum::test
