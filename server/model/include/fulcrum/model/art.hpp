// How bodies look. The server only passes this on: nothing here bears on the simulation.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fulcrum/base/field.hpp>
#include <fulcrum/physics/math.hpp>

namespace fulcrum {

/// One node's own mesh, without those of its children.
struct ModelPart {
    std::uint32_t node = 0;
    std::int32_t instance = -1;  ///< Of `EXT_mesh_gpu_instancing`; -1 for all of them.
    friend bool operator==(ModelPart, ModelPart) = default;
};

/// What a client draws in place of a body's shape. The file's scene is scaled, then turned, then
/// moved, which puts it in the body's frame.
struct Model {
    std::string file;
    DVec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
    /// For a level's body, its share of the file. That may be nothing, as for an invisible wall.
    std::optional<std::vector<ModelPart>> parts;
    std::string url;  ///< Its `Asset::url`.
    friend bool operator==(const Model&, const Model&) = default;
};

/// Null for a body that is drawn as its shape. Copies of a body share one.
using SharedModel = std::shared_ptr<const Model>;

/// A glTF file that clients may fetch.
struct Asset {
    std::string file;  ///< Relative to the scene.
    /// "assets/DIGEST.glb", relative to the server's HTTP address. It follows from the bytes.
    std::string url;
    /// A GLB that needs no other file. Null in a scene that has come from a checkpoint.
    std::shared_ptr<const std::string> bytes;
};

namespace model {

template <>
inline constexpr auto fields<ModelPart> =
    table("model_part", "", Field{"node", &ModelPart::node, no_key},
          Field{"instance", &ModelPart::instance, no_key});

template <>
inline constexpr auto fields<Model> = table(
    "model", "", Field{"file", &Model::file, required, "a glTF or GLB file, relative to the scene"},
    Field{"position", &Model::position, any, "m: where its origin is, in the body's frame"},
    Field{"rotation", &Model::rotation, any, "in the body's frame"},
    Field{"scale", &Model::scale, per_axis, "one factor, or one for each of the file's axes"},
    Field{"parts", &Model::parts, no_key}, Field{"url", &Model::url, no_key});

template <>
inline constexpr auto fields<Asset> =
    table("asset", "", Field{"file", &Asset::file, no_key}, Field{"url", &Asset::url, no_key},
          Field{"bytes", &Asset::bytes, no_key | no_slot});

}  // namespace model

}  // namespace fulcrum
