// How many sub-steps each island takes: what it has borne, what is about to strike it, and the
// count that those call for.
#pragma once

#include "physics/step/step.hpp"

namespace fulcrum::physics {

/// Takes in the load on a body's constraints, in m/s^2, at the end of its step. A heap is an island
/// that is too large to be a candidate.
void note_load(Activity& activity, const Collidable& collidable, float load, bool free,
               bool in_heap);
/// Takes in an assembly's `Demand::rate`.
void note_rate(Activity& activity, float rate);
/// Takes in the bodies whose joints iteration has let bend, in `ThreadScratch::bent`.
void note_bends(const Step& step);

/// Lists a contact that is about to close fast.
void look_for_blow(const State& state, Index a, Index b, const Contact& contact, int count,
                   float margin, float time, std::vector<Blow>& blows);
/// Takes in those that were listed, and finds what each candidate is bearing.
void survey_demands(const Step& step);

inline bool has_loop(const Candidate& candidate) {
    return candidate.joints >= candidate.bodies + (candidate.anchored ? 1 : 0);
}

/// Jointed bodies that lie or fly loose, with nothing in them that is rigid or very heavy, such as
/// a ragdoll. Iteration holds them well enough between blows.
bool is_figure(const Candidate& candidate);

/// How many times the base count of sub-steps an iterated solve would need for a load.
float overload(const State& state, const Island& island, float load);

/// True if any island's count has changed.
bool choose_substeps(const Step& step);

}  // namespace fulcrum::physics
