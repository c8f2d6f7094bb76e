#include "replication/prediction/influences.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include <fulcrum/base/visit.hpp>

namespace fulcrum::replication {
namespace {

auto kind_of_force(const Influences::Force& force) {
    return std::tuple(force.body, force.sum.mode, force.sum.frame, force.by);
}

/// A blast that follows a body is the same blast in another place.
auto kind_of_blast(const RadialImpulse& blast) {
    return std::tuple(blast.radius, blast.mode, blast.mask);
}

/// Clang warns of the standard one in GCC 12's library.
template <class T, class Key>
void sort_stably(std::vector<T>& list, Key key) {
    if (std::ranges::is_sorted(list, {}, key)) return;
    const std::vector<T> given = list;
    std::vector<const T*> order;
    order.reserve(given.size());
    for (const T& item : given) order.push_back(&item);
    std::ranges::sort(order, {},
                      [&](const T* item) { return std::pair(std::invoke(key, *item), item); });
    std::ranges::transform(order, list.begin(), [](const T* item) { return *item; });
}

/// Sorts by `key`, and folds each later one of a key into the first.
template <class T, class Key, class Fold>
void merge_alike(std::vector<T>& list, Key key, Fold fold) {
    sort_stably(list, key);
    std::size_t kept = 0;
    for (const T& item : list) {
        if (kept > 0 && std::invoke(key, list[kept - 1]) == std::invoke(key, item)) {
            fold(list[kept - 1], item);
        } else {
            list[kept++] = item;
        }
    }
    list.resize(kept);
}

/// `before` is in the order of `key`.
template <class T, class Key>
void keep_repeats(const std::vector<T>& now, const std::vector<T>& before, Key key,
                  std::vector<T>& repeats) {
    for (const T& item : now) {
        if (std::ranges::binary_search(before, std::invoke(key, item), {}, key)) {
            repeats.push_back(item);
        }
    }
}

}  // namespace

void Influences::Record::sum_up() {
    merge_alike(forces, kind_of_force, [](Force& total, const Force& part) {
        total.sum.force += part.sum.force;
        total.sum.torque += part.sum.torque;
    });
    merge_alike(moves, &Move::body, [](Move& first, const Move& later) { first = later; });
    sort_stably(blasts, kind_of_blast);
}

void Influences::Record::clear() {
    forces.clear();
    moves.clear();
    blasts.clear();
}

void Influences::after_step() {
    coming_.sum_up();
    steady_.clear();
    keep_repeats(coming_.forces, last_.forces, kind_of_force, steady_.forces);
    keep_repeats(coming_.moves, last_.moves, &Move::body, steady_.moves);
    keep_repeats(coming_.blasts, last_.blasts, kind_of_blast, steady_.blasts);
    std::swap(coming_, last_);
    coming_.clear();
}

void Influences::on_effect(const Effect& effect) {
    visit_cases(
        effect, [&](const effect::Pushed& e) { note(e); },
        [&](const effect::Blasted& e) { coming_.blasts.push_back(e.impulse); },
        [&](const effect::KinematicMoved& e) {
            const BodyState state = world_.state(e.body).value();
            coming_.moves.push_back({e.body, state.velocity, state.angular_velocity});
        },
        Ignore<effect::BodyAdded, effect::BodyRemoved, effect::BodyRedefined,
               effect::ControllerChanged, effect::JointAdded, effect::JointRedefined,
               effect::JointRemoved, Teleported, OwnerChanged, effect::Announced>());
}

void Influences::note(const effect::Pushed& pushed) {
    const Push& push = pushed.push;
    const std::optional<BodyState> state = world_.state(pushed.body);
    if (!state) return;
    wire::SteadyForce sum{.mode = push.mode, .frame = push.frame};
    (push.torque ? sum.torque : sum.force) = push.vector;
    if (push.point && !push.torque) {
        // Off the centre, a mode that ignores mass is the other of its pair, times the mass.
        const MassProperties mass = world_.mass_properties(pushed.body).value();
        if (push.mode == ForceMode::acceleration) sum.mode = ForceMode::force;
        if (push.mode == ForceMode::velocity_change) sum.mode = ForceMode::impulse;
        if (sum.mode != push.mode) sum.force *= mass.mass;
        const DVec3 centre =
            push.frame == Frame::body
                ? widen(mass.centre_of_mass)
                : state->position + widen(rotate(state->rotation, mass.centre_of_mass));
        sum.torque = cross(narrow(*push.point - centre), sum.force);
    }
    coming_.forces.push_back({pushed.body, sum, pushed.by});
}

std::span<const Influences::Force> Influences::forces_on(BodyId body) const {
    const auto found = std::ranges::equal_range(steady_.forces, body, {}, &Force::body);
    return {found.begin(), found.end()};
}

BodyState Influences::state_of(BodyId body) const {
    BodyState state = world_.state(body).value();
    const auto move = std::ranges::lower_bound(steady_.moves, body, {}, &Move::body);
    if (move != steady_.moves.end() && move->body == body) {
        state.velocity = move->velocity;
        state.angular_velocity = move->spin;
    }
    return state;
}

}  // namespace fulcrum::replication
