// A mesh or a height field has no inside, and its contacts push a body to whichever side its centre
// is on. So a body that is put under the ground is lifted on to it, before its first step.
#include <utility>

#include "physics/state/body_setup.hpp"
#include "physics/state/field_search.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

struct Obstacle {
    Index body = none;
    float distance = 0;  ///< m
    ShapeHit hit;
};

class Lifter {
public:
    explicit Lifter(const Step& step) : state_(step.state), members_(step.scratch.indices) {}

    /// Lifts a body with all that is joined to it, unless something holds them in place.
    void lift_linkage(Index body) {
        gravity_ = gravity_round(state_, body);
        up_ = length(gravity_) > 1e-6f ? -normalize(gravity_) : Vec3{0, 1, 0};
        members_.assign(1, body);
        bool held = false;
        float lift = 0;
        // Each is unmarked as it is listed, so all of a linkage must have been marked.
        state_.activities[body].placed = false;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const Index member = members_[i];
            held |= unlocked(up_, state_.bodies[member].lock_position) != up_;
            state_.for_each_joint(member, [&](Index joint) {
                const Index other = state_.joints[joint].other(member);
                if (!state_.is_dynamic(other)) return void(held = true);
                if (std::exchange(state_.activities[other].placed, false))
                    members_.push_back(other);
            });
            if (!held) lift = std::max(lift, lift_needed(member));
        }
        if (held || lift == 0) return;
        for (const Index member : members_) {
            state_.motions[member].position += widen(up_ * lift);
            wake(state_, member);
            touch(state_, member);
            forget_forecast(state_, member);
        }
    }

