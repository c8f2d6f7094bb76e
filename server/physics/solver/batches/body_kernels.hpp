// Integration: a kick changes velocities, and a drift changes poses.
#pragma once

#include "physics/solver/lanes/lanes.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

/// Fields that only some bodies need come last, where the others never load them.
struct BodyBatch {
    Lanes inverse_mass, uniform_inertia;
    Vec3s speed_per_kick;  ///< m/s
    Lanes linear_decay, angular_decay;
    /// The velocities as they would be without this sub-step's impulses.
    Vec3s free_velocity, free_spin;
    bool any_torque, any_brake;
    Mask tumbles;  ///< Its inertia turns with it.
    Lanes max_angular_speed;
    Vec3s moved, turned;
    Quats rotation;

    Vec3s brake;  ///< rad/s that the cap on its spin is expected to add in this sub-step
    Vec3s torque;
    Symmetric inverse_inertia, noted_inertia;
    Vec3s moments, inverse_moments;
    Lanes inverse_mass_y, inverse_mass_z;
};

/// exp(-x), for x >= 0, as the inverse of a series so that it stays between 0 and 1.
inline Lanes decay(const Lanes& x) {
    const Lanes tail = all(1.0f / 6) + x * all(1.0f / 24);
    return all(1) / (all(1) + x * (all(1) + x * (all(0.5f) + x * tail)));
}

/// tan(a / 2) / a, from a^2. Whatever its error, (axis tan(a / 2), 1) is still a pure rotation.
inline Lanes half_tangent_ratio(const Lanes& angle_squared) {
    const Lanes a = smaller(angle_squared, all(100));
    return all(0.5f) + a * (all(1.0f / 24) + a * (all(1.0f / 240) + a * all(17.0f / 40320)));
}

/// R diag(d) R^T
inline Symmetric to_world(const Mat3s& r, const Vec3s& d) {
    const Vec3s x = r.x * d.x, y = r.y * d.y, z = r.z * d.z;
    return {scale(x, r.x) + scale(y, r.y) + scale(z, r.z),
            {x.x * r.x.y + y.x * r.y.y + z.x * r.z.y, x.x * r.x.z + y.x * r.y.z + z.x * r.z.z,
             x.y * r.x.z + y.y * r.y.z + z.y * r.z.z}};
}

/// A lock supplies whatever torque keeps its axis e still, which leaves the inverse inertia
///   W - (W e)(W e)^T / (e . W e).
inline Symmetric with_locks(Symmetric w, const Vec3s& freedom) {
    for (int axis = 0; axis < 3; ++axis) {
        Vec3s e{};
        e[axis] = all(1) - freedom[axis];
        const Vec3s column = w * e;
        const Vec3s scaled = column * inverse_or_zero(column[axis]);
        w.diagonal -= scale(column, scaled);
        w.off -= {column.x * scaled.y, column.x * scaled.z, column.y * scaled.z};
    }
    return {scale(w.diagonal, freedom),
            scale(w.off, {freedom.x * freedom.y, freedom.x * freedom.z, freedom.y * freedom.z})};
}

inline void write_velocities(VelocityRow* rows, const BodyBatch& b, const Vec3s& velocity,
                             const Vec3s& spin) {
    scatter([&](Index lane) { return &rows[lane].velocity; }, velocity, b.inverse_mass);
    scatter([&](Index lane) { return &rows[lane].angular_velocity; }, spin, b.uniform_inertia);
}

inline void write_inertia(InertiaRow* rows, const BodyBatch& b, const Symmetric& inverse) {
    const auto& [diagonal, off] = inverse;
    scatter([&](Index lane) { return &rows[lane].diagonal; }, diagonal, b.inverse_mass_y);
    scatter([&](Index lane) { return &rows[lane].off_diagonal; }, off, b.inverse_mass_z);
}

