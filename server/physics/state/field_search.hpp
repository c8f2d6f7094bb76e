// Keeps `State::force_fields`, and finds the fields that reach a place.
#pragma once

#include "physics/state/state.hpp"

namespace fulcrum::physics {

// These do nothing for a body that has no field. They wake what is in one that has.

/// The body has been written from `def`.
void add_field(State& state, Index body, const BodyDef& def);
void remove_field(State& state, Index body);
/// Call it before and after the body is teleported.
void note_field_placed(State& state, Index body);
/// Begins a tick. Nothing sleeps in a field that moves.
void wake_in_moving_fields(State& state);

/// Round all that a body can reach within `time`.
Aabb box_of_reach(const State& state, Index body, float time);

/// Calls `visit` with each field that may be in the box within `time`, in no order. `visitor` is
/// not acted on by its own field, or by one that it is joined to and does not collide with.
template <class Visit>
void for_each_field_near(const State& state, const Aabb& box, float time, Index visitor,
                         const Visit& visit) {
    const ForceFields& fields = state.force_fields;
    const auto offer = [&](Index body) {
        if (body == visitor) return;
        bool carried = false;
        if (visitor != none && state.is_dynamic(body)) {
            state.for_each_joint(body, [&](Index joint) {
                carried |=
                    state.joints[joint].other(body) == visitor && !state.joints[joint].collide;
            });
        }
        if (!carried) visit(*fields.of(body));
    };
    fields.fixed.search(box, offer);
    for (const Index body : fields.moving) {
        if (bounds::overlap(box, box_of_reach(state, body, time))) offer(body);
    }
}

/// m/s^2, in `time` from now. Empty where the world's own gravity is all there is.
std::optional<Vec3> field_gravity(const State& state, const DVec3& point, Filter filter,
                                  float time = 0, Index visitor = none);
/// The same for a body, in the middle of a step that is `time` long, which keeps an orbit's energy.
std::optional<Vec3> field_gravity_on(const State& state, Index body, float time);

/// m/s^2, without the body's `gravity_scale`.
inline Vec3 gravity_round(const State& state, Index body) {
    if (state.force_fields.empty()) return state.def.gravity;
    return field_gravity_on(state, body, state.steps.length).value_or(state.def.gravity);
}

}  // namespace fulcrum::physics
