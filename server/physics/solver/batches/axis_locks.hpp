// Axis locks can leave a constraint with next to no way to move its bodies. Its response is then
// rounding noise, or so small that meeting it would fling them, and it must be left unmet.
#pragma once

#include "physics/solver/batches/sides.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

inline Lanes lowest(const Vec3s& v) {
    return smaller(v.x, smaller(v.y, v.z));
}

/// 1/kg: how a locked body answers a push that it is free to follow. 0 for one with no lock, and
/// boundless for one that cannot move.
template <class Side>
Lanes mobility(const Side& body) {
    const Vec3s push = body.push({all(1), all(1), all(1)}), turn = body.turn_diagonal();
    const Lanes by_push = -lowest(-push), by_turn = -lowest(-turn) * all(tuning::short_arm_squared);
    const Lanes locked =
        select(by_push > all(0), by_push, select(by_turn > all(0), by_turn, all(1e30f)));
    return select(smaller(lowest(push), lowest(turn)) > all(0), all(0), locked);
}

/// 1/kg: a linear response that is no more than this counts as none. 0 if either body is free.
template <class Side>
Lanes least_response(const Sides<Side>& sides) {
    return smaller(mobility(sides.a), mobility(sides.b)) * all(tuning::least_freedom);
}

/// Whether the bodies are free to turn, between them, about more than a sliver of an axis.
inline Mask can_turn_about(const Sides<GeneralSide>& sides, const Vec3s& axis) {
    const Vec3s turn = sides.a.turn_diagonal() + sides.b.turn_diagonal();
    Lanes free = all(0);
    for (int i = 0; i < 3; ++i) free += select(turn[i] > all(0), axis[i] * axis[i], all(0));
    return free > dot(axis, axis) * all(tuning::least_freedom);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
