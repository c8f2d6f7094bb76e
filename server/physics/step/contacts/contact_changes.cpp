// Threads only list the contacts and pairs that begin or end. One then changes the graph, in order.
#include "physics/state/contact_patch.hpp"
#include "physics/step/look_ahead.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// A body that is awake wakes what it meets. Two that are not wake only if they were put deep
/// into each other, or one on a conveyor, so that a world can start with its piles asleep.
void wake_on_contact(const Step& step, Index a, Index b, float separation) {
    State& state = step.state;
    const bool a_awake = state.activities[a].awake, b_awake = state.activities[b].awake;
    if (a_awake && (b_awake || !state.is_dynamic(b))) return;
    if (!a_awake && !b_awake && separation > -contact_margin &&
        surface_velocity(state, a) == surface_velocity(state, b))
        return;

    std::vector<std::uint8_t>& spans = step.scratch.spans;
    const std::uint8_t span = std::max({spans[a], spans[b], std::uint8_t{1}});
    const std::size_t first = state.awake.size();
    if (!a_awake) wake(state, a);
    if (!b_awake && state.is_dynamic(b)) wake(state, b);
    for (const Index woken : std::span(state.awake).subspan(first)) {
        spans[woken] = span;
        step.scratch.stepping.push_back(woken);
    }
}

void prefetch_for_change(const State& state, const ThreadScratch::Change& change) {
    const Pair& pair = state.pairs[change.pair];
    if (pair.first_contact != none) prefetch_to_write(state.contact_nodes[pair.first_contact]);
    if (change.count != none) {
        for (const Index body : pair.bodies) prefetch_record(state.activities[body]);
        return;
    }
    prefetch_to_write(state.active[pair.active]);
    for (const Index body : pair.bodies) prefetch_to_write(state.bodies[body].first_pair);
    for (const Index neighbour : {pair.next[0], pair.next[1], pair.previous[0], pair.previous[1]}) {
        if (neighbour != none) prefetch_to_write(state.pairs[neighbour]);
    }
}

void apply_change(const Step& step, const ThreadScratch::Change& change) {
    State& state = step.state;
    if (change.count == none) return destroy_pair(state, change.pair);
    if (change.count == 0) report_parting(state, change.pair);
    remove_contacts(state, change.pair);
    const ThreadScratch& local = step.scratch.per_thread[change.worker];
    const auto [a, b] = state.pairs[change.pair].bodies;
    for (Index i = change.first; i < change.first + change.count; ++i) {
        wake_on_contact(step, a, b, least_separation(local.contacts[i], local.nodes[i].count));
        add_contact(state, change.pair, local.contacts[i], local.nodes[i]);
    }
}

}  // namespace

void apply_contact_changes(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    const std::size_t were_stepping = scratch.stepping.size();
    std::vector<ThreadScratch::Change>& changes =
        step.merged(&ThreadScratch::changes,
                    [](const auto& one, const auto& other) { return one.pair < other.pair; });
    visit_with_look_ahead(
        size_of(changes), [&](Index i) { prefetch_to_write(state.pairs[changes[i].pair]); },
        [&](Index i) { prefetch_for_change(state, changes[i]); },
        [&](Index i) { apply_change(step, changes[i]); });
    changes.clear();
    if (scratch.stepping.size() > were_stepping) {
        std::sort(scratch.stepping.begin(), scratch.stepping.end());
    }

    std::vector<Index>& idle = step.merged(&ThreadScratch::idle_pairs);
    for (const Index pair : idle) {
        const auto [a, b] = state.pairs[pair].bodies;
        if (!state.activities[a].awake && !state.activities[b].awake) deactivate_pair(state, pair);
    }
    idle.clear();

    for (ThreadScratch& local : scratch.per_thread) {
        local.contacts.clear(), local.nodes.clear();
        if (local.contacts_changed) ++state.contact_version;
        local.contacts_changed = false;
    }
}

}  // namespace fulcrum::physics
