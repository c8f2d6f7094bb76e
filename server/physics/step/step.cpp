#include "physics/step/step.hpp"

#include <utility>

#include "physics/state/field_search.hpp"
#include "physics/step/look_ahead.hpp"
#include "physics/step/substeps.hpp"
#include "physics/threads/float_mode.hpp"

namespace fulcrum::physics {
namespace {

/// Below this many awake bodies, waking a thread costs more than it saves.
constexpr std::size_t min_bodies_for_threads = 256;
/// Below this many, most of sixteen lanes would be empty.
constexpr std::size_t min_bodies_for_16_lanes = 2048;

/// Puts contacts in body order now and then, so that each thread's batches share cache lines.
void sort_contacts(State& state, Scratch& scratch) {
    if (state.unsorted_contacts <= 64 + state.awake_contacts.size() / 8) return;
    state.unsorted_contacts = 0;
    std::vector<Index>& next = scratch.plan.tallies;
    next.resize(state.bodies.size());
    for (const Index body : state.awake) next[body] = 0;
    for (const AwakeContact& awake_contact : state.awake_contacts) ++next[awake_contact.a];
    Index total = 0;
    for (const Index body : state.awake) total += std::exchange(next[body], total);
    scratch.awake_contacts = state.awake_contacts;
    ++state.contact_version;
    for (const AwakeContact& awake_contact : scratch.awake_contacts) {
        const Index place = next[awake_contact.a]++;
        state.awake_contacts[place] = awake_contact;
        state.contact_nodes[awake_contact.contact].awake_contact = place;
    }
}

void commit_boxes(const Step& step) {
    State& state = step.state;
    for (ThreadScratch& local : step.scratch.per_thread) {
        std::vector<Index>& moved = local.moved;
        visit_with_look_ahead(
            size_of(moved), [&](Index i) { prefetch_to_write(state.proxies[moved[i]]); },
            [&](Index i) { state.tree_of(moved[i]).prefetch_for_move(moved[i]); },
            [&](Index i) { commit_box(state, moved[i]); });
        moved.clear();
    }
    find_new_pairs(step);
}

/// Forecasts are left over from the last step, except where a call or a tier has outdated them.
void refresh_forecasts(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    const std::vector<Index>& bodies = step.tiered ? scratch.stepping : state.touched;
    scratch.workers.share(size_of(bodies), 256, [&](Index begin, Index end, unsigned worker) {
        for (Index i = begin; i < end; ++i) {
            const Index body = bodies[i];
            const std::uint8_t span = scratch.spans[body];
            const Activity& activity = state.activities[body];
            if (span == 0 || (span == activity.forecast_span && !activity.touched)) continue;
            if (forecast(state, body, span)) scratch.per_thread[worker].moved.push_back(body);
        }
    });
    commit_boxes(step);
}

/// One pass through the stages, which moves each body in `scratch.stepping` on by one step.
void run_stages(const Step& step) {
    State& state = step.state;
    Plan& plan = step.scratch.plan;
    sort_contacts(state, step.scratch);
    refresh_forecasts(step);
    update_contacts(step);
    drop_hidden_contacts(step);
    relieve_crushed_bodies(step);
    find_surface_effects(step);

    const bool same_members = !step.tiered && plan.membership_version == state.membership_version;
    const bool same_graph = same_members && plan.contact_version == state.contact_version &&
                            plan.width == step.kernels.width &&
                            plan.threads == step.scratch.workers.worker_count();
    if (!same_members) list_joints(step);
    if (!same_graph) find_islands(step), find_candidates(step);
    survey_demands(step);
    const bool new_assemblies = choose_assemblies(step), new_substeps = choose_substeps(step);
    if (!same_graph || new_assemblies || new_substeps) make_plan(step);

    apply_fields(step);
    solve_groups(step);
    withdraw_fields(step);
    note_bends(step);
    forget_overflows(step);
    stop_tunnelling(step);
    commit_boxes(step);
    report_contacts(step);
    report_sensors(step);
    sum_joint_loads(step);
}

/// Those that a sweep has woken take part in the rest of the tick.
void enlist_woken(const Step& step, std::size_t were_awake) {
    Scratch& scratch = step.scratch;
    const std::size_t were_stepping = scratch.stepping.size();
    for (const Index body : std::span(step.state.awake).subspan(were_awake)) {
        if (scratch.spans[body] != 0) continue;
        scratch.spans[body] = 1;
        scratch.stepping.push_back(body);
    }
    if (scratch.stepping.size() > were_stepping) {
        std::sort(scratch.stepping.begin(), scratch.stepping.end());
    }
}

/// Moves each body in `scratch.stepping` on by as many ticks as its span.
void advance(const Step& step) {
    State& state = step.state;
    const std::size_t were_awake = state.awake.size();
    std::uint32_t substeps = 0;
    for (unsigned i = 0; i < state.steps.per_tick; ++i) {
        if (i > 0) enlist_woken(step, were_awake);
        run_stages(step);
        substeps += state.last_step.max_substeps;
    }
    state.last_step.max_substeps = substeps;
    step.scratch.begun.clear();
    check_joints(step);
}

void clear_spans(Scratch& scratch) {
    for (const Index body : scratch.stepping) scratch.spans[body] = 0;
    scratch.stepping.clear();
}

/// Chooses the bodies for this tick, after bringing up to date any that must join faster ones.
void choose_bodies(const Step& step) {
    Scratch& scratch = step.scratch;
    if (!step.tiered) {
        scratch.stepping = step.state.awake;
        for (const Index body : scratch.stepping) scratch.spans[body] = 1;
        return;
    }
    schedule_tiers(step);
    if (!scratch.stepping.empty()) {
        const std::size_t were_awake = step.state.awake.size();
        advance(step);
        clear_spans(scratch);
        for (const Index woken : std::span(step.state.awake).subspan(were_awake)) {
            scratch.due.emplace_back(woken, 1);
        }
        std::sort(scratch.due.begin(), scratch.due.end());
    }
    for (const auto& [body, span] : scratch.due) {
        scratch.stepping.push_back(body);
        scratch.spans[body] = span;
    }
}

void apply_pushes(State& state) {
    for (const Push& push : state.pushes) {
        if (!state.contains(push.body) || !state.is_dynamic(push.body.index)) continue;
        state.dynamics[push.body.index].force += push.force;
        state.dynamics[push.body.index].torque += push.torque;
    }
}

void clear_pushes(const Step& step) {
    State& state = step.state;
    for (const Push& push : state.pushes) {
        const Index body = push.body.index;
        if (!state.contains(push.body) || !state.is_dynamic(body)) continue;
        state.dynamics[body].force = state.bodies[body].constant_force;
        state.dynamics[body].torque = state.bodies[body].constant_torque;
        if (!push.allows_sleep) state.activities[body].still_time = 0;
    }
    state.pushes.clear();
    state.force_fields.dry.clear();
}

/// Lands each exactly on its target, where it stops.
void end_kinematic_moves(State& state) {
    for (const KinematicMove& move : state.kinematic_moves) {
        if (!state.contains(move.body)) continue;
        state.motions[move.body.index] = move.target;
        // It is not put to sleep yet, since another move is likely to follow.
        state.activities[move.body.index].still_time = 0;
        if (forecast(state, move.body.index, 1)) commit_box(state, move.body.index);
    }
    state.kinematic_moves.clear();
}

void publish(const Step& step) {
    State& state = step.state;
    state.changed.clear();
    for (const Index body : step.scratch.stepping) state.changed.push_back(state.id_of(body));
    for (const Index body : state.touched) {
        state.activities[body].touched = false;
        if (state.bodies[body].alive && step.scratch.spans[body] == 0) {
            state.changed.push_back(state.id_of(body));
        }
    }
    state.touched.clear();

    std::swap(state.events, state.coming_events);
    Events& coming = state.coming_events;
    coming.contacts.clear(), coming.sensors.clear();
    coming.sleeps.clear(), coming.joint_breaks.clear();
    state.last_step.islands = size_of(step.scratch.plan.islands);
    state.last_step.lanes = step.kernels.width;
    ++state.tick;
}

}  // namespace

void take_step(State& state, Scratch& scratch, const StepOptions& options) {
    const FloatMode mode;
    renew_stances(state);
    wake_in_moving_fields(state);
    tidy_awake(state);
    scratch.workers.assemble(state.awake.size() >= min_bodies_for_threads ? options.executor
                                                                          : nullptr);
    if (scratch.per_thread.size() < scratch.workers.worker_count())
        scratch.per_thread.resize(scratch.workers.worker_count());
    scratch.spans.resize(state.bodies.size());
    scratch.last_moves.resize(state.bodies.size());

    const bool few = state.awake.size() < min_bodies_for_16_lanes;
    const unsigned max_lanes = options.max_lanes == 0 && few ? 8 : options.max_lanes;
    const Step step{state, scratch, choose_kernels(max_lanes), state.uses_tiers()};
    const std::size_t events_from_calls = state.coming_events.contacts.size();
    lift_buried_bodies(step);
    tidy_awake(state);
    choose_bodies(step);
    apply_pushes(state);
    advance(step);
    scratch.workers.dismiss();

    clear_pushes(step);
    end_kinematic_moves(state);
    sleep_still_islands(step);
    join_interrupted_touches(state, events_from_calls);
    publish(step);
    clear_spans(scratch);
    tidy_awake(state);
}

}  // namespace fulcrum::physics
