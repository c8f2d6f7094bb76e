// How the awake bodies and their constraints are dealt into groups, colours and vector lanes.
// None of it is state: it is worked out from the graph, and kept only while that stays the same.
#pragma once

#include <vector>

#include "physics/solver/kernels.hpp"

namespace fulcrum::physics {

/// Bodies that touch or are joined, directly or through each other.
struct Island {
    Index bodies = 0, contacts = 0, joints = 0;
    Index group = none;
    float load = 0;
    std::uint8_t span = 1;  ///< How many ticks this step covers.
    std::uint8_t substeps = 0, min_substeps = 0;
    bool restless = false;
};

using KindCounts = std::array<Index, constraint_kinds>;

/// Batches that share no dynamic body, so they can be solved at once.
struct Colour {
    KindCounts begin{}, end{};
};

/// Islands with the same step length and sub-step count. Small ones are packed together, but only
/// as far as a core's cache holds them through all their sub-steps.
struct Group {
    std::uint8_t span = 1, substeps = 0;
    bool ballistic = false, bouncy = false;
    Index weight = 0;
    /// Rows are its own bodies, then the static row, then the obstacles that it needs to read.
    Index first_row = 0, own_rows = 0, rows = 0;
    Index first_colour = 0, colours = 0;
    KindCounts first_slot{}, batches{};
};

struct Plan {
    std::uint64_t graph_version = ~std::uint64_t{0};
    Index width = 0;

    std::vector<Index> island_of;  ///< By body.
    std::vector<Island> islands;
    std::vector<Index> joints;  ///< Those that are being stepped.

    std::vector<Group> groups;
    std::vector<Index> row_bodies;
    std::vector<Colour> colours;
    std::array<std::vector<Slot>, constraint_kinds> slots;

    // What follows is only memory for making the plan.

    struct Seat {
        Index group = 0, row = 0;
    };
    struct Stray {  ///< A constraint that found no free colour.
        Index group, level, kind, record, a, b;
        friend auto operator<=>(const Stray&, const Stray&) = default;
    };
    using Buckets = std::array<std::array<Index, 32>, constraint_kinds>;

    /// What one thread finds in its share of the constraints.
    struct alignas(128) Part {
        std::vector<Buckets> buckets;  ///< By group.
        std::vector<std::uint64_t> guests;
        std::vector<Stray> strays;
        std::vector<Index> bouncy_groups;
        std::vector<std::array<Index, 2>> crossings;  ///< Links that leave its share of the bodies.
    };

    std::vector<Seat> seats;     ///< By body.
    std::vector<Index> tallies;  ///< By body.
    std::vector<std::uint8_t> joint_colours;
    std::vector<Part> parts;
    std::vector<std::uint64_t> guests;
    std::vector<Index> first_guests, open_groups;
    std::vector<Stray> strays;
};

}  // namespace fulcrum::physics