inline void write_pose(const GroupView& group, Index row, const BodyBatch& b,
                       const Mask& inertia_noted) {
    scatter([&](Index lane) { return &group.shifts[row + lane].moved; }, b.moved,
            select(inertia_noted, all(1), all(0)));
    scatter([&](Index lane) { return &group.shifts[row + lane].turned; }, b.turned, all(0));
    if (!group.needs_rotations) return;
    scatter([&](Index lane) { return &group.rotations[row + lane]; }, b.rotation.vector(),
            b.rotation.w);
}

/// Applies a sub-step's forces. Adding again what the constraints did in the last sub-step warm
/// starts them all, without a pass over them.
inline void kick_batch(const GroupView& group, Index row, BodyBatch& b, const Vec3s& velocity,
                       const Vec3s& spin) {
    const Vec3s carried_velocity = velocity - b.free_velocity, carried_spin = spin - b.free_spin;
    b.free_velocity = velocity * b.linear_decay + b.speed_per_kick;
    b.free_spin = spin * b.angular_decay;
    if (b.any_torque) b.free_spin += b.inverse_inertia * b.torque * all(group.h);
    if (b.any_brake) b.free_spin += b.brake;
    write_velocities(group.velocities + row, b, b.free_velocity + carried_velocity,
                     b.free_spin + carried_spin);
    if (group.before_kick != nullptr) write_velocities(group.before_kick + row, b, velocity, spin);
}

inline void load_inertia(BodyBatch& b, const Vec3s& freedom) {
    const Lanes uniform = b.uniform_inertia;
    const Mask uneven = uniform < all(0);
    b.inverse_inertia = {{uniform, uniform, uniform}, {}};
    b.tumbles = uneven;
    if (!any(uneven)) return;

    const Vec3s& inverse = b.inverse_moments;
    Symmetric turned = to_world(to_matrix(b.rotation), inverse);
    const Lanes free_axes = freedom.x + freedom.y + freedom.z;
    if (any(free_axes < all(3))) turned = with_locks(turned, freedom);
    b.inverse_inertia = choose(uneven, turned, b.inverse_inertia);
    b.tumbles = uneven && free_axes == all(3);
    b.moments = {inverse_or_zero(inverse.x), inverse_or_zero(inverse.y),
                 inverse_or_zero(inverse.z)};
}

FULCRUM_KERNEL inline void load_bodies(const GroupView& group, Index begin, Index end) {
    static constexpr Motion still{};
    static constexpr Dynamics inert{};
    for (Index batch = begin; batch < end; ++batch) {
        BodyBatch& b = static_cast<BodyBatch*>(group.body_batches)[batch];
        const Index row = batch * width;
        Records<const Motion> motions;
        Records<const Dynamics> dynamics;
        for (Index lane = 0; lane < width; ++lane) {
            const Index body = group.bodies[row + lane];
            motions.of[lane] = body == none ? &still : group.motions + body;
            dynamics.of[lane] = body == none ? &inert : group.dynamics + body;
        }
        const auto [inverse_mass, gravity_scale] = dynamics.read(offsetof(Dynamics, inverse_mass));
        const auto [inverse_moments, cap] = dynamics.read(offsetof(Dynamics, inverse_moments));
        const auto [force, linear_damping] = dynamics.read(offsetof(Dynamics, force));
        const auto [torque, angular_damping] = dynamics.read(offsetof(Dynamics, torque));
        const auto [freedom, uniform_inertia] = dynamics.read(offsetof(Dynamics, turn_freedom));

        const Lanes h = all(group.h);
        const Vec3s gravity{select(inverse_mass.x > all(0), all(group.gravity.x), all(0)),
                            select(inverse_mass.y > all(0), all(group.gravity.y), all(0)),
                            select(inverse_mass.z > all(0), all(group.gravity.z), all(0))};
        b.inverse_mass = inverse_mass.x;
        b.inverse_mass_y = inverse_mass.y, b.inverse_mass_z = inverse_mass.z;
        b.uniform_inertia = uniform_inertia;
        b.speed_per_kick = (gravity * gravity_scale + scale(force, inverse_mass)) * h;
        b.torque = torque;
        b.any_torque = any(torque.x != all(0) || torque.y != all(0) || torque.z != all(0));
        b.linear_decay = decay(linear_damping * h);
        b.angular_decay = decay(angular_damping * h);
        b.max_angular_speed = cap;
        b.any_brake = false;
        b.free_velocity = motions.read(offsetof(Motion, velocity)).xyz;
        b.free_spin = motions.read(offsetof(Motion, angular_velocity)).xyz;
        b.moved = b.turned = {};
        b.rotation = motions.read(offsetof(Motion, rotation)).quaternion();
        b.inverse_moments = inverse_moments;
        load_inertia(b, freedom);

        b.noted_inertia = b.inverse_inertia;
        write_inertia(group.inertias + row, b, b.inverse_inertia);
        write_inertia(group.noted_inertias + row, b, b.noted_inertia);
        // Only joints look at a pose before the first drift.
        if (group.needs_rotations) write_pose(group, row, b, Mask(false));
        kick_batch(group, row, b, Vec3s(b.free_velocity), Vec3s(b.free_spin));
    }
}

