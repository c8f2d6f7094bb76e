// A joint's six coordinates, and how the bodies' velocities change them.
#pragma once

#include "physics/solver/batches/axis_locks.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// atan2(y, x), to about 2e-7.
inline Lanes angle_of(const Lanes& y, const Lanes& x) {
    // Halving the angle, by tan(a / 2) = t / (1 + sqrt(1 + t^2)), makes the series short.
    const Lanes rise = magnitude(y), run = magnitude(x);
    const Lanes t = smaller(rise, run) * inverse_or_zero(larger(rise, run) + sqrt(x * x + y * y));
    Lanes series = all(0);
    FULCRUM_UNROLL
    for (int n = 15; n > 0; n -= 2) series = all(1 / static_cast<float>(n)) - series * (t * t);
    Lanes angle = (t + t) * series;
    angle = select(rise > run, all(pi / 2) - angle, angle);
    angle = select(x < all(0), all(pi) - angle, angle);
    return select(y < all(0), -angle, angle);
}

/// The angle that differs from `angle` by whole turns and is nearest to `previous`.
inline Lanes unwrap(const Lanes& angle, const Lanes& previous) {
    // Adding 1.5 x 2^23 leaves a float no room for a fraction, which rounds on any processor.
    const Lanes shift = all(12582912.0f);
    const Lanes turns = ((previous - angle) * all(1 / (2 * pi)) + shift) - shift;
    return angle + turns * all(2 * pi);
}

/// What a batch of joints has in common, so that terms which are zero in every lane are left out.
/// A lane gets the same bits from each form that fits it.
template <int coordinates, bool all_pinned>
struct JointForm {
    /// The coordinates in use: 3 when no lane cares about angles, else 6.
    static constexpr int n = coordinates;
    /// Each lane holds its anchors together, so the linear axes are the world's.
    static constexpr bool pinned = all_pinned;
};

/// The rows of the Jacobian. For linear coordinate i and angular coordinate 3 + i, the rates are
///   axis_i . ((v_b + w_b x arm_b) - (v_a + w_a x arm_a))   and   axis_(3+i) . (w_b - w_a).
struct JointJacobian {
    Vec3s arm_a, arm_b;
    Vec3s axis[joint_axes];  ///< The first three are not kept in a pinned batch.

    template <class Terms>
    [[nodiscard]] Lanes along(int i, const Vec3s& v) const {
        return Terms::pinned && i < 3 ? v[i] : dot(v, axis[i]);
    }
};

struct JointCoordinates {
    Lanes value[joint_axes];
    /// The mean rate at which the bodies' turning alone changes each over the next sub-step.
    /// Allowing for it keeps a swing's energy, as in the SHAKE method of molecular dynamics.
    Lanes curvature[3];
    /// Half of what tumbling adds to each rate in that sub-step. The mean rate is this much above
    /// the one at its start, and below the one at its end.
    Lanes precession[3];
};

struct JointPoses {
    Vec3s offset;        ///< From a's centre of mass to b's.
    Vec3s arm_a, arm_b;  ///< From each centre of mass to its anchor.
    Quats frame_a, frame_b;
};

/// The curvature c is a forecast, and can add as much energy as a speed of c has. When two arms
/// whip straight, that feeds on itself. So it fades out once it is large beside the bodies'
/// own motion, and the joint then only takes energy away.
template <class Terms>
void trust_curvature(const GeneralSide& a, const GeneralSide& b, const Lanes& mode,
                     JointCoordinates& out) {
    // (w k)^2, where k is the radius of gyration.
    const auto spin_squared = [](const GeneralSide& side) {
        const Vec3s& turn = side.inverse_inertia.diagonal;
        return dot(side.angular, side.angular) * side.inverse_mass * all(3) *
               inverse_or_zero(turn.x + turn.y + turn.z);
    };
    const Vec3s velocity = b.linear - a.linear;
    const Lanes motion = dot(velocity, velocity) + (spin_squared(a) + spin_squared(b));
    Lanes(&c)[3] = out.curvature;
    Lanes across = c[1] * c[1] + c[2] * c[2];
    if constexpr (!Terms::pinned)
        across = select(mode == all(linear_mode::distance), all(0), across);
    const Lanes trusted =
        motion * all(tuning::trusted_curvature * tuning::trusted_curvature) + all(1e-12f);
    const Lanes trust = clamp(all(2) - (c[0] * c[0] + across) / trusted, all(0), all(1));
    for (int i = 0; i < 3; ++i) c[i] *= trust, out.precession[i] *= trust;
}

