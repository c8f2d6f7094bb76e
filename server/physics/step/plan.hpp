// How the awake bodies and their constraints are dealt into groups, colours and vector lanes.
// None of it is state: it is worked out from the graph, and kept only while that stays the same.
#pragma once

#include <vector>

#include "physics/solver/kernels.hpp"

namespace fulcrum::physics {

/// Bodies that touch or are joined, directly or through each other.
struct Island {
    Index bodies = 0, contacts = 0, joints = 0;
    Index repeated_joints = 0;  ///< Those between two bodies that have another.
    Index group = none, candidate = none;
    float load = 0, rate = 0;  ///< The most of any of its bodies; see `Activity`.
    float least_rate = 0;      ///< Hz, that its size calls for
    float iterated_rate = 0;   ///< Hz, that its limbs' turning calls for unless it is direct
    float sag_in_series = 1;   ///< m that each constraint may give, for their sum not to show
    std::uint8_t span = 1;     ///< How many ticks this step covers.
    std::uint8_t substeps = 0, min_substeps = 0;
    bool restless = false;
    bool strained = false;  ///< See `GroupView`.
    bool grounded = false;  ///< It touches an obstacle, or is joined to one or to the world.
    bool anchored = false;  ///< It is joined to one or to the world.
    std::uint8_t thorough_passes = 0;  ///< Of relaxing, if it is small and being struck.
    bool direct = false;               ///< All of it is one assembly.
    bool struck = false;               ///< As its candidate is.
};

/// Bodies that could be solved directly, as an assembly.
struct Candidate {
    Index island = 0, first_body = 0;
    bool whole = false;  ///< It is its island, contacts and all. Otherwise it is joints alone.
    Index bodies = 0, joints = 0, repeated_joints = 0;
    float least_mass = 1e30f, most_mass = 0, total_mass = 0;
    float least_moment = 1e30f, most_moment = 0;
    float least_radius = 1e30f, least_margin = 1e30f;
    bool anchored = false;  ///< A joint holds it to an obstacle or the world.
    bool hinged = false;    ///< A joint locks an angle.
    bool exacting = false;  ///< A joint is a weld or a slider, or has a running motor.
    bool breakable = false;
    bool transmits = false;  ///< It has a gear or a pulley, which is never iterated.

    // What follows is found in each step.
    float load = 0, speed_squared = 0, momentum_squared = 0;  ///< The most of any of its bodies.
    float spin_squared = 0;                                   ///< Likewise.
    bool jolted = false;  ///< By any blow. It is `struck` by one that iteration cannot take.
    bool struck = false, cold = false, was_direct = false;
    bool conveyed = false;  ///< It touches a belt.
    bool chosen = false;    ///< To be solved directly; `direct` is what the plan was made for.
    bool direct = false;
    Index slab = none;  ///< Which of its group's zones it lies in.
};

/// A contact or a joint. A side is `none` if the static row can stand in for it.
struct Edge {
    ConstraintKind kind;
    std::uint8_t colour;
    bool own_a, own_b;  ///< Whether each is dynamic.
    Index record, a, b;
    Index assembly = none;  ///< Its candidate, if that is solved directly.
};

using KindCounts = std::array<Index, constraint_kinds>;

/// Batches that share no dynamic body, so they can be solved at once. Those that touch the border
/// of their zone come first.
struct Colour {
    KindCounts begin{}, border_end{}, end{};
};

/// The part of a group that one thread solves. Its border is the bodies that other zones touch.
struct Zone {
    Index group = 0;
    Index first_row = 0, border_end = 0, own_end = 0;
    /// The static row is followed by its guests: the obstacles that it needs to read.
    Index static_row = 0, guest_end = 0;
    Index first_colour = 0;
    KindCounts first_batch{}, end_batch{};
    Index first_assembly = 0, end_assembly = 0;
};

/// Islands with the same step length and sub-step count. Small ones are packed together, but only
/// as far as a core's cache holds them through all their sub-steps.
struct Group {
    std::uint8_t span = 1, substeps = 0, thorough_passes = 0;
    bool ballistic = false, bouncy = false, strained = false;
    Index weight = 0;
    /// Rows are each zone's own bodies, then each zone's static row and guests.
    Index first_row = 0, own_rows = 0, rows = 0;
    Index first_zone = 0, zones = 1;
    /// Each zone's colours are those of joints, of uncoloured ones, of contacts between dynamic
    /// bodies, and of contacts with obstacles. These are where each run ends.
    Index joints_end = 0, uncoloured_end = 0, movers_end = 0, colours = 0;
    KindCounts first_slot{}, batches{};
    Index first_assembly = 0, assemblies = 0;
};

struct Plan {
    static constexpr std::uint64_t outdated = ~std::uint64_t{0};
    std::uint64_t membership_version = outdated,
                  contact_version = outdated;  ///< Those it was made for.
    Index width = 0, threads = 0;

    std::vector<Index> island_of;  ///< By body.
    std::vector<Island> islands;
    std::vector<Edge> joints;  ///< Those that are being stepped.
    std::vector<Candidate> candidates;
    std::vector<Index> candidate_of;  ///< By body.
    std::vector<Index> candidate_bodies;
    bool any_direct = false;

    std::vector<Group> groups;
    std::vector<Zone> zones;
    std::vector<Index> row_bodies;
    std::vector<Colour> colours;
    std::array<std::vector<Slot>, constraint_kinds> slots;

    struct AssemblySlots {
        Index first, count;
        bool shared;  ///< Iterated contacts act on its bodies too.
    };
    std::vector<AssemblySlots> assemblies;
    std::vector<DirectSlot> direct_slots;

    [[nodiscard]] bool has_borders() const { return zones.size() > groups.size(); }

    // What follows is only memory for making the plan.

    struct BodyRow {
        Index region = 0;  ///< Twice its zone, plus 1 if it is not on the border.
        Index row = 0;
    };
    /// A constraint that found no free colour; or one of an assembly, which `level` then names.
    struct Uncoloured {
        Index zone, level, kind, record, a, b;
        friend auto operator<=>(const Uncoloured&, const Uncoloured&) = default;
    };
    using Buckets = std::array<std::array<Index, 32>, constraint_kinds>;

    /// What one thread finds in its share of the constraints.
    struct alignas(128) Part {
        std::vector<Buckets> buckets;  ///< By region.
        std::vector<std::uint64_t> guests;
        std::vector<Uncoloured> uncoloured, direct;
        std::vector<Index> bouncy_groups;
        std::vector<std::array<Index, 2>>
            crossings;  ///< Contacts that leave its share of the bodies.
    };

    /// How a group's bodies are spread out.
    struct Survey {
        double bodies = 0, scale = 0;
        DVec3 mean, squares;
        int axis = 0;
        std::array<Index, 256> bins{};
    };
    std::vector<Survey> surveys;  ///< By group.
    std::vector<std::uint8_t>
        depths;  ///< By body: the 256ths of its group's work that lie before it.
    std::uint64_t surveyed_tick = 0;
    Index surveyed_weight = 0;

    std::vector<BodyRow> body_rows;  ///< By body.
    std::vector<Index> tallies;      ///< By body.
    std::vector<Part> parts;
    std::vector<std::uint64_t> guests;
    std::vector<Index> first_guests, open_groups, region_rows;
    std::vector<Uncoloured> uncoloured, direct;
};

}  // namespace fulcrum::physics
