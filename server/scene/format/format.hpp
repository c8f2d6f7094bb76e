// The scene format. Keys come from the field tables; here is what a table cannot say, such as
// references by name, files, and shapes that must be built.
#pragma once

#include <map>

#include <fulcrum/scene/load.hpp>

#include "scene/input/json.hpp"
#include "scene/levels/levels.hpp"
#include "scene/splitting/split.hpp"

namespace fulcrum::scene {

/// What a compound's children take from the body, unless they say otherwise.
struct Surface {
    Material material;
    Filter filter;
    bool dynamic = false;  ///< So its meshes are split into hulls.
};

/// What the readers of one file share.
struct Context {
    std::string origin;            ///< The scene file, for messages.
    std::filesystem::path folder;  ///< Of the scene file.
    Import import;
    std::size_t body_count = 0;
    std::size_t text_bytes = 0;  ///< Of all bodies' names and extras.
    /// Large shapes by the digest of their JSON, so that equal ones are built and stored once.
    std::map<std::array<std::uint64_t, 2>, Shape> shapes;
    /// False for a piece that is read alone, whose room has the assets.
    bool reads_assets = true;

    /// Refuses `value` if these bodies take the scene past its limits.
    void count_bodies(Value value, std::size_t count, std::size_t text_bytes_each);
    /// Likewise, for more of `text_bytes`.
    void count_bytes(Value value, std::size_t bytes);
    /// The file that a key names.
    [[nodiscard]] std::filesystem::path resolve(Value name) const;
};

Scene read_scene(std::string json, const std::filesystem::path& path, const FileReader& files);
SceneBody read_body(Value value, Context& context);
BodyDef read_body_changes(Value value, BodyDef def, Context& context);
/// An entry of `bodies`: one body, or a grid of copies.
void add_bodies(Value value, std::vector<SceneBody>& bodies, Context& context);
/// The key `instances`, which may name the prefabs that `scene` has so far.
void add_instances(Value list, const Scene& scene, Assembly& assembly, Context& context);
Shape read_shape(Value value, const Surface& surface, Context& context);
/// Adds the file that `name` names to the scene's assets, and gives a model of all of it.
Model read_asset(Value name, Context& context);
/// A file's name, or an object that also places it.
SharedModel read_model(Value value, Context& context);
/// `shape`, with each mesh in it split into hulls. `value` is what a refusal or a warning names.
Shape with_hulls(const Shape& shape, Value value, Context& context,
                 std::uint32_t max_hulls = default_max_hulls);

template <class T>
bool has_a_key_of(Value object) {
    return model::fields<T>.with_rows(
        [&](const auto&... row) { return (object.find(row.name) || ...); });
}

/// Of a material or a part.
std::string as_surface_name(Value value);
/// One that sets some of its coefficients takes the rest from `body`.
std::vector<SurfaceMaterial> read_materials(Value list, const Material& body);
/// A place in the list, or a name.
std::uint8_t as_material_index(Value value, std::span<const SurfaceMaterial> materials);
/// Has `load` read a file, whose materials take their coefficients from those of their name in
/// `list`.
void with_materials(std::optional<Value> list, const Material& body, Import& import,
                    const std::function<void()>& load);
/// One factor, or one for each axis. A negative one mirrors.
Vec3 as_scale(Value value);
/// Adds the joints in `list` to an assembly, which must have all its bodies.
void read_joints(std::optional<Value> list, Assembly& assembly, const std::string& origin);
/// A joint that does not name its bodies.
SceneJoint read_joint_alone(Value value);
JointDef read_joint_changes(Value value, JointDef def);
/// Adds the file that `name` names to the scene's scripts, and gives what controllers call it.
std::string read_script_file(Value name, Context& context);
ControllerDef read_controller(Value value, Context& context);
/// Spawn points may name the markers of `contents`.
PlayerDef read_player(Value value, const Assembly& contents, Context& context);
/// The top-level keys that are plain settings, `rules` and `scripts`.
void read_settings(Fields& fields, Scene& scene, Context& context);

}  // namespace fulcrum::scene
