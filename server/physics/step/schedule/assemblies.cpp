// Chooses what is solved directly. Iteration is some ten times cheaper, but a constraint feels only
// its own two bodies, so it goes soft wherever much more hangs on it, or strikes it.
#include <utility>

#include "physics/step/substeps.hpp"

namespace fulcrum::physics {
namespace {

bool is_small(Index bodies, Index constraints) {
    return bodies <= tuning::max_assembly_bodies &&
           constraints <= bodies + tuning::max_assembly_loops;
}

/// It has too many loops to be solved directly for anything less than a crushing load.
bool is_small_heap(const Island& island) {
    return island.joints == 0 && island.bodies <= tuning::max_crushed_heap &&
           island.contacts <= tuning::max_crushed_contacts &&
           !is_small(island.bodies, island.contacts);
}

/// A second joint between two bodies adds nothing to the matrix.
bool repeats_a_pair(const State& state, const Edge& edge) {
    if (!edge.own_a || !edge.own_b) return false;
    const Index earlier = state.joints[edge.record].next[1];
    for (Index joint = earlier, looks = 0; joint != none && looks < 8; ++looks) {
        if (state.joints[joint].other(edge.b) == edge.a) return true;
        joint = state.joints[joint].next[state.joints[joint].side_of(edge.b)];
    }
    return false;
}

/// What decides whether a candidate is stiff by its build.
struct Survey {
    Candidate& candidate;
    const State& state;

    void add_body(Index body) const {
        const Body& own = state.bodies[body];
        const Collidable& collidable = state.collidables[body];
        if (candidate.bodies++ == 0) candidate.first_body = body;
        candidate.least_radius = std::min(candidate.least_radius, collidable.extent.outer_radius);
        candidate.least_margin = std::min(candidate.least_margin, collidable.margin);
        candidate.least_mass = std::min(candidate.least_mass, own.mass);
        candidate.most_mass = std::max(candidate.most_mass, own.mass);
        candidate.total_mass += own.mass;
        if (own.first_joint == none) return;
        const Vec3& moments = own.moments;
        candidate.least_moment =
            std::min({candidate.least_moment, moments.x, moments.y, moments.z});
        candidate.most_moment = std::max(candidate.most_moment, bounds::greatest(moments));
    }

