// The passes that a step makes over contacts of one point, or of up to four.
#pragma once

#include "physics/solver/batches/contact_bounce.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

template <int points>
class ContactKernels {
public:
    static constexpr ConstraintKernels table() {
        return {sizeof(Entry), prepare, renew, bounce, solve, rebound, relax, store};
    }

private:
    using Batch = ContactBatch<points>;
    static constexpr bool patch = Batch::is_patch;
    static constexpr ConstraintKind kind = patch ? patch_contact : point_contact;

    struct Entry {
        Batch batch;
        ContactBounce<points> bounce;
    };

    static Entry& entry(const GroupView& group, Index index) {
        return static_cast<Entry*>(group.batches[kind])[index];
    }
    static const Slot* slots(const GroupView& group, Index index) {
        return group.slots[kind] + std::size_t{index} * width;
    }

    template <class Pass>
    static void with_sides(const GroupView& group, Entry& e, const Pass& pass) {
        const auto run = [&](auto sides) {
            pass(e.batch, sides);
            sides.write(group, e.batch.rows);
        };
        if (e.batch.uniform) {
            run(Sides<UniformSide>(group, e.batch.rows));
        } else {
            run(Sides<GeneralSide>(group, e.batch.rows));
        }
    }

    static void unpack(const Four& four, Lanes (&out)[4], const Lanes& factor) {
        out[0] = four.xyz.x * factor, out[1] = four.xyz.y * factor;
        out[2] = four.xyz.z * factor, out[3] = four.w * factor;
    }

    static void load(Batch& c, const Records<Contact>& records, const Lanes& h) {
        const auto [normal, friction] = records.read(offsetof(Contact, normal));
        const auto [arm_a, restitution] = records.read(offsetof(Contact, arm_a));
        const auto [arm_b, separation_or_twist] = records.read(offsetof(Contact, arm_b));
        const Vec3s impulse = records.read(offsetof(Contact, force)).xyz * h;
        c.normal = normal, c.arm_a = arm_a, c.arm_b = arm_b;
        c.tangent = tangent_of(normal);
        c.friction = friction, c.restitution = restitution;
        c.held.along_tangent = dot(impulse, c.tangent);
        c.held.along_bitangent = dot(impulse, c.bitangent());
        c.total_impulse = all(0);
        if constexpr (patch) {
            unpack(records.read(offsetof(Contact, x)), c.touch.x, all(1));
            unpack(records.read(offsetof(Contact, y)), c.touch.y, all(1));
            unpack(records.read(offsetof(Contact, separation)), c.separation, all(1));
            unpack(records.read(offsetof(Contact, normal_force)), c.held.normal, h);
            c.held.twist = separation_or_twist * h;
            for (int i = 0; i < points; ++i) {
                const Lanes &x = c.touch.x[i], &y = c.touch.y[i];
                c.rim.radius[i] = sqrt(x * x + y * y);
                c.touch.pushing[i] = c.held.normal[i] > all(0);
            }
        } else {
            c.separation[0] = separation_or_twist;
            c.held.normal[0] = larger(dot(impulse, normal), all(0));
        }
        for (int i = 0; i < points; ++i) c.start_separation[i] = c.separation[i];
    }

    static Records<SurfaceEffect> effects_of(const GroupView& group, Index index,
                                             SurfaceEffect& spare) {
        return records_of(slots(group, index), group.surface_effects, spare);
    }

    static void prefetch(const GroupView& group, Index index) {
        for (Index lane = 0; lane < width; ++lane) {
            const Index record = slots(group, index)[lane].record;
            const Contact* contact = group.contacts + (record == none ? 0 : record);
            prefetch_line(contact);
            if constexpr (patch) prefetch_line(&contact->x);
        }
    }

    FULCRUM_KERNEL static void prepare(const GroupView& group, Index begin, Index end) {
        Contact spare{};
        SurfaceEffect no_effect;
        for (Index index = begin; index < end; ++index) {
            if (index + 1 < end) prefetch(group, index + 1);
            Entry& e = entry(group, index);
            e.batch.bounced = false;
            e.batch.rows.load(slots(group, index));
            load(e.batch, records_of(slots(group, index), group.contacts, spare), all(group.h));
            e.batch.has_surface =
                group.surface_effects != nullptr &&
                e.batch.surface.load(effects_of(group, index, no_effect), group.h);
            const Sides<UniformSide> peek(group, e.batch.rows);
            e.batch.uniform =
                !any(smaller(peek.a.uniform_inertia, peek.b.uniform_inertia) < all(0));
            with_sides(group, e, [](Batch& c, auto& sides) {
                c.inverse_mass_sum = dot(sides.a.push(c.normal) + sides.b.push(c.normal), c.normal);
                c.least = least_response(sides);
                c.find_masses(sides);
                c.apply(sides, c.held, all(1));
                if (c.has_surface) sides.turn(c.surface.rolling);
            });
        }
    }

