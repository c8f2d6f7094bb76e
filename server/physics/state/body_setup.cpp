#include "physics/state/body_setup.hpp"

#include <fulcrum/physics/validation.hpp>

namespace fulcrum::physics {
namespace {

Inertia inertia_from_shape(const ShapeMass& shape, const BodyDef& def) {
    Result<Inertia> per_kg = Inertia::from_matrix(shape.inertia_per_kg);
    if (!per_kg) return {Vec3{1, 1, 1} * def.mass};
    // A needle's least moment is raised a little, or friction would spin it without limit.
    const Vec3 moments = per_kg->moments;
    const float least = 1e-6f * bounds::greatest(moments);
    return {bounds::highest(moments, {least, least, least}) * def.mass, per_kg->rotation};
}

void write_form(Collidable& collidable, const BodyDef& def, Vec3 centre, Quat principal) {
    collidable = {
        .shape = def.shape,
        .filter = def.filter,
        .type = def.type,
        .sensor = def.sensor,
        .ccd = def.ccd,
        .reframed = centre != Vec3{} || principal != Quat{},
        .surface_effects = def.surface_velocity != Vec3{} || def.rolling_resistance > 0,
        .material = {def.friction, def.restitution, def.restitution_combine, def.friction_combine},
        .extent = shape_extent(def.shape, centre),
        .reach = combined_filter(def.shape, def.filter),
        .centre = centre,
        .principal = principal};
    if (def.type == BodyType::dynamic) {
        collidable.margin = std::min(contact_margin, collidable.extent.inner_radius / 2);
    }
}

Dynamics dynamics_of(const BodyDef& def, Vec3 moments) {
    const Vec3 ones{1, 1, 1};
    Dynamics dynamics{.inverse_mass = unlocked(ones / def.mass, def.lock_position),
                      .gravity_scale = def.gravity_scale,
                      .inverse_moments = {1 / moments.x, 1 / moments.y, 1 / moments.z},
                      .max_angular_speed = def.max_angular_speed,
                      .force = def.force,
                      .linear_damping = def.linear_damping,
                      .torque = def.torque,
                      .angular_damping = def.angular_damping,
                      .turn_freedom = unlocked(ones, def.lock_rotation),
                      .uniform_inertia = -1};
    const auto even = [](Vec3 v) { return v.x == v.y && v.y == v.z; };
    if (even(dynamics.inverse_mass) && even(dynamics.turn_freedom) &&
        (even(moments) || dynamics.turn_freedom.x == 0)) {
        dynamics.uniform_inertia = dynamics.inverse_moments.x * dynamics.turn_freedom.x;
    }
    return dynamics;
}

}  // namespace

Motion motion_at(const Collidable& collidable, const Pose& pose) {
    const Quat rotation = tidy_rotation(pose.rotation);
    if (!collidable.reframed) return {.rotation = rotation, .position = pose.position};
    return {.rotation = rotation * collidable.principal,
            .position = pose.position + widen(rotate(rotation, collidable.centre))};
}

/// Each locked axis e takes away (W e)(W e)^T / (e . W e) from the inverse inertia W.
Matrix3<double> inverse_inertia(const Dynamics& dynamics, Quat rotation) {
    const Mat3 axes = to_matrix(rotation);
    const Mat3 inverse = axes * diagonal(dynamics.inverse_moments) * transpose(axes);
    Matrix3<double> w{widen(inverse.x), widen(inverse.y), widen(inverse.z)};
    for (int axis = 0; axis < 3; ++axis) {
        const DVec3 column = w[axis];
        if (dynamics.turn_freedom[axis] != 0 || column[axis] <= 0) continue;
        for (int k = 0; k < 3; ++k) w[k] -= column * (column[k] / column[axis]);
    }
    for (int k = 0; k < 3; ++k) w[k] = scale(w[k], widen(dynamics.turn_freedom));
    return w;
}

void write_body(State& state, Index index, const BodyDef& def) {
    const bool dynamic = def.type == BodyType::dynamic;
    // A kinematic body turns about its origin, where its author put it, unless told otherwise.
    const ShapeMass shape = dynamic ? shape_mass(def.shape) : ShapeMass{};
    Inertia inertia = def.inertia ? *def.inertia
                      : dynamic   ? inertia_from_shape(shape, def)
                                  : Inertia{};
    inertia.rotation = tidy_rotation(inertia.rotation);
    state.types[index] = def.type;
    Collidable& collidable = state.collidables[index];
    write_form(collidable, def, def.centre_of_mass.value_or(shape.centre_of_mass),
               inertia.rotation);
    state.dynamics[index] = dynamic ? dynamics_of(def, inertia.moments) : Dynamics{};

    Motion& motion = state.motions[index] = motion_at(collidable, {def.position, def.rotation});
    motion.velocity = unlocked(def.velocity, def.lock_position);
    motion.angular_velocity = unlocked(def.angular_velocity, def.lock_rotation);

    Body& body = state.bodies[index];
    body.settings.store(def);
    if (!def.material.empty() && index >= state.material_names.size())
        state.material_names.resize(index + 1);
    if (index < state.material_names.size()) state.material_names[index] = def.material;
    body.mass = def.mass, body.gravity_scale = def.gravity_scale;
    body.moments = inertia.moments;
    body.constant_force = def.force, body.constant_torque = def.torque;
    body.lock_position = def.lock_position, body.lock_rotation = def.lock_rotation;
    body.own_inertia = def.inertia.has_value(), body.own_centre = def.centre_of_mass.has_value();
    body.contact_events = def.contact_events, body.important = def.important;

    Activity& activity = state.activities[index];
    activity.min_substeps = def.min_substeps;
    activity.tiering = def.tiering;
    activity.can_sleep = def.can_sleep || !dynamic;
    activity.driven = dynamic && (def.force != Vec3{} || def.torque != Vec3{});
}

std::optional<Pose> cancel_kinematic_move(State& state, BodyId id) {
    if (!state.activities[id.index].touched || state.is_dynamic(id.index)) return std::nullopt;
    std::vector<KinematicMove>& moves = state.kinematic_moves;
    const auto move = std::find_if(moves.begin(), moves.end(),
                                   [&](const KinematicMove& other) { return other.body == id; });
    if (move == moves.end()) return std::nullopt;
    const Pose target = shape_pose(state.collidables[id.index], move->target);
    moves.erase(move);
    state.motions[id.index].velocity = state.motions[id.index].angular_velocity = {};
    return target;
}

BodyDef read_body(const State& state, Index index) {
    const Body& body = state.bodies[index];
    const Collidable& collidable = state.collidables[index];
    const Activity& activity = state.activities[index];
    const Pose pose = shape_pose(state, index);
    BodyDef def{.type = collidable.type,
                .shape = collidable.shape,
                .position = pose.position,
                .rotation = pose.rotation,
                .velocity = state.motions[index].velocity,
                .angular_velocity = state.motions[index].angular_velocity,
                .mass = body.mass,
                .friction = collidable.material.friction,
                .restitution = collidable.material.restitution,
                .restitution_combine = collidable.material.restitution_combine,
                .friction_combine = collidable.material.friction_combine,
                .filter = collidable.filter,
                .gravity_scale = body.gravity_scale,
                .lock_position = body.lock_position,
                .lock_rotation = body.lock_rotation,
                .force = body.constant_force,
                .torque = body.constant_torque,
                .min_substeps = activity.min_substeps,
                .asleep = collidable.type != BodyType::static_ && !activity.awake,
                .ccd = collidable.ccd,
                .sensor = collidable.sensor,
                .contact_events = body.contact_events,
                .important = body.important,
                .tiering = activity.tiering};
    body.settings.load(def);
    if (index < state.material_names.size()) def.material = state.material_names[index];
    if (const ForceField* field = collidable.sensor ? state.force_fields.of(index) : nullptr)
        def.fluid = field->fluid, def.gravity = field->gravity, def.wind = field->wind;
    if (body.own_inertia) def.inertia = Inertia{body.moments, collidable.principal};
    if (body.own_centre) def.centre_of_mass = collidable.centre;
    return def;
}

}  // namespace fulcrum::physics