/// Euler's equations: a free body's spin changes at W (L x w), where W is its inverse inertia and
/// L = W^-1 w. Zero where W is too near singular to invert: for a needle, or a locked axis.
inline Vec3s spin_acceleration(const GeneralSide& body) {
    const auto& [diagonal, off] = body.inverse_inertia;
    const Lanes unit = inverse_or_zero(diagonal.x + diagonal.y + diagonal.z);
    const Symmetric w{diagonal * unit, off * unit};
    const Vec3s x = w.column(0), y = w.column(1), z = w.column(2);
    const Vec3s yz = cross(y, z), zx = cross(z, x);
    const Symmetric adjugate{{yz.x, zx.y, cross(x, y).z}, {yz.y, yz.z, zx.z}};
    const Lanes determinant = dot(x, yz);
    const Mask tumbles = body.uniform_inertia < all(0) && determinant > all(1e-4f);
    return w * cross(adjugate * body.angular, body.angular) *
           select(tumbles, all(1) / determinant, all(0));
}

template <class Terms>
void measure_precession(const GeneralSide& a, const GeneralSide& b, const Lanes& h,
                        const JointJacobian& jacobian, JointCoordinates& out) {
    const Mask uneven = smaller(a.uniform_inertia, b.uniform_inertia) < all(0);
    Vec3s change{};
    if (any(uneven)) {
        change = cross(spin_acceleration(b), jacobian.arm_b) -
                 cross(spin_acceleration(a), jacobian.arm_a);
    }
    for (int i = 0; i < 3; ++i) {
        out.precession[i] =
            select(uneven, jacobian.along<Terms>(i, change) * (h * all(0.5f)), all(0));
    }
}

template <class Terms>
void measure_travel(const JointPoses& poses, const Lanes& mode, JointJacobian& jacobian,
                    JointCoordinates& out) {
    const Vec3s gap = poses.offset + poses.arm_b - poses.arm_a;
    jacobian.arm_a = poses.arm_a, jacobian.arm_b = poses.arm_b;
    for (int i = 0; i < 3; ++i) out.value[i] = gap[i];
    if constexpr (Terms::pinned) return;

    const Mask in_frame = mode == all(linear_mode::frame);
    const Mask by_distance = mode == all(linear_mode::distance);
    Mat3s axes{{all(1), all(0), all(0)}, {all(0), all(1), all(0)}, {all(0), all(0), all(1)}};

    // Axes that turn with a also sweep past b's anchor, so a's arm reaches all the way to it.
    jacobian.arm_a = choose(in_frame, poses.arm_a + gap, poses.arm_a);
    if (any(in_frame)) {
        const Mat3s turned = to_matrix(poses.frame_a);
        for (int i = 0; i < 3; ++i) axes[i] = choose(in_frame, turned[i], axes[i]);
    }
    if (any(by_distance)) {
        const Lanes distance = length(gap);
        axes.x = choose(by_distance && distance > all(1e-6f), gap * (all(1) / distance), axes.x);
    }
    for (int i = 0; i < 3; ++i) {
        jacobian.axis[i] = axes[i];
        out.value[i] = dot(gap, axes[i]);
    }
}

