// The passes that a step makes over contacts of one point, or of up to four.
#pragma once

#include "physics/solver/contact_batch.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

template <int points>
class ContactKernels {
public:
    static constexpr ConstraintKernels table() {
        return {sizeof(Entry), prepare, renew, solve, relax, store};
    }

private:
    using Batch = ContactBatch<points>;
    static constexpr bool patch = Batch::patch;
    static constexpr ConstraintKind kind = patch ? patch_contact : point_contact;

    struct Entry {
        bool uniform;  ///< Whether every body in the batch is.
        Batch batch;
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
        if (e.uniform) {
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
        c.friction_t = dot(impulse, c.tangent), c.friction_b = dot(impulse, c.bitangent());
        c.total_impulse = all(0);
        c.bounced = Mask(false);
        if constexpr (patch) {
            unpack(records.read(offsetof(Contact, x)), c.spread.x, all(1));
            unpack(records.read(offsetof(Contact, y)), c.spread.y, all(1));
            unpack(records.read(offsetof(Contact, separation)), c.separation, all(1));
            unpack(records.read(offsetof(Contact, normal_force)), c.impulse, h);
            c.spread.twist_impulse = separation_or_twist * h;
            for (int i = 0; i < points; ++i) {
                const Lanes &x = c.spread.x[i], &y = c.spread.y[i];
                c.spread.radius[i] = sqrt(x * x + y * y);
            }
        } else {
            c.separation[0] = separation_or_twist;
            c.impulse[0] = larger(dot(impulse, normal), all(0));
        }
        for (int i = 0; i < points; ++i) c.start_separation[i] = c.separation[i];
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
        for (Index index = begin; index < end; ++index) {
            if (index + 1 < end) prefetch(group, index + 1);
            Entry& e = entry(group, index);
            e.batch.rows.load(slots(group, index));
            load(e.batch, records_of(slots(group, index), group.contacts, spare), all(group.h));
            const Sides<UniformSide> peek(group, e.batch.rows);
            e.uniform = !any(smaller(peek.a.uniform_inertia, peek.b.uniform_inertia) < all(0));
            with_sides(group, e, [](Batch& c, auto& sides) {
                c.inverse_mass_sum = dot(sides.a.push(c.normal) + sides.b.push(c.normal), c.normal);
                c.least = least_response(sides);
                c.find_masses(sides);
                c.apply_held(sides, all(1));
            });
        }
    }

    FULCRUM_KERNEL static void renew(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            Batch& c = entry(group, index).batch;
            if (!any(c.bounced)) continue;
            Sides<GeneralSide> sides(group, c.rows);
            c.apply_held(sides, select(c.bounced, all(-1), all(0)));
            sides.write(group, c.rows);
            c.forget_bounces();
            c.bounced = Mask(false);
        }
    }

    /// A point that is apart may close its gap within the sub-step, and no more. One that overlaps
    /// is pushed out by a damped spring.
    FULCRUM_KERNEL static void solve(const GroupView& group, Index begin, Index end) {
        const Lanes inverse_h = all(1 / group.h);
        const Lanes bias_rate = all(contact_softness.bias_times_step / group.h);
        const bool stiffened = group.h < 1.0f / 250;
        const Lanes recovery = all(-contact_softness.recovery_rate(group.h));
        for (Index index = begin; index < end; ++index) {
            if (index + 2 < end)
                prefetch_front<offsetof(Entry, batch.start_separation)>(&entry(group, index + 2));
            with_sides(group, entry(group, index), [&](Batch& c, auto& sides) {
                Vec3s rates = c.rates(sides.a, sides.b), applied{};
                c.sweep(rates, applied, [&](int i, const Lanes& speed) {
                    const Lanes& gap = c.separation[i];
                    const Mask apart = gap > all(0);
                    const Lanes push_out = larger(gap * bias_rate, all(-max_push_out_speed));
                    const Lanes bias = select(apart, gap * inverse_h, push_out);
                    const Lanes mass =
                        select(apart, c.mass[i], c.mass[i] * all(contact_softness.mass_scale));
                    const Lanes leak =
                        select(apart, all(0), c.impulse[i] * all(contact_softness.leak));
                    const Lanes push = -(mass * bias + leak);
                    if (!stiffened) return push - mass * speed;
                    // A point that is apart is far below the bound already.
                    return smaller(push, mass * gap * recovery) - mass * speed;
                });
                c.apply_normal(sides, applied);
            });
        }
    }

