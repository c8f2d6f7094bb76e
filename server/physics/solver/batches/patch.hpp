// Solves the four points of a manifold at once, so that no point is favoured by coming first.
//
// A point is an offset (x, y) in the manifold's plane. With the normal n, tangent t, bitangent
// b = n x t, relative velocity u at the centre and relative spin w, it parts at the speed
//   l . r,  where  l = (1, x, y)  and the rates are  r = (u . n, -w . b, w . t).
// Four points on three rates are redundant, so each is a stiff damper that can only push:
//   impulse' = max(0, impulse + stiffness (target - l . r')).
// With the set of pushing points guessed, that is linear in r'. A wrong guess is mended, and a
// large change is repeated, which converges on the rigid answer (the proximal point method).
#pragma once

#include "physics/solver/lanes/lanes.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

struct Patch {
    static constexpr int points = 4;

    Lanes x[points], y[points];
    Lanes stiffness[points];  ///< kg
    Mask pushing[points];
    /// (1 + K G)^-1 K, where G is the sum of stiffness l l^T over the pushing points.
    Symmetric damped_response;
    Symmetric response;  ///< K: the change in the three rates per unit of their impulses.

    [[nodiscard]] Lanes rate_at(int i, const Vec3s& rates) const {
        return rates.x + (x[i] * rates.y + y[i] * rates.z);
    }

    /// The three impulses that an impulse at point i amounts to.
    [[nodiscard]] Vec3s lever(int i, const Lanes& push) const {
        return {push, x[i] * push, y[i] * push};
    }

    /// 1/kg: how point i answers a push on itself.
    [[nodiscard]] Lanes response_at(int i) const {
        return rate_at(i, response * Vec3s{all(1), x[i], y[i]});
    }

    void find_damped_response() {
        Symmetric g{};
        FULCRUM_UNROLL
        for (int i = 0; i < points; ++i) {
            const Vec3s l = lever(i, select(pushing[i], stiffness[i], all(0)));
            g.diagonal += {l.x, l.y * x[i], l.z * y[i]};
            g.off += {l.y, l.z, l.y * y[i]};
        }
        Vec3s c[3];
        FULCRUM_UNROLL
        for (int i = 0; i < 3; ++i) c[i] = response * g.column(i), c[i][i] += all(1);
        const Vec3s row_x = cross(c[1], c[2]), row_y = cross(c[2], c[0]), row_z = cross(c[0], c[1]);
        const Lanes inverse = all(1) / dot(c[0], row_x);
        const Vec3s k_y = response.column(1), k_z = response.column(2);
        damped_response = {
            Vec3s{dot(row_x, response.column(0)), dot(row_y, k_y), dot(row_z, k_z)} * inverse,
            Vec3s{dot(row_x, k_y), dot(row_x, k_z), dot(row_y, k_z)} * inverse};
    }

    /// `drive(i)` is point i's stiffness times its target. Returns the three impulses that it
    /// adds. It stops once a round changes the speed of the centre by less than `precision`.
    /// Lanes that are not `pending` are left as they are.
    template <class Drive>
    Vec3s solve(Lanes (&impulse)[points], Vec3s rates, const Drive& drive, float precision,
                Mask pending = Mask(true)) {
        Vec3s applied{};
        for (int round = 0; round < tuning::max_patch_rounds; ++round) {
            Lanes trial[points];
            Vec3s wanted{};
            FULCRUM_UNROLL
            for (int i = 0; i < points; ++i) {
                trial[i] = impulse[i] + (drive(i) - stiffness[i] * rate_at(i, rates));
                wanted += lever(i, select(pushing[i], trial[i], all(0)) - impulse[i]);
            }
            const Vec3s change = damped_response * wanted;
            Mask wrong[points], any_wrong(false);
            FULCRUM_UNROLL
            for (int i = 0; i < points; ++i) {
                trial[i] -= stiffness[i] * rate_at(i, change);
                const Lanes excess = select(pushing[i], -trial[i], trial[i]);
                wrong[i] = pending && excess > stiffness[i] * all(tuning::patch_tolerance);
                any_wrong = any_wrong || wrong[i];
            }
            const Mask right = pending && !any_wrong;
            FULCRUM_UNROLL
            for (int i = 0; i < points; ++i) {
                const Lanes total = select(pushing[i], larger(trial[i], all(0)), all(0));
                applied += lever(i, select(right, total - impulse[i], all(0)));
                impulse[i] = select(right, total, impulse[i]);
            }
            pending = any_wrong || (pending && magnitude(change.x) > all(precision));
            if (!any(pending)) break;
            rates = choose(right, rates + change, rates);
            if (any(any_wrong)) guess_again(wrong, round);
        }
        return applied;
    }

private:
    /// Changing all the wrong points is quickest, but may cycle. Changing the first alone cannot
    /// (Murty, 1974).
    void guess_again(const Mask (&wrong)[points], int round) {
        Mask open(true);
        for (int i = 0; i < points; ++i) {
            const Mask flips = wrong[i] && open;
            pushing[i] = (pushing[i] && !flips) || (!pushing[i] && flips);
            if (round >= 3) open = open && !wrong[i];
        }
        find_damped_response();
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
