// Everything that the world asks about two shapes. All of it works in floats, in world axes, with
// the origin of shape `a` as the origin, allocates nothing, and may run on many threads at once.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics {

/// One side of a query.
struct Placed {
    const Shape* shape = nullptr;
    Quat rotation{};
    Filter filter{};  ///< For the children of a compound that have none of their own.
};

struct ManifoldPoint {
    Vec3 position{};       ///< m, midway between the surfaces
    float separation = 0;  ///< m, along the normal; negative in overlap
};

/// A patch of contact with one normal.
struct Manifold {
    Vec3 normal{};  ///< From `a` to `b`.
    /// The fraction of `travel` that `b` had covered when the points and separations were found:
    /// 0, unless the shapes start apart and hit later in the step.
    float time = 0;
    std::array<ManifoldPoint, 4> points{};
    std::uint16_t child_a = 0, child_b = 0;
    std::uint8_t count = 0;
    /// Whether the normal is that of a flat face of the shape, rather than of an edge or a curve.
    bool on_face_a = false, on_face_b = false;
    std::uint8_t material = 0;  ///< Among those of the side that has triangles.
};

inline constexpr int max_manifolds = 16;

/// What one pair remembers between ticks, such as its last separating axis. Starts as zeros.
struct CollisionCache {
    std::array<std::uint32_t, 4> words{};
};

/// That of a contact which two children had when the pair was last looked at.
struct KnownNormal {
    Vec3 normal;
    std::uint16_t child_a, child_b;
};

struct ContactQuery {
    Placed a, b;
    Vec3 offset{};     ///< m, from `a`'s origin to `b`'s
    Vec3 travel{};     ///< m, how far `b` will move relative to `a` in this step
    float margin = 0;  ///< m; points up to this far apart count as contacts
    std::span<const KnownNormal> known_normals{};  ///< For compounds; they only save time.
};

struct ContactSet {
    int count = 0;
    /// m; with no manifolds, a lower bound on the present distance between the shapes. May be 0.
    float clearance = 0;
    std::array<Manifold, max_manifolds> manifolds;
};

/// Finds where the shapes are within `margin`, and where `travel` really brings them into contact.
/// When `travel` is longer than `margin`, a piece that is apart gets no manifold whose plane the
/// travel would cross unless the piece itself is hit, so a near miss changes nothing.
void find_contacts(const ContactQuery& query, CollisionCache& cache, ContactSet& out);

/// A motion over one step: a straight line for a pivot, and a steady turn about it.
struct Sweep {
    Placed placed;       ///< At the start.
    Vec3 pivot{};        ///< m, from the shape's origin, in the shape's frame
    Vec3 translation{};  ///< m, of the pivot
    Vec3 turn{};         ///< rad, a rotation vector in world axes
};

/// A fraction of the step at which no piece has yet sunk more than `depth` further into the other
/// shape than it was at the start, and just after which one would. Empty if that never happens.
/// A piece that starts nearly half way through the other is allowed less, so that it never passes.
std::optional<float> time_of_impact(const Sweep& a, const Sweep& b, Vec3 offset, float depth);

struct ShapeHit {
    float fraction = 0;
    Vec3 point{};               ///< m, from the origin of the target
    Vec3 normal{};              ///< Out of the target.
    std::uint32_t child = 0;    ///< Of the target.
    bool from_behind = false;   ///< A ray has met the back of a triangle.
    std::uint8_t material = 0;  ///< Among those of a mesh or height field.
};

/// `origin` is measured from the target's. Only children on a layer in `mask` are hit.
std::optional<ShapeHit> cast_ray(const Placed& target, Vec3 origin, Vec3 translation,
                                 std::uint32_t mask);
/// `origin` is where `moving` starts, measured from the target's origin. What it would pass if it
/// were moved by one of the `lifts` is not hit.
std::optional<ShapeHit> cast_shape(const Placed& target, const Placed& moving, Vec3 origin,
                                   Vec3 translation, std::span<const Vec3> lifts = {});

/// m; a shape rests on nothing that is farther away.
inline constexpr float support_reach = 1e-3f;
/// For each piece of the target that `moving` rests on and is not cast into, appends the short move
/// that would lift it clear.
void find_lifts(const Placed& target, const Placed& moving, Vec3 origin, Vec3 translation,
                std::vector<Vec3>& lifts);
/// Keeps the longest in each of a few directions, whatever order they were found in.
void thin_out_lifts(std::vector<Vec3>& lifts);

bool overlaps(const Placed& a, const Placed& b, Vec3 offset);

}  // namespace fulcrum::physics
