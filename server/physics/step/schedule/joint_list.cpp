// Lists and colours the joints being stepped. Unlike contacts they seldom change, so this is done
// afresh whenever they do, or a body wakes or sleeps.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// Each joint is listed from the first dynamic body that it has.
void collect_joints(const Step& step, std::vector<Edge>& joints) {
    const State& state = step.state;
    const std::vector<std::uint8_t>& spans = step.scratch.spans;
    for (const Index body : step.scratch.stepping) {
        if (!state.is_dynamic(body)) continue;
        state.for_each_joint(body, [&](Index joint) {
            const Index other = state.joints[joint].other(body);
            if (state.is_dynamic(other) && (other < body || spans[other] != spans[body])) return;
            const auto [a, b] = state.joints[joint].bodies;
            joints.push_back(
                {joint_rows, 0, state.is_dynamic(a), state.is_dynamic(b), joint, a, b});
        });
    }
}

/// `used` is by body: a bit for each colour among its joints.
void colour_joints(std::vector<Edge>& joints, std::vector<Index>& used) {
    for (const Edge& joint : joints) {
        if (joint.a != none) used[joint.a] = 0;
        used[joint.b] = 0;
    }
    for (Edge& joint : joints) {
        joint.colour = free_colour((joint.own_a ? used[joint.a] : 0) | used[joint.b], false);
        if (joint.colour == colour_count) continue;
        if (joint.own_a) used[joint.a] |= 1U << joint.colour;
        if (joint.own_b) used[joint.b] |= 1U << joint.colour;
    }
}

}  // namespace

void list_joints(const Step& step) {
    Plan& plan = step.scratch.plan;
    plan.joints.clear();
    if (step.state.joints.size() == step.state.free_joints.size()) return;
    plan.tallies.resize(step.state.bodies.size());
    collect_joints(step, plan.joints);
    colour_joints(plan.joints, plan.tallies);
}

}  // namespace fulcrum::physics
