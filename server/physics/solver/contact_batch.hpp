// The equations of a batch of contacts.
//
// A manifold's points are offsets (x, y) in its plane. With the normal n, tangent t, bitangent
// b = n x t, relative velocity u at the centre and relative spin w, a point parts at the speed
//   (1, x, y) . (u . n, -w . b, w . t).
// So the points are solved against those three rates alone, and applied as one summed impulse.
// Friction acts at the centre, with a torque about the normal for the patch's extent.
#pragma once

#include "physics/solver/axis_locks.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// Fields are in the order of use, so that the solve pass touches only the front of a batch.
template <int points>
struct ContactBatch {
    static constexpr bool patch = points > 1;

    RowIndices rows;
    Vec3s normal, arm_a, arm_b;
    Lanes separation[points], mass[points], impulse[points];
    Vec3s tangent;
    Lanes start_separation[points];
    Lanes friction;
    /// The inverse of the 2 x 2 response along the tangents (tt, tb, bb), and a safe scalar mass.
    Lanes grip_tt, grip_tb, grip_bb, slide_mass;
    Lanes friction_t, friction_b;
    Lanes total_impulse;

    struct Patch {
        Lanes x[points], y[points];
        Symmetric response;  ///< The change in the three rates per unit of their impulses.
        Lanes radius[points];
        Lanes twist_mass, twist_impulse;
    };
    struct Nothing {};
    [[no_unique_address]] std::conditional_t<patch, Patch, Nothing> spread;

    Lanes least, restitution, inverse_mass_sum;  ///< `least` is the `least_response`.
    Mask bounced;

    [[nodiscard]] Vec3s bitangent() const { return cross(normal, tangent); }

    [[nodiscard]] Vec3s rates(const Twist& a, const Twist& b) const {
        const Lanes parting = dot(normal, b.linear - a.linear) +
                              dot(cross(arm_b, normal), b.angular) -
                              dot(cross(arm_a, normal), a.angular);
        if constexpr (!patch) return {parting, all(0), all(0)};
        const Vec3s spin = b.angular - a.angular;
        return {parting, -dot(spin, bitangent()), dot(spin, tangent)};
    }

    [[nodiscard]] Lanes rate_at(int i, const Vec3s& rates) const {
        if constexpr (patch) return rates.x + (spread.x[i] * rates.y + spread.y[i] * rates.z);
        return rates.x;
    }

    /// The three impulses that an impulse at point i amounts to.
    [[nodiscard]] Vec3s lever(int i, const Lanes& push) const {
        if constexpr (patch) return {push, spread.x[i] * push, spread.y[i] * push};
        return {push, all(0), all(0)};
    }

    /// How the three rates answer a unit impulse at point i.
    [[nodiscard]] Vec3s response_at(int i) const {
        const Symmetric& k = spread.response;
        const Lanes &x = spread.x[i], &y = spread.y[i];
        return {k.diagonal.x + k.off.x * x + k.off.y * y, k.off.x + k.diagonal.y * x + k.off.z * y,
                k.off.y + k.off.z * x + k.diagonal.z * y};
    }

