// Conveyors and rolling resistance, for the few batches of contacts that have either.
#pragma once

#include "physics/solver/batches/sides.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

struct SurfaceBatch {
    Vec3s slip;
    Lanes rolling_arm;
    Vec3s rolling;  ///< N m s, on b

    /// False if no lane has any effect.
    bool load(const Records<SurfaceEffect>& records, float h) {
        const Four first = records.read(offsetof(SurfaceEffect, slip));
        slip = first.xyz, rolling_arm = first.w;
        rolling = records.read(offsetof(SurfaceEffect, rolling_torque)).xyz * all(h);
        return any(dot(slip, slip) + rolling_arm > all(0));
    }

    /// A torque of at most `rolling_arm` times the normal force resists rolling. Another resists a
    /// spin about the normal, unless that has the friction of a patch against it. Returns the lanes
    /// in which it has changed so much, as in a landing, that friction must answer it.
    template <bool is_patch, class Side>
    Mask resist_rolling(Sides<Side>& sides, const Vec3s& normal, const Vec3s& tangent,
                        const Lanes& pressure, const Mask& lanes) {
        const auto response = [&](const Vec3s& axis) {
            return sides.a.spin(axis) + sides.b.spin(axis);
        };
        const Vec3s side = cross(normal, tangent), rate = sides.b.angular - sides.a.angular;
        const Vec3s about_tangent = response(tangent);
        // The greater eigenvalue of the 2 x 2 response, so that a step never overshoots.
        const Lanes tt = dot(about_tangent, tangent), ts = dot(about_tangent, side),
                    ss = dot(response(side), side), half_gap = (tt - ss) * all(0.5f);
        const Lanes mass =
            inverse_or_zero((tt + ss) * all(0.5f) + sqrt(half_gap * half_gap + ts * ts));
        const Lanes limit = rolling_arm * pressure;
        const Lanes wanted_t = dot(rolling, tangent) - mass * dot(rate, tangent);
        const Lanes wanted_s = dot(rolling, side) - mass * dot(rate, side);
        const Lanes size = sqrt(wanted_t * wanted_t + wanted_s * wanted_s);
        const Lanes fit = select(size > limit, limit / size, all(1));
        Vec3s total = tangent * (wanted_t * fit) + side * (wanted_s * fit);
        if constexpr (!is_patch) {
            const Lanes spin_mass = inverse_or_zero(dot(response(normal), normal));
            const Lanes wanted = dot(rolling, normal) - spin_mass * dot(rate, normal);
            total += normal * clamp(wanted, -limit, limit);
        }
        total = choose(lanes, total, rolling);
        const Vec3s change = total - rolling;
        sides.turn(change);
        rolling = total;
        const Lanes slight = limit * all(tuning::rolling_precision);
        return dot(change, change) > slight * slight && limit > all(0);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
