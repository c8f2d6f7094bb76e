// The two kinds of compressed data that a glTF file may hold.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/input/json.hpp"

namespace fulcrum::scene::gltf {

/// How many bytes a buffer view's meshopt `extension` stands for.
std::size_t meshopt_size(Value extension);
/// `packed` holds the bytes that the extension points to.
std::string decode_meshopt(Value extension, std::string_view packed);

struct DracoMesh {
    std::vector<double> positions;       ///< Three numbers to a vertex, not yet normalised.
    std::vector<std::uint32_t> indices;  ///< Three to a triangle.
};

/// `packed` holds the buffer view that a primitive's Draco `extension` names.
DracoMesh decode_draco(Value extension, std::string_view packed);

}  // namespace fulcrum::scene::gltf
