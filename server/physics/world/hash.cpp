// Hashes are taken over values, never over memory, so padding and the sign of a zero do not count.
#include <bit>

#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

class Hasher {
public:
    template <class... Values>
    void add(const Values&... values) {
        (mix(values), ...);
    }

    /// The finaliser of SplitMix64.
    [[nodiscard]] std::uint64_t value() const {
        std::uint64_t h = (hash_ ^ hash_ >> 30U) * 0xbf58476d1ce4e5b9;
        h = (h ^ h >> 27U) * 0x94d049bb133111eb;
        return h ^ h >> 31U;
    }

private:
    void mix(std::uint64_t word) { hash_ = (std::rotl(hash_, 27) ^ word) * 0x9e3779b97f4a7c15; }
    void mix(std::uint32_t word) { mix(std::uint64_t{word}); }
    void mix(bool flag) { mix(flag ? 1U : 0U); }
    void mix(std::uint8_t count) { mix(std::uint64_t{count}); }
    void mix(double value) {
        mix(std::abs(value) < 1e-30 ? 0 : std::bit_cast<std::uint64_t>(value));
    }
    void mix(float value) { mix(double{value}); }
    void mix(BodyId id) { add(id.index, id.generation); }
    void mix(const Quat& q) { add(q.x, q.y, q.z, q.w); }
    void mix(const Motion& m) { add(m.position, m.rotation, m.velocity, m.angular_velocity); }
    void mix(const std::array<float, 4>& four) { add(four[0], four[1], four[2], four[3]); }
    template <class T>
    void mix(const Vector3<T>& v) {
        add(v.x, v.y, v.z);
    }

    std::uint64_t hash_ = engine_revision;
};

void add_body(Hasher& hasher, const State& state, Index body) {
    const Activity& activity = state.activities[body];
    const Dynamics& d = state.dynamics[body];
    const Collidable& collidable = state.collidables[body];
    hasher.add(state.id_of(body), state.motions[body], activity.awake, activity.still_time,
               activity.load, activity.mean_load, activity.rate, activity.steps_direct,
               activity.ticks_behind);
    hasher.add(d.inverse_mass, d.inverse_moments, d.turn_freedom, d.force, d.torque,
               d.gravity_scale, d.linear_damping, d.angular_damping, d.max_angular_speed);
    hasher.add(static_cast<Index>(collidable.shape.index()), collidable.extent.outer_radius,
               collidable.centre, collidable.material.friction, collidable.material.restitution,
               collidable.filter.layers, collidable.filter.mask, collidable.sensor, collidable.ccd);
    if (!collidable.surface_effects) return;
    const BodySettings& settings = state.bodies[body].settings;
    hasher.add(settings.get<&BodyDef::surface_velocity>(),
               settings.get<&BodyDef::rolling_resistance>());
}

void add_contact(Hasher& hasher, const State& state, Index index) {
    const Contact& c = state.contacts[index];
    const ContactNode& node = state.contact_nodes[index];
    const auto [a, b] = state.pairs[node.pair].bodies;
    hasher.add(a, b, c.normal, c.arm_a, c.arm_b, c.separation_or_twist, c.force);
    if (node.count > 1) hasher.add(c.x, c.y, c.separation, c.normal_force);
}

void add_joint(Hasher& hasher, const State& state, Index joint) {
    const JointRows& rows = state.joint_rows[joint];
    hasher.add(rows.body_a, rows.body_b, rows.anchor_a, rows.anchor_b, rows.frame_a, rows.frame_b,
               rows.twist);
    for (const JointRows::Axis& axis : rows.axes) hasher.add(axis.lock, axis.force);
    if (rows.driven_axes == 0) return;
    for (const JointDrive& d : state.joint_drives[joint]) {
        hasher.add(d.min, d.max, d.speed, d.max_force, d.stiffness, d.damping, d.target,
                   d.lower_force, d.upper_force, d.motor_force, d.spring_force);
    }
}

}  // namespace

std::uint64_t World::hash() const {
    const State& state = impl_->state;
    Hasher hasher;
    hasher.add(state.tick, state.def.tick_rate, state.def.gravity);
    for (Index body = 0; body < state.bodies.size(); ++body) {
        if (state.bodies[body].alive) add_body(hasher, state, body);
    }
    for (Index contact = 0; contact < state.contacts.size(); ++contact) {
        if (state.contact_nodes[contact].pair != none) add_contact(hasher, state, contact);
    }
    for (Index joint = 0; joint < state.joints.size(); ++joint) {
        if (state.joints[joint].alive) add_joint(hasher, state, joint);
    }
    for (const auto& [body, fluid, gravity, wind] : state.force_fields.all) {
        if (fluid) hasher.add(body, fluid->density, fluid->drag, fluid->flow);
        if (wind) hasher.add(body, wind->velocity, wind->density);
        if (!gravity) continue;
        hasher.add(body, gravity->acceleration.value_or(gravity->centre), gravity->strength,
                   gravity->unit_distance, gravity->priority, gravity->additive, gravity->replace);
    }
    for (const Push& push : state.pushes) hasher.add(push.body, push.force, push.torque);
    return hasher.value();
}

std::uint64_t World::tick_hash() const {
    const State& state = impl_->state;
    Hasher hasher;
    hasher.add(state.tick);
    for (const BodyId id : state.changed) {
        hasher.add(id, state.motions[id.index], state.activities[id.index].awake);
    }
    return hasher.value();
}

}  // namespace fulcrum
