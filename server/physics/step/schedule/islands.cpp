// Finds the islands, and puts those that are still to sleep.
#include <utility>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// A bit beside a body's count of contacts.
constexpr Index on_obstacle = 1U << 31U;

/// Each thread joins a range of bodies among themselves, where no other can reach their roots.
void join_touching(const Step& step, std::vector<Index>& parents, std::vector<Index>& contacts) {
    const std::vector<Index>& bodies = step.scratch.stepping;
    std::vector<Plan::Part>& parts = step.scratch.plan.parts;
    const Index count =
        bodies.empty() ? 0
                       : step.parts_for(std::min(step.state.awake_contacts.size(), bodies.size()));
    if (parts.size() < count) parts.resize(count);
    step.scratch.workers.share(count, 1, [&](Index part, Index, unsigned) {
        const std::size_t begin = bodies.size() * part / count,
                          end = bodies.size() * (part + 1) / count;
        for (std::size_t i = begin; i < end; ++i)
            parents[bodies[i]] = bodies[i], contacts[bodies[i]] = 0;
        const Index lowest = bodies[begin], spread = bodies[end - 1] - lowest;
        parts[part].crossings.clear();
        for (const AwakeContact& awake_contact : step.state.awake_contacts) {
            if (awake_contact.a - lowest > spread || !step.solves(awake_contact)) continue;
            ++contacts[awake_contact.a];
            if (awake_contact.type_b != BodyType::dynamic) {
                contacts[awake_contact.a] |= on_obstacle;
                continue;
            }
            if (awake_contact.b - lowest > spread) {
                parts[part].crossings.push_back({awake_contact.a, awake_contact.b});
            } else {
                join_sets(parents, awake_contact.a, awake_contact.b);
            }
        }
    });
    for (const Plan::Part& part : std::span(parts).first(count)) {
        for (const auto [a, b] : part.crossings) join_sets(parents, a, b);
    }
}

}  // namespace

void find_islands(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    Plan& plan = scratch.plan;
    std::vector<Index>&parents = scratch.indices, &contacts = plan.tallies;
    for (std::vector<Index>* list : {&parents, &contacts, &plan.island_of}) {
        list->resize(state.bodies.size());
    }

    join_touching(step, parents, contacts);
    for (const Edge& joint : plan.joints) {
        if (joint.own_a && joint.own_b) join_sets(parents, joint.a, joint.b);
    }

    plan.islands.clear();
    for (const Index body : scratch.stepping) {
        // A parent is lower than its child, so it has been given its island already.
        if (parents[body] == body) {
            plan.island_of[body] = size_of(plan.islands);
            plan.islands.push_back({.span = scratch.spans[body]});
        }
        Island& island = plan.islands[plan.island_of[body] = plan.island_of[parents[body]]];
        ++island.bodies;
        island.contacts += contacts[body] & ~on_obstacle;
        island.grounded |= (contacts[body] & on_obstacle) != 0;
    }
    for (const Edge& joint : plan.joints) {
        Island& island = plan.islands[plan.island_of[joint.own_b ? joint.b : joint.a]];
        ++island.joints;
        island.anchored |= !joint.own_a || !joint.own_b;
        island.grounded |= island.anchored;
    }
}

void sleep_still_islands(const Step& step) {
    State& state = step.state;
    Plan& plan = step.scratch.plan;
    bool any_sleepy = false;
    for (ThreadScratch& local : step.scratch.per_thread)
        any_sleepy |= std::exchange(local.any_sleepy, false);
    if (!any_sleepy) return;

    const auto island_of = [&](Index body) -> Island& {
        return plan.islands[plan.island_of[body]];
    };
    for (Island& island : plan.islands) island.restless = false;
    bool any_kinematic = false;
    for (const Index body : step.scratch.stepping) {
        const bool kinematic = !state.is_dynamic(body);
        const float wait = kinematic ? 0 : tuning::time_to_sleep;
        island_of(body).restless |= state.activities[body].still_time <= wait;
        any_kinematic |= kinematic;
    }
    // Whatever a moving kinematic body touches or holds stays awake, however slow the motion.
    const auto carry = [&](Index body, Index carrier) {
        if (carrier != none && state.activities[carrier].awake && !state.is_dynamic(carrier) &&
            step.scratch.spans[body] != 0) {
            island_of(body).restless = true;
        }
    };
    if (any_kinematic || step.tiered) {
        for (const AwakeContact& awake_contact : state.awake_contacts) {
            if (awake_contact.type_b == BodyType::kinematic)
                carry(awake_contact.a, awake_contact.b);
            if (step.solves(awake_contact)) continue;
            // The contact's bodies are out of step with each other; neither may sleep alone.
            for (const Index body : {awake_contact.a, awake_contact.b}) {
                if (step.scratch.spans[body] != 0 && state.is_dynamic(body)) {
                    island_of(body).restless = true;
                }
            }
        }
        for (const Edge& joint : plan.joints) {
            joint.own_b ? carry(joint.b, joint.a) : carry(joint.a, joint.b);
        }
    }
    for (const Index body : step.scratch.stepping) {
        if (!island_of(body).restless) put_to_sleep(state, body);
    }
}

}  // namespace fulcrum::physics
