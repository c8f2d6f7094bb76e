// Seeded shapes and poses, and short ways to ask the narrow phase about them.
#pragma once

#include <functional>
#include <random>
#include <span>

#include "physics/collision/narrow_phase.hpp"
#include "reference.hpp"

namespace fulcrum::test {

using physics::CollisionCache;
using physics::Manifold;
using physics::ManifoldPoint;
using physics::Sweep;

inline constexpr Vec3 up{0, 1, 0};
inline constexpr float margin = 0.02f;

/// Sphere, box, capsule, cylinder and hull; then a compound, a mesh and a height field.
inline constexpr int convex_kinds = 5, solid_kinds = 6, all_kinds = 8;

/// Gives the same values with any standard library.
class Dice {
public:
    explicit Dice(int seed) : engine_(static_cast<unsigned>(seed)) {}

    float between(float low, float high);
    int below(int count);
    Vec3 within(float half);
    Vec3 direction();
    /// One in three is a whole number of quarter turns, which makes features parallel.
    Quat rotation();
    /// About `size` across; a surface is four times that.
    Shape shape(int kind, float size = 1);
    Hull pebble(float size);

private:
    std::mt19937 engine_;
};

/// A prism on a regular polygon, along y.
HullDef prism(std::uint32_t sides, float radius, float half_height);

using Height = std::function<float(float x, float z)>;
HeightFieldDef sampled_field(std::uint32_t samples, float spacing, const Height& height);
/// The same surface as a mesh, in which no two triangles share a vertex's index.
MeshDef loose_triangles(const HeightFieldDef& field);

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
