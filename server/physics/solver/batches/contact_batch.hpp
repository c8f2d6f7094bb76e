// The equations of a batch of contacts.
//
// The points push along the normal. Friction acts at their centre, with a torque about the normal
// for the patch's extent, as it does in Erin Catto's Box3D.
#pragma once

#include "physics/solver/batches/axis_locks.hpp"
#include "physics/solver/batches/patch.hpp"
#include "physics/solver/batches/surface_batch.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// N s, on body b.
template <int points>
struct ContactImpulses {
    Lanes normal[points];
    Lanes along_tangent, along_bitangent;
    Lanes twist;  ///< N m s

    [[nodiscard]] Lanes pressure() const {
        Lanes sum = normal[0];
        for (int i = 1; i < points; ++i) sum += normal[i];
        return sum;
    }
};

/// Fields are in the order of use, so that the solve pass touches only the front of a batch.
template <int points>
struct ContactBatch {
    static constexpr bool is_patch = points > 1;
    using Impulses = ContactImpulses<points>;

    struct Point {
        Lanes mass;
    };
    struct Rim {
        Lanes radius[points];
        Lanes twist_mass;
    };
    struct Nothing {};

    bool uniform;  ///< Whether every body in the batch is.
    bool bounced;  ///< Whether any lane did, in this sub-step.
    bool has_surface;
    RowIndices rows;
    Vec3s normal, arm_a, arm_b;
    Lanes separation[points];
    std::conditional_t<is_patch, Patch, Point> touch;
    Impulses held;
    Vec3s tangent;
    Lanes start_separation[points];
    Lanes friction;
    /// The inverse of the 2 x 2 response along the tangents (tt, tb, bb), and a safe scalar mass.
    Lanes grip_tt, grip_tb, grip_bb, slide_mass;
    Lanes total_impulse;
    [[no_unique_address]] std::conditional_t<is_patch, Rim, Nothing> rim;
    Lanes least, restitution, inverse_mass_sum;  ///< `least` is the `least_response`.
    SurfaceBatch surface;                        ///< Only if `has_surface`.

    [[nodiscard]] Vec3s bitangent() const { return cross(normal, tangent); }

    /// The three of a `Patch`; a point has only the first.
    [[nodiscard]] Vec3s rates(const Twist& a, const Twist& b) const {
        const Lanes parting = dot(normal, b.linear - a.linear) +
                              dot(cross(arm_b, normal), b.angular) -
                              dot(cross(arm_a, normal), a.angular);
        if constexpr (!is_patch) return {parting, all(0), all(0)};
        const Vec3s spin = b.angular - a.angular;
        return {parting, -dot(spin, bitangent()), dot(spin, tangent)};
    }

    [[nodiscard]] Lanes rate_at(int i, const Vec3s& rates) const {
        if constexpr (is_patch) return touch.rate_at(i, rates);
        return rates.x;
    }

    /// The impulses on the three rates that those of the points amount to.
    [[nodiscard]] Vec3s summed(const Impulses& impulses) const {
        Vec3s sum{impulses.pressure(), all(0), all(0)};
        if constexpr (is_patch) {
            for (int i = 0; i < points; ++i) {
                sum.y += touch.x[i] * impulses.normal[i], sum.z += touch.y[i] * impulses.normal[i];
            }
        }
        return sum;
    }

    [[nodiscard]] Lanes mass_for(const Lanes& response) const {
        return select(response > least, all(1) / response, all(0));
    }