private:
    /// m. Each collider of a compound counts, as one under the surface would hang from it.
    [[nodiscard]] float lift_needed(Index body) const {
        const Collidable& collidable = state_.collidables[body];
        if (collidable.sensor) return 0;
        const Pose pose = shape_pose(state_, body);
        float lift = 0;
        const auto look_at = [&](const Shape& shape, const Pose& place, Filter filter) {
            const Vec3 middle = rotate(place.rotation, shape_mass(shape).centre_of_mass);
            const DVec3 centre = place.position + widen(middle);
            const std::optional<Obstacle> above = first_obstacle(centre, up_, filter);
            if (!above || !has_triangles(state_.collidables[above->body].shape)) return;
            const float height = height_of(shape, place.rotation, middle);
            // A triangle that faces down is a ceiling, unless there is no floor to go with it.
            const bool buried = above->hit.from_behind
                                    ? above->distance < height / 2 ||
                                          is_within_hills(above->body, centre) ||
                                          would_fall(body, centre, filter)
                                    : above->distance < height && would_fall(body, centre, filter);
            if (buried) lift = std::max(lift, lift_to_clear(body, *above));
        };
        const auto* compound = std::get_if<Compound>(&collidable.shape);
        if (compound == nullptr) return look_at(collidable.shape, pose, collidable.filter), lift;
        for (const Collider& child : compound->children()) {
            look_at(child.shape,
                    {pose.position + widen(rotate(pose.rotation, child.position)),
                     pose.rotation * child.rotation},
                    child.filter.value_or(collidable.filter));
        }
        return lift;
    }

    /// How far a collider reaches above its `middle`.
    [[nodiscard]] float height_of(const Shape& shape, Quat rotation, Vec3 middle) const {
        const Vec3 tangent = tangent_of(up_);
        const Quat up_to_z = conjugate(from_matrix({tangent, cross(up_, tangent), up_}));
        return shape_bounds(shape, up_to_z * rotation).max.z - dot(middle, up_);
    }

    [[nodiscard]] bool is_within_hills(Index ground, const DVec3& point) const {
        const Shape& shape = state_.collidables[ground].shape;
        if (!std::holds_alternative<HeightField>(shape)) return false;
        const Pose pose = shape_pose(state_, ground);
        return unrotate(pose.rotation, narrow(point - pose.position)).y >=
               shape_bounds(shape).min.y;
    }

    /// With a floor beneath it, a body may be meant to be where it is: in a cellar, or on a storey.
    [[nodiscard]] bool would_fall(Index body, const DVec3& point, Filter filter) const {
        return dot(gravity_, up_) * state_.bodies[body].gravity_scale < 0 &&
               !first_obstacle(point, -up_, filter);
    }

    [[nodiscard]] std::optional<Obstacle> first_obstacle(const DVec3& from, Vec3 way,
                                                         Filter filter) const {
        std::optional<Obstacle> first;
        float fraction = 1;
        const Vec3 ray = way * tuning::max_burial_depth;
        state_.obstacles.search_along(bounds::placed({}, from), ray, fraction, [&](Index body) {
            const Collidable& collidable = state_.collidables[body];
            if (collidable.sensor || !can_meet(filter, collidable.reach)) return;
            const Pose pose = shape_pose(state_, body);
            const std::optional<ShapeHit> hit =
                cast_ray({&collidable.shape, pose.rotation, collidable.filter},
                         narrow(from - pose.position), ray, filter.mask);
            if (!hit ||
                (first && std::pair(hit->fraction, body) > std::pair(fraction, first->body)))
                return;
            fraction = hit->fraction;
            first = {body, fraction * tuning::max_burial_depth, *hit};
        });
        return first;
    }

    /// Goes up in strides from where the collider's centre meets the surface, and then bisects.
    [[nodiscard]] float lift_to_clear(Index body, const Obstacle& ground) const {
        const Collidable &collidable = state_.collidables[body],
                         &surface = state_.collidables[ground.body];
        const Pose pose = shape_pose(state_, body), place = shape_pose(state_, ground.body);
        const auto is_sunk = [&](float lift) {
            return overlaps({&surface.shape, place.rotation, surface.filter},
                            {&collidable.shape, pose.rotation, collidable.filter},
                            narrow(pose.position - place.position) + up_ * lift);
        };
        float stride = collidable.extent.outer_radius / 4, lift = ground.distance + stride;
        for (int strides = 1; is_sunk(lift); ++strides, lift += stride) {
            if (strides == 16) return ground.distance + collidable.extent.inner_radius;
        }
        while ((stride /= 2) > collidable.margin / 16) {
            if (!is_sunk(lift - stride)) lift -= stride;
        }
        return lift;
    }

    State& state_;
    std::vector<Index>& members_;
    Vec3 gravity_, up_;  ///< Of the body in hand.
};

/// Marks the bodies in the box of a surface that has been placed, and all that is joined to any
/// marked body. Returns them in order.
std::vector<Index>& list_placed(const Step& step) {
    State& state = step.state;
    std::vector<Index>& placed = step.scratch.listed;
    placed.clear();
    const auto mark = [&](Index body) {
        if (state.is_dynamic(body) && !std::exchange(state.activities[body].placed, true))
            placed.push_back(body);
    };
    for (const Index body : state.touched) {
        if (state.activities[body].placed && state.is_dynamic(body)) placed.push_back(body);
    }
    for (const Index body : state.touched) {
        if (state.is_dynamic(body) || !std::exchange(state.activities[body].placed, false))
            continue;
        if (state.bodies[body].alive && has_triangles(state.collidables[body].shape))
            state.movers.search(state.proxies[body].box, mark);
    }
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const Index body = placed[i];
        state.for_each_joint(body, [&](Index joint) { mark(state.joints[joint].other(body)); });
    }
    std::sort(placed.begin(), placed.end());
    return placed;
}

}  // namespace

void lift_buried_bodies(const Step& step) {
    State& state = step.state;
    if (state.surface_bodies == 0) {
        for (const Index body : state.touched) state.activities[body].placed = false;
        return;
    }
    Lifter lifter(step);
    for (const Index body : list_placed(step)) {
        if (state.activities[body].placed) lifter.lift_linkage(body);
    }
}

}  // namespace fulcrum::physics