    FULCRUM_KERNEL static void renew(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            if (const Entry& e = entry(group, index); e.batch.bounced)
                e.bounce.forget(group, e.batch);
        }
    }

    FULCRUM_KERNEL static void bounce(const GroupView& group, Index begin, Index end) {
        const GroupView before = group.before_last_kick();
        for (Index index = begin; index < end; ++index) {
            Entry& e = entry(group, index);
            e.batch.bounced = e.bounce.begin(group, before, e.batch);
        }
    }

    FULCRUM_KERNEL static void solve(const GroupView& group, Index begin, Index end) {
        const float h = group.h;
        const float recovery = group.strained ? contact_softness.recovery_rate(h)
                                              : contact_softness.bias_times_step / h;
        for (Index index = begin; index < end; ++index) {
            if (index + 2 < end)
                prefetch_front<offsetof(Entry, batch.start_separation)>(&entry(group, index + 2));
            with_sides(group, entry(group, index), [&](Batch& c, auto& sides) {
                c.apply_normal(sides, c.push_out(c.rates(sides.a, sides.b), h, recovery));
            });
        }
    }

    FULCRUM_KERNEL static void rebound(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            if (Entry& e = entry(group, index); e.batch.bounced) e.bounce.end(group, e.batch);
        }
    }

    /// The drift has turned the inertia. A thin body would gain energy on stale masses, and so
    /// would a bounce. The other lanes come out as they were.
    static void renew_masses(const GroupView& group, Batch& c, Sides<GeneralSide> sides) {
        const Mask elastic = c.restitution > all(0);
        sides.a.use_noted_inertia(group, c.rows.a, elastic);
        sides.b.use_noted_inertia(group, c.rows.b, elastic);
        c.find_masses(sides);
    }

    /// Follows the drift, and finds how slowly each point may part.
    static void follow_drift(const GroupView& group, Batch& c, const Vec3s& closed,
                             const Vec3s& rates, Lanes (&least_speed)[points]) {
        FULCRUM_UNROLL
        for (int i = 0; i < points; ++i) {
            c.separation[i] = c.start_separation[i] + c.rate_at(i, closed);
            least_speed[i] = larger(c.separation[i], all(0)) * all(-1 / group.h);
        }
        if (group.last_substep || group.bouncy) {
            // Braking now would eat into the next sub-step's bounce. And nothing has checked that
            // a gap will really close after this step: it may be a near miss.
            const Mask idle = c.held.pressure() <= all(0), elastic = c.restitution > all(0);
            for (int i = 0; i < points; ++i) {
                Lanes& least = least_speed[i];
                const Mask fast = c.rate_at(i, rates) < all(-tuning::min_bounce_speed);
                const Mask open = Mask(group.last_substep) && least < all(0);
                least = select((elastic && (idle || fast)) || (open && idle), all(-absent), least);
            }
        }
    }

    template <class Side>
    static void resist_rolling(Batch& c, Sides<Side>& sides, Mask pending) {
        for (int round = 1;; ++round) {
            pending = c.surface.template resist_rolling<patch>(sides, c.normal, c.tangent,
                                                               c.held.pressure(), pending);
            if (round == tuning::max_patch_friction_rounds || !any(pending)) return;
            c.solve_friction(sides, c.held, pending);
        }
    }

    template <bool thorough>
    FULCRUM_KERNEL static void relax_batches(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            with_sides(group, entry(group, index), [&]<class Side>(Batch& c, Sides<Side>& sides) {
                const Shift shift_a(group, c.rows.a), shift_b(group, c.rows.b);
                const Vec3s closed = c.rates(shift_a, shift_b);
                if constexpr (std::is_same_v<Side, GeneralSide>) {
                    if (group.first_pass &&
                        any(shift_a.inertia_noted + shift_b.inertia_noted + c.restitution > all(0)))
                        renew_masses(group, c, sides);
                }
                Lanes least_speed[points];
                Vec3s rates = c.rates(sides.a, sides.b);
                follow_drift(group, c, closed, rates, least_speed);
                Mask pending(true);
                for (int round = 0; round < (thorough ? tuning::max_patch_friction_rounds : 1);
                     ++round) {
                    c.apply_normal(sides, c.stop(c.held, rates, least_speed,
                                                 tuning::patch_precision, pending));
                    const Mask slipped = c.solve_friction(sides, c.held, pending);
                    if (c.has_surface) resist_rolling(c, sides, pending);
                    pending = slipped;
                    if (!thorough || !any(pending)) break;
                    rates = c.rates(sides.a, sides.b);
                }
                if (group.last_pass) c.total_impulse += c.held.pressure();
            });
        }
    }

    static void relax(const GroupView& group, Index begin, Index end) {
        (group.thorough ? relax_batches<true> : relax_batches<false>)(group, begin, end);
    }

    FULCRUM_KERNEL static void store(const GroupView& group, Index begin, Index end) {
        const Lanes inverse_h = all(1 / group.h);
        Contact spare{};
        SurfaceEffect no_effect;
        for (Index index = begin; index < end; ++index) {
            if (index + 1 < end) prefetch(group, index + 1);
            Batch& c = entry(group, index).batch;
            const Records<Contact> records = records_of(slots(group, index), group.contacts, spare);
            c.damp_friction(records.read(offsetof(Contact, force)).xyz * all(group.h));
            if (group.thorough) c.forget_impacts();
            const Lanes pressure = c.held.pressure();
            const Vec3s impulse = c.normal * pressure + c.friction_of(c.held);
            records.write(offsetof(Contact, force), impulse * inverse_h, c.total_impulse);
            if constexpr (patch) {
                const Lanes(&gap)[4] = c.separation;
                records.write(offsetof(Contact, arm_b), c.arm_b, c.held.twist * inverse_h);
                records.write(offsetof(Contact, separation), {gap[0], gap[1], gap[2]}, gap[3]);
                records.write(
                    offsetof(Contact, normal_force),
                    Vec3s{c.held.normal[0], c.held.normal[1], c.held.normal[2]} * inverse_h,
                    c.held.normal[3] * inverse_h);
            } else {
                records.write(offsetof(Contact, arm_b), c.arm_b, c.separation[0]);
            }
            if (c.has_surface) {
                effects_of(group, index, no_effect)
                    .write(offsetof(SurfaceEffect, rolling_torque), c.surface.rolling * inverse_h,
                           all(0));
            }
            store_lanes(group.loads[kind] + std::size_t{index} * width,
                        pressure * c.inverse_mass_sum * inverse_h);
        }
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
