// Only a body whose box has changed looks for new pairs.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// A pair outlives the overlap of its boxes until it is next looked at, so it may be found twice.
void drop_known(const State& state, Index body, std::vector<std::uint64_t>& found,
                std::size_t first) {
    const auto drop_if = [&](const auto& known) {
        const auto begin = found.begin() + static_cast<std::ptrdiff_t>(first);
        found.erase(std::remove_if(begin, found.end(), known), found.end());
    };
    const std::size_t count = found.size() - first, pairs = state.bodies[body].pair_count;
    if (count < 2 || pairs > 128) {
        return drop_if([&](std::uint64_t key) {
            return find_pair(state, static_cast<Index>(key >> 32U), static_cast<Index>(key)) !=
                   none;
        });
    }
    state.for_each_pair(body, [&](Index pair) {
        const auto [a, b] = state.pairs[pair].bodies;
        const std::uint64_t own = std::uint64_t{a} << 32U | b;
        drop_if([own](std::uint64_t key) { return key == own; });
    });
}

void search_round(const State& state, Index body, std::vector<std::uint64_t>& found) {
    const Proxy& proxy = state.proxies[body];
    const auto consider = [&](Index other) {
        const Proxy& theirs = state.proxies[other];
        // Boxes that overlapped before have their pair already, which spares a table of all pairs.
        if (bounds::overlap(proxy.paired, theirs.paired)) return;
        if (other == body || (theirs.moved && other < body)) return;
        const std::uint64_t key = pair_key(state, body, other);
        if (key != 0) found.push_back(key);
    };
    const std::size_t first = found.size();
    state.movers.search(proxy.box, consider);
    state.obstacles.search(proxy.box, consider);
    drop_known(state, body, found, first);
}

}  // namespace

void find_new_pairs(const Step& step) {
    State& state = step.state;
    state.movers.tidy();
    state.obstacles.tidy();
    step.scratch.crew.share(size_of(state.moved), 32, [&](Index begin, Index end, unsigned seat) {
        for (Index i = begin; i < end; ++i) {
            if (!state.bodies[state.moved[i]].alive) continue;
            search_round(state, state.moved[i], step.scratch.benches[seat].found_pairs);
        }
    });
    for (const Index body : state.moved) {
        Proxy& proxy = state.proxies[body];
        proxy.paired = proxy.box;
        proxy.moved = false;
    }
    state.moved.clear();

    std::vector<std::uint64_t>& found = step.merged(&Bench::found_pairs);
    for (const std::uint64_t key : found) {
        create_pair(state, static_cast<Index>(key >> 32U), static_cast<Index>(key));
    }
    found.clear();
}

}  // namespace fulcrum::physics
