// The equations of a batch of joints.
//
// K = J M^-1 J^T says how impulses on the six coordinates change their rates. Gauss-Jordan
// elimination on the locked ones (L), leaving the free ones (F), turns it into
//   S_LL = -K_LL^-1,   S_LF = K_LL^-1 K_LF,   S_FF = K_FF - K_FL K_LL^-1 K_LF.
// So all the locks are solved at once, and a motor or limit feels the true inertia about the joint.
#pragma once

#include "physics/solver/batches/joint_geometry.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// The limits, motor and spring of one coordinate.
struct DriveBatch {
    Lanes min, max, speed, max_impulse, stiffness, damping, target;
    Mask used;
    Lanes lower, upper, motor, spring;  ///< Impulses.

    [[nodiscard]] Lanes impulse() const { return (lower - upper) + (motor + spring); }

    /// The impulse on the limits that comes from outside the joint.
    [[nodiscard]] Lanes strain() const { return smaller(lower + upper, magnitude(impulse())); }

    /// A soft spring is stepped explicitly, which keeps its energy, and a stiff one implicitly,
    /// which keeps it stable: impulse = -h (k (x - target + blend h rate) + c rate). This is the
    /// factor of the rate.
    [[nodiscard]] Lanes drag(const Lanes& response, const Lanes& h) const {
        const Lanes hardness = h * h * stiffness * response;
        return h * (damping + h * stiffness * hardness / (all(1) + hardness));
    }

    /// A motor stops at a limit. If it pressed on, a strong one would work its way through.
    [[nodiscard]] Lanes motor_speed(const Lanes& value, float h) const {
        return clamp(speed, smaller(min - value, all(0)) * all(1 / h),
                     larger(max - value, all(0)) * all(1 / h));
    }

    /// Returns the change of impulse. `response` is the change of `rate` per unit of it.
    template <bool soft>
    Lanes solve(const Lanes& value, Lanes rate, const Lanes& response, float step) {
        const Lanes h = all(step), before = impulse();
        const Lanes mass = select(used, inverse_or_zero(response), all(0));
        const auto settle = [&](Lanes& held, const Lanes& total, float sign) {
            rate += (total - held) * response * all(sign);
            held = total;
        };

        const Lanes resistance = drag(response, h);
        const Lanes excess = spring + h * stiffness * (value - target) + resistance * rate;
        settle(spring, spring - excess / (all(1) + resistance * response), 1);
        settle(motor,
               clamp(motor + mass * (motor_speed(value, step) - rate), -max_impulse, max_impulse),
               1);

        const auto stop = [&](Lanes& held, const Lanes& room, float sign) {
            const Lanes opening = rate * all(sign);
            Lanes total = held - mass * (opening + larger(room, all(0)) * all(1 / step));
            if constexpr (soft) {
                const Lanes soft_mass = mass * all(joint_softness.mass_scale);
                // What the joint's own motor or spring presses on its limit strains nothing.
                const Lanes own = smaller((motor + spring) * all(sign), all(0));
                const Lanes pull = soft_mass * push_back(room, step) +
                                   larger(held + own, all(0)) * all(joint_softness.leak);
                const Lanes most = soft_mass * room * all(joint_softness.recovery_rate(step));
                const Lanes sprung = held - larger(pull, most) - soft_mass * opening;
                total = select(room > all(0), total, sprung);
            }
            settle(held, larger(total, all(0)), sign);
        };
        stop(lower, value - min, 1);
        stop(upper, max - value, -1);
        return impulse() - before;
    }

    /// The rate, in m/s or rad/s, that goes with an error.
    static Lanes push_back(const Lanes& error, float step) {
        return clamp(error * all(joint_softness.bias_times_step / step),
                     all(-tuning::max_closing_speed), all(tuning::max_closing_speed));
    }
};

/// Whether a body turns so far in a sub-step that what was worked out at its start goes stale.
inline Mask whirls(const Twist& body, float h) {
    return dot(body.angular, body.angular) > all(tuning::whirl_turn * tuning::whirl_turn / (h * h));
}

struct JointBatch {
    RowIndices rows;
    bool angular, pinned;
    std::uint8_t driven_axes;
    JointJacobian jacobian;
    Lanes matrix[joint_axes * (joint_axes + 1) / 2];  ///< K, then S; a triangle of each.
    Mask held[joint_axes];                            ///< Locked, and not redundant.
    Lanes impulse[joint_axes];                        ///< Of the locks.
    Lanes soft_bias[joint_axes];
    JointCoordinates coordinates;

