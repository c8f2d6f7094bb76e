#include "physics/state/contact_patch.hpp"
#include "physics/step/sweeps/sweeps.hpp"

namespace fulcrum::physics {
namespace {

class HitSearch {
public:
    HitSearch(const Step& step, Index body, float now)
        : step_(step),
          state_(step.state),
          body_(body),
          collidable_(state_.collidables[body]),
          now_(now) {}

    std::optional<SweepHit> run() {
        const Aabb box = reach_of(
            collidable_, is_redirected(body_) ? course() : unturned_course_of(step_, body_), now_);
        state_.obstacles.search(box, [&](Index other) { try_against(other); });
        // No contact has looked along a course that a hit has changed, so it meets every body.
        if (is_redirected(body_) || state_.ccd_bodies > 0) {
            const bool meets_all = is_redirected(body_) || collidable_.ccd || was_shot();
            state_.movers.search(box, [&](Index other) {
                if (meets_all || state_.collidables[other].ccd) try_against(other);
            });
        }
        return first_;
    }

private:
    [[nodiscard]] bool is_redirected(Index body) const {
        return step_.scratch.sweeps.course_of[body] != none;
    }

    /// Whether a `ccd` body has knocked it far off the course that was forecast.
    [[nodiscard]] bool was_shot() const {
        if (state_.activities[body_].surprise <= collidable_.extent.inner_radius) return false;
        bool shot = false;
        state_.for_each_pair(body_, [&](Index index) {
            const Pair& pair = state_.pairs[index];
            shot |= pair.first_contact != none && state_.collidables[pair.other(body_)].ccd;
        });
        return shot;
    }

    const Course& course() {
        if (!course_) course_ = course_of(step_, body_);
        return *course_;
    }

    [[nodiscard]] bool is_crowded(Index body) const {
        return state_.bodies[body].pair_count > tuning::pairs_per_hit;
    }

    /// Whether their centres are nearer than either is thick, as when a crowd is made on one spot.
    bool lies_inside(Index other) {
        const Course theirs = course_of(step_, other);
        const float reach = swept_thickness(collidable_, state_.collidables[other]);
        return length(course().at(now_).position - theirs.at(now_).position) < reach;
    }

    [[nodiscard]] bool may_meet(Index other, Index pair) const {
        if (pair == none) return !joint_forbids(state_, body_, other);
        if (state_.pairs[pair].muted || state_.pairs[pair].yields) return false;
        return is_redirected(body_) || is_redirected(other) ||
               !kept_apart(state_, state_.pairs[pair]);
    }

    [[nodiscard]] bool is_deeper_than(float depth, Index pair) const {
        bool deeper = false;
        if (pair == none) return deeper;
        state_.for_each_contact(pair, [&](Index contact) {
            const int count = state_.contact_nodes[contact].count;
            deeper |= least_separation(state_.contacts[contact], count) < -depth;
        });
        return deeper;
    }

    /// Whether a body that is deep in an obstacle is doing little but being pushed out of it. It
    /// crosses the edges of triangles as it rises, and stopping it there would keep it in.
    bool is_emerging(Index pair, float tolerated) {
        if (pair == none || is_redirected(body_)) return false;
        const Course& own = course();
        bool emerging = false, sinking = false;
        state_.for_each_contact(pair, [&](Index index) {
            const Contact& contact = state_.contacts[index];
            const float depth = -least_separation(contact, state_.contact_nodes[index].count);
            if (depth <= tolerated) return;
            const float rise = -dot(own.moved, contact.normal);
            const float aside = length(own.moved + contact.normal * rise) +
                                length(own.turn) * collidable_.extent.turn_radius;
            emerging |= aside < depth + rise;
            sinking |= rise <= 0;
        });
        return emerging && !sinking;
    }

