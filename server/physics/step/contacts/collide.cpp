// Keeps each pair's contacts up to date.
//
// A pair is charged, step by step, for how far its surfaces can have moved relative to each other,
// and is looked at again only when its slack is spent. Until then the solver's own running
// separations stand in, so a settled pile does no collision work. Keeping a manifold until the
// relative pose has moved is an idea from Erin Catto's Box3D.
#include <cstring>
#include <utility>

#include "physics/step/contacts/rocking.hpp"
#include "physics/step/look_ahead.hpp"
#include "physics/step/substeps.hpp"

namespace fulcrum::physics {
namespace {

/// Returns where the centre of mass is from the shape's origin.
inline Vec3 place(const Collidable& collidable, const Quat& rotation, Placed& placed) {
    placed.shape = &collidable.shape;
    placed.filter = collidable.filter;
    placed.rotation = rotation;
    if (!collidable.reframed) return {};
    placed.rotation = rotation * conjugate(collidable.principal);
    return rotate(placed.rotation, collidable.centre);
}

void view_pair(const Step& step, const Pair& pair, PairView& view) {
    const State& state = step.state;
    const auto [a, b] = pair.bodies;
    const Motion &motion_a = state.motions[a], &motion_b = state.motions[b];
    view.collidable_a = &state.collidables[a], view.collidable_b = &state.collidables[b];
    view.query.margin = std::min(view.collidable_a->margin, view.collidable_b->margin);
    const auto time_of = [&](Index body) {
        return static_cast<float>(step.scratch.spans[body]) * state.steps.length;
    };
    view.half_turn_a = motion_a.angular_velocity * (time_of(a) / 2);
    view.half_turn_b = motion_b.angular_velocity * (time_of(b) / 2);
    view.rocks = may_rock(state, pair);
    const auto rotation_of = [&](Index body, Vec3& turn) {
        const Quat rotation = state.motions[body].rotation;
        if (!view.rocks) return rotation;
        turn = turn_to_mid_step(state, body, time_of(body), view.query.margin);
        return normalize(Quat{turn.x / 2, turn.y / 2, turn.z / 2, 1} * rotation);
    };
    view.centre_a = place(*view.collidable_a, rotation_of(a, view.turn_a), view.query.a);
    view.centre_b = narrow(motion_b.position - motion_a.position) + view.centre_a;
    view.query.offset =
        view.centre_b - place(*view.collidable_b, rotation_of(b, view.turn_b), view.query.b);
}

std::span<const KnownNormal> list_normals(const State& state, Index pair, ThreadScratch& local) {
    std::size_t count = 0;
    state.for_each_contact(pair, [&](Index contact) {
        const ContactNode& node = state.contact_nodes[contact];
        if (count < local.known_normals.size())
            local.known_normals[count++] = {state.contacts[contact].normal, node.child_a,
                                            node.child_b};
    });
    return std::span(local.known_normals).first(count);
}

/// The pair's old contact that a manifold carries on, if any. `taken` has a bit for each one.
Index forerunner(const State& state, Index pair, const Manifold& manifold, unsigned& taken) {
    Index best = none;
    unsigned bit = 1, best_bit = 0;
    float best_match = tuning::same_normal;
    state.for_each_contact(pair, [&](Index contact) {
        const ContactNode& node = state.contact_nodes[contact];
        const float match = dot(state.contacts[contact].normal, manifold.normal);
        if ((taken & bit) == 0 && match > best_match && node.child_a == manifold.child_a &&
            node.child_b == manifold.child_b && node.material == manifold.material) {
            best = contact, best_bit = bit, best_match = match;
        }
        bit <<= 1U;
    });
    taken |= best_bit;
    return best;
}

ContactNode node_for(const Manifold& manifold) {
    return {.child_a = manifold.child_a,
            .child_b = manifold.child_b,
            .count = manifold.count,
            .on_face_b = manifold.on_face_b,
            .material = manifold.material};
}

void overwrite(State& state, ThreadScratch& local, Index index, const Contact& contact,
               const Manifold& fresh) {
    Contact& held = state.contacts[index];
    ContactNode& node = state.contact_nodes[index];
    const bool same_kind =
        (node.count > 1) == (fresh.count > 1) && held.restitution == contact.restitution;
    // A single point leaves the record's second cache line alone.
    std::memcpy(static_cast<void*>(&held), &contact, offsetof(Contact, x));
    if (fresh.count > 1) held = contact;
    node.child_a = fresh.child_a, node.child_b = fresh.child_b;
    node.count = fresh.count, node.on_face_b = fresh.on_face_b, node.material = fresh.material;
    if (node.awake_contact == none || same_kind) return;
    state.awake_contacts[node.awake_contact].patch = node.count > 1;
    state.awake_contacts[node.awake_contact].bouncy = contact.restitution > 0;
    local.contacts_changed = true;
}

/// Writes the contacts in place if there are as many as before, and otherwise leaves a change.
void keep_manifolds(const Step& step, unsigned worker, Index pair, const PairView& view) {
    State& state = step.state;
    ThreadScratch& local = step.scratch.per_thread[worker];
    const auto [a, b] = state.pairs[pair].bodies;
    const float time = static_cast<float>(std::max(step.scratch.spans[a], step.scratch.spans[b])) *
                       state.steps.length;
    const ContactSet& set = local.manifolds;
    unsigned taken = 0;
    for (int i = 0; i < set.count; ++i) {
        const Manifold& manifold = set.manifolds[i];
        make_contact(view, manifold, local.fresh[i]);
        if (view.rocks) set_back(local.fresh[i], manifold.count, view.turn_a, view.turn_b);
        look_for_blow(state, a, b, local.fresh[i], manifold.count, view.query.margin, time,
                      local.blows);
        if (const Index old = forerunner(state, pair, manifold, taken); old != none) {
            inherit_forces(state.contacts[old], state.contact_nodes[old].count, local.fresh[i],
                           manifold.count);
            if (manifold.count > 2 && !view.rocks && state.is_dynamic(b))
                steady_arms(view, state.contacts[old], local.fresh[i]);
        }
    }
    int old_count = 0;
    state.for_each_contact(pair, [&](Index) { ++old_count; });
    if (old_count == set.count) {
        int i = 0;
        return state.for_each_contact(pair, [&](Index contact) {
            overwrite(state, local, contact, local.fresh[i], set.manifolds[i]);
            ++i;
        });
    }
    local.changes.push_back({pair, size_of(local.contacts), static_cast<Index>(set.count), worker});
    for (int i = 0; i < set.count; ++i) {
        local.contacts.push_back(local.fresh[i]);
        local.nodes.push_back(node_for(set.manifolds[i]));
    }
}

/// A body can be pressed through another too slowly to count as fast, so a deep one is swept too.
void watch_depth(ThreadScratch& local, Index body, float inner_radius) {
    for (int i = 0; i < local.manifolds.count; ++i) {
        const float separation =
            least_separation(local.fresh[i], local.manifolds.manifolds[i].count);
        if (separation < -tuning::tolerated_depth * inner_radius) return local.fast.push_back(body);
    }
}

/// A press that has passed the middle of a body would push it out of its own back. It keeps the
/// contact that it had instead.
bool is_past_middle(const State& state, const Pair& pair, const ContactSet& set, float margin) {
    if (set.count == 0 || pair.first_contact == none) return false;
    const Manifold& fresh = set.manifolds[0];
    return fresh.points[0].separation < -margin &&
           dot(fresh.normal, state.contacts[pair.first_contact].normal) < -0.5f;
}

/// Returns the pair's new slack.
float look_again(const Step& step, unsigned worker, const ActivePair& active, PairView& view) {
    State& state = step.state;
    ThreadScratch& local = step.scratch.per_thread[worker];
    Pair& pair = state.pairs[active.pair];
    if (pair.first_contact == none || active.slack <= -1) {
        if (!bounds::overlap(state.proxies[active.a].box, state.proxies[active.b].box)) {
            local.changes.push_back({active.pair, 0, none, worker});
            return 0;
        }
        if (step.scratch.spans[active.a] == 0 && !state.activities[active.a].awake &&
            !state.activities[active.b].awake) {
            local.idle_pairs.push_back(active.pair);
        }
    }
    const bool yielded = std::exchange(pair.yields, false);
    view_pair(step, pair, view);
    ContactSet& set = local.manifolds;
    // A small body's corners can turn from beyond its margin to deep inside, in one step. If it
    // pivots on one corner, the far one goes twice as fast as its spin alone would take it.
    const float margin = view.query.margin;
    if (margin < contact_margin) {
        const float spin = state.activities[active.a].spin + state.activities[active.b].spin;
        view.query.margin = std::min(margin + 2 * spin, contact_margin);
    }
    if (std::holds_alternative<Compound>(view.collidable_a->shape) ||
        std::holds_alternative<Compound>(view.collidable_b->shape))
        view.query.known_normals = list_normals(state, active.pair, local);
    find_contacts(view.query, pair.cache, set);
    view.query.margin = margin;
    if (yielded && is_past_middle(state, pair, set, margin)) {
        pair.yields = true;
        local.pushed_pairs.push_back(active.pair);
        return 0;
    }
    if (set.count > 0 || pair.first_contact != none) {
        keep_manifolds(step, worker, active.pair, view);
    }

    const bool obstacle = view.collidable_b->type != BodyType::dynamic;
    if (set.count == 0) {
        if (view.rocks) return 0;  // Its clearance is not that of the present.
        const float room = std::max(set.clearance - margin, tuning::contact_slack * margin);
        return obstacle ? room : std::min(room, tuning::max_slack);
    }
    if (view.collidable_b->type == BodyType::kinematic) local.pushed_pairs.push_back(active.pair);
    if (obstacle || view.collidable_a->ccd || view.collidable_b->ccd)
        watch_depth(local, active.a, swept_thickness(*view.collidable_a, *view.collidable_b));
    if (obstacle &&
        (state.bodies[active.a].obstacle_pairs > 1 ||
         (set.count > 1 && std::holds_alternative<Compound>(view.collidable_b->shape)))) {
        local.on_seams.push_back(active.a);
    }
    const bool gains_by_lag = view.rocks || (obstacle && is_loose_on_surface(state, pair));
    return (gains_by_lag ? tuning::rocking_slack : tuning::contact_slack) * margin;
}

void prefetch_for_look(const State& state, const ActivePair& active) {
    const Index contact = state.pairs[active.pair].first_contact;
    for (const Index body : {active.a, active.b}) {
        prefetch_line(&state.motions[body]);
        prefetch_record(state.collidables[body]);
        if (contact == none) prefetch_record(state.proxies[body].box);
    }
    if (contact == none) return;
    prefetch_record(state.contacts[contact]);
    prefetch_line(&state.contact_nodes[contact]);
}

template <bool tiered>
void check_pairs(const Step& step, Index begin, Index end, unsigned worker) {
    State& state = step.state;
    const std::vector<std::uint8_t>& spans = step.scratch.spans;
    const Forecast waiting;
    const auto forecast_of = [&](Index body) -> const Forecast& {
        return tiered && spans[body] == 0 ? waiting : state.forecasts[body];
    };
    const auto charge = [&](const ActivePair& pair) {
        const Forecast &a = forecast_of(pair.a), &b = forecast_of(pair.b);
        return bounds::taxicab(b.travel - a.travel) + (a.spread + b.spread);
    };

    // The spent pairs are listed first, with no branch, so that their records can be fetched early.
    constexpr Index block = 512;
    std::array<Index, block + 1> spent;
    PairView view{};
    for (; begin < end; begin += block) {
        Index count = 0;
        for (Index i = begin; i < std::min(begin + block, end); ++i) {
            ActivePair& pair = state.active[i];
            if (tiered && (spans[pair.a] | spans[pair.b]) == 0 &&
                (pair.slack > -1 || state.activities[pair.a].awake ||
                 state.activities[pair.b].awake)) {
                continue;
            }
            pair.slack -= charge(pair);
            spent[count] = i;
            count += pair.slack < 0 ? 1 : 0;
        }
        visit_with_look_ahead(
            count, [&](Index i) { prefetch_record(state.pairs[state.active[spent[i]].pair]); },
            [&](Index i) { prefetch_for_look(state, state.active[spent[i]]); },
            [&](Index i) {
                ActivePair& pair = state.active[spent[i]];
                view.query.travel = forecast_of(pair.b).travel - forecast_of(pair.a).travel;
                pair.slack = look_again(step, worker, pair, view) - charge(pair);
            });
    }
}

}  // namespace

void update_contacts(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    // Pairs differ in cost a hundredfold, so there must be many blocks to even them out.
    const Index grain =
        std::clamp(size_of(state.active) / (128 * scratch.workers.worker_count()), 32U, 256U);
    scratch.workers.share(size_of(state.active), grain,
                          [&](Index begin, Index end, unsigned worker) {
                              step.tiered ? check_pairs<true>(step, begin, end, worker)
                                          : check_pairs<false>(step, begin, end, worker);
                          });
    apply_contact_changes(step);

    std::vector<Index>& on_seams = step.merged(&ThreadScratch::on_seams);
    on_seams.erase(std::unique(on_seams.begin(), on_seams.end()), on_seams.end());
    scratch.workers.share(size_of(on_seams), 64, [&](Index begin, Index end, unsigned) {
        for (Index i = begin; i < end; ++i) smooth_seams(state, on_seams[i]);
    });
    on_seams.clear();
}

}  // namespace fulcrum::physics