    /// Newton's law: points that met in this sub-step part at `restitution` times the speed they
    /// came at. All those speeds are from one instant, so impacts at the same time gain no energy.
    static void aim_bounces(const GroupView& group, Batch& c, Lanes (&least_speed)[points]) {
        const Mask elastic = c.restitution > all(0), loaded = c.normal_impulse() > all(0);
        // Braking now for a gap that closes in the next sub-step would eat into that bounce.
        const Mask coasting = elastic && c.normal_impulse() <= all(0);
        for (int i = 0; i < points; ++i) {
            least_speed[i] = select(coasting, all(-absent), least_speed[i]);
        }
        const Mask pressed = elastic && loaded;
        if (!any(pressed)) return;
        const Vec3s before = c.rates(UniformSide(group.unconstrained, c.rows.a),
                                     UniformSide(group.unconstrained, c.rows.b));
        for (int i = 0; i < points; ++i) {
            const Lanes approach = -c.rate_at(i, before);
            const Mask arrived = c.impulse[i] > all(0) || c.separation[i] < approach * all(group.h);
            const Mask bounces = pressed && arrived && approach > all(min_bounce_speed);
            least_speed[i] = select(bounces, c.restitution * approach, least_speed[i]);
            c.bounced = c.bounced || bounces;
        }
    }

    static Vec3s relax_points(const GroupView& group, Batch& c, Vec3s rates) {
        const Vec3s closed = c.rates(read_shift(group, c.rows.a), read_shift(group, c.rows.b));
        Lanes least_speed[points];
        FULCRUM_UNROLL
        for (int i = 0; i < points; ++i) {
            c.separation[i] = c.start_separation[i] + c.rate_at(i, closed);
            least_speed[i] = larger(c.separation[i], all(0)) * all(-1 / group.h);
        }
        if (group.last_substep) {
            // Nothing has checked that a gap will really close after this step: it may be a near
            // miss.
            const Mask idle = c.normal_impulse() <= all(0);
            for (Lanes& least : least_speed)
                least = select(idle && least < all(0), all(-absent), least);
        }
        if (group.bouncy) aim_bounces(group, c, least_speed);

        Vec3s applied{};
        const auto change = [&](int i, const Lanes& speed) {
            return c.mass[i] * (least_speed[i] - speed);
        };
        c.sweep(rates, applied, change);
        if (patch && group.bouncy && any(c.bounced)) {
            // A bounce has no warm start, and one sweep would spin a box that lands flat.
            for (int repeat = 0; repeat < 12; ++repeat) {
                c.sweep(rates, applied, [&](int i, const Lanes& speed) {
                    return select(c.bounced, change(i, speed), all(0));
                });
            }
        }
        return applied;
    }

    FULCRUM_KERNEL static void relax(const GroupView& group, Index begin, Index end) {
        for (Index index = begin; index < end; ++index) {
            with_sides(group, entry(group, index), [&]<class Side>(Batch& c, Sides<Side>& sides) {
                // The drift has turned the inertia. A thin body would gain energy on stale masses.
                if constexpr (std::is_same_v<Side, GeneralSide>) c.find_masses(sides);
                c.apply_normal(sides, relax_points(group, c, c.rates(sides.a, sides.b)));
                c.rub(sides);
                c.total_impulse += c.normal_impulse();
            });
        }
    }

    FULCRUM_KERNEL static void store(const GroupView& group, Index begin, Index end) {
        const Lanes inverse_h = all(1 / group.h);
        Contact spare{};
        for (Index index = begin; index < end; ++index) {
            if (index + 1 < end) prefetch(group, index + 1);
            Batch& c = entry(group, index).batch;
            if (group.bouncy) c.forget_bounces();
            const Records<Contact> records = records_of(slots(group, index), group.contacts, spare);
            c.damp_friction(records.read(offsetof(Contact, force)).xyz * all(group.h));
            const Lanes pressure = c.normal_impulse();
            const Vec3s impulse =
                c.normal * pressure + c.tangent * c.friction_t + c.bitangent() * c.friction_b;
            records.write(offsetof(Contact, force), impulse * inverse_h, c.total_impulse);
            if constexpr (patch) {
                const Lanes(&gap)[4] = c.separation;
                records.write(offsetof(Contact, arm_b), c.arm_b,
                              c.spread.twist_impulse * inverse_h);
                records.write(offsetof(Contact, separation), {gap[0], gap[1], gap[2]}, gap[3]);
                records.write(offsetof(Contact, normal_force),
                              Vec3s{c.impulse[0], c.impulse[1], c.impulse[2]} * inverse_h,
                              c.impulse[3] * inverse_h);
            } else {
                records.write(offsetof(Contact, arm_b), c.arm_b, c.separation[0]);
            }
            store_lanes(group.loads[kind] + std::size_t{index} * width,
                        pressure * c.inverse_mass_sum * inverse_h);
        }
    }
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