    [[nodiscard]] Lanes normal_impulse() const {
        Lanes sum = impulse[0];
        for (int i = 1; i < points; ++i) sum += impulse[i];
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
        if constexpr (patch) {
            const auto turn = [&](const Vec3s& axis) { return a.spin(axis) + b.spin(axis); };
            const Vec3s tilt_x = -bitangent(), spin = n.spin_a + n.spin_b, turn_x = turn(tilt_x);
            spread.response = {{n.along(n), dot(turn_x, tilt_x), dot(turn(tangent), tangent)},
                               {dot(spin, tilt_x), dot(spin, tangent), dot(turn_x, tangent)}};
            FULCRUM_UNROLL
            for (int i = 0; i < points; ++i) mass[i] = mass_for(rate_at(i, response_at(i)));
            spread.twist_mass = inverse_or_zero(dot(turn(normal), normal));
        } else {
            mass[0] = mass_for(n.along(n));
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

    /// One Gauss-Seidel sweep over the points. `change(i, speed)` is what point i asks for.
    template <class Change>
    void sweep(Vec3s& rates, Vec3s& applied, const Change& change) {
        FULCRUM_UNROLL
        for (int i = 0; i < points; ++i) {
            const Lanes total = larger(impulse[i] + change(i, rate_at(i, rates)), all(0));
            const Lanes push = total - impulse[i];
            impulse[i] = total;
            applied += lever(i, push);
            if constexpr (patch) rates += response_at(i) * push;
        }
    }

    template <class Side>
    void apply_normal(Sides<Side>& sides, const Vec3s& applied) const {
        Vec3s moment_a = cross(arm_a, normal) * applied.x;
        Vec3s moment_b = cross(arm_b, normal) * applied.x;
        if constexpr (patch) {
            const Vec3s tilt = tangent * applied.z - bitangent() * applied.y;
            moment_a += tilt, moment_b += tilt;
        }
        sides.apply(normal * applied.x, moment_a, moment_b);
    }

    /// Applies `factor` times all the impulses that the batch holds.
    template <class Side>
    void apply_held(Sides<Side>& sides, const Lanes& factor) const {
        Vec3s held = lever(0, impulse[0]);
        for (int i = 1; i < points; ++i) held += lever(i, impulse[i]);
        const Vec3s push =
            (normal * held.x + tangent * friction_t + bitangent() * friction_b) * factor;
        Vec3s moment_a = cross(arm_a, push), moment_b = cross(arm_b, push);
        if constexpr (patch) {
            const Vec3s couple =
                (tangent * held.z - bitangent() * held.y + normal * spread.twist_impulse) * factor;
            moment_a += couple, moment_b += couple;
        }
        sides.apply(push, moment_a, moment_b);
    }

    /// Coulomb friction: |impulse| <= mu N.
    template <class Side>
    void rub(Sides<Side>& sides) {
        if constexpr (patch) rub_twist(sides);
        const Vec3s side = bitangent(), slip = sides.b.at(arm_b) - sides.a.at(arm_a);
        const Lanes slip_t = dot(slip, tangent), slip_b = dot(slip, side);
        const Lanes limit = friction * normal_impulse();
        const Lanes stick_t = friction_t - (grip_tt * slip_t + grip_tb * slip_b);
        const Lanes stick_b = friction_b - (grip_tb * slip_t + grip_bb * slip_b);
        const Mask sticks = stick_t * stick_t + stick_b * stick_b <= limit * limit;

        // Shortening the sticking impulse would bend it towards the heavier direction. With one
        // mass for both, friction settles exactly against the slip, on every heading.
        const Lanes slide_t = friction_t - slide_mass * slip_t;
        const Lanes slide_b = friction_b - slide_mass * slip_b;
        const Lanes size = sqrt(slide_t * slide_t + slide_b * slide_b);
        const Lanes fit = select(size > limit, limit / size, all(1));
        const Lanes total_t = select(sticks, stick_t, slide_t * fit);
        const Lanes total_b = select(sticks, stick_b, slide_b * fit);

        const Vec3s push = tangent * (total_t - friction_t) + side * (total_b - friction_b);
        friction_t = total_t, friction_b = total_b;
        sides.apply(push, cross(arm_a, push), cross(arm_b, push));
    }

    /// The points lie on the patch's rim. With the load spread evenly, as over a disc, each resists
    /// a twist with 2/3 mu N r.
    template <class Side>
    void rub_twist(Sides<Side>& sides) {
        Lanes limit = impulse[0] * spread.radius[0];
        for (int i = 1; i < points; ++i) limit += impulse[i] * spread.radius[i];
        limit *= friction * all(2.0f / 3);
        const Lanes rate = dot(sides.b.angular - sides.a.angular, normal);
        const Lanes total = clamp(spread.twist_impulse - spread.twist_mass * rate, -limit, limit);
        const Vec3s couple = normal * (total - spread.twist_impulse);
        spread.twist_impulse = total;
        sides.a.angular -= sides.a.spin(couple);
        sides.b.angular += sides.b.spin(couple);
    }

    /// Warm-started friction is a spring with next to no damping, and Gauss-Seidel's lopsided order
    /// feeds the slowest sway of a large pile. Carrying only half of a step's change into the next
    /// makes the other half a damper. Changes that are large beside mu N are carried almost whole.
    void damp_friction(const Vec3s& impulse_before) {
        const Lanes most = friction * normal_impulse() * all(0.05f), half = all(0.5f);
        friction_t += clamp((dot(impulse_before, tangent) - friction_t) * half, -most, most);
        friction_b += clamp((dot(impulse_before, bitangent()) - friction_b) * half, -most, most);
    }

    /// Forgets the impulses of the lanes that bounced: an impact says nothing of the next sub-step.
    void forget_bounces() {
        for (Lanes& held : impulse) held = select(bounced, all(0), held);
        friction_t = select(bounced, all(0), friction_t);
        friction_b = select(bounced, all(0), friction_b);
        if constexpr (patch) spread.twist_impulse = select(bounced, all(0), spread.twist_impulse);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
