// The last guard against tunnelling, for paths that the contacts did not foresee: a spin, a bounce
// or a blow within the step. The body is put back to where it met the obstacle. It keeps its
// velocity, so the next step's contact gives it the right bounce.
#include <utility>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// rad a step. A contact's arms are fixed for a step, so it cannot follow a much faster spin.
constexpr float followable_turn = 0.5f;

/// A body's motion over the step just taken.
struct Path {
    Motion start;
    Vec3 moved, turn;

    [[nodiscard]] Motion at(float fraction) const {
        return {.rotation = normalize(from_rotation_vector(turn * fraction) * start.rotation),
                .position = start.position + widen(moved * fraction)};
    }
};

Path straight_path_of(const Step& step, Index body) {
    const Motion& end = step.state.motions[body];
    const Vec3 moved = step.scratch.spans[body] != 0 ? step.scratch.trails[body].moved : Vec3{};
    return {{.rotation = end.rotation, .position = end.position - widen(moved)}, moved, {}};
}

Path path_of(const Step& step, Index body) {
    Path path = straight_path_of(step, body);
    const Trail& trail = step.scratch.trails[body];
    if (step.scratch.spans[body] == 0 || trail.turned == 0) return path;
    path.turn = rotation_vector(path.start.rotation * conjugate(trail.start_rotation));
    path.start.rotation = trail.start_rotation;
    return path;
}

/// Whether a pair was known to be further apart than its bodies have since moved.
bool kept_apart(const State& state, const Pair& pair) {
    if (pair.active == none || pair.sensor || pair.first_contact != none) return false;
    const auto [a, b] = pair.bodies;
    return state.active[pair.active].slack > state.paces[a].surprise + state.paces[b].surprise;
}

bool kept_apart(const State& state, Index a, Index b) {
    const Index pair = find_pair(state, a, b);
    return pair != none && kept_apart(state, state.pairs[pair]);
}

/// Whether a turning obstacle's surface, where a body is, has moved far relative to that body.
bool outran(const Step& step, Index obstacle, Index body) {
    const State& state = step.state;
    const Vec3 turn = state.motions[obstacle].angular_velocity * state.tick_length();
    const Vec3 arm = narrow(state.motions[body].position - state.motions[obstacle].position);
    const Vec3 own = step.scratch.spans[body] != 0 ? step.scratch.trails[body].moved : Vec3{};
    const Vec3 relative = step.scratch.trails[obstacle].moved + cross(turn, arm) - own;
    const ShapeExtent& extent = state.forms[body].extent;
    const float swept = length(cross(turn, arm)), across = length(turn) * extent.outer_radius;
    return std::min(length(relative), swept) + across > extent.inner_radius / 2;
}

class Sweeper {
public:
    Sweeper(const Step& step, Index body)
        : step_(step),
          state_(step.state),
          body_(body),
          form_(state_.forms[body]),
          path_(straight_path_of(step, body)) {}

    /// A moving obstacle carries the body on with it. Static ones are tried last, along the path
    /// that results, so that nothing is carried through a wall.
    std::optional<Bench::Impact> run() {
        const auto moving = [&](Index other) {
            if (step_.scratch.spans[other] != 0 && !state_.is_dynamic(other)) try_against(other);
        };
        state_.obstacles.search(reach(), moving);
        if (form_.ccd) state_.movers.search(reach(), [&](Index other) { try_against(other); });
        bool happened = cut_short();

        state_.obstacles.search(reach(), [&](Index other) {
            if (step_.scratch.spans[other] == 0) try_against(other);
        });
        happened |= cut_short();
        if (!happened) return std::nullopt;
        const Motion end = path_.at(1);
        return Bench::Impact{body_,
                             {end.position, end.rotation},
                             state_.motions[body_].angular_velocity * kept_spin_};
    }

private:
    [[nodiscard]] Aabb reach() const {
        const Aabb box = bounds::grown({}, form_.extent.outer_radius);
        return bounds::swept(bounds::placed(box, path_.start.position), path_.moved);
    }

    void try_against(Index other) {
        const Form& form = state_.forms[other];
        if (other == body_ || form.sensor || !can_meet(form_.reach, form.reach)) return;
        if (kept_apart(state_, body_, other) || joint_forbids(state_, body_, other)) return;
        if (!std::exchange(turn_known_, true)) path_ = path_of(step_, body_);
        const Path path = path_of(step_, other);
        const Pose a = shape_pose(form_, path_.start), b = shape_pose(form, path.start);
        const std::optional<float> time = time_of_impact(
            {{&form_.shape, a.rotation, form_.filter}, form_.centre, path_.moved, path_.turn},
            {{&form.shape, b.rotation, form.filter}, form.centre, path.moved, path.turn},
            narrow(b.position - a.position), form_.extent.inner_radius / 2);
        if (time && std::pair(*time, other) < first_) first_ = {*time, other};
        if (step_.scratch.spans[other] == 0) hold_centre(other, b);
    }