    template <class Side>
    void find_masses(const Sides<Side>& sides) {
        const Side &a = sides.a, &b = sides.b;
        struct Direction {
            Vec3s axis, lever_a, lever_b, speed, spin_a, spin_b;
            [[nodiscard]] Lanes along(const Direction& other) const {
                return dot(speed, other.axis) + dot(spin_a, other.lever_a) +
                       dot(spin_b, other.lever_b);
            }
        };
        const auto push_along = [&](const Vec3s& axis) {
            const Vec3s lever_a = cross(arm_a, axis), lever_b = cross(arm_b, axis);
            return Direction{
                axis,           lever_a, lever_b, a.push(axis) + b.push(axis), a.spin(lever_a),
                b.spin(lever_b)};
        };
        const Direction n = push_along(normal);
        if constexpr (is_patch) {
            const auto turn = [&](const Vec3s& axis) { return a.spin(axis) + b.spin(axis); };
            const Vec3s tilt_x = -bitangent(), spin = n.spin_a + n.spin_b, turn_x = turn(tilt_x);
            touch.response = {{n.along(n), dot(turn_x, tilt_x), dot(turn(tangent), tangent)},
                              {dot(spin, tilt_x), dot(spin, tangent), dot(turn_x, tangent)}};
            FULCRUM_UNROLL
            for (int i = 0; i < points; ++i) {
                touch.stiffness[i] =
                    mass_for(touch.response_at(i)) * all(contact_softness.hardness);
            }
            touch.find_damped_response();
            rim.twist_mass = inverse_or_zero(dot(turn(normal), normal));
        } else {
            touch.mass = mass_for(n.along(n));
        }

        const Direction t = push_along(tangent), s = push_along(bitangent());
        const Lanes tt = t.along(t), tb = t.along(s), bb = s.along(s);
        // No eigenvalue is above the larger row sum, so a step by this mass never overshoots.
        slide_mass = inverse_or_zero(larger(tt, bb) + magnitude(tb));
        const Lanes determinant = tt * bb - tb * tb, inverse = all(1) / determinant;
        const Mask regular = determinant * slide_mass * slide_mass > all(1e-4f);
        grip_tt = select(regular, bb * inverse, slide_mass);
        grip_tb = select(regular, -tb * inverse, all(0));
        grip_bb = select(regular, tt * inverse, slide_mass);
    }

    /// Brings each point to part at `least_speed` or faster. Returns the three impulses it adds.
    Vec3s stop(Impulses& impulses, const Vec3s& rates, const Lanes (&least_speed)[points],
               float precision, const Mask& lanes = Mask(true)) {
        if constexpr (is_patch) {
            const auto drive = [&](int i) { return touch.stiffness[i] * least_speed[i]; };
            return touch.solve(impulses.normal, rates, drive, precision, lanes);
        } else {
            return change_to(impulses,
                             select(lanes, touch.mass * (least_speed[0] - rates.x), all(0)));
        }
    }

    /// A point that is apart may close its gap within the sub-step, and no more. One that overlaps
    /// is pushed out by a damped spring. Returns the three impulses that it adds.
    Vec3s push_out(const Vec3s& rates, float h, float recovery_rate) {
        const Lanes bias_rate = all(contact_softness.bias_times_step / h);
        const auto bias_at = [&](int i) {
            const Lanes& gap = separation[i];
            return select(gap > all(0), gap * all(1 / h),
                          larger(gap * bias_rate, all(-tuning::max_push_out_speed)));
        };
        // A point that is apart is far below this bound already.
        const auto fastest = [&](int i) { return separation[i] * all(-recovery_rate); };
        if constexpr (is_patch) {
            const auto drive = [&](int i) {
                const Lanes leak = select(separation[i] > all(0), all(0), held.normal[i]);
                return smaller(-(touch.stiffness[i] * bias_at(i) + leak),
                               touch.stiffness[i] * fastest(i));
            };
            return touch.solve(held.normal, rates, drive, tuning::patch_precision);
        } else {
            const Mask apart = separation[0] > all(0);
            const Lanes mass =
                select(apart, touch.mass, touch.mass * all(contact_softness.mass_scale));
            const Lanes leak = select(apart, all(0), held.normal[0] * all(contact_softness.leak));
            return change_to(
                held, smaller(-(mass * bias_at(0) + leak), mass * fastest(0)) - mass * rates.x);
        }
    }

    template <class Side>
    void apply_normal(Sides<Side>& sides, const Vec3s& applied) const {
        Vec3s moment_a = cross(arm_a, normal) * applied.x;
        Vec3s moment_b = cross(arm_b, normal) * applied.x;
        if constexpr (is_patch) {
            const Vec3s tilt = tangent * applied.z - bitangent() * applied.y;
            moment_a += tilt, moment_b += tilt;
        }
        sides.apply(normal * applied.x, moment_a, moment_b);
    }

    [[nodiscard]] Vec3s friction_of(const Impulses& impulses) const {
        return tangent * impulses.along_tangent + bitangent() * impulses.along_bitangent;
    }

