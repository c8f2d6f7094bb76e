// Distances by brute force, in doubles, sharing nothing with the narrow phase.
#pragma once

#include <array>
#include <vector>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::test {

/// The hull of some vertices, grown by a ball, and for a cylinder by a disc.
struct Piece {
    std::vector<DVec3> vertices;
    std::vector<std::array<DVec3, 2>> edges;
    std::vector<DVec3> normals;
    double radius = 0;
    double disc_radius = 0;
    DVec3 disc_axis{};
};

using Pieces = std::vector<Piece>;

/// Of any shape but a plane.
Pieces pieces_of(const Shape& shape, Vec3 position, Quat rotation);
Pieces point_at(Vec3 position);

/// How far the pieces reach along a unit vector.
double extent(const Pieces& pieces, Vec3 direction);

/// The least signed distance between a piece of `a` and a piece of `b`. It is exact, except that
/// for a cylinder it is found by search and may be a little low.
double distance(const Pieces& a, const Pieces& b);

}  // namespace fulcrum::test
