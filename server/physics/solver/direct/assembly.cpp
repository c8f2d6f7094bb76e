#include "physics/solver/direct/parts.hpp"

namespace fulcrum::physics {
namespace {

using Parts = Assembly::Parts;

/// kg: the most that a push on a body can meet. One that cannot move still turns.
double heft(const VelocityRow& velocity, const InertiaRow& inertia) {
    const float push =
        std::max({velocity.inverse_mass, inertia.inverse_mass_y, inertia.inverse_mass_z});
    const float turn = std::max({inertia.diagonal.x, inertia.diagonal.y, inertia.diagonal.z});
    const float response = push > 0 ? push : turn * tuning::short_arm_squared;
    return response > 0 ? 1.0 / response : 0;
}

Firmness find_firmness(const GroupView& group, const Parts& parts) {
    const std::vector<Index>& rows = parts.equations.body_rows;
    const DVec3& origin = group.motions[group.bodies[rows.back()]].position;
    Firmness firmness;
    double spread = 0;
    float arm = 0;
    for (const Index row : rows) {
        const double mass = heft(group.velocities[row], group.inertias[row]);
        firmness.mass = std::max(firmness.mass, tuning::borne_masses * mass);
        spread = std::max(spread, length(group.motions[group.bodies[row]].position - origin));
        const Vec3& turn = group.inertias[row].diagonal;
        if (const float sum = turn.x + turn.y + turn.z; sum > 0)
            arm = std::max(arm, std::sqrt(3 / (sum * static_cast<float>(mass))));
    }
    for (const DirectJoint& joint : parts.joints) {
        if (joint.coupling().node_a != none) arm = std::max(arm, length(joint.arm(0)));
        if (joint.coupling().node_b != none) arm = std::max(arm, length(joint.arm(1)));
    }
    for (const DirectContact& contact : parts.contacts) arm = std::max(arm, contact.reach());
    firmness.reach = spread + arm;
    return firmness;
}

/// A kinematic body can press others against what does not move. It is the one to give.
void weaken_presses(const GroupView& group, Parts& parts) {
    const auto is_carried = [&](const Coupling& coupling) {
        const VelocityRow& b = group.velocities[coupling.row_b];
        return coupling.node_b == none && (b.velocity != Vec3{} || b.angular_velocity != Vec3{});
    };
    const auto is_grounded = [&](const auto& constraint) {
        const Coupling& coupling = constraint.coupling();
        return coupling.node_a == none || (coupling.node_b == none && !is_carried(coupling));
    };
    if (std::ranges::none_of(parts.contacts, is_grounded) &&
        std::ranges::none_of(parts.joints, is_grounded))
        return;
    for (DirectContact& contact : parts.contacts) {
        if (is_carried(contact.coupling())) contact.weaken();
    }
}

/// Adds a row for each jointed body that would spin past its cap. Left to the drift, the cap would
/// tear its joints open.
bool add_brakes(const GroupView& group, Parts& parts) {
    Equations& equations = parts.equations;
    bool added = false;
    for (Index node = 0; !parts.joints.empty() && node < equations.nodes(); ++node) {
        const Index row = equations.body_rows[node];
        VelocityRow solved = group.velocities[row];
        equations.roots[node].apply(solved, equations.solver.changes[node], 1);
        const float cap = group.dynamics[group.bodies[row]].max_angular_speed;
        if (!(length_squared(solved.angular_velocity) > cap * cap)) continue;
        const DVec3 axis = normalize(widen(solved.angular_velocity));
        equations
            .add(group.velocities, {row, row, none, node, none}, {{}, {}, -axis},
                 -tuning::held_spin_share * cap, parts.firmness.angular())
            .low = 0;
        added = true;
    }
    return added;
}

class FrictionBounds final : public DependentBounds {
public:
    explicit FrictionBounds(std::span<DirectContact> contacts) : contacts_(contacts) {}