/// The bodies must have had their warm start, so that they move much as they will.
template <class Terms>
void measure_curvature(const Lanes& mode, const GeneralSide& a, const GeneralSide& b,
                       const Lanes& h, const JointJacobian& jacobian, JointCoordinates& out) {
    Vec3s acceleration = cross(b.angular, cross(b.angular, jacobian.arm_b)) -
                         cross(a.angular, cross(a.angular, jacobian.arm_a));
    const Vec3s parting = b.at(jacobian.arm_b) - a.at(jacobian.arm_a);
    if (const Mask in_frame = mode == all(linear_mode::frame); !Terms::pinned && any(in_frame)) {
        const Vec3s coriolis = cross(a.angular, parting + parting);
        acceleration = choose(in_frame, acceleration - coriolis, acceleration);
    }
    const Lanes& distance = out.value[0];
    if (const Mask apart = mode == all(linear_mode::distance) && distance > all(1e-6f);
        !Terms::pinned && any(apart)) {
        const Vec3s across = cross(parting, jacobian.axis[0]);
        const Lanes outward = dot(across, across) / larger(distance, length(across) * h);
        acceleration = choose(apart, acceleration + jacobian.axis[0] * outward, acceleration);
    }
    for (int i = 0; i < 3; ++i)
        out.curvature[i] = jacobian.along<Terms>(i, acceleration) * (h * all(0.5f));
    measure_precession<Terms>(a, b, h, jacobian, out);
    trust_curvature<Terms>(a, b, mode, out);
}

/// A swing by the angle s about an axis e, at right angles to both x axes. Its coordinates are
/// those of s e in frame a, or s itself for a cone.
inline void measure_swing(const Mat3s& a, const Vec3s& x_b, const Mask& cone,
                          JointJacobian& jacobian, JointCoordinates& out) {
    // Below two degrees, as in any hinge, e sin s is within 6e-6 rad of s e, and far cheaper.
    const Lanes cos = dot(a.x, x_b);
    const Mask slight = !cone && cos > all(0.9995f);
    out.value[4] = -dot(x_b, a.z), jacobian.axis[4] = cross(a.z, x_b);
    out.value[5] = dot(x_b, a.y), jacobian.axis[5] = cross(x_b, a.y);
    if (!any(!slight)) return;

    // d(s e)/dt = e (e . w) + (x_a x e) (s / sin s) ((x_b x e) . w)
    const Vec3s hinge = cross(a.x, x_b);
    const Lanes sin = length(hinge), swing = angle_of(sin, cos);
    const Mask swung = sin > all(1e-6f);
    const Vec3s e = choose(swung, hinge * (all(1) / sin), a.y);
    const Lanes stretch = select(swung, smaller(swing / sin, all(10)), all(1));
    const Vec3s sideways = cross(x_b, e) * stretch;
    const Lanes e_y = dot(e, a.y), e_z = dot(e, a.z);
    const auto set = [&](int i, const Lanes& value, const Vec3s& axis) {
        out.value[i] = select(slight, out.value[i], value);
        jacobian.axis[i] = choose(slight, jacobian.axis[i], axis);
    };
    set(4, select(cone, swing, swing * e_y), choose(cone, e, e * e_y - sideways * e_z));
    set(5, select(cone, all(0), swing * e_z),
        choose(cone, cross(x_b, e), e * e_z + sideways * e_y));
}

/// Splits the turn from frame a to frame b into a twist about x, then a swing. Both Jacobians grow
/// without bound as the swing nears half a turn, so they are capped.
inline void measure_angles(const JointPoses& poses, const Mask& cone, JointJacobian& jacobian,
                           JointCoordinates& out) {
    const Mat3s a = to_matrix(poses.frame_a);
    const Vec3s x_b = to_matrix(poses.frame_b).x;
    jacobian.axis[3] = (a.x + x_b) * (all(1) / larger(all(1) + dot(a.x, x_b), all(0.05f)));
    measure_swing(a, x_b, cone, jacobian, out);
}

inline Lanes measure_twist(const JointPoses& poses, const Lanes& last_twist) {
    const Quats relative = conjugate(poses.frame_a) * poses.frame_b;
    return unwrap(angle_of(relative.x, relative.w) * all(2), last_twist);
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
