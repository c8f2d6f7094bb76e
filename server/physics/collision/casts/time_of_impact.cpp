// Conservative advancement, in the frame of the larger shape, where its pieces stand still.
//
// Two pieces are never deeper in each other than they are along any one axis. So each step takes
// the present normal, bounds from below how the separation along it can change, and moves on to
// the time at which that bound would reach the depth allowed. Time runs from 0 to 1.
#include <fulcrum/physics/shape_traits.hpp>

#include "physics/collision/convex/gap.hpp"
#include "physics/collision/convex/parts.hpp"
#include "physics/collision/convex/triangle_run.hpp"

namespace fulcrum::physics {

namespace {

constexpr int max_steps = 64;
constexpr float min_depth = 1e-5f;  // m
/// A piece has arrived when it has no more than this share of the depth left to go.
constexpr float arrival_share = 0.2f;

/// Any piece may sink by this share of the depth, so that rounding never holds one still.
constexpr float least_depth_share = 0.02f;

Vec3 effective_turn(const Sweep& sweep) {
    const bool unchanged =
        std::holds_alternative<Sphere>(*sweep.placed.shape) && sweep.pivot == Vec3{};
    return unchanged ? Vec3{} : sweep.turn;
}

/// How one shape moves in the frame of another.
class RelativeMotion {
public:
    struct Moment {
        Part mover;
        Vec3 velocity;  ///< Of its pivot.
        Vec3 spin;
    };

    RelativeMotion(const Sweep& frame, const Sweep& mover, Vec3 offset)
        : frame_(frame),
          mover_(mover),
          frame_turn_(effective_turn(frame)),
          mover_turn_(effective_turn(mover)),
          arm_(offset + rotate(mover.placed.rotation, mover.pivot) -
               rotate(frame.placed.rotation, frame.pivot)),
          velocity_(mover.translation - frame.translation),
          frame_rate_(length(frame_turn_)) {}

    [[nodiscard]] Moment at(float time) const {
        const auto turned = [&](Vec3 turn, Quat start) {
            return time == 0 || turn == Vec3{} ? start : from_rotation_vector(turn * time) * start;
        };
        const Quat back = conjugate(turned(frame_turn_, frame_.placed.rotation));
        const Quat rotation = back * turned(mover_turn_, mover_.placed.rotation);
        const Vec3 arm = arm_ + velocity_ * time;
        const Vec3 position = frame_.pivot + rotate(back, arm) - rotate(rotation, mover_.pivot);
        return {{mover_.placed.shape, position, rotation, mover_.placed.filter},
                rotate(back, velocity_ - cross(frame_turn_, arm)),
                rotate(back, mover_turn_ - frame_turn_)};
    }

    /// A bound on the pivot's acceleration: the Coriolis and centrifugal terms.
    [[nodiscard]] float pivot_acceleration() const {
        if (frame_rate_ == 0) return 0;
        const float speed = length(velocity_);
        return frame_rate_ * (2 * speed + frame_rate_ * (length(arm_) + speed));
    }
    [[nodiscard]] float frame_rate() const { return frame_rate_; }
    [[nodiscard]] const Sweep& mover() const { return mover_; }
    [[nodiscard]] Vec3 mover_turn() const { return mover_turn_; }

private:
    const Sweep& frame_;
    const Sweep& mover_;
    Vec3 frame_turn_, mover_turn_;
    Vec3 arm_, velocity_;  ///< From pivot to pivot, in world axes.
    float frame_rate_;
};

/// One convex collider of the moving shape, against the pieces of one collider of the other.
class Flight {
public:
    using Moment = RelativeMotion::Moment;

    /// `own` is the collider in its shape's frame, and `target` is in the frame of the motion.
    Flight(const RelativeMotion& motion, const std::array<Moment, 2>& ends, const Part& own,
           const Part& target)
        : motion_(motion),
          own_(own),
          target_(target),
          start_(place(ends[0])),
          end_(place(ends[1])) {
        const Convex piece = own.convex();
        const bool round = rolls(piece);
        arm_ = length(piece.origin - motion.mover().pivot);
        core_ = piece.kind == Kind::hull
                    ? piece.reach
                    : length(Vec3{piece.half.x, piece.half.y, round ? 0 : piece.half.z});
        // A turn about its own axis does not change a round piece.
        const Vec3 axis = rotate(motion.mover().placed.rotation, piece.basis.y);
        wobble_ = round ? length(cross(motion.mover_turn(), axis)) + motion.frame_rate() : far_away;
        const float rate = length(motion.mover_turn()) + motion.frame_rate();
        pivot_acceleration_ = motion.pivot_acceleration();
        acceleration_ = pivot_acceleration_ + rate * rate * (arm_ + core_);
    }