FULCRUM_KERNEL inline void kick(const GroupView& group, Index begin, Index end) {
    for (Index batch = begin; batch < end; ++batch) {
        BodyBatch* b = static_cast<BodyBatch*>(group.body_batches) + batch;
        if (batch + 4 < end) prefetch_front<offsetof(BodyBatch, tumbles)>(b + 4);
        const VelocityRow* rows = group.velocities + std::size_t{batch} * width;
        kick_batch(group, batch * width, *b,
                   gather([&](Index lane) { return &rows[lane].velocity; }).xyz,
                   gather([&](Index lane) { return &rows[lane].angular_velocity; }).xyz);
    }
}

inline Quats turned_by(const Vec3s& turn, const Quats& rotation) {
    const Vec3s half = turn * half_tangent_ratio(dot(turn, turn));
    return normalize(Quats{half.x, half.y, half.z, all(1)} * rotation);
}

/// Turns a body about one of its principal axes, by `rate` times its momentum about that axis.
/// Seen from the body, the momentum turns the other way.
template <int axis>
void turn_about(Quats& rotation, Vec3s& momentum, const Lanes& rate) {
    if (!any(rate != all(0))) return;
    constexpr int i = (axis + 1) % 3, j = (axis + 2) % 3;
    const Lanes angle = rate * momentum[axis];
    const Lanes t = angle * half_tangent_ratio(angle * angle);
    const Lanes sin = (t + t) / (all(1) + t * t), cos = all(1) - t * sin;
    const Vec3s m = momentum, q = rotation.vector();
    momentum[i] = cos * m[i] + sin * m[j];
    momentum[j] = cos * m[j] - sin * m[i];
    Vec3s product;
    product[axis] = q[axis] + t * rotation.w;
    product[i] = q[i] + t * q[j];
    product[j] = q[j] - t * q[i];
    rotation = {product.x, product.y, product.z, rotation.w - t * q[axis]};
}

/// Euler's equations, by splitting (Dullweber, Leimkuhler and McLachlan, 1997). With body-frame
/// momentum P, inverse moments w_k, and w for the middle one, the energy is
///   w |P|^2 / 2  +  the sum over the axes of (w_k - w) P_k^2 / 2.
/// Each term alone is a plain turn that keeps the world's angular momentum exactly. A symmetric
/// top has only two terms, and they commute, so it is followed with no error at all.
inline void tumble(BodyBatch& b, Vec3s& spin, const Lanes& h) {
    const Vec3s& w = b.inverse_moments;
    const Mat3s before = to_matrix(b.rotation);
    Vec3s local = scale(unrotate(before, spin), b.moments);
    const Vec3s momentum = before * local;
    const Vec3s carried = before * scale(unrotate(before, spin - b.free_spin), b.moments);

    const Lanes middle = larger(smaller(w.x, w.y), smaller(larger(w.x, w.y), w.z));
    const Vec3s rate = (w - Vec3s{middle, middle, middle}) * h;
    Quats rotation = b.rotation;
    turn_about<0>(rotation, local, rate.x * all(0.5f));
    turn_about<1>(rotation, local, rate.y * all(0.5f));
    turn_about<2>(rotation, local, rate.z);
    turn_about<1>(rotation, local, rate.y * all(0.5f));
    turn_about<0>(rotation, local, rate.x * all(0.5f));
    b.rotation = turned_by(choose(b.tumbles, momentum * middle, spin) * h,
                           choose(b.tumbles, rotation, b.rotation));

    const Mat3s after = to_matrix(b.rotation);
    b.inverse_inertia = choose(b.tumbles, to_world(after, w), b.inverse_inertia);
    spin = choose(b.tumbles, after * scale(local, w), spin);
    b.free_spin = choose(b.tumbles, spin - b.inverse_inertia * carried, b.free_spin);
}

