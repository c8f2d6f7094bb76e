// What the readers refuse, so that a wrong file costs a message and not the machine.
#pragma once

#include <cstddef>

namespace fulcrum::scene {

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;
inline constexpr std::size_t max_bodies = 2'000'000;
/// Read from level and mesh files for one scene. A mesh counts again at each new scale.
inline constexpr std::size_t max_triangles = 20'000'000;
inline constexpr std::size_t max_polygon_corners = 4096;
/// Of a glTF accessor that has no buffer view, unless it is a morph target's.
inline constexpr std::size_t max_dataless_elements = 65'536;
/// Of lists and objects in JSON.
inline constexpr std::size_t max_nesting = 128;

}  // namespace fulcrum::scene
