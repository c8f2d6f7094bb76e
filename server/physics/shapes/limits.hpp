// The sizes that shapes may have.
#pragma once

#include <cstddef>
#include <string>

#include "physics/shapes/bounds.hpp"

namespace fulcrum::inline geometry {

inline constexpr float min_size = 1e-4f;  ///< m, of a radius or a half extent
inline constexpr float max_size = 1e6f;   ///< m, of those and of any coordinate within a shape
/// m; how far the bounds of a plane reach.
inline constexpr float plane_reach = 1e8f;
inline constexpr std::size_t max_hull_vertices = 16384;
inline constexpr std::size_t max_children = 65535;

Status check_size(const std::string& field, float size);

inline bool in_range(Vec3 point) {
    return is_finite(point) && greatest(absolute(point)) <= max_size;
}
inline Error out_of_range(std::string field) {
    return {std::move(field), "must be finite and within 1000000 m of the origin"};
}
/// As in "vertices[3]".
inline std::string element(const char* list, std::size_t index) {
    return std::string(list).append("[").append(std::to_string(index)).append("]");
}

}  // namespace fulcrum::inline geometry
