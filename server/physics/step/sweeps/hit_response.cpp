// One law of impact is applied twice: to the courses, which says where the bodies end the step, and
// to the velocities that they leave it with.
#include "physics/state/body_setup.hpp"
#include "physics/state/contact_patch.hpp"
#include "physics/state/field_search.hpp"
#include "physics/step/sweeps/impact.hpp"
#include "physics/step/sweeps/sweeps.hpp"

namespace fulcrum::physics {
namespace {

class HitResponse {
public:
    HitResponse(const Step& step, const SweepHit& hit)
        : step_(step), state_(step.state), memory_(step.scratch.sweeps), now_(hit.time) {
        memory_.redirected.clear();
        const bool first = memory_.course_of[hit.body] == none;
        enter(a_, hit.body);
        enter(b_, hit.other);
        // A linkage that is stiffened as the step begins would meet the same hit in the next, and
        // hang there for ever as it gathered speed.
        if (first && a_.linkage && !b_.dynamic && now_ < tuning::stalling_hit)
            calm_linkage(step, *a_.linkage);
        // Only now are both kept, so that neither moves in memory any more.
        for (Side* side : {&a_, &b_}) {
            side->course = side->dynamic ? &kept_course(step, side->body) : &obstacle_;
        }
    }

    void run() {
        find_points();
        if (count_ > 0 && is_crushed()) {
            a_.course->crushed_by = b_.body;
            return;
        }
        if (count_ > 0 && !b_.dynamic) run_conveyor();
        ImpactBody a = as_it_leaves(a_), b = as_it_leaves(b_);
        if (closing_speed(points(), a, b) <= tuning::min_bounce_speed || a_.linkage || b_.linkage) {
            for (ImpactPoint& point : points()) point.restitution = 0;
        }
        const double energy_owed = change_courses();
        const double impulse = resolve_impact(points(), a, b, energy_owed);
        a_.course->velocity = narrow(a.velocity), a_.course->spin = narrow(a.spin);
        b_.course->velocity = narrow(b.velocity), b_.course->spin = narrow(b.spin);
        if (impulse > 0) note_strike(impulse);
    }

private:
    struct Side {
        Index body = none;
        bool dynamic = false;
        std::optional<Linkage> linkage;
        Course* course = nullptr;
    };

    std::span<ImpactPoint> points() { return std::span(points_).first(count_); }

    void enter(Side& side, Index body) {
        side.body = body;
        side.dynamic = state_.is_dynamic(body);
        if (!side.dynamic) {
            obstacle_ = course_of(step_, body);
            obstacle_.advance_to(now_);
        } else if (state_.bodies[body].first_joint != none) {
            side.linkage = stiffen_linkage(step_, body, now_);
        } else {
            Course& course = kept_course(step_, body);
            course.advance_to(now_);
            course.hits += 1 + state_.bodies[body].pair_count / tuning::pairs_per_hit;
            if (course.hits > tuning::max_turning_hits && !course.round) stop_turning(course);
            memory_.redirected.push_back(body);
        }
    }

    static void stop_turning(Course& course) { course.turn = {}, course.may_turn = false; }

    void find_points() {
        const Collidable &collidable_a = state_.collidables[a_.body],
                         &collidable_b = state_.collidables[b_.body];
        const auto place = [](const Collidable& collidable, const Pose& centre) {
            return shape_pose(collidable,
                              {.rotation = centre.rotation, .position = centre.position});
        };
        const Pose a = place(collidable_a, a_.course->pose),
                   b = place(collidable_b, b_.course->pose);
        const PairView view{.query = {.a = {&collidable_a.shape, a.rotation, collidable_a.filter},
                                      .b = {&collidable_b.shape, b.rotation, collidable_b.filter},
                                      .offset = narrow(b.position - a.position),
                                      .margin = std::min(collidable_a.margin, collidable_b.margin)},
                            .centre_a = narrow(a_.course->pose.position - a.position),
                            .centre_b = narrow(b_.course->pose.position - a.position),
                            .collidable_a = &collidable_a,
                            .collidable_b = &collidable_b};
        CollisionCache cache;
        ContactSet& set = step_.scratch.per_thread[0].manifolds;
        find_contacts(view.query, cache, set);
        for (const Manifold& manifold : std::span(set.manifolds).first(set.count))
            add_points(view, manifold);
    }

    /// The middle of a patch goes first. For a flat hit it is the whole answer, and gives no spin.
    void add_points(const PairView& view, const Manifold& manifold) {
        Contact contact;
        make_contact(view, manifold, contact);
        const auto point_at = [&](Vec3 position) {
            return ImpactPoint{widen(manifold.normal), widen(position - view.centre_a),
                               widen(position - view.centre_b), contact.friction,
                               contact.restitution};
        };
        const std::size_t first = count_;
        Vec3 sum;
        for (const ManifoldPoint& point : std::span(manifold.points).first(manifold.count)) {
            if (point.separation > tuning::hit_depth * view.query.margin) continue;
            points_[count_++] = point_at(point.position);
            sum += point.position;
        }
        if (count_ - first < 2) return;
        points_[count_] = point_at(sum / static_cast<float>(count_ - first));
        std::swap(points_[first], points_[count_++]);
    }

