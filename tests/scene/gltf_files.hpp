// Small glTF files, written out from their parts.
#pragma once

#include <cstring>

#include "tests/scene/loading.hpp"

namespace fulcrum::testing {

template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
    std::string bytes(numbers.size() * sizeof(T), '\0');
    std::memcpy(bytes.data(), numbers.begin(), bytes.size());
    return bytes;
}

/// The corner of a unit cube, of volume 1/6. The positions are interleaved with a fourth number,
/// and the last is put right by a sparse accessor.
inline const std::string tetrahedron_bytes =
    bytes_of<float>({0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 7, 7, 7, 9, 0, 0, 1}) +
    bytes_of<std::uint8_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});

/// A file with that as mesh 0.
inline std::string gltf(const std::string& members,
                        const std::string& buffer = R"({"uri": "the%20data.bin"})") {
    return R"({"asset": {"version": "2.0"}, "images": [{"uri": "missing.png"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
                       "sparse": {"count": 1, "values": {"bufferView": 1},
                                  "indices": {"bufferView": 2, "byteOffset": 5, "componentType": 5121}}},
                      {"bufferView": 2, "componentType": 5121, "count": 12, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16},
                        {"buffer": 0, "byteOffset": 64, "byteLength": 12},
                        {"buffer": 0, "byteOffset": 76, "byteLength": 12}],
        "buffers": [)" +
           buffer + "], " + members + "}";
}

inline Files level_files(const std::string& members) {
    return {{"l.gltf", gltf(members)}, {"the data.bin", tetrahedron_bytes}};
}

inline Scene level(const std::string& members) {
    Scene scene = load("l.gltf", level_files(members));
    build_world(scene).value();
    return scene;
}

inline std::string khronos(const std::string& physics) {
    return R"("extensions": {"KHR_physics_rigid_bodies": {)" + physics + "}}";
}

inline std::string shapes(const std::string& list, const std::string& shared = "") {
    return R"("extensions": {"KHR_implicit_shapes": {"shapes": [)" + list +
           R"(]}, "KHR_physics_rigid_bodies": {)" + shared + "}}";
}

inline const std::string first_shape = R"("collider": {"geometry": {"shape": 0}})";

inline std::string warnings(const Scene& scene) {
    std::string all;
    for (const std::string& warning : scene.warnings) all += warning + '\n';
    return all;
}

/// Where the level's last body is after that many ticks.
inline BodyState last_body_after(const Scene& scene, int ticks) {
    SceneWorld built = build_world(scene).value();
    for (int tick = 0; tick < ticks; ++tick) built.world.step();
    return built.world.state(built.ids.bodies.back()).value();
}

}  // namespace fulcrum::testing
