// Packs islands into groups, and says how many zones each is cut into.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// About what a core's second-level cache holds, in bodies and contacts.
constexpr Index group_capacity = 1024;
constexpr Index joint_weight = 4, direct_weight = 8;

void pack_islands(Plan& plan) {
    plan.groups.clear(), plan.open_groups.clear();
    for (Island& island : plan.islands) {
        const Group wanted{.span = island.span,
                           .substeps = island.substeps,
                           .thorough_passes = island.thorough_passes,
                           .ballistic = island.contacts + island.joints == 0,
                           .strained = island.strained};
        const Index weight =
            island.bodies + (island.direct ? direct_weight * (island.contacts + island.joints)
                                           : island.contacts + joint_weight * island.joints);
        auto open = std::find_if(plan.open_groups.begin(), plan.open_groups.end(), [&](Index i) {
            const Group& group = plan.groups[i];
            return group.span == wanted.span && group.substeps == wanted.substeps &&
                   group.ballistic == wanted.ballistic && group.strained == wanted.strained &&
                   group.thorough_passes == wanted.thorough_passes;
        });
        if (open == plan.open_groups.end()) open = plan.open_groups.insert(open, none);
        if (*open != none && plan.groups[*open].weight + weight <= group_capacity) {
            island.group = *open;
        } else {
            island.group = size_of(plan.groups);
            plan.groups.push_back(wanted);
            if (*open == none || weight < plan.groups[*open].weight) *open = island.group;
        }
        plan.groups[island.group].weight += weight;
    }
}

}  // namespace

void form_groups(const Step& step) {
    Plan& plan = step.scratch.plan;
    pack_islands(plan);

    const Index worker_count = step.scratch.workers.worker_count();
    Index total = 0;
    for (const Group& group : plan.groups) total += group.weight;
    plan.zones.clear();
    for (Index index = 0; index < plan.groups.size(); ++index) {
        Group& group = plan.groups[index];
        // Groups that are a small part of one thread's work can be dealt out whole.
        const bool large = group.weight > total / (4 * worker_count);
        group.zones = large ? std::clamp(group.weight / group_capacity, 1U, worker_count) : 1;
        group.first_zone = size_of(plan.zones);
        plan.zones.insert(plan.zones.end(), group.zones, {.group = index});
    }
    if (plan.has_borders()) survey_zones(step);
}

}  // namespace fulcrum::physics
