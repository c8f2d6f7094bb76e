// One bounded constraint of a `RowSolver`.
#pragma once

#include <cmath>

#include "physics/solver/blocks.hpp"

namespace fulcrum::physics {

struct Row {
    /// A disc is two rows, whose impulses together are at most `high` long.
    enum Shape : std::uint8_t { interval, disc_first, disc_second };

    Six on_first, on_second;  ///< j
    Index first, second;      ///< Nodes of the matrix. Only the later, `second`, may be `none`.
    Index coupling;
    Shape shape;
    bool inside;      ///< Whether it is within its bounds; a guess, until it is solved.
    double response;  ///< |j|^2
    double rate;      ///< With no impulse, less the rate that is wanted.
    double stiffness, centre, low, high;
    double impulse;

    Row() {}  // NOLINT(modernize-use-equals-default): zeroing it first costs as much as filling it.
};

inline double unbounded_impulse(const Row& row, double rate) {
    return row.centre - row.stiffness * rate;
}

/// Where a pair of impulses comes to lie on a disc.
struct OnDisc {
    double x, y;
    double kept = 1;  ///< The share of their length that is left.

    OnDisc(double first, double second, double radius) : x(first), y(second) {
        const double squared = x * x + y * y;
        if (squared < radius * radius) return;
        kept = squared > 0 ? radius / std::sqrt(squared) : 0;
        x *= kept, y *= kept;
    }
};

}  // namespace fulcrum::physics
