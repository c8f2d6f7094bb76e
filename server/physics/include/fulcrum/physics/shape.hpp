// Shapes. Small ones are plain values. Large ones are built once, never change, and are shared
// between bodies, worlds and threads; copying one copies a pointer.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fulcrum/base/field.hpp>
#include <fulcrum/base/result.hpp>
#include <fulcrum/physics/math.hpp>

namespace fulcrum {

namespace physics {
struct HullData;
struct MeshData;
struct HeightFieldData;
struct CompoundData;
}  // namespace physics

/// How a pair's coefficient follows from its two sides. Where both name a rule, the earlier wins.
enum class Combine : std::uint8_t { average, min, max, multiply, unspecified };

struct Material {
    float friction = 0.5f;  ///< Coulomb's; a pair that names no rule takes the geometric mean.
    float restitution = 0;  ///< A pair that names no rule combines by maximum.
    Combine restitution_combine = Combine::unspecified;
    Combine friction_combine = Combine::unspecified;
    friend bool operator==(const Material&, const Material&) = default;
};

/// What some of the triangles of a mesh, or cells of a height field, are made of.
struct SurfaceMaterial {
    std::string name;                  ///< That of the collider or the body, if empty.
    std::optional<Material> material;  ///< Likewise.
    friend bool operator==(const SurfaceMaterial&, const SurfaceMaterial&) = default;
};

inline constexpr std::size_t max_materials = 256;     ///< In one mesh or height field.
inline constexpr std::size_t max_surface_name = 128;  ///< bytes, of a material or a part

/// Two colliders meet when each is on a layer that is in the other's mask.
struct Filter {
    std::uint32_t layers = 1;
    std::uint32_t mask = 0xffffffff;
    friend bool operator==(Filter, Filter) = default;
};

constexpr bool can_meet(Filter a, Filter b) {
    return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0;
}

struct Sphere {
    float radius = 0.5f;
};

struct Box {
    Vec3 half_extents{0.5f, 0.5f, 0.5f};
};

/// Lies along local Y. `half_height` is half the segment between the centres of its caps.
struct Capsule {
    float radius = 0.5f;
    float half_height = 0.5f;
};

/// Lies along local Y.
struct Cylinder {
    float radius = 0.5f;
    float half_height = 0.5f;
};

/// The solid behind the points with normal . x = distance. For static bodies only.
struct Plane {
    Vec3 normal{0, 1, 0};
    float distance = 0;
};

/// A finished convex polyhedron. The scene library makes one from a cloud of points.
struct HullDef {
    std::vector<Vec3> vertices;
    std::vector<std::vector<std::uint32_t>> faces;  ///< Counter-clockwise from outside.
};

class Hull {
public:
    static Result<Hull> create(HullDef def);
    [[nodiscard]] const HullDef& def() const;
    [[nodiscard]] const physics::HullData& data() const { return *data_; }

private:
    Hull() = default;
    std::shared_ptr<const physics::HullData> data_;
};

struct MeshDef {
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;  ///< Counter-clockwise from outside.
    std::vector<SurfaceMaterial> materials{};
    std::vector<std::uint8_t> triangle_materials{};  ///< An index for each, if there are any.
};

/// A surface of triangles. For static and kinematic bodies only.
class Mesh {
public:
    static Result<Mesh> create(MeshDef def);
    /// The same surface that was given, though perhaps in another order.
    [[nodiscard]] const MeshDef& def() const;
    [[nodiscard]] const physics::MeshData& data() const { return *data_; }

private:
    Mesh() = default;
    std::shared_ptr<const physics::MeshData> data_;
};

/// A grid of heights, centred on the origin in x and z. Each cell is two triangles, split along
/// the diagonal from (column + 1, row) to (column, row + 1).
struct HeightFieldDef {
    std::uint32_t columns = 0;   ///< Samples along x.
    std::uint32_t rows = 0;      ///< Samples along z.
    float spacing_x = 1;         ///< m
    float spacing_z = 1;         ///< m
    std::vector<float> heights;  ///< m, row by row
    std::vector<SurfaceMaterial> materials{};
    std::vector<std::uint8_t>
        cell_materials{};  ///< An index for each, row by row, if there are any.
};

/// For static and kinematic bodies only.
class HeightField {
public:
    static Result<HeightField> create(HeightFieldDef def);
    [[nodiscard]] const HeightFieldDef& def() const;
    [[nodiscard]] const physics::HeightFieldData& data() const { return *data_; }

private:
    HeightField() = default;
    std::shared_ptr<const physics::HeightFieldData> data_;
};

struct Collider;

/// Several colliders, all of one density. Nested compounds are flattened.
class Compound {
public:
    static Result<Compound> create(std::vector<Collider> children);
    [[nodiscard]] std::span<const Collider> children() const;
    [[nodiscard]] const physics::CompoundData& data() const { return *data_; }

private:
    Compound() = default;
    std::shared_ptr<const physics::CompoundData> data_;
};

using Shape =
    std::variant<Sphere, Box, Capsule, Cylinder, Plane, Hull, Mesh, HeightField, Compound>;

/// One child of a compound.
struct Collider {
    Shape shape;
    Vec3 position{};
    Quat rotation{};
    std::optional<Material> material;  ///< The body's, if empty.
    std::optional<Filter> filter;      ///< The body's, if empty.
    std::string material_name{};       ///< The body's, if empty.
    std::string name{};
};

struct Aabb {
    Vec3 min{}, max{};
};

/// Of a solid of uniform density.
struct ShapeMass {
    float volume = 0;       ///< m^3; 0 for planes, meshes and height fields
    Vec3 centre_of_mass{};  ///< m, from the shape's origin
    Mat3 inertia_per_kg{};  ///< m^2, about the centre of mass
};

/// Checks sizes and numbers. The error's field is relative to the shape, as in "radius".
Status validate(const Shape& shape);
ShapeMass shape_mass(const Shape& shape);
/// The box round the turned shape, relative to its origin. A plane's is huge, but finite.
Aabb shape_bounds(const Shape& shape, Quat rotation = {});

namespace model {

// These bounds keep every product in the solver within a float.
inline constexpr double max_coordinate = 1e9;  ///< m
inline constexpr double max_velocity = 1e5;    ///< m/s or rad/s
inline constexpr double max_force = 1e18;      ///< N, N m, or their impulses
inline constexpr Rule<> shape_size = within(1e-4, 1e6);

template <>
inline constexpr auto words<Combine> = spelt("average", "min", "max", "multiply");

// A body has these four as its own members.
template <class T>
inline constexpr Field friction_row{"friction", &T::friction, within(0, 1e6) | shown,
                                    "Coulomb's coefficient; a pair takes the geometric mean"};
template <class T>
inline constexpr Field friction_combine_row{
    "friction_combine", &T::friction_combine, any,
    "if both bodies name a rule, the earlier of these wins. A friction of 0 with `multiply` "
    "slides on everything"};
template <class T>
inline constexpr Field restitution_row{
    "restitution", &T::restitution, within(0, 1) | shown,
    "a pair takes the greater. Impacts under 1 m/s do not bounce"};
template <class T>
inline constexpr Field restitution_combine_row{"restitution_combine", &T::restitution_combine, any,
                                               "as `friction_combine`"};

template <>
inline constexpr auto fields<Material> =
    table("material", "", friction_row<Material>, friction_combine_row<Material>,
          restitution_row<Material>, restitution_combine_row<Material>);

template <>
inline constexpr auto fields<Filter> =
    table("filter", "", Field{"layers", &Filter::layers, layer_list, "the layers that it is on"},
          Field{"mask", &Filter::mask, layer_list,
                "two bodies meet when each is on a layer in the other's mask"});

template <>
inline constexpr auto fields<Pose> =
    table("pose", "", Field{"position", &Pose::position, up_to(max_coordinate), "m, of the origin"},
          Field{"rotation", &Pose::rotation, any, "scaled to length 1"});

template <>
inline constexpr auto fields<Sphere> =
    table("sphere", "", Field{"radius", &Sphere::radius, shape_size | required, "m"});

template <>
inline constexpr auto fields<Box> =
    table("box", "", Field{"half_extents", &Box::half_extents, shape_size | required, "m"});

template <>
inline constexpr auto fields<Capsule> = table(
    "capsule", "along local Y", Field{"radius", &Capsule::radius, shape_size | required, "m"},
    Field{"half_height", &Capsule::half_height, within(0, 1e6) | required, "m, without the caps"});

template <>
inline constexpr auto fields<Cylinder> = table(
    "cylinder", "along local Y", Field{"radius", &Cylinder::radius, shape_size | required, "m"},
    Field{"half_height", &Cylinder::half_height, shape_size | required, "m"});

template <>
inline constexpr auto fields<Plane> = table(
    "plane", "for static bodies", Field{"normal", &Plane::normal, by_hand, "out of the solid"},
    Field{"distance", &Plane::distance, any, "m, along the normal"});

// These are built from their keys, and do not keep them.
template <>
inline constexpr auto fields<Hull> = table("hull", "");
template <>
inline constexpr auto fields<Mesh> = table("mesh", "");
template <>
inline constexpr auto fields<HeightField> = table("height_field", "");
template <>
inline constexpr auto fields<Compound> = table("compound", "");

}  // namespace model

}  // namespace fulcrum