    void try_against(Index other) {
        const Collidable& collidable = state_.collidables[other];
        if (other == body_ || collidable.sensor || !can_meet(collidable_.reach, collidable.reach))
            return;
        // Finding a pair walks a list, which in a crowd takes longer than the sweep that it may
        // save.
        const bool crowd = state_.is_dynamic(other) && is_crowded(body_) && is_crowded(other);
        if (crowd && lies_inside(other)) return;
        const Index pair = crowd ? none : find_pair(state_, body_, other);
        if (!may_meet(other, pair)) return;
        const Course& own = course();
        const Course theirs = course_of(step_, other);
        if (other == own.crushed_by) return;
        if (own.stopped() && (!state_.is_dynamic(other) || theirs.stopped())) return;
        if (own.linkage != none && own.linkage == theirs.linkage) return;

        float from = now_;
        for (const float to :
             {std::min(own.bend, theirs.bend), std::max(own.bend, theirs.bend), 1.0f}) {
            if (to <= from) continue;
            if (const std::optional<float> share = share_before_hit(theirs, pair, from, to)) {
                const float time = std::min(from + *share * (to - from), tuning::latest_hit);
                const SweepHit hit{time, body_, other, own.version, theirs.version};
                if (!first_ || hit < *first_) first_ = hit;
                return;
            }
            from = to;
        }
    }

    /// Of a stretch of time in which neither course bends. A shallow overlap is left to the
    /// contacts. One that would be deep is met as it begins, and ever sooner, so that many hits do
    /// not add up to a deep one.
    std::optional<float> share_before_hit(const Course& theirs, Index pair, float from, float to) {
        const Collidable& collidable = state_.collidables[theirs.body];
        const auto [a, origin_a] = sweep_along(collidable_, course(), from, to);
        const auto [b, origin_b] = sweep_along(collidable, theirs, from, to);
        const Vec3 offset = narrow(origin_b - origin_a);
        const float tolerated = tuning::tolerated_depth * swept_thickness(collidable_, collidable);
        const bool dynamic = collidable.type == BodyType::dynamic;
        const bool still = !dynamic && step_.scratch.spans[theirs.body] == 0;
        if (still && is_emerging(pair, tolerated)) return centre_crossing(a, b.placed, offset);

        const std::optional<float> deep = time_of_impact(a, b, offset, tolerated);
        if (deep ||
            (dynamic && (collidable_.ccd || collidable.ccd) && is_deeper_than(tolerated, pair))) {
            const float depth = tuning::hit_depth *
                                std::min(collidable_.margin, collidable.margin) /
                                static_cast<float>(1 + std::max(course().hits, theirs.hits));
            const std::optional<float> sooner = time_of_impact(a, b, offset, depth);
            return sooner ? std::min(*sooner, deep.value_or(1)) : deep;
        }
        return still ? centre_crossing(a, b.placed, offset) : std::nullopt;
    }

    /// With where the shape's origin starts.
    static std::pair<Sweep, DVec3> sweep_along(const Collidable& collidable, const Course& course,
                                               float from, float to) {
        const Pose centre = course.at(from);
        const Pose pose =
            shape_pose(collidable, {.rotation = centre.rotation, .position = centre.position});
        return {{{&collidable.shape, pose.rotation, collidable.filter},
                 collidable.centre,
                 (from < course.bend ? course.moved_before : course.moved) * (to - from),
                 course.round ? Vec3{} : course.turn * (to - from)},
                pose.position};
    }

    /// A piece that is sunk and spinning can work its way through without ever getting deeper.
    [[nodiscard]] std::optional<float> centre_crossing(const Sweep& own, const Placed& obstacle,
                                                       Vec3 offset) const {
        if (state_.bodies[body_].own_centre ||
            std::holds_alternative<Compound>(collidable_.shape) ||
            std::holds_alternative<Compound>(*obstacle.shape))
            return std::nullopt;
        const Vec3 centre = rotate(own.placed.rotation, own.pivot) - offset;
        const std::optional<ShapeHit> hit =
            cast_ray(obstacle, centre, own.translation, collidable_.filter.mask);
        return hit ? std::optional(hit->fraction / 2) : std::nullopt;
    }

    const Step& step_;
    const State& state_;
    Index body_;
    const Collidable& collidable_;
    float now_;
    std::optional<Course> course_;
    std::optional<SweepHit> first_;
};

}  // namespace

bool kept_apart(const State& state, const Pair& pair) {
    if (pair.active == none || pair.sensor || pair.first_contact != none) return false;
    const auto [a, b] = pair.bodies;
    return state.active[pair.active].slack >
           state.activities[a].surprise + state.activities[b].surprise;
}

std::optional<SweepHit> next_hit(const Step& step, Index body, float now) {
    return HitSearch(step, body, now).run();
}

}  // namespace fulcrum::physics
