// A batch's bounces, each taken as a collision of two bodies alone, which can gain no energy.
//
// A bounce at the fraction f of a sub-step gives 1 - f of its impulse before the drift and the rest
// after it. So the bodies end where they would if they had turned at the surface.
#pragma once

#include "physics/solver/batches/contact_batch.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

template <int points>
struct ContactBounce {
    using Batch = ContactBatch<points>;

    ContactImpulses<points> impulses;
    Lanes fraction;

    /// Finds the impulses from the velocities in `before`, and gives their first part. False if no
    /// lane bounces.
    bool begin(const GroupView& group, const GroupView& before, Batch& c) {
        const Mask elastic = c.restitution > all(0);
        if (!any(elastic)) return false;
        Vec3s rates = c.rates(UniformSide(before, c.rows.a), UniformSide(before, c.rows.b));
        const Lanes h = all(group.h);
        Mask near(false);
        for (int i = 0; i < points; ++i) {
            const Lanes approach = -c.rate_at(i, rates);
            near = near || (approach > all(tuning::min_bounce_speed) &&
                            c.separation[i] < (approach + approach) * h);
        }
        if (!any(elastic && near)) return false;

        // The warm start tells how much of gravity's kick is borne, but it may hold a past impact.
        Sides<GeneralSide> sides(group, c.rows);
        const Lanes most = all(length(group.gravity) * group.h);
        const Lanes kick = clamp(c.rates(sides.a, sides.b).x - rates.x, -most, most);
        Lanes least_speed[points];
        fraction = all(1);
        for (int i = 0; i < points; ++i) {
            const Lanes approach = -c.rate_at(i, rates), closing = (approach - kick) * h;
            const Mask arrives = elastic && near && c.separation[i] < closing;
            const Mask fast = arrives && approach > all(tuning::min_bounce_speed);
            const Lanes time = clamp(c.separation[i] / closing, all(0), all(1));
            fraction = select(fast, smaller(fraction, time), fraction);
            least_speed[i] = select(arrives, all(0), all(-absent));
        }
        const Mask bounces = fraction < all(1);
        if (!any(bounces)) return false;

        impulses = {};
        rates.x += kick * fraction;
        for (Lanes& least : least_speed) least = select(bounces, least, all(-absent));
        Batch(c).stop(impulses, rates, least_speed, tuning::bounce_precision);
        for (Lanes& impulse : impulses.normal) impulse *= all(1) + c.restitution;

        c.apply(sides, impulses, all(1) - fraction);
        sides.write(group, c.rows);
        Sides<GeneralSide> sides_before(before, c.rows);
        c.apply(sides_before, impulses, all(1));
        sides_before.write(before, c.rows);
        return true;
    }

    /// Gives the rest of the impulses, and the friction that goes with them.
    void end(const GroupView& group, Batch& c) {
        Sides<GeneralSide> sides(group, c.rows);
        c.apply(sides, impulses, fraction);
        Batch turned = c;
        turned.find_masses(sides);
        turned.solve_friction(sides, impulses);
        sides.write(group, c.rows);
        c.total_impulse += impulses.pressure();
    }

    /// Takes the impulses out of the next sub-step's warm start.
    void forget(const GroupView& group, const Batch& c) const {
        Sides<GeneralSide> sides(group, c.rows);
        c.apply(sides, impulses, all(-1));
        sides.write(group, c.rows);
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
