#pragma once

#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// How many visits it takes for a line of memory to arrive.
inline constexpr Index look_ahead = 6;

/// Calls `visit(i)` for 0 up to `count`, in order, on records that lie scattered in memory.
/// `fetch(i)` is called well ahead, to prefetch them, and `follow(i)` once they have arrived, to
/// prefetch what they point to. Neither may count on what an earlier visit does.
template <class Fetch, class Follow, class Visit>
void visit_with_look_ahead(Index count, const Fetch& fetch, const Follow& follow,
                           const Visit& visit) {
    if (count == 0) return;
    for (Index i = 0; i < count + 2 * look_ahead; ++i) {
        if (i < count) fetch(i);
        if (i - look_ahead < count) follow(i - look_ahead);
        if (i >= 2 * look_ahead) visit(i - 2 * look_ahead);
    }
}

}  // namespace fulcrum::physics