/// Returns the lanes whose inertia has turned far enough to be noted again.
inline Mask note_inertia(const GroupView& group, Index row, BodyBatch& b) {
    const Vec3s& w = b.inverse_moments;
    const Lanes allowed = smaller(smaller(w.x, w.y), w.z) * all(tuning::stale_inertia);
    const Lanes change = length_squared(b.inverse_inertia.diagonal - b.noted_inertia.diagonal) +
                         length_squared(b.inverse_inertia.off - b.noted_inertia.off) * all(2);
    const Mask stale = change > allowed * allowed;
    if (!any(stale)) return stale;
    b.noted_inertia = choose(stale, b.inverse_inertia, b.noted_inertia);
    write_inertia(group.noted_inertias + row, b, b.noted_inertia);
    return stale;
}

inline Mask is_too_fast(const BodyBatch& b, const Vec3s& spin) {
    return dot(spin, spin) > b.max_angular_speed * b.max_angular_speed;
}

/// The cap is a constraint, and is warm started as one. Else a joint would count, in each sub-step,
/// on spin that the body is not let to keep, and would open. A large brake is for a single blow, so
/// only part of it is expected again.
inline void cap_spin(BodyBatch& b, Vec3s& spin) {
    const Vec3s wanted = b.any_brake ? spin - b.brake : spin;
    const Mask too_fast = is_too_fast(b, wanted);
    const Lanes kept = select(too_fast, b.max_angular_speed / length(wanted), all(1));
    const Vec3s capped = wanted * kept;
    b.brake = wanted * -smaller(all(1) - kept, kept * all(tuning::repeated_brake_share));
    b.any_brake = any(too_fast);
    b.free_spin += capped - spin;
    spin = capped;
}

FULCRUM_KERNEL inline void drift(const GroupView& group, Index begin, Index end) {
    const Lanes h = all(group.h);
    for (Index batch = begin; batch < end; ++batch) {
        BodyBatch& b = static_cast<BodyBatch*>(group.body_batches)[batch];
        const Index row = batch * width;
        VelocityRow* rows = group.velocities + row;
        Vec3s velocity = gather([&](Index lane) { return &rows[lane].velocity; }).xyz;
        Vec3s spin = gather([&](Index lane) { return &rows[lane].angular_velocity; }).xyz;

        const bool capped = b.any_brake || any(is_too_fast(b, spin));
        if (capped) cap_spin(b, spin);
        // With no constraint to hold it, a body's mean velocity over the sub-step is known exactly.
        if (group.ballistic) velocity -= b.speed_per_kick * all(0.5f);
        b.moved += velocity * h;
        b.turned += spin * h;
        Mask inertia_noted(false);
        if (any(b.tumbles)) {
            tumble(b, spin, h);
            write_inertia(group.inertias + row, b, b.inverse_inertia);
            if (!group.ballistic) inertia_noted = note_inertia(group, row, b);
        } else {
            b.rotation = turned_by(spin * h, b.rotation);
        }
        if (capped || any(b.tumbles)) {
            scatter([&](Index lane) { return &rows[lane].angular_velocity; }, spin,
                    b.uniform_inertia);
        }
        write_pose(group, row, b, inertia_noted);
    }
}

}  // namespace fulcrum::physics::FULCRUM_TARGET
