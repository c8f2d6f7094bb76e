// Makes one clean surface of the triangles and polygons in a file.
#pragma once

#include <fulcrum/physics/shape.hpp>

#include "scene/geometry/affine.hpp"

namespace fulcrum::scene {

/// Keeps the outside outside, also under a mirror.
void transform(MeshDef& mesh, const Affine& by);
void append(MeshDef& mesh, MeshDef part, const Affine& by = {});

/// A file's parts may share one list of vertices, and a hull must not wrap those of the others.
void drop_unused_vertices(MeshDef& mesh);

/// Adds the n - 2 triangles of a polygon of n of the mesh's vertices, convex or not. False if its
/// edges cross, which leaves no right way to fill it.
bool add_polygon(MeshDef& mesh, std::span<const std::uint32_t> corners);

}  // namespace fulcrum::scene