    /// Whether an obstacle will come further than there is room for, before another behind the
    /// body.
    [[nodiscard]] bool is_crushed() const {
        const Course& own = *a_.course;
        const Vec3 push = -narrow(points_[0].normal);
        if (b_.dynamic || dot(push, own.backing) > -tuning::opposed_cosine) return false;
        const Vec3 surface = obstacle_.moved + cross(obstacle_.turn, narrow(points_[0].arm_b));
        const float room = dot(narrow(own.pose.position - own.backed_at), own.backing);
        return dot(surface, push) * (1 - now_) > std::max(room, 0.0f);
    }

    /// To what strikes it, a conveyor is an obstacle that moves along its surface.
    void run_conveyor() {
        const Vec3 normal = narrow(points_[0].normal), whole = surface_velocity(state_, b_.body);
        const Vec3 along = whole - normal * dot(whole, normal);
        obstacle_.velocity += along;
        obstacle_.moved +=
            along * (state_.steps.length * static_cast<float>(step_.scratch.spans[a_.body]));
    }

    [[nodiscard]] ImpactBody as_it_leaves(const Side& side) const {
        const Course& course = *side.course;
        if (!side.dynamic) return {widen(course.velocity), widen(course.spin)};
        const Dynamics& dynamics = state_.dynamics[side.body];
        return {widen(course.velocity), widen(course.spin), widen(dynamics.inverse_mass),
                inverse_inertia(dynamics, course.pose.rotation)};
    }

    /// With its course in place of its velocity.
    [[nodiscard]] ImpactBody as_it_goes(const Side& side) const {
        const Course& course = *side.course;
        ImpactBody body{widen(course.moved), widen(course.turn)};
        if (!side.dynamic || course.stopped()) return body;
        if (side.linkage) {
            // A kinematic body cannot be stopped, so it is the anchor that must give.
            const bool gives =
                !side.linkage->anchored || state_.types[b_.body] == BodyType::kinematic;
            if (gives) body.inverse_mass = widen(side.linkage->inverse_mass);
            return body;
        }
        const ImpactBody free = as_it_leaves(side);
        body.inverse_mass = free.inverse_mass;
        if (course.may_turn) body.inverse_inertia = free.inverse_inertia;
        return body;
    }

    /// Returns the potential energy, in J, that the new ends have above the old ones.
    double change_courses() {
        ImpactBody a = as_it_goes(a_), b = as_it_goes(b_);
        if (resolve_impact(points(), a, b) <= 0) {
            give_way(a_), give_way(b_);
            return 0;
        }
        const Vec3 normal = narrow(hardest().normal);
        note_backing(a_, b_, -normal), note_backing(b_, a_, normal);
        return steer(a_, a) + steer(b_, b);
    }

    /// No point closes, so it is a later turn that leads in, or else a lock that forbids the
    /// answer.
    static void give_way(const Side& side) {
        if (!side.dynamic || side.linkage) return;
        Course& course = *side.course;
        course.may_turn ? stop_turning(course) : course.stop();
    }

    static void note_backing(const Side& side, const Side& other, Vec3 push) {
        if (other.dynamic && dot(other.course->backing, push) < tuning::opposed_cosine) return;
        side.course->backing = push;
        side.course->backed_at = side.course->pose.position;
    }

    double steer(const Side& side, const ImpactBody& after) {
        if (!side.dynamic) return 0;
        const Vec3 change = narrow(after.velocity) - side.course->moved;
        if (side.linkage) {
            for (Index i = side.linkage->first; i < side.linkage->end; ++i)
                kept_course(step_, memory_.redirected[i]).moved += change;
            return 0;
        }
        side.course->moved = narrow(after.velocity), side.course->turn = narrow(after.spin);
        const Body& body = state_.bodies[side.body];
        return -double{body.mass} * body.gravity_scale *
               dot(gravity_round(state_, side.body), change) * (1 - now_);
    }

    const ImpactPoint& hardest() {
        return *std::ranges::max_element(points(), {}, &ImpactPoint::push);
    }

    void note_strike(double impulse) {
        const ImpactPoint& point = hardest();
        memory_.strikes.push_back({a_.body, b_.body, a_.course->pose.position + point.arm_a,
                                   narrow(point.normal), static_cast<float>(impulse)});
    }

    const Step& step_;
    const State& state_;
    SweepMemory& memory_;
    float now_;
    Side a_, b_;
    Course obstacle_;
    std::array<ImpactPoint, std::size_t{5} * max_manifolds> points_;
    std::size_t count_ = 0;
};

}  // namespace

void respond_to(const Step& step, const SweepHit& hit) {
    HitResponse(step, hit).run();
}

}  // namespace fulcrum::physics