    void add_joint(const Edge& edge) const {
        const Joint& joint = state.joints[edge.record];
        const JointRows& rows = state.joint_rows[edge.record];
        const auto is_locked = [](const JointRows::Axis& axis) { return axis.lock < no_lock; };
        const auto locked_angles = std::count_if(rows.axes.begin() + 3, rows.axes.end(), is_locked);
        ++candidate.joints;
        candidate.anchored |=
            !edge.own_a || !edge.own_b ||
            (rows.transmits && std::holds_alternative<PulleyJoint>(state.rare_kinds[edge.record]));
        candidate.hinged |= locked_angles > 0;
        candidate.exacting |= locked_angles == 3 || joint.running || rows.transmits;
        candidate.transmits |= rows.transmits;
        candidate.breakable |= joint.breakable;
    }
};

/// An island, if it is small. In a large one, each set of bodies that joints connect.
void list_candidates(const Step& step) {
    const State& state = step.state;
    Plan& plan = step.scratch.plan;
    std::vector<Index>& parents = step.scratch.indices;
    for (const Edge& joint : plan.joints) {
        if (joint.own_a) parents[joint.a] = joint.a;
        if (joint.own_b) parents[joint.b] = joint.b;
    }
    for (const Edge& joint : plan.joints) {
        if (joint.own_a && joint.own_b) join_sets(parents, joint.a, joint.b);
        if (repeats_a_pair(state, joint)) ++plan.islands[plan.island_of[joint.b]].repeated_joints;
    }
    const auto add = [&](Index island, bool whole) {
        plan.candidates.push_back({.island = island, .whole = whole});
        return size_of(plan.candidates) - 1;
    };
    for (const Index body : step.scratch.stepping) {
        const Index index = plan.island_of[body];
        Island& island = plan.islands[index];
        const Index constraints = island.contacts + island.joints - island.repeated_joints;
        Index& candidate = plan.candidate_of[body] = none;
        if (constraints == 0) continue;
        if (is_small(island.bodies, constraints) || is_small_heap(island)) {
            if (island.candidate == none) island.candidate = add(index, true);
            candidate = island.candidate;
        } else if (island.joints > 0 && plan.tallies[body] != 0) {
            const Index root = find_root(parents, body);
            candidate = root == body ? add(index, false) : plan.candidate_of[root];
        } else {
            continue;
        }
        plan.candidate_bodies.push_back(body);
        Survey{plan.candidates[candidate], state}.add_body(body);
    }
}

bool is_laden(const Candidate& candidate) {
    return candidate.most_mass > tuning::crush_ratio * candidate.least_mass;
}

bool is_slender(const Candidate& candidate) {
    return candidate.most_moment > tuning::stiff_inertia_ratio * candidate.least_moment;
}

/// Whether it is so stiff by its build that iteration would break it.
bool is_mechanism(const Candidate& candidate) {
    if (candidate.breakable) return true;
    if (candidate.joints == 0 || is_figure(candidate)) return false;
    const bool is_held = candidate.whole || candidate.anchored;
    return candidate.exacting || (candidate.hinged && has_loop(candidate)) ||
           (is_held && (is_laden(candidate) || (candidate.hinged && is_slender(candidate))));
}

bool is_jostling(const Candidate& candidate) {
    return candidate.speed_squared > tuning::jam_speed * tuning::jam_speed;
}

bool is_jam(const Candidate& candidate) {
    const float rest = candidate.total_mass - candidate.most_mass;
    return candidate.joints == 0 && candidate.bodies > tuning::largest_clear_heap &&
           candidate.most_mass < tuning::crush_ratio * rest && is_laden(candidate) &&
           is_jostling(candidate);
}

/// An iterated figure that hangs from a limb or two trembles, and would never sleep.
bool is_settling(const State& state, const Candidate& candidate) {
    return is_figure(candidate) && is_slender(candidate) &&
           state.activities[candidate.first_body].can_sleep &&
           candidate.speed_squared < tuning::limb_rocking_speed * tuning::limb_rocking_speed;
}

bool needs_direct_solve(const State& state, const Candidate& candidate, const Island& island) {
    if (!candidate.whole &&
        !is_small(candidate.bodies, candidate.joints - candidate.repeated_joints))
        return false;
    if (is_small_heap(island) &&
        candidate.most_mass <= tuning::heap_crush_ratio * candidate.least_mass)
        return false;
    if (is_jam(candidate)) return false;
    if (candidate.transmits) return true;
    // One constraint alone is solved exactly by the first iteration.
    const Index constraints = candidate.whole ? island.contacts + island.joints : candidate.joints;
    if (constraints > 1 && (candidate.struck || candidate.cold)) return true;
    if (is_mechanism(candidate) &&
        (constraints > 1 || candidate.bodies > 1 || candidate.breakable ||
         (candidate.hinged && is_slender(candidate))))
        return true;
    if (candidate.whole && is_settling(state, candidate)) return true;
    const bool sinks = is_laden(candidate) && !is_figure(candidate) && !is_jostling(candidate);
    return overload(state, island, candidate.load) >
           (sinks ? tuning::most_laden_overload : tuning::most_overload) *
               (candidate.was_direct ? tuning::overload_to_stay : 1);
}

/// A heavy body that comes down hard on a few light ones would bounce off them, which shows in any
/// crowd. It is over in a step or two.
bool is_hard_landing(const Candidate& candidate) {
    const float momentum = candidate.most_mass * tuning::jam_speed;
    return candidate.joints == 0 && candidate.bodies <= tuning::largest_clear_heap / 2 &&
           candidate.momentum_squared > momentum * momentum;
}

/// The more bodies are struck or crushed at once, the less any of them shows. So past a budget ever
/// fewer are paid for: first those under way, then the smallest. Mechanisms always are.
void keep_to_budget(const Step& step) {
    std::vector<Candidate>& candidates = step.scratch.plan.candidates;
    std::vector<Index>& optional = step.scratch.listed;
    optional.clear();
    Index wanted = 0, largest = 0;
    for (Index index = 0; index < candidates.size(); ++index) {
        const Candidate& candidate = candidates[index];
        if (!candidate.chosen || candidate.bodies == 1 || is_mechanism(candidate) ||
            is_hard_landing(candidate))
            continue;
        optional.push_back(index);
        wanted += candidate.bodies, largest = std::max(largest, candidate.bodies);
    }
    const Index budget = tuning::direct_budget;
    if (wanted - largest <= budget) return;
    std::ranges::sort(optional, {}, [&](Index index) {
        return std::tuple(!candidates[index].was_direct, candidates[index].bodies, index);
    });
    Index left = budget * budget / (wanted - largest);
    for (const Index index : optional) {
        Candidate& candidate = candidates[index];
        candidate.chosen = candidate.bodies <= left;
        if (candidate.chosen) left -= candidate.bodies;
    }
}

}  // namespace

void find_candidates(const Step& step) {
    const State& state = step.state;
    Plan& plan = step.scratch.plan;
    plan.candidates.clear(), plan.candidate_bodies.clear();
    plan.candidate_of.resize(state.bodies.size());
    if (!plan.joints.empty()) {
        for (const Index body : step.scratch.stepping) plan.tallies[body] = 0;
    }
    for (const Edge& joint : plan.joints) {
        if (joint.own_a) plan.tallies[joint.a] = 1;
        if (joint.own_b) plan.tallies[joint.b] = 1;
    }
    list_candidates(step);
    for (const Edge& joint : plan.joints) {
        Candidate& candidate = plan.candidates[plan.candidate_of[joint.own_b ? joint.b : joint.a]];
        Survey{candidate, state}.add_joint(joint);
        if (!candidate.whole && repeats_a_pair(state, joint)) ++candidate.repeated_joints;
    }
}

bool choose_assemblies(const Step& step) {
    Plan& plan = step.scratch.plan;
    bool changed = false;
    plan.any_direct = false;
    for (Candidate& candidate : plan.candidates)
        candidate.chosen =
            needs_direct_solve(step.state, candidate, plan.islands[candidate.island]);
    keep_to_budget(step);
    for (Candidate& candidate : plan.candidates) {
        Island& island = plan.islands[candidate.island];
        const bool direct = candidate.chosen;
        changed |= std::exchange(candidate.direct, direct) != direct;

        island.direct = direct && candidate.whole;
        const int passes = island.contacts + island.joints > 1 ? tuning::thorough_passes : 1;
        const auto thorough =
            static_cast<std::uint8_t>(candidate.jolted && candidate.whole && !direct ? passes : 0);
        changed |= std::exchange(island.thorough_passes, thorough) != thorough;
        plan.any_direct |= direct || candidate.transmits;
    }
    for (const Index body : plan.candidate_bodies)
        step.state.activities[body].direct = plan.candidates[plan.candidate_of[body]].direct;
    return changed;
}

}  // namespace fulcrum::physics
