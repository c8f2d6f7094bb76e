// Islands decide two things: how many sub-steps their bodies take, and when they sleep.
#include <utility>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

constexpr float time_to_sleep = 0.5f;     // s
constexpr float base_substep_rate = 240;  // Hz
constexpr float least_joint_rate = 121;   // Hz; on longer sub-steps, a swinging chain comes apart
constexpr unsigned max_substeps = 64;

/// How far, in m, an island's most loaded constraint may give. The price of holding to that rises
/// with the island's size, while one deep contact shows less in a heap than in a column.
/// A slower tier is further from anyone who could see it, but a stack that is too soft falls.
float allowed_sag(const Island& island) {
    const auto size = static_cast<float>(island.contacts + island.joints);
    const auto span = static_cast<float>(island.span);
    return 0.0025f * std::clamp(std::sqrt(size / 64), 1.0f, 16.0f) *
           std::min(span * span, island.bodies > 1 ? 4.0f : 16.0f);
}

/// A contact is a spring of angular frequency w = 2 pi contact_cycles / h, so a load a makes it
/// give by a / w^2. Counts come from a short ladder, so that islands share groups.
unsigned substeps_for(float load, const Island& island, float time, unsigned least) {
    const float needed = time * std::sqrt(load / allowed_sag(island)) / (2 * pi * contact_cycles);
    unsigned count = least;
    while (count < max_substeps / 2 && static_cast<float>(count) < needed) {
        count += std::bit_floor(count) / 2;
    }
    return count;
}

unsigned island_substeps(const State& state, const Island& island) {
    const float time = static_cast<float>(island.span) * state.tick_length();
    const auto per_tick = static_cast<unsigned>(base_substep_rate / state.def.tick_rate);
    unsigned least = std::clamp(per_tick, island.span > 3 ? 3U : 4U, 16U);
    if (island.joints > 0) least = std::max(least, static_cast<unsigned>(time * least_joint_rate));
    const unsigned count = island.load > 0 ? substeps_for(island.load, island, time, least) : least;
    return std::min(std::max<unsigned>(count, island.min_substeps), max_substeps);
}

/// A struck body tears its joints open by about as far as the blow travels in one sub-step. So a
/// blow counts as the load that keeps this short, and fades as one: after a sudden fall in
/// sub-steps, the warm start would throw the bodies.
void expect_blows(const Step& step) {
    constexpr float blow_travel = 0.04f;  // m
    constexpr float hardest = 80;         // m/s; more would only keep the most sub-steps for longer
    const Plan& plan = step.scratch.plan;
    for (const auto [body, speed] : step.scratch.blows) {
        const auto span = static_cast<float>(step.scratch.spans[body]);
        if (span == 0 || speed <= 0) continue;
        const float w = 2 * pi * contact_cycles * std::min(speed, hardest) / (blow_travel * span);
        float& load = step.state.paces[body].load;
        load = std::max(load, w * w * allowed_sag(plan.islands[plan.island_of[body]]));
    }
    step.scratch.blows.clear();
}

/// Each thread joins a range of bodies among themselves, where no other can reach their roots.
void join_touching(const Step& step, std::vector<Index>& parents, std::vector<Index>& contacts) {
    const std::vector<Index>& bodies = step.scratch.stepping;
    std::vector<Plan::Part>& parts = step.scratch.plan.parts;
    const Index count =
        bodies.empty() ? 0 : step.parts_for(std::min(step.state.links.size(), bodies.size()));
    if (parts.size() < count) parts.resize(count);
    step.scratch.crew.share(count, 1, [&](Index part, Index, unsigned) {
        const std::size_t begin = bodies.size() * part / count,
                          end = bodies.size() * (part + 1) / count;
        for (std::size_t i = begin; i < end; ++i)
            parents[bodies[i]] = bodies[i], contacts[bodies[i]] = 0;
        const Index lowest = bodies[begin], spread = bodies[end - 1] - lowest;
        parts[part].crossings.clear();
        for (const Link& link : step.state.links) {
            if (link.a - lowest > spread || !step.solves(link)) continue;
            ++contacts[link.a];
            if (link.type_b != BodyType::dynamic) continue;
            if (link.b - lowest > spread) {
                parts[part].crossings.push_back({link.a, link.b});
            } else {
                join_sets(parents, link.a, link.b);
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
        island.contacts += contacts[body];
    }
    for (const Edge& joint : plan.joints) {
        ++plan.islands[plan.island_of[joint.own_b ? joint.b : joint.a]].joints;
    }
}

bool choose_substeps(const Step& step) {
    Plan& plan = step.scratch.plan;
    expect_blows(step);
    for (Island& island : plan.islands) {
        island.load = 0;
        island.min_substeps = 0;
    }
    for (const Index body : step.scratch.stepping) {
        const Pace& pace = step.state.paces[body];
        Island& island = plan.islands[plan.island_of[body]];
        island.load = std::max(island.load, pace.load);
        island.min_substeps = std::max(island.min_substeps, pace.min_substeps);
    }
    bool changed = false;
    std::uint32_t& most = step.state.last_step.max_substeps = 0;
    for (Island& island : plan.islands) {
        const auto count = static_cast<std::uint8_t>(island_substeps(step.state, island));
        changed |= std::exchange(island.substeps, count) != count;
        most = std::max<std::uint32_t>(most, count);
    }
    return changed;
}

void sleep_still_islands(const Step& step) {
    State& state = step.state;
    Plan& plan = step.scratch.plan;
    bool any_sleepy = false;
    for (Bench& bench : step.scratch.benches) any_sleepy |= std::exchange(bench.any_sleepy, false);
    if (!any_sleepy) return;

    const auto island_of = [&](Index body) -> Island& {
        return plan.islands[plan.island_of[body]];
    };
    for (Island& island : plan.islands) island.restless = false;
    bool any_kinematic = false;
    for (const Index body : step.scratch.stepping) {
        const bool kinematic = !state.is_dynamic(body);
        const float wait = kinematic ? 0 : time_to_sleep;
        island_of(body).restless |= state.paces[body].still_time <= wait;
        any_kinematic |= kinematic;
    }
    // Whatever a moving kinematic body touches or holds stays awake, however slow the motion.
    const auto carry = [&](Index body, Index carrier) {
        if (carrier != none && state.paces[carrier].awake && !state.is_dynamic(carrier) &&
            step.scratch.spans[body] != 0) {
            island_of(body).restless = true;
        }
    };
    if (any_kinematic || step.tiered) {
        for (const Link& link : state.links) {
            if (link.type_b == BodyType::kinematic) carry(link.a, link.b);
            if (step.solves(link)) continue;
            // The link's bodies are out of step with each other; neither may sleep alone.
            for (const Index body : {link.a, link.b}) {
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
