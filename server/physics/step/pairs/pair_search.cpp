// Only a body whose box has changed looks for new pairs.
#include "physics/step/look_ahead.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// Pairs for each body.
constexpr std::size_t ration = 32;
/// What a world may have beyond that, of bodies that lie inside each other and of any.
constexpr std::size_t inner_allowance = 1U << 15U, full_allowance = 1U << 19U;

/// Appends the pairs that a body may lack, but for those that `skips(other)`.
template <class Skips>
void search_round(const State& state, Index body, std::vector<std::uint64_t>& found,
                  const Skips& skips) {
    if (!state.bodies[body].alive) return;
    const Proxy& proxy = state.proxies[body];
    const auto consider = [&](Index other) {
        const Proxy& theirs = state.proxies[other];
        // Boxes that overlapped before have their pair already, which spares a table of all pairs.
        if (bounds::overlap(proxy.paired, theirs.paired)) return;
        if (other == body || (theirs.moved && other < body) || skips(other)) return;
        const std::uint64_t key = pair_key(state, body, other);
        if (key != 0) found.push_back(key);
    };
    state.movers.search(proxy.box, consider);
    state.obstacles.search(proxy.box, consider);
}

/// How many more pairs the world may have. Bodies on one spot would otherwise take n^2 memory.
std::size_t pairs_to_spare(const State& state, std::size_t allowance) {
    const std::size_t budget =
        allowance + ration * (state.bodies.size() - state.free_bodies.size());
    return budget - std::min(budget, state.pairs.size() - state.free_pairs.size());
}

bool lie_inside(const State& state, Index a, Index b) {
    const float reach = 0.75f * (state.collidables[a].extent.inner_radius +
                                 state.collidables[b].extent.inner_radius);
    return length_squared(state.motions[a].position - state.motions[b].position) < reach * reach;
}

void create_pairs(State& state, const std::vector<std::uint64_t>& keys) {
    const auto bodies_of = [&](Index i) {
        return std::array{static_cast<Index>(keys[i] >> 32U), static_cast<Index>(keys[i])};
    };
    const auto fetch = [&](Index i) {
        for (const Index body : bodies_of(i)) prefetch_to_write(state.bodies[body].first_pair);
        prefetch_line(&state.collidables[bodies_of(i)[0]]);
    };
    const auto follow = [&](Index i) {
        const std::vector<Index>& free = state.free_pairs;
        if (free.size() > look_ahead) prefetch_to_write(state.pairs[free.rbegin()[look_ahead]]);
        for (const Index body : bodies_of(i)) {
            const Index newest = state.bodies[body].first_pair;
            if (newest != none) prefetch_to_write(state.pairs[newest]);
        }
    };
    visit_with_look_ahead(size_of(keys), fetch, follow,
                          [&](Index i) { create_pair(state, bodies_of(i)[0], bodies_of(i)[1]); });
}

/// False, with nothing changed, if there are too many.
bool pair_all(const Step& step) {
    State& state = step.state;
    const std::size_t spare = pairs_to_spare(state, inner_allowance);
    step.scratch.workers.share(
        size_of(state.moved), 32, [&](Index begin, Index end, unsigned worker) {
            std::vector<std::uint64_t>& found = step.scratch.per_thread[worker].found_pairs;
            for (Index i = begin; i < end && found.size() <= spare; ++i) {
                search_round(state, state.moved[i], found, [](Index) { return false; });
            }
        });
    std::vector<std::uint64_t>& found = step.merged(&ThreadScratch::found_pairs);
    const bool fits = found.size() <= spare;
    fits ? drop_known_pairs(step, found) : found.clear();
    create_pairs(state, found);
    found.clear();
    return fits;
}

/// Once the budget is spent, two dynamic bodies that each have their ration pass through each
/// other. Lists in `refused` the bodies that went without a pair.
void pair_by_ration(const Step& step, std::vector<Index>& refused) {
    State& state = step.state;
    std::vector<std::uint64_t>& found = step.scratch.per_thread[0].found_pairs;
    const auto is_sated = [&](Index body) {
        return state.is_dynamic(body) && state.bodies[body].pair_count >= ration &&
               !state.collidables[body].sensor;
    };
    std::sort(state.moved.begin(), state.moved.end());
    for (const Index body : state.moved) {
        bool went_without = false;
        const auto refuses = [&](Index other) {
            const bool crowded =
                is_sated(body) && is_sated(other) &&
                pairs_to_spare(
                    state, lie_inside(state, body, other) ? inner_allowance : full_allowance) == 0;
            went_without |= crowded;
            return crowded;
        };
        search_round(state, body, found, refuses);
        std::sort(found.begin(), found.end());
        drop_known_pairs(step, found);
        for (const std::uint64_t key : found) {
            const auto a = static_cast<Index>(key >> 32U), b = static_cast<Index>(key);
            if (!refuses(a == body ? b : a)) create_pair(state, a, b);
        }
        found.clear();
        if (went_without) refused.push_back(body);
    }
}

}  // namespace

void find_new_pairs(const Step& step) {
    State& state = step.state;
    state.movers.tidy();
    state.obstacles.tidy();
    std::vector<Index> refused;
    if (!pair_all(step)) pair_by_ration(step, refused);
    step.scratch.workers.share(size_of(state.moved), 256, [&](Index begin, Index end, unsigned) {
        for (const Index body : std::span(state.moved).subspan(begin, end - begin)) {
            Proxy& proxy = state.proxies[body];
            proxy.paired = proxy.box;
            proxy.moved = false;
        }
    });
    state.moved.clear();
    // They ask again when a box next changes.
    for (const Index body : refused) state.proxies[body].paired = bounds::empty;
}

}  // namespace fulcrum::physics
