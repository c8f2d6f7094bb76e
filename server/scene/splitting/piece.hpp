// A part of a mesh, as it is cut down towards convex hulls. Lengths are shares of the mesh's size.
#pragma once

#include <optional>
#include <vector>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::scene::splitting {

/// Its front is where normal . x > offset.
struct Cut {
    DVec3 normal;
    double offset = 0;

    [[nodiscard]] double height(const DVec3& point) const { return dot(normal, point) - offset; }
};

/// A triangle of the mesh, or what cuts have left of one.
struct Facet {
    std::array<DVec3, 3> corners;
    DVec3 normal;
    /// It is of a surface with no inside, so it has two sides and is given a thickness.
    bool thin = false;
    std::uint8_t material = 0;

    [[nodiscard]] double area() const {
        return length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    }
};

using Facets = std::vector<Facet>;

/// The mesh's connected surfaces, moved by -`origin` and divided by `size`. Closed ones face out.
std::vector<Facets> surfaces_of(const MeshDef& mesh, const DVec3& origin, double size);

/// A point on a facet, which stands for some area.
struct Sample {
    DVec3 point, normal;
    double area = 0;
    bool thin = false;
};

/// Half are spread by area and half by facet, so that small features are seen too.
std::vector<Sample> samples_of(const Facets& facets, std::size_t count);

/// What a convex cell holds of one surface, and of the solid that this encloses.
struct Piece {
    std::size_t surface = 0;
    Facets facets;
    std::vector<Cut> walls;      ///< Of the cell, which is behind them all.
    std::vector<DVec3> corners;  ///< Those of the cell that are inside the solid.
};

/// The parts behind the cut and in front of it. `whole` is the surface that the piece is from.
std::array<Piece, 2> halves_of(const Piece& piece, const Cut& cut, const Facets& whole);

/// The plane that parts the most pairs of samples which face each other. Empty if there are none.
std::optional<Cut> best_cut(const std::vector<Sample>& samples);

}  // namespace fulcrum::scene::splitting