    Vec3s offset, anchor_a, anchor_b;
    Quats frame_a, frame_b;
    Lanes mode, twist, load;
    Lanes least;  ///< The `least_response`.
    Mask cone, tracks_twist;

    Mask locked[joint_axes];
    Lanes locked_value[joint_axes];
    Vec3s total_impulse, total_couple;

    DriveBatch drives[joint_axes];

    Lanes& at(int i, int j) { return matrix[i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i]; }
    [[nodiscard]] int axes() const { return angular ? joint_axes : 3; }
    [[nodiscard]] bool driven(int axis) const { return (driven_axes >> axis & 1) != 0; }

    /// Calls `work(form)` with the leanest `JointForm` that fits.
    template <class Work>
    void with_form(const Work& work) const {
        if (angular)
            return pinned ? work(JointForm<joint_axes, true>{})
                          : work(JointForm<joint_axes, false>{});
        pinned ? work(JointForm<3, true>{}) : work(JointForm<3, false>{});
    }

    /// What impulses on the coordinates come to, on b at its anchor.
    struct Wrench {
        Vec3s impulse, couple;
    };

    template <class Terms, int n = Terms::n>
    [[nodiscard]] Wrench wrench(const Lanes (&amount)[n]) const {
        const Vec3s(&axis)[joint_axes] = jacobian.axis;
        Wrench sum{{amount[0], amount[1], amount[2]}, {}};
        if constexpr (!Terms::pinned) {
            sum.impulse = axis[0] * amount[0] + axis[1] * amount[1] + axis[2] * amount[2];
        }
        if constexpr (n > 3) {
            sum.couple = axis[3] * amount[3] + axis[4] * amount[4] + axis[5] * amount[5];
        }
        return sum;
    }