    /// A piece that is sunk and spinning can work its way through without ever getting deeper.
    void hold_centre(Index other, const Pose& pose) {
        const Form& form = state_.forms[other];
        if (state_.bodies[body_].own_centre || std::holds_alternative<Compound>(form_.shape) ||
            std::holds_alternative<Compound>(form.shape))
            return;
        const std::optional<ShapeHit> hit =
            cast_ray({&form.shape, pose.rotation, form.filter},
                     narrow(path_.start.position - pose.position), path_.moved, form_.filter.mask);
        if (hit) first_ = std::min(first_, std::pair(hit->fraction / 2, other));
    }

    /// If a contact pushed and the body still had to be stopped, its spin has outrun that contact,
    /// and it would grind a little further in on every step.
    void brake_spin(Index other) {
        const Index pair = find_pair(state_, body_, other);
        if (pair == none) return;
        const float time = static_cast<float>(step_.scratch.spans[body_]) * state_.tick_length();
        const float turn = length(state_.motions[body_].angular_velocity) * time;
        state_.for_each_contact(pair, [&](Index contact) {
            if (turn > followable_turn && state_.contacts[contact].impulse > 0)
                kept_spin_ = followable_turn / turn;
        });
    }

    bool cut_short() {
        const auto [time, other] = std::exchange(first_, {1.0f, none});
        if (other == none) return false;
        if (step_.scratch.spans[other] == 0) brake_spin(other);
        Motion end = path_.at(time);
        // Two bodies that are both swept each stop where they met.
        if (step_.scratch.spans[other] != 0 && !is_swept_too(other)) {
            const Motion then = path_of(step_, other).at(time);
            const Motion& now = state_.motions[other];
            const Quat since = now.rotation * conjugate(then.rotation);
            end.position =
                now.position + widen(rotate(since, narrow(end.position - then.position)));
            end.rotation = normalize(since * end.rotation);
        }
        path_.moved = narrow(end.position - path_.start.position);
        path_.turn = rotation_vector(end.rotation * conjugate(path_.start.rotation));
        return true;
    }

    [[nodiscard]] bool is_swept_too(Index other) const {
        const std::vector<Index>& fast = step_.scratch.benches[0].fast;
        return state_.is_dynamic(other) && state_.forms[other].ccd &&
               std::binary_search(fast.begin(), fast.end(), other);
    }

    const Step& step_;
    const State& state_;
    Index body_;
    const Form& form_;
    Path path_;
    bool turn_known_ = false;  ///< Most fast bodies are near nothing, and never need it.
    std::pair<float, Index> first_{1.0f, none};
    float kept_spin_ = 1;
};

/// A fast body is also a danger to slow ones: a kinematic body to all, a dynamic one to `ccd` ones.
void add_victims(const Step& step, std::vector<Index>& fast) {
    const State& state = step.state;
    const std::size_t count = fast.size();
    for (std::size_t i = 0; i < count; ++i) {
        const Index body = fast[i];
        const bool dynamic = state.is_dynamic(body);
        if (dynamic && state.ccd_bodies == 0) continue;

        state.for_each_pair(body, [&](Index pair) {
            const Index other = state.pairs[pair].other(body);
            const Form& form = state.forms[other];
            if (form.type != BodyType::dynamic || form.sensor) return;
            if (kept_apart(state, state.pairs[pair])) return;
            if (dynamic ? form.ccd : outran(step, body, other)) fast.push_back(other);
        });
    }
    // `is_swept_too` searches the list.
    if (fast.size() > count || state.ccd_bodies > 0) {
        std::sort(fast.begin(), fast.end());
        fast.erase(std::unique(fast.begin(), fast.end()), fast.end());
    }
    std::erase_if(fast, [&](Index body) { return !state.is_dynamic(body); });
}

}  // namespace

void stop_tunnelling(const Step& step) {
    State& state = step.state;
    Scratch& scratch = step.scratch;
    std::vector<Index>& fast = step.gathered(&Bench::fast);
    add_victims(step, fast);
    scratch.crew.share(size_of(fast), 16, [&](Index begin, Index end, unsigned seat) {
        for (const Index body : std::span(fast).subspan(begin, end - begin)) {
            if (const std::optional<Bench::Impact> impact = Sweeper(step, body).run()) {
                scratch.benches[seat].impacts.push_back(*impact);
            }
        }
    });
    fast.clear();

    std::vector<Bench::Impact>& impacts = step.merged(
        &Bench::impacts, [](const auto& one, const auto& other) { return one.body < other.body; });
    for (const Bench::Impact& impact : impacts) {
        Motion& motion = state.motions[impact.body];
        scratch.trails[impact.body].moved += narrow(impact.centre.position - motion.position);
        motion.position = impact.centre.position;
        motion.angular_velocity = impact.angular_velocity;
        if (state.forms[impact.body].extent.turn_radius > 0)
            motion.rotation = impact.centre.rotation;
        if (!state.paces[impact.body].awake) wake(state, impact.body);
        state.paces[impact.body].still_time = 0;
        touch(state, impact.body);
        forget_forecast(state, impact.body);
    }
    impacts.clear();
}

}  // namespace fulcrum::physics