    bool follow(std::span<Row> rows) override {
        bool outdated = false;
        for (DirectContact& contact : contacts_) outdated |= contact.read_rows(rows);
        return outdated;
    }

private:
    std::span<DirectContact> contacts_;
};

/// Takes the members' impulses out of their velocities, solves for them afresh, and puts them back.
void solve_rows(const GroupView& group, Parts& parts, Pass pass) {
    Equations& equations = parts.equations;
    RowSolver& solver = equations.solver;
    for (Index node = 0; node < equations.nodes(); ++node) {
        solver.changes[node] = equations.roots[node].scaled(parts.members[node].applied);
        equations.roots[node].apply(group.velocities[equations.body_rows[node]],
                                    solver.changes[node], -1);
    }
    solver.rows.clear();
    for (DirectJoint& joint : parts.joints)
        joint.add_rows(group, group.velocities, equations, parts.firmness, pass);
    for (DirectContact& contact : parts.contacts)
        contact.add_rows(group, equations, parts.firmness, pass);
    add_sway_rows(group, parts);

    FrictionBounds friction(parts.contacts);
    for (int round = 1;; ++round) {
        solver.solve(&friction);
        if (round > tuning::max_brake_rounds || !add_brakes(group, parts)) break;
    }
    for (DirectJoint& joint : parts.joints) joint.read_rows(solver.rows);
    for (Index node = 0; node < equations.nodes(); ++node) {
        parts.members[node].applied = equations.roots[node].impulse_of(solver.changes[node]);
        equations.roots[node].apply(group.velocities[equations.body_rows[node]],
                                    solver.changes[node], 1);
    }
}

}  // namespace

Assembly::Assembly() : parts_(std::make_unique<Parts>()) {}
Assembly::Assembly(Assembly&& other) noexcept = default;
Assembly& Assembly::operator=(Assembly&& other) noexcept = default;
Assembly::~Assembly() = default;

void Assembly::prepare(const GroupView& group, const AssemblyView& slots, bool shared) {
    Parts& parts = *parts_;
    parts.equations.arrange(group, slots);
    parts.equations.find_roots(group);
    parts.members.assign(parts.equations.nodes(), {});
    parts.joints.clear(), parts.contacts.clear();
    parts.least_pressure = std::numeric_limits<float>::infinity();
    parts.shared = shared, parts.elastic = parts.bounced = false;
    for (const DirectSlot& slot : slots) {
        if (slot.kind == joint_rows) {
            parts.joints.emplace_back(group, parts.equations, slot).measure(group, true);
        } else {
            parts.elastic |=
                parts.contacts.emplace_back(group, parts.equations, slot).restitution() > 0;
        }
    }
    parts.firmness = find_firmness(group, parts);
    weaken_presses(group, parts);
    find_swing_inertias(group, parts);
    note_tensions(parts), note_tensions(parts);
    // The iterated contacts come first, and must find its bodies held already.
    if (shared) solve_rows(group, parts, Pass::solve);
}

void Assembly::renew(const GroupView& group) {
    Parts& parts = *parts_;
    for (Index node = 0; parts.bounced && node < parts.equations.nodes(); ++node) {
        Parts::Member& member = parts.members[node];
        parts.apply(group.velocities, node, member.bounce, -1);
        member.bounce = member.rebound = {};
    }
    for (DirectJoint& joint : parts.joints) joint.measure(group, false);
}

void Assembly::bounce(const GroupView& group) {
    parts_->bounced = parts_->elastic && take_bounces(group, *parts_);
}

void Assembly::solve(const GroupView& group) {
    solve_rows(group, *parts_, Pass::solve);
    note_tensions(*parts_);
}

void Assembly::relax(const GroupView& group) {
    Parts& parts = *parts_;
    parts.equations.find_roots(group);
    for (Index node = 0; parts.bounced && node < parts.equations.nodes(); ++node)
        parts.apply(group.velocities, node, parts.members[node].rebound, 1);
    for (DirectContact& contact : parts.contacts) contact.advance(group);
    const auto is_biased = [](const auto& constraint) {
        return constraint.bias() > tuning::harmless_bias;
    };
    if (parts.bounced || parts.shared || std::ranges::any_of(parts.joints, is_biased) ||
        std::ranges::any_of(parts.contacts, is_biased) ||
        (group.last_substep && std::ranges::any_of(parts.contacts, &DirectContact::is_landing)))
        solve_rows(group, parts, Pass::relax);
    parts.pressure = 0;
    for (DirectContact& contact : parts.contacts)
        parts.pressure += contact.pressure(), contact.end_substep();
    parts.least_pressure = std::min(parts.least_pressure, parts.pressure);
}

Assembly::Demand Assembly::store(const GroupView& group) {
    Parts& parts = *parts_;
    const auto body_at = [&](Index row) { return group.bodies[row]; };
    Demand demand{std::ranges::min(parts.equations.body_rows, {}, body_at), 0,
                  rate_for_links(group, parts)};
    for (DirectJoint& joint : parts.joints) demand.load = std::max(demand.load, joint.store(group));
    // The next step may be iterated, and would take the forces of an impact for a lasting load.
    const float lasting = tuning::lasting_pressure * parts.least_pressure;
    const float share = parts.pressure > lasting ? std::max(lasting / parts.pressure, 1e-6f) : 1;
    for (const DirectContact& contact : parts.contacts)
        demand.load = std::max(demand.load, contact.store(group, share));
    return demand;
}

}  // namespace fulcrum::physics
