// What the readers refuse, so that a wrong file costs a message and not the machine.
#pragma once

#include <cstddef>

#include <fulcrum/json/document.hpp>
#include <fulcrum/model/scene.hpp>

namespace fulcrum::scene {

using json::max_file_bytes;
/// Read from level and mesh files for one scene. A mesh counts again at each new scale.
inline constexpr std::size_t max_triangles = 20'000'000;
inline constexpr std::size_t max_polygon_corners = 4096;
/// Of a glTF accessor that has no buffer view, unless it is a morph target's.
inline constexpr std::size_t max_dataless_elements = 65'536;

}  // namespace fulcrum::scene
