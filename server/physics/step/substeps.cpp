#include "physics/step/substeps.hpp"

#include <utility>

#include "physics/state/contact_patch.hpp"
#include "physics/state/field_search.hpp"
#include "physics/step/crushing_speed.hpp"

namespace fulcrum::physics {
namespace {

float step_time(const State& state, const Island& island) {
    return static_cast<float>(island.span) * state.steps.length;
}

/// m, for one constraint. A slower tier is further from anyone who could see it, but a stack that
/// is too soft falls.
float allowed_sag(const Island& island) {
    const auto size = static_cast<float>(island.contacts + island.joints);
    const auto span = static_cast<float>(island.span);
    const float growth = std::sqrt(size / tuning::small_island);
    return std::min(tuning::allowed_sag * std::clamp(growth, 1.0f, tuning::max_sag_growth),
                    island.sag_in_series) *
           std::min(span * span, island.bodies > 1 ? 4.0f : 16.0f);
}

/// m. In a stack or a chain the sags add up. Its load tells how many lie in series, each of which
/// bears half as much on average, unless it is mostly from one heavy body. Motion hides the sum,
/// unless it is a belt's, and a figure's limbs each rest on the ground.
float sag_in_series(const State& state, const Candidate& candidate) {
    const float weight = 2 * length(gravity_round(state, candidate.first_body)) *
                         (candidate.joints > 0 ? joint_load_scale : 1);
    const auto bodies = static_cast<float>(candidate.bodies);
    const float in_series = is_figure(candidate) ? 1
                            : candidate.load < weight * (2 * bodies - 1)
                                ? (candidate.load / weight + 1) / 2
                                : bodies;
    const float speed = candidate.conveyed ? 0 : std::sqrt(candidate.speed_squared);
    const float total =
        std::max(tuning::total_sag_share * candidate.least_radius, tuning::least_total_sag) +
        tuning::hidden_time * std::max(speed - tuning::least_blow, 0.0f);
    // Loads have been scaled up for small bodies already, and down for joints.
    const float scale =
        tuning::contact_margin / candidate.least_margin * (candidate.joints > 0 ? 0.5f : 1);
    const float single =
        std::max(tuning::single_sag_share * candidate.least_radius, tuning::least_total_sag);
    return scale * std::min(total / std::max(1.0f, in_series), single);
}

/// Hz. Under gravity a thing's motions are as quick as the inverse root of its size. What hangs
/// swings on and on, so its errors show most.
float rate_for_size(const State& state, const Candidate& candidate) {
    const float size = candidate.least_radius *
                       (candidate.anchored ? std::sqrt(static_cast<float>(candidate.bodies)) : 1);
    return std::sqrt(length(gravity_round(state, candidate.first_body)) / size) *
           (candidate.anchored ? tuning::substeps_per_swing : tuning::substeps_per_fall);
}

/// Hz. A contact is a spring of angular frequency w = 2 pi contact_cycles / h, so a load a makes it
/// give by a / w^2.
float rate_for_load(float load, const Island& island) {
    return std::sqrt(load / allowed_sag(island)) / (2 * pi * tuning::contact_cycles);
}

float load_for_rate(float rate, const Island& island) {
    const float w = 2 * pi * tuning::contact_cycles * rate;
    return w * w * allowed_sag(island);
}

unsigned base_substeps(const State& state, const Island& island) {
    const auto per_step = static_cast<unsigned>(tuning::base_substep_rate / state.steps.rate);
    const unsigned count = std::clamp(per_step, island.span > 3 ? 3U : 4U, 16U);
    if (island.joints == 0) return count;
    return std::max(count,
                    static_cast<unsigned>(step_time(state, island) * tuning::least_joint_rate));
}

/// A direct solve is rigid however long its sub-steps are, and where a loose jointed thing lies
/// on something, friction soon ends the errors that longer ones make.
float direct_share(const Island& island) {
    const bool lies = island.joints > 0 && island.contacts > 0 && !island.struck;
    return lies && !island.anchored ? tuning::touching_assembly_share : 1;
}

/// Counts come from a short ladder, so that islands share groups.
unsigned island_substeps(const State& state, const Island& island) {
    const float share = island.direct ? direct_share(island) : 1;
    float rate = std::max(island.rate, share * island.least_rate);
    if (!island.direct) rate = std::max(rate, island.iterated_rate);
    if (island.load > 0 && !island.direct)
        rate = std::max(rate, rate_for_load(island.load, island));
    const float needed = rate * step_time(state, island);
    auto count =
        static_cast<unsigned>(std::ceil(share * static_cast<float>(base_substeps(state, island))));
    while (count < tuning::max_chosen_substeps && static_cast<float>(count) < needed)
        count += std::bit_floor(count) / 2;
    return std::min(std::max<unsigned>(count, island.min_substeps), tuning::max_substeps);
}

/// Under gravity, like motions have speeds that go as the root of their size.
bool is_blow(float speed, float margin) {
    return speed > 0 && speed * speed * tuning::contact_margin >
                            tuning::least_blow * tuning::least_blow * margin;
}

/// m/s at which a joint's anchors part along what it holds or limits.
float parting_speed(const State& state, const JointRows& joint) {
    static constexpr Motion still{};
    const Motion &a = joint.body_a == none ? still : state.motions[joint.body_a],
                 &b = state.motions[joint.body_b];
    return length(velocity_at(b, rotate(b.rotation, joint.anchor_b)) -
                  velocity_at(a, rotate(a.rotation, joint.anchor_a)));
}

float crush_ratio(const Candidate& candidate) {
    return candidate.joints > 0 ? tuning::jointed_crush_ratio : tuning::crush_ratio;
}

/// Under a blow, a contact gives as a spring of its own two bodies' mass does, and gives it back.
bool crushes(const Candidate& candidate, float speed) {
    const float bearable = crush_ratio(candidate) * candidate.least_mass * speed;
    return candidate.momentum_squared > bearable * bearable;
}

bool is_lone_figure(const Candidate& candidate) {
    return candidate.bodies <= tuning::largest_lone_figure && is_figure(candidate);
}

bool bends_figure(const Candidate& candidate, float speed) {
    constexpr float usual_gravity = 9.81f;
    return is_lone_figure(candidate) &&
           speed > tuning::figure_blow * std::sqrt(usual_gravity * candidate.least_radius);
}

/// Iteration would let whichever comes first in its order turn the body.
bool are_simultaneous(const Blow& one, const Blow& other) {
    return one.body == other.body &&
           std::abs(one.speed - other.speed) <
               tuning::like_blows * std::max(one.speed, other.speed) &&
           std::abs(one.gap - other.gap) < tuning::simultaneous_gap &&
           length_squared(one.arm - other.arm) > length_squared(one.arm + other.arm) / 64;
}

void expect_blow(const Step& step, const Blow& blow) {
    const auto span = static_cast<float>(step.scratch.spans[blow.body]);
    const Plan& plan = step.scratch.plan;
    const Island& island = plan.islands[plan.island_of[blow.body]];
    if (island.joints == 0) return;
    Activity& activity = step.state.activities[blow.body];
    const float rate =
        std::min(blow.speed / (tuning::blow_travel * span), tuning::fastest_blow_rate);
    activity.rate = std::max(activity.rate, rate);
    // An iterated island must lose its sub-steps as slowly as after a load.
    activity.load = std::max(activity.load, load_for_rate(rate, island));
}

void list_jerks(const Step& step, std::vector<Blow>& blows) {
    const State& state = step.state;
    for (const Index body : state.touched) {
        if (!state.bodies[body].alive || !state.is_dynamic(body)) continue;
        state.for_each_joint(body, [&](Index joint) {
            const float speed = parting_speed(state, state.joint_rows[joint]);
            if (is_blow(speed, state.collidables[body].margin))
                blows.push_back({.body = body, .speed = speed, .exacting = true});
        });
    }
}

void expect_blows(const Step& step) {
    Plan& plan = step.scratch.plan;
    std::vector<Blow>& blows = step.gathered(&ThreadScratch::blows);
    if (!plan.joints.empty()) list_jerks(step, blows);
    std::erase_if(blows, [&](const Blow& blow) {
        if (step.scratch.spans[blow.body] == 0) return true;
        expect_blow(step, blow);
        return plan.candidate_of[blow.body] == none;
    });
    std::ranges::sort(blows, {}, &Blow::body);
    for (auto blow = blows.begin(); blow != blows.end(); ++blow) {
        Candidate& candidate = plan.candidates[plan.candidate_of[blow->body]];
        Activity& activity = step.state.activities[blow->body];
        bool hard = blow->exacting || crushes(candidate, blow->speed) ||
                    bends_figure(candidate, blow->speed);
        for (auto next = blow + 1; !hard && next != blows.end() && next->body == blow->body; ++next)
            hard = are_simultaneous(*blow, *next);
        if (hard) activity.steps_direct = tuning::steps_after_blow;
        candidate.load = std::max(candidate.load, activity.load);
        candidate.struck |= hard, candidate.jolted = true;
    }
    blows.clear();
}

/// As a wheel does: its joints are at its centre, and have no limit to pass.
bool spins_freely(const State& state, Index body) {
    const float near = state.collidables[body].margin;
    bool freely = true;
    state.for_each_joint(body, [&](Index joint) {
        const JointRows& rows = state.joint_rows[joint];
        const Vec3& arm = rows.body_b == body ? rows.anchor_b : rows.anchor_a;
        freely &= rows.driven_axes == 0 && length_squared(arm) < near * near;
    });
    return freely;
}

void find_conveyed(const Step& step) {
    Plan& plan = step.scratch.plan;
    for (const AwakeContact& edge : step.state.awake_contacts) {
        if (step.scratch.spans[edge.a] == 0 || plan.candidate_of[edge.a] == none) continue;
        plan.candidates[plan.candidate_of[edge.a]].conveyed |=
            step.state.surface_effects[edge.contact].slip != Vec3{};
    }
}

/// One that is new, or has just landed whole, has no forces to start from and no known load.
void survey_candidates(const Step& step) {
    State& state = step.state;
    Plan& plan = step.scratch.plan;
    for (Candidate& candidate : plan.candidates) {
        candidate.load = candidate.speed_squared = candidate.momentum_squared = 0;
        candidate.spin_squared = 0;
        candidate.struck = candidate.jolted = candidate.was_direct = candidate.conveyed = false;
        candidate.cold = candidate.bodies > 1;
    }
    for (const Index body : plan.candidate_bodies) {
        const Activity& activity = state.activities[body];
        Candidate& candidate = plan.candidates[plan.candidate_of[body]];
        const float squared = length_squared(state.motions[body].velocity);
        const float mass = state.bodies[body].mass;
        // A direct solve measures a load truly at once, and iteration must not start from its peak.
        candidate.load =
            std::max({candidate.load, activity.load, activity.direct ? activity.last_load : 0});
        candidate.was_direct |= activity.direct;
        candidate.speed_squared = std::max(candidate.speed_squared, squared);
        if (mass > crush_ratio(candidate) * candidate.least_mass) {
            const float speed =
                candidate.joints > 0 ? std::sqrt(squared) : crushing_speed(state, body);
            candidate.momentum_squared =
                std::max(candidate.momentum_squared, mass * mass * speed * speed);
        }
        candidate.struck |=
            activity.steps_direct > 0 || (activity.min_substeps & solved_directly) != 0;
        candidate.cold &= !activity.constrained;
        const float spin_squared = length_squared(state.motions[body].angular_velocity);
        if (spin_squared > candidate.spin_squared && !spins_freely(state, body))
            candidate.spin_squared = spin_squared;
    }
    if (state.surface_effect_bodies > 0) find_conveyed(step);
    for (Candidate& candidate : plan.candidates) {
        const float like_speeds = std::sqrt(candidate.least_margin / tuning::contact_margin);
        candidate.struck |= crushes(candidate, tuning::creeping_crush * like_speeds);
        if (candidate.cold)
            state.activities[candidate.first_body].steps_direct = tuning::steps_after_blow;
        if (!candidate.whole) continue;
        Island& island = plan.islands[candidate.island];
        const float spin = is_lone_figure(candidate) ? std::sqrt(candidate.spin_squared) : 0;
        island.iterated_rate =
            spin / (tuning::limb_turn_per_substep * static_cast<float>(island.span));
        island.sag_in_series = sag_in_series(state, candidate);
        island.least_rate = rate_for_size(state, candidate) / static_cast<float>(island.span);
    }
}

/// In flight nothing hides a figure's open joint, and iteration closes it slowly.
void note_gaps(const Step& step) {
    State& state = step.state;
    const Plan& plan = step.scratch.plan;
    for (const Edge& edge : plan.joints) {
        if (!edge.own_a || !edge.own_b) continue;
        const Candidate& candidate = plan.candidates[plan.candidate_of[edge.b]];
        if (plan.islands[candidate.island].grounded || !is_lone_figure(candidate)) continue;
        const JointRows& joint = state.joint_rows[edge.record];
        if (joint.mode != linear_mode::point) continue;
        const Motion &a = state.motions[joint.body_a], &b = state.motions[joint.body_b];
        const Vec3 gap = narrow(b.position - a.position) + rotate(b.rotation, joint.anchor_b) -
                         rotate(a.rotation, joint.anchor_a);
        const float allowed =
            std::max(tuning::total_sag_share * candidate.least_radius, 2 * tuning::least_total_sag);
        if (length_squared(gap) > allowed * allowed)
            state.activities[edge.b].steps_direct = tuning::steps_after_bend;
    }
}

}  // namespace

// An impact is over in one step, so a load counts only once it has lasted for two. A small body may
// give only in proportion to its size.
void note_load(Activity& activity, const Collidable& collidable, float load, bool free,
               bool in_heap) {
    const float in_a_heap = in_heap ? tuning::full_sag_radius / collidable.extent.outer_radius : 0;
    load *= std::max(tuning::contact_margin / collidable.margin, in_a_heap);
    if (!(load < bounds::far_away)) load = 0;
    const float lasting = std::min(load, activity.last_load);
    activity.last_load = load;
    activity.mean_load += tuning::load_averaging * (lasting - activity.mean_load);
    activity.load = std::max({lasting, tuning::load_fade * activity.load,
                              std::min(activity.load, tuning::kept_peak * activity.mean_load)});
    if (free || activity.load < 1e-3f) activity.load = activity.mean_load = 0;
    if (free) activity.direct = false;
    activity.rate = free || activity.rate < 1 ? 0 : activity.rate * tuning::direct_rate_fade;
    if (activity.steps_direct > 0) --activity.steps_direct;
}

void note_rate(Activity& activity, float rate) {
    if (rate < bounds::far_away) activity.rate = std::max(activity.rate, rate);
}

void note_bends(const Step& step) {
    const Plan& plan = step.scratch.plan;
    std::vector<Index>& bent = step.gathered(&ThreadScratch::bent);
    for (const Index body : bent) {
        const Candidate& candidate = plan.candidates[plan.candidate_of[body]];
        if (is_figure(candidate) && candidate.whole)
            step.state.activities[body].steps_direct = tuning::steps_after_bend;
    }
    bent.clear();
}

void look_for_blow(const State& state, Index a, Index b, const Contact& contact, int count,
                   float margin, float time, std::vector<Blow>& blows) {
    const Motion &motion_a = state.motions[a], &motion_b = state.motions[b];
    const float at_centre =
        dot(velocity_at(motion_a, contact.arm_a) - velocity_at(motion_b, contact.arm_b),
            contact.normal);
    Blow blow{.body = a, .arm = contact.arm_a};
    const auto try_point = [&](float speed, float separation) {
        if (separation < speed * time + margin / 2 && speed > blow.speed)
            blow.speed = speed, blow.gap = separation;
    };
    if (count == 1) {
        try_point(at_centre, contact.separation_or_twist);
    } else {
        const Vec3 tangent = tangent_of(contact.normal);
        const Vec3 spin = motion_b.angular_velocity - motion_a.angular_velocity;
        const float by_x = dot(spin, cross(contact.normal, tangent)), by_y = -dot(spin, tangent);
        for (int i = 0; i < count; ++i)
            try_point(at_centre + by_x * contact.x[i] + by_y * contact.y[i], contact.separation[i]);
    }
    if (!is_blow(blow.speed, margin)) return;
    blow.exacting = contact.restitution > 0 && blow.speed > tuning::min_bounce_speed;
    blows.push_back(blow);
    blow.body = b, blow.arm = contact.arm_b;
    if (state.is_dynamic(b)) blows.push_back(blow);
}

bool is_figure(const Candidate& candidate) {
    return candidate.joints > 0 && !candidate.anchored && !candidate.exacting &&
           !has_loop(candidate) &&
           candidate.most_mass <= tuning::jointed_crush_ratio * candidate.least_mass;
}

void survey_demands(const Step& step) {
    note_gaps(step);
    survey_candidates(step);
    expect_blows(step);
    Plan& plan = step.scratch.plan;
    for (const Candidate& candidate : plan.candidates) {
        if (candidate.whole) plan.islands[candidate.island].struck = candidate.struck;
    }
}

float overload(const State& state, const Island& island, float load) {
    return rate_for_load(load, island) * step_time(state, island) /
           (direct_share(island) * static_cast<float>(base_substeps(state, island)));
}

bool choose_substeps(const Step& step) {
    Plan& plan = step.scratch.plan;
    for (Island& island : plan.islands) island.load = 0, island.rate = 0, island.min_substeps = 0;
    for (const Index body : step.scratch.stepping) {
        const Activity& activity = step.state.activities[body];
        Island& island = plan.islands[plan.island_of[body]];
        island.load = std::max(island.load, activity.load);
        island.rate = std::max(island.rate, activity.rate);
        island.min_substeps =
            std::max<std::uint8_t>(island.min_substeps, activity.min_substeps & ~solved_directly);
    }
    bool changed = false;
    std::uint32_t& most = step.state.last_step.max_substeps = 0;
    for (Island& island : plan.islands) {
        const auto count = static_cast<std::uint8_t>(island_substeps(step.state, island));
        changed |= std::exchange(island.substeps, count) != count;
        // At the base count a spring recovers at its own rate anyway, so those can share groups.
        const bool strained = count <= base_substeps(step.state, island) || island.bodies > 1 ||
                              rate_for_load(island.load, island) > island.least_rate;
        changed |= std::exchange(island.strained, strained) != strained;
        most = std::max<std::uint32_t>(most, count);
    }
    return changed;
}

}  // namespace fulcrum::physics