    /// In the target's frame.
    [[nodiscard]] Aabb bounds() const {
        return inflated(joined(bounds_at(start_), bounds_at(end_)), deviation());
    }

    [[nodiscard]] const Vec3& origin() const { return start_.piece.origin; }

    /// Whether it never sinks far enough for an impact under a roof, which is measured from
    /// `origin`.
    [[nodiscard]] bool stays_over(const Roof& roof, float depth) const {
        const auto height = [&](const Convex& piece) {
            return dot(roof.up, piece.origin - origin()) - extent_along(piece, -roof.up);
        };
        const float lowest = lesser(height(start_.piece), height(end_.piece)) - deviation();
        return roof.level - lowest < (1 - arrival_share) * lesser(depth, start_.piece.inner / 2);
    }

    /// The time of impact with `other`, if that is before `limit`.
    [[nodiscard]] std::optional<float> impact(const Convex& other, float depth, float limit) const {
        if (other.kind == Kind::triangle && clears_plane(other, depth, limit)) return std::nullopt;
        CollisionCache cache;
        Gap gap = measure(other, start_.piece, far_away, cache);
        if (gap.distance < 0) depth = short_of_middle(other, -gap.distance, depth);
        const float floor = lesser(gap.distance, 0) - depth;
        float time = 0;
        State now = start_;
        for (int step = 0; step < max_steps; ++step) {
            const float room = gap.distance - floor;
            if (room <= 0) return time;
            const float next = time + safe_span(now, time, other, gap.normal, gap.distance, room);
            if (next >= limit) return std::nullopt;
            if (room <= arrival_share * depth) return time;
            time = next;
            now = place(motion_.at(time));
            gap = measure(other, now.piece, far_away, cache);
        }
        return time;
    }

private:
    struct State {
        Part part;
        Convex piece;
        Vec3 velocity, spin;
    };

    static Aabb bounds_at(const State& state) {
        return moved(bounds_of(state.piece), state.piece.origin);
    }

    /// No point strays from its chord by more than an eighth of its greatest acceleration.
    [[nodiscard]] float deviation() const {
        return lesser(acceleration_ / 8, pivot_acceleration_ / 8 + 2 * (arm_ + core_));
    }

    [[nodiscard]] State place(const Moment& moment) const {
        const Part& body = moment.mover;
        const Part part = Part{own_.shape, body.position + rotate(body.rotation, own_.position),
                               body.rotation * own_.rotation}
                              .seen_from(target_);
        return {part, part.convex(), unrotate(target_.rotation, moment.velocity),
                unrotate(target_.rotation, moment.spin)};
    }

    static float separation(const Convex& other, const Convex& piece, Vec3 normal) {
        return dot(normal, piece.origin - other.origin) - extent_along(other, normal) -
               extent_along(piece, -normal);
    }

    /// A piece can pass through another without ever being deeper than their inner radii together.
    /// So one that is already `sunk` may go only half of the rest of the way to that depth.
    [[nodiscard]] float short_of_middle(const Convex& other, float sunk, float depth) const {
        const float through = start_.piece.inner + (other.kind == Kind::triangle ? 0 : other.inner);
        return clamped((through - sunk) / 2, least_depth_share * depth, depth);
    }

    /// A piece that slides on a surface is as deep in the plane of the next triangle as in this
    /// one, and that is no impact.
    [[nodiscard]] bool clears_plane(const Convex& triangle, float depth, float limit) const {
        const Vec3 front = triangle_normal(triangle.basis);
        const bool behind =
            dot(front, start_.piece.origin - triangle.origin - triangle.basis.x) < 0;
        const Vec3 normal = behind ? -front : front;
        const float distance = separation(triangle, start_.piece, normal);
        const float sunk = clamped(-distance, 0, start_.piece.inner / 2);
        const float room = distance + sunk + short_of_middle(triangle, sunk, depth);
        return room > 0 && safe_span(start_, 0, triangle, normal, distance, room) >= limit;
    }

