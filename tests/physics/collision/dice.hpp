// Seeded numbers, poses and shapes.
#pragma once

#include <functional>
#include <random>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::test {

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

}  // namespace fulcrum::test
