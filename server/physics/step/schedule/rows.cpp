// Gives each body its row in its group: zone by zone, with each zone's border first.
#include <utility>

#include "physics/step/schedule/edges.hpp"

namespace fulcrum::physics {
namespace {

/// Returns the row after the last.
Index lay_out_own_rows(const Step& step, const Group& group) {
    Plan& plan = step.scratch.plan;
    Index row = 0;
    for (Index index = group.first_zone; index < group.first_zone + group.zones; ++index) {
        Zone& zone = plan.zones[index];
        const auto take_rows = [&](Index region) {
            return row += std::exchange(plan.region_rows[region], row);
        };
        zone.first_row = row;
        zone.border_end = take_rows(2 * index);
        zone.own_end = take_rows(2 * index + 1);
        if (group.zones > 1) row = step.padded(row);
    }
    return row;
}

}  // namespace

void find_regions(const Step& step) {
    Plan& plan = step.scratch.plan;
    plan.body_rows.resize(step.state.bodies.size());
    for (Candidate& candidate : plan.candidates) candidate.slab = none;
    for (const Index body : step.scratch.stepping) {
        const Group& group = plan.groups[plan.islands[plan.island_of[body]].group];
        Index slab = group.zones == 1 ? 0 : plan.depths[body] * group.zones / 256;
        if (const Index index = plan.any_direct ? plan.candidate_of[body] : none;
            index != none && (plan.candidates[index].direct || plan.candidates[index].transmits)) {
            // One thread solves an assembly, so its bodies go with its first.
            Index& shared = plan.candidates[index].slab;
            slab = shared = shared == none ? slab : shared;
        }
        plan.body_rows[body].region = 2 * (group.first_zone + slab) + 1;
    }
    if (!plan.has_borders()) return;
    const Edges edges(step);
    for (Plan::Part& part : edges.parts()) part.crossings.clear();
    edges.for_each([&](const Edge& edge, bool, Plan::Part& part) {
        if (edge.own_a && edge.own_b &&
            plan.body_rows[edge.a].region != plan.body_rows[edge.b].region) {
            part.crossings.push_back({edge.a, edge.b});
        }
    });
    for (const Plan::Part& part : edges.parts()) {
        for (const auto [a, b] : part.crossings)
            plan.body_rows[a].region &= ~1U, plan.body_rows[b].region &= ~1U;
    }
}

void lay_out_rows(const Step& step) {
    Plan& plan = step.scratch.plan;
    std::vector<Index>& rows = plan.row_bodies;
    plan.region_rows.assign(2 * plan.zones.size(), 0);
    for (const Index body : step.scratch.stepping) {
        plan.body_rows[body].row = plan.region_rows[plan.body_rows[body].region]++;
    }
    rows.clear();
    plan.first_guests.assign(1, 0);
    Index guest = 0;
    for (Group& group : plan.groups) {
        group.first_row = size_of(rows);
        group.rows = group.own_rows = lay_out_own_rows(step, group);
        for (Index zone = group.first_zone; zone < group.first_zone + group.zones; ++zone) {
            plan.zones[zone].static_row = group.rows;
            rows.resize(group.first_row + group.rows + 1, none);
            for (; guest < plan.guests.size() && plan.guests[guest] >> 32U == zone; ++guest) {
                rows.push_back(static_cast<Index>(plan.guests[guest]));
            }
            plan.first_guests.push_back(guest);
            rows.resize(step.padded(size_of(rows)), none);
            plan.zones[zone].guest_end = group.rows = size_of(rows) - group.first_row;
        }
    }
    for (const Index body : step.scratch.stepping) {
        Plan::BodyRow& body_row = plan.body_rows[body];
        body_row.row += plan.region_rows[body_row.region];
        rows[plan.groups[plan.zones[body_row.region / 2].group].first_row + body_row.row] = body;
    }
}

}  // namespace fulcrum::physics