    template <class Side>
    void apply(Sides<Side>& sides, const Impulses& impulses, const Lanes& factor) const {
        const Vec3s sum = summed(impulses);
        const Vec3s push = (normal * sum.x + friction_of(impulses)) * factor;
        Vec3s moment_a = cross(arm_a, push), moment_b = cross(arm_b, push);
        if constexpr (is_patch) {
            const Vec3s couple =
                (tangent * sum.z - bitangent() * sum.y + normal * impulses.twist) * factor;
            moment_a += couple, moment_b += couple;
        }
        sides.apply(push, moment_a, moment_b);
    }

    /// Coulomb friction: |impulse| <= mu N. Returns the lanes whose slip it has changed much.
    template <class Side>
    Mask solve_friction(Sides<Side>& sides, Impulses& impulses,
                        const Mask& lanes = Mask(true)) const {
        if constexpr (is_patch) solve_twist(sides, impulses, lanes);
        Lanes &friction_t = impulses.along_tangent, &friction_b = impulses.along_bitangent;
        const Vec3s side = bitangent();
        Vec3s slip = sides.b.at(arm_b) - sides.a.at(arm_a);
        if (has_surface) slip += surface.slip;
        const Lanes slip_t = dot(slip, tangent), slip_b = dot(slip, side);
        const Lanes limit = friction * impulses.pressure();
        const Lanes stick_t = friction_t - (grip_tt * slip_t + grip_tb * slip_b);
        const Lanes stick_b = friction_b - (grip_tb * slip_t + grip_bb * slip_b);
        const Mask sticks = stick_t * stick_t + stick_b * stick_b <= limit * limit;

        // Shortening the sticking impulse would bend it towards the heavier direction. With one
        // mass for both, friction settles exactly against the slip, on every heading.
        const Lanes slide_t = friction_t - slide_mass * slip_t;
        const Lanes slide_b = friction_b - slide_mass * slip_b;
        const Lanes size = sqrt(slide_t * slide_t + slide_b * slide_b);
        const Lanes fit = select(size > limit, limit / size, all(1));
        const Lanes total_t = select(lanes, select(sticks, stick_t, slide_t * fit), friction_t);
        const Lanes total_b = select(lanes, select(sticks, stick_b, slide_b * fit), friction_b);

        const Vec3s push = tangent * (total_t - friction_t) + side * (total_b - friction_b);
        friction_t = total_t, friction_b = total_b;
        sides.apply(push, cross(arm_a, push), cross(arm_b, push));
        const Lanes much = slide_mass * all(tuning::friction_precision);
        return dot(push, push) > much * much;
    }

    /// Warm-started friction is a spring with next to no damping, and Gauss-Seidel's lopsided order
    /// feeds the slowest sway of a large pile. Carrying only half of a step's change into the next
    /// makes the other half a damper. Changes that are large beside mu N are carried almost whole.
    void damp_friction(const Vec3s& impulse_before) {
        const Lanes most = friction * held.pressure() * all(tuning::damped_friction_share);
        const auto damp = [&](Lanes& impulse, const Vec3s& axis) {
            impulse += clamp((dot(impulse_before, axis) - impulse) * all(0.5f), -most, most);
        };
        damp(held.along_tangent, tangent), damp(held.along_bitangent, bitangent());
    }

    /// An impact says nothing of the next step, and as a warm start it would be given twice.
    void forget_impacts() {
        const Mask impact = held.pressure() * inverse_mass_sum > all(tuning::least_blow);
        const Lanes kept = select(impact, all(0), all(1));
        for (Lanes& impulse : held.normal) impulse *= kept;
        if (has_surface) surface.rolling *= kept;
        held.along_tangent *= kept, held.along_bitangent *= kept;
        if constexpr (is_patch) held.twist *= kept;
    }

private:
    static Vec3s change_to(Impulses& impulses, const Lanes& wanted) {
        const Lanes before = impulses.normal[0];
        impulses.normal[0] = larger(before + wanted, all(0));
        return {impulses.normal[0] - before, all(0), all(0)};
    }

    template <class Side>
    void solve_twist(Sides<Side>& sides, Impulses& impulses, const Mask& lanes) const {
        Lanes limit = impulses.normal[0] * rim.radius[0];
        for (int i = 1; i < points; ++i) limit += impulses.normal[i] * rim.radius[i];
        limit *= friction * all(twist_arm_share);
        const Lanes rate = dot(sides.b.angular - sides.a.angular, normal);
        const Lanes total = select(
            lanes, clamp(impulses.twist - rim.twist_mass * rate, -limit, limit), impulses.twist);
        sides.turn(normal * (total - impulses.twist));
        impulses.twist = total;
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