    /// How long the separation along `normal`, now `distance`, takes at least to fall by `room`.
    [[nodiscard]] float safe_span(const State& now, float time, const Convex& other, Vec3 normal,
                                  float distance, float room) const {
        // From the present speeds: it falls by at most  speed t + pivot_acceleration t^2 / 2.
        const float spin = length(now.spin);
        const float tilt =
            lesser(spin, length(cross(now.spin, normal)) + spin * motion_.frame_rate());
        const float speed = tilt * arm_ + lesser(tilt, wobble_) * core_ - dot(normal, now.velocity);
        const float left = 1 - time;
        if ((speed + pivot_acceleration_ * left / 2) * left < room) return far_away;
        const float by_speed =
            2 * room / (speed + std::sqrt(speed * speed + 2 * pivot_acceleration_ * room));

        // From where it is a little later: it stays above the chord, less
        // acceleration t (span - t) / 2. The span is one over which that is at most half the room.
        const bool to_end = acceleration_ * left * left <= 4 * room;
        const float span = to_end ? left : 2 * std::sqrt(room / acceleration_);
        if (span <= by_speed) return by_speed;
        const Convex later = to_end ? end_.piece : place(motion_.at(time + span)).piece;
        const float fall = distance - separation(other, later, normal);
        const float slope = fall / span + acceleration_ * span / 2;
        const float discriminant = slope * slope - 2 * acceleration_ * room;
        const float by_chord = slope > 0 && discriminant >= 0
                                   ? 2 * room / (slope + std::sqrt(discriminant))
                                   : far_away;
        return greater(by_speed, to_end ? by_chord : lesser(by_chord, span));
    }

    const RelativeMotion& motion_;
    const Part& own_;
    const Part& target_;
    State start_, end_;
    float arm_ = 0;     ///< m, from the pivot to the piece's centre
    float core_ = 0;    ///< m, from there to the farthest point of its core
    float wobble_ = 0;  ///< rad; a bound on the turn that changes the piece's outline
    float pivot_acceleration_ = 0, acceleration_ = 0;  ///< m; bounds, the latter for every point
};

/// How badly a shape would do as the one that moves.
float bulk(const Shape& shape) {
    if (!is_solid(shape)) return far_away;
    const auto* compound = std::get_if<Compound>(&shape);
    if (compound == nullptr) return make_convex(shape, {}, {}).reach;
    const Aabb& box = compound->data().tree.bounds();
    return rough_length(box.max - box.min) / 2;
}

std::optional<float> first_impact(const Sweep& frame, const Sweep& mover, Vec3 offset,
                                  float depth) {
    if (!is_solid(*mover.placed.shape)) return std::nullopt;
    const RelativeMotion motion(frame, mover, offset);
    const std::array ends{motion.at(0), motion.at(1)};
    const Part whole{frame.placed.shape, {}, {}, frame.placed.filter};
    std::optional<float> first;
    for_each_collider({mover.placed.shape, {}, {}, mover.placed.filter}, [&](const Part& own) {
        const auto fly_at = [&](const Part& target) {
            if (!can_meet(own.filter, target.filter)) return;
            const Flight flight(motion, ends, own, target);
            const auto try_piece = [&](const Convex& other) {
                if (const auto time = flight.impact(other, depth, first.value_or(1))) first = time;
            };
            if (is_convex(*target.shape)) return try_piece(make_convex(*target.shape, {}, {}));
            BoxProbe probe(flight.bounds());
            with_triangles(*target.shape, [&](const auto& surface) {
                TriangleRun::search(surface, probe, flight.origin(), [&](const TriangleRun& run) {
                    if (run.size() > 1 && flight.stays_over(run.roof(), depth)) return;
                    for (const TriangleRun::Entry& entry : run) {
                        const Triangle triangle = surface.triangle(entry.index);
                        try_piece(make_convex(triangle, triangle[0]));
                    }
                });
            });
        };
        search_colliders(
            whole, [&] { return BoxProbe(Flight(motion, ends, own, whole).bounds()); }, fly_at);
    });
    return first;
}

}  // namespace

std::optional<float> time_of_impact(const Sweep& a, const Sweep& b, Vec3 offset, float depth) {
    depth = greater(depth, min_depth);
    return bulk(*a.placed.shape) >= bulk(*b.placed.shape) ? first_impact(a, b, offset, depth)
                                                          : first_impact(b, a, -offset, depth);
}

}  // namespace fulcrum::physics
