// What an assembly holds through the sub-steps of one step.
#pragma once

#include "physics/solver/direct/assembly.hpp"
#include "physics/solver/direct/direct_contact.hpp"
#include "physics/solver/direct/direct_joint.hpp"

namespace fulcrum::physics {

struct Assembly::Parts {
    struct Member {
        Six applied;  ///< The impulse that its rows gave it, which each kick repeats.
        Six bounce;   ///< That of this sub-step's bounces.
        Six rebound;  ///< The part of `bounce` that is given after the drift.
        /// N m s: the sum over its joints of pull times arm, in this sub-step and in the last.
        float tension, last_tension;
        float swing_inertia;  ///< kg m^2, that the tension acts on; 0 if it cannot swing.
    };

    Equations equations;
    std::vector<Member> members;  ///< By node.
    std::vector<DirectJoint> joints;
    std::vector<DirectContact> contacts;
    Firmness firmness;
    /// N s on all its contacts: in the last sub-step, and in the lightest of this step.
    float pressure = 0, least_pressure = 0;
    bool shared = false, elastic = false, bounced = false;

    // Memory for bounces.
    std::vector<Six> compression;
    std::vector<double> compressed;

    void apply(VelocityRow* velocities, Index node, const Six& impulse, double factor) const {
        const MassRoot& root = equations.roots[node];
        root.apply(velocities[equations.body_rows[node]], root.scaled(impulse), factor);
    }
};

// bounces.cpp

/// Takes the sub-step's bounces in the order of their times. False if it has none.
bool take_bounces(const GroupView& group, Assembly::Parts& parts);

// sway.cpp

void find_swing_inertias(const GroupView& group, Assembly::Parts& parts);
void note_tensions(Assembly::Parts& parts);
/// Damps the links that swing faster than the sub-steps can follow.
void add_sway_rows(const GroupView& group, Assembly::Parts& parts);
/// Hz, of sub-steps that can follow the links as they sway and swing.
float rate_for_links(const GroupView& group, Assembly::Parts& parts);

}  // namespace fulcrum::physics
