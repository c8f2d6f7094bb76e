// From a glTF file to bodies and joints. The Khronos and the OMI physics extensions say nearly the
// same things in nearly the same words, so one reader serves both.
#pragma once

#include <variant>

#include "scene/gltf/file.hpp"

namespace fulcrum::scene::gltf {

LevelSettings add_level(File& file, const Placement& placement, Assembly& assembly);

/// Of the mesh that `index` names. `user` is the node that warnings name.
MeshDef mesh_triangles(File& file, Value index, const Node& user);
/// The node's own mesh, once, in its own frame.
MeshDef node_triangles(File& file, const Node& node);
/// Adds that mesh for each of the node's instances. `transform` starts from the node's frame.
void append_drawn(File& file, const Node& node, const Affine& transform, MeshDef& mesh);

bool is_instanced(const Node& node);
/// Where the node draws its mesh, in its own frame. Most nodes do so once, at their origin.
std::vector<Affine> instances_of(File& file, const Node& node);

enum class Dialect : std::uint8_t { khronos, omi };

/// The extension whose top-level object holds the materials and the filters.
constexpr std::string_view body_extension(Dialect dialect) {
    return dialect == Dialect::khronos ? "KHR_physics_rigid_bodies" : "OMI_physics_body";
}

/// A node's `motion` object.
struct Motion {
    Value json;
    Dialect dialect;
};

/// Sets the type, the mass properties and the velocities of `def`, which has the node's pose.
void read_motion(File& file, const Node& node, const Motion& motion, BodyDef& def);

/// A node's collider or trigger, or one instance of it.
struct Volume {
    const Node* node = nullptr;
    Dialect dialect = Dialect::khronos;
    std::optional<Value> json;  ///< Empty in a file without physics, for the mesh that is drawn.
    Affine instance{};          ///< To the node's frame.

    [[nodiscard]] Affine world() const { return node->world * instance; }
};

/// Whether it gives a shape, and does not only gather those of the nodes below.
bool has_geometry(const Volume& volume);

/// Makes the colliders of one file. Equal meshes and hulls are made once.
class Colliders {
public:
    explicit Colliders(File& file) : file_(file) {}

    /// Relative to a body of that type at `frame`. Empty if there is nothing to collide with.
    std::optional<Collider> make(const Volume& volume, const Pose& frame, BodyType type);

private:
    /// Where triangles come from: the index of a mesh, or a node with all that is below it.
    using Source = std::variant<Value, const Node*>;

    std::optional<Collider> place(const Volume& volume, const Pose& frame, BodyType type);
    std::optional<Shape> from_triangles(const Source& source, const Node& user,
                                        const Affine& transform, bool convex, BodyType type);
    Shape split(const MeshDef& mesh, const Node& user);
    MeshDef gather(const Source& source, const Node& user);

    File& file_;
    std::map<std::array<std::int64_t, 16>, Shape> shapes_;
};

Material read_material(File& file, const Volume& volume);
std::string read_material_name(File& file, const Volume& volume);
/// The name of the material that a primitive is drawn with, and the coefficients in its `extras`.
std::optional<SurfaceMaterial> read_drawn_material(File& file, Value primitive);
Filter read_filter(File& file, const Volume& volume);

/// `stretch` leads from the node's frame to the sensor's.
std::optional<GravityZone> read_gravity_zone(File& file, const Node& node, const Affine& stretch);

/// The index in the assembly of the body that each node moves with; empty for the world.
using BodyOfNode = std::function<std::optional<std::uint32_t>(const Node&)>;

/// Empty if the node has no joint, or one that can do nothing.
std::optional<SceneJoint> read_joint(File& file, const Node& node, const BodyOfNode& body_of,
                                     const Assembly& assembly);

}  // namespace fulcrum::scene::gltf
