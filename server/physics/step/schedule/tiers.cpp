// Bodies far from every important one wait, then take all the time that they are owed in one step.
//
// A waiting body's box covers its whole wait, so it has a pair with anything that could reach it
// before the two touch. Bodies that are linked by pairs or joints form a cluster, which takes the
// fastest tier among them.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

void find_clusters(const State& state, std::vector<Index>& parents) {
    parents.resize(state.bodies.size());
    for (const Index body : state.awake) parents[body] = body;
    const auto join = [&](Index a, Index b) {
        if (a == none || state.types[b] == BodyType::static_) return;
        if (state.activities[a].awake && state.activities[b].awake) join_sets(parents, a, b);
    };
    for (const ActivePair& pair : state.active) join(pair.a, pair.b);
    if (state.joints.size() == state.free_joints.size()) return;
    for (const Index body : state.awake) {
        state.for_each_joint(body,
                             [&](Index joint) { join(state.joints[joint].other(body), body); });
    }
}

void choose_span(const State& state, Index root, Scratch::Cluster& cluster) {
    const Index period = period_of(state, cluster.tier), owed = cluster.ticks_behind + 1U;
    // Clusters take their turns at different ticks, which keeps the cost of a tick even.
    // Neighbouring indices share a turn, so that what is stepped together lies together in memory.
    const Index phase = root / 64 + static_cast<Index>(state.tick);
    cluster.out_of_step |= owed > period;
    if (cluster.out_of_step) {
        cluster.span = 1;
    } else if (owed == period || phase % period == 0) {
        cluster.span = static_cast<std::uint8_t>(owed);
    }
}

}  // namespace

std::uint8_t period_of(const State& state, Tier tier) {
    if (tier == Tier::near) return 1;
    return tier == Tier::middle ? state.def.tiers.middle_period : state.def.tiers.far_period;
}

Tier tier_wanted(const State& state, Index body) {
    const TierDef& tiers = state.def.tiers;
    const Tiering tiering = state.activities[body].tiering;
    const bool opted_in = tiering == Tiering::on || (tiering == Tiering::world && tiers.enabled);
    if (!opted_in || !state.is_dynamic(body)) return Tier::near;

    // One that would cross many times its own size in a long step is too fast to leave waiting.
    const Motion& motion = state.motions[body];
    const float wait = static_cast<float>(tiers.far_period) / state.def.tick_rate;
    const float reach = state.collidables[body].extent.outer_radius;
    if (length(motion.velocity) * wait > 32 * reach) return Tier::near;

    double nearest = bounds::far_away;
    for (const DVec3& position : state.viewpoints) {
        nearest = std::min(nearest, length_squared(position - motion.position));
    }
    const auto distance = static_cast<float>(std::sqrt(nearest)) - reach;
    if (distance < tiers.middle_distance) return Tier::near;
    return distance < tiers.far_distance ? Tier::middle : Tier::far;
}

void schedule_tiers(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    state.viewpoints.clear();
    for (const Index body : state.important) {
        state.viewpoints.push_back(state.motions[body].position);
    }

    // Bodies that calls have moved need their pairs before clusters are formed.
    for (const Index body : state.touched) {
        if (!state.activities[body].awake) continue;
        if (forecast(state, body, state.activities[body].ticks_behind + 1U))
            commit_box(state, body);
    }
    find_new_pairs(step);

    std::vector<Index>& roots = scratch.indices;
    find_clusters(state, roots);
    scratch.clusters.resize(state.bodies.size());
    for (const Index body : state.awake) {
        const Activity& activity = state.activities[body];
        roots[body] = roots[roots[body]];
        Scratch::Cluster& cluster = scratch.clusters[roots[body]];
        if (roots[body] == body) cluster = {activity.wanted_tier, activity.ticks_behind, false, 0};
        cluster.tier = std::min(cluster.tier, activity.wanted_tier);
        cluster.out_of_step |= cluster.ticks_behind != activity.ticks_behind;
    }

    scratch.due.clear();
    state.lagging_bodies = 0;
    for (const Index body : state.awake) {
        Activity& activity = state.activities[body];
        Scratch::Cluster& cluster = scratch.clusters[roots[body]];
        if (roots[body] == body) choose_span(state, body, cluster);
        activity.tier = cluster.tier;
        if (cluster.out_of_step && activity.ticks_behind > 0) {
            scratch.spans[body] = activity.ticks_behind;
            scratch.stepping.push_back(body);
        }
        if (cluster.span > 0) {
            scratch.due.emplace_back(body, cluster.span);
        } else {
            ++activity.ticks_behind;
        }
        state.lagging_bodies += cluster.tier == Tier::near ? 0 : 1;
    }
}

}  // namespace fulcrum::physics