    template <class Terms, int n = Terms::n>
    [[nodiscard]] Wrench held_wrench() const {
        Lanes amount[n];
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            amount[i] = driven(i) ? impulse[i] + drives[i].impulse() : impulse[i];
        }
        return wrench<Terms>(amount);
    }

    /// `find_response` for linear axes e_i, whose levers r x e_i each have only two components.
    template <int n>
    void find_pinned_response(const Sides<GeneralSide>& sides) {
        const auto spin = [&](const GeneralSide& side, const Vec3s& arm, int i) {
            if (i >= 3) return side.spin(jacobian.axis[i]);
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            return side.inverse_inertia.column(j) * arm[k] -
                   side.inverse_inertia.column(k) * arm[j];
        };
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            const Vec3s spin_a = spin(sides.a, jacobian.arm_a, i),
                        spin_b = spin(sides.b, jacobian.arm_b, i);
            const Vec3s parting = cross(spin_a, jacobian.arm_a) + cross(spin_b, jacobian.arm_b);
            FULCRUM_UNROLL
            for (int j = 0; j <= i; ++j) {
                at(i, j) = j < 3 ? parting[j] : dot(spin_a + spin_b, jacobian.axis[j]);
            }
            if (i < 3) at(i, i) += sides.a.inverse_masses[i] + sides.b.inverse_masses[i];
        }
    }

    template <class Terms, int n = Terms::n>
    void find_response(const Sides<GeneralSide>& sides) {
        if constexpr (Terms::pinned) return find_pinned_response<n>(sides);
        Vec3s lever_a[n], lever_b[n];
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            const Vec3s& axis = jacobian.axis[i];
            lever_a[i] = i < 3 ? cross(jacobian.arm_a, axis) : axis;
            lever_b[i] = i < 3 ? cross(jacobian.arm_b, axis) : axis;
            const Vec3s spin_a = sides.a.spin(lever_a[i]), spin_b = sides.b.spin(lever_b[i]);
            const Vec3s speed = sides.a.push(axis) + sides.b.push(axis);
            FULCRUM_UNROLL
            for (int j = 0; j <= i; ++j) {
                at(i, j) = j < 3 ? dot(spin_a, lever_a[j]) + dot(spin_b, lever_b[j])
                                 : dot(spin_a + spin_b, jacobian.axis[j]);
                if (i < 3) at(i, j) += dot(speed, jacobian.axis[j]);
            }
        }
    }

    /// A twist that nothing holds is needed only to count whole turns. So it is measured once a
    /// step, and its rate carries it through the other sub-steps, unless a wrong rate could lose a
    /// turn.
    void follow_twist(const JointPoses& poses, const Sides<GeneralSide>& sides,
                      const GroupView& group, bool first) {
        const Lanes turn = dot(jacobian.axis[3], sides.b.angular - sides.a.angular) * all(group.h);
        const Mask slow = magnitude(turn) < all(pi / 2 / static_cast<float>(group.substeps));
        const Mask measured =
            Mask(first) || !slow || (driven(3) ? locked[3] || drives[3].used : locked[3]);
        Lanes now = twist + turn;
        if (any(measured)) now = select(measured, measure_twist(poses, twist), now);
        coordinates.value[3] = now;
        twist = select(tracks_twist, now, twist);
    }

    /// Body a's arm reaches along a slide, but not across a tear, where it could be of any length.
    void shorten_torn_arm() {
        const Mask in_frame = mode == all(linear_mode::frame);
        if (!any(in_frame)) return;
        for (int i = 0; i < 3; ++i) {
            const Lanes& value = coordinates.value[i];
            Lanes allowed = select(locked[i], locked_value[i], value);
            if (driven(i))
                allowed =
                    select(drives[i].used, clamp(allowed, drives[i].min, drives[i].max), allowed);
            const Lanes tear = value - allowed;
            const Mask torn = in_frame && magnitude(tear) > all(tuning::torn_gap);
            jacobian.arm_a = choose(torn, jacobian.arm_a - jacobian.axis[i] * tear, jacobian.arm_a);
        }
    }

    /// A pull P on an arm r is a spring that turns its body, and one held over from the last
    /// sub-step is stepped explicitly: it is unstable once h P r / I passes 4. So a joint
    /// that is torn open, or whose bodies whirl, keeps no more than that.
    template <class Terms, int n = Terms::n>
    void limit_warm_start(const Sides<GeneralSide>& sides, float h) {
        Lanes tear = all(0);
        for (int i = 0; i < n; ++i) {
            const Lanes error = magnitude(coordinates.value[i] - locked_value[i]);
            tear =
                larger(tear, select(locked[i],
                                    error * all(i < 3 ? 1 : tuning::torn_gap / tuning::torn_angle),
                                    all(0)));
        }
        const Mask wild = tear > all(tuning::torn_gap) || whirls(sides.a, h) || whirls(sides.b, h);
        if (!any(wild)) return;
        const Wrench pull = held_wrench<Terms>();
        const Lanes force = length(pull.impulse), couple = length(pull.couple);
        const auto hardness = [&](const GeneralSide& side, const Vec3s& arm) {
            const Vec3s& turn = side.inverse_inertia.diagonal;
            return (force * length(arm) + couple) * (turn.x + turn.y + turn.z) * all(h / 4);
        };
        const Lanes excess = hardness(sides.a, jacobian.arm_a) + hardness(sides.b, jacobian.arm_b);
        const Lanes keep = select(wild && excess > all(1), all(1) / excess, all(1));
        for (int i = 0; i < n; ++i) {
            impulse[i] *= keep;
            if (driven(i)) drives[i].lower *= keep, drives[i].upper *= keep;
        }
    }

    /// Folds the spring's bias and leak into one rate for each lock. Needs K, not yet S.
    template <int n>
    void find_bias(float h) {
        load = all(0);
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            Lanes strain = at(i, 0) * impulse[0];
            FULCRUM_UNROLL
            for (int j = 1; j < n; ++j) strain += at(i, j) * impulse[j];
            const Lanes error = coordinates.value[i] - locked_value[i];
            const Lanes closing = DriveBatch::push_back(error, h) * all(joint_softness.mass_scale) +
                                  strain * all(joint_softness.leak);
            const Lanes most = error * all(joint_softness.recovery_rate(h));
            soft_bias[i] = select(error > all(0), smaller(closing, most), larger(closing, most));
            const Lanes give = magnitude(strain) * all(i < 3 ? 1 : tuning::angle_arm);
            load = larger(load, select(locked[i], give, all(0)));
        }
    }

    /// Raises each pivot's bound to what axis locks call for. An angle's response is least once the
    /// anchor is pinned: 1 / (I + m r^2).
    template <int n>
    void allow_for_axis_locks(const Sides<GeneralSide>& sides, Lanes (&least_pivot)[n]) {
        const Lanes arms =
            dot(jacobian.arm_a, jacobian.arm_a) + dot(jacobian.arm_b, jacobian.arm_b);
        for (int k = 0; k < n; ++k) {
            Lanes bound = least;
            if (k >= 3) {
                const Lanes anchored =
                    all(1) / (all(1 / tuning::least_freedom) / at(k, k) + arms / least);
                bound = select(can_turn_about(sides, jacobian.axis[k]), anchored, all(1e30f));
            }
            least_pivot[k] =
                select(least > all(0), larger(least_pivot[k] * all(10), bound), least_pivot[k]);
        }
    }

    template <int n>
    void eliminate_locks(const Sides<GeneralSide>& sides) {
        Lanes least_pivot[n];
        FULCRUM_UNROLL
        for (int k = 0; k < n; ++k) least_pivot[k] = at(k, k) * all(2e-6f);
        const bool hampered = any(least > all(0));
        if (hampered) allow_for_axis_locks(sides, least_pivot);
        FULCRUM_UNROLL
        for (int k = 0; k < n; ++k) {
            held[k] = locked[k] && at(k, k) > least_pivot[k];
            if (!any(held[k])) continue;
            const Lanes inverse = select(held[k], all(1) / at(k, k), all(0));
            Lanes column[n];
            FULCRUM_UNROLL
            for (int i = 0; i < n; ++i) column[i] = at(i, k);
            FULCRUM_UNROLL
            for (int i = 0; i < n; ++i) {
                const Lanes scaled = column[i] * inverse;
                FULCRUM_UNROLL
                for (int j = 0; j <= i; ++j) {
                    if (i != k && j != k) at(i, j) -= scaled * column[j];
                }
                at(i, k) = select(held[k], i == k ? -inverse : scaled, column[i]);
            }
        }
        for (int k = 0; k < n && hampered; ++k) {
            at(k, k) =
                select(least > all(0) && !held[k] && at(k, k) <= least_pivot[k], all(0), at(k, k));
        }
    }

    /// Works S out again, in some lanes only.
    template <class Terms, int n = Terms::n>
    void renew_response(const Sides<GeneralSide>& sides, const Mask& stale) {
        constexpr int entries = n * (n + 1) / 2;
        Lanes old_matrix[entries];
        Mask old_held[n];
        for (int i = 0; i < entries; ++i) old_matrix[i] = matrix[i];
        for (int i = 0; i < n; ++i) old_held[i] = held[i];
        find_response<Terms>(sides);
        eliminate_locks<n>(sides);
        for (int i = 0; i < entries; ++i) matrix[i] = select(stale, matrix[i], old_matrix[i]);
        for (int i = 0; i < n; ++i) held[i] = (stale && held[i]) || (!stale && old_held[i]);
    }

    template <class Terms, bool soft, int n = Terms::n>
    void solve(Sides<GeneralSide>& sides, float h) {
        const Vec3s parting = sides.b.at(jacobian.arm_b) - sides.a.at(jacobian.arm_a);
        const Vec3s turning = sides.b.angular - sides.a.angular;
        Lanes rate[n], excess[n], change[n];
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            rate[i] = jacobian.along<Terms>(i, i < 3 ? parting : turning);
            if (i < 3) {
                const Lanes& precession = coordinates.precession[i];
                rate[i] += coordinates.curvature[i] + (soft ? precession : -precession);
            }
            const Lanes wanted =
                soft ? rate[i] * all(joint_softness.mass_scale) + soft_bias[i] : rate[i];
            excess[i] = select(held[i], wanted, all(0));
        }
        // S excess is the impulse on each lock, and minus what those do to each free rate.
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            change[i] = at(i, 0) * excess[0];
            FULCRUM_UNROLL
            for (int j = 1; j < n; ++j) change[i] += at(i, j) * excess[j];
        }
        Lanes driven_change[n]{};
        for (int k = 0; k < n && driven_axes >> k != 0; ++k) {
            if (!driven(k)) continue;
            const Lanes response = select(drives[k].used, larger(at(k, k), all(0)), all(0));
            driven_change[k] =
                drives[k].solve<soft>(coordinates.value[k], rate[k] - change[k], response, h);
            for (int i = 0; i < n; ++i) change[i] -= at(i, k) * driven_change[k];
        }
        FULCRUM_UNROLL
        for (int i = 0; i < n; ++i) {
            impulse[i] += select(held[i], change[i], all(0));
            change[i] = select(held[i], change[i], driven_change[i]);
        }
        const Wrench push = wrench<Terms>(change);
        sides.apply(push.impulse, cross(jacobian.arm_a, push.impulse) + push.couple,
                    cross(jacobian.arm_b, push.impulse) + push.couple);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
