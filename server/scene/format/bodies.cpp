#include <array>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

#include "scene/format/format.hpp"
#include "scene/limits.hpp"

namespace fulcrum::scene {
namespace {

constexpr std::array<std::string_view, 3> body_types{"dynamic", "kinematic", "static"};
constexpr std::array<std::string_view, 4> combine_rules{"average", "min", "max", "multiply"};
constexpr std::array<std::string_view, 3> tierings{"world", "on", "off"};
constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};

AxisLocks as_locks(Value value) {
    if (value.kind() == Kind::boolean) return {value.boolean(), value.boolean(), value.boolean()};
    if (value.kind() != Kind::list)
        value.refuse_kind(R"(true, or a list of axes as in ["x", "z"])");
    std::array<bool, 3> locked{};
    for (const Value axis : value.items()) locked[word_among(axis, axes)] = true;
    return {locked[0], locked[1], locked[2]};
}

Vec3 as_moments(Value value) {
    const Vec3 moments = as_vector(value);
    if (moments.x <= 0 || moments.y <= 0 || moments.z <= 0) value.refuse("must be positive");
    return moments;
}

Inertia as_inertia(Value value) {
    if (value.kind() == Kind::object) {
        Fields fields(value);
        Inertia inertia{.moments = as_moments(fields.require("moments"))};
        fields.read("rotation", inertia.rotation, as_rotation);
        fields.finish();
        return inertia;
    }
    if (value.kind() != Kind::list || value.items().size() != 3) {
        value.refuse("must be three principal moments, or three rows of three");
    }
    if ((*value.items()).is_number()) return {.moments = as_moments(value)};
    const std::vector<Vec3> rows = list_of(as_vector)(value);
    const Result<Inertia> inertia = Inertia::from_matrix({rows[0], rows[1], rows[2]});
    if (!inertia) value.refuse(inertia.error().cause);
    return inertia.value();
}

void read_motion(Fields& fields, BodyDef& def) {
    fields.read("position", def.position, as_point);
    fields.read("rotation", def.rotation, as_rotation);
    fields.read("velocity", def.velocity, as_vector);
    fields.read("angular_velocity", def.angular_velocity, as_vector);
    fields.read("linear_damping", def.linear_damping, as_non_negative);
    fields.read("angular_damping", def.angular_damping, as_non_negative);
    fields.read("max_angular_speed", def.max_angular_speed, as_non_negative);
    fields.read("gravity_scale", def.gravity_scale, as_float);
    fields.read("lock_position", def.lock_position, as_locks);
    fields.read("lock_rotation", def.lock_rotation, as_locks);
    fields.read("force", def.force, as_vector);
    fields.read("torque", def.torque, as_vector);
}

void read_mass(Fields& fields, BodyDef& def) {
    // Other engines mark what does not move by a mass of 0, and here too it has no effect.
    const std::optional<Value> mass = fields.find("mass");
    if (mass && (def.type == BodyType::dynamic || mass->number() != 0))
        def.mass = as_positive(*mass);
    fields.read("inertia", def.inertia, as_inertia);
    fields.read("centre_of_mass", def.centre_of_mass, as_vector);
}

void read_stepping(Fields& fields, BodyDef& def) {
    fields.read("min_substeps", def.min_substeps, whole<std::uint8_t>(0, 64));
    fields.read("can_sleep", def.can_sleep, as_bool);
    fields.read("asleep", def.asleep, as_bool);
    fields.read("ccd", def.ccd, as_bool);
    fields.read("sensor", def.sensor, as_bool);
    fields.read("contact_events", def.contact_events, as_bool);
    fields.read("important", def.important, as_bool);
    fields.read("tiering", def.tiering, word_for<Tiering>(tierings));
}

void read_physics(Fields& fields, BodyDef& def, bool needs_shape, Context& context) {
    fields.read("type", def.type, word_for<BodyType>(body_types));
    const Surface surface = read_surface(
        fields, {{def.friction, def.restitution, def.restitution_combine, def.friction_combine},
                 def.filter});
    def.friction = surface.material.friction;
    def.restitution = surface.material.restitution;
    def.restitution_combine = surface.material.restitution_combine;
    def.friction_combine = surface.material.friction_combine;
    def.filter = surface.filter;
    if (const auto shape = needs_shape ? fields.require("shape") : fields.find("shape")) {
        def.shape = read_shape(*shape, surface, context);
    }
    read_motion(fields, def);
    read_mass(fields, def);
    read_stepping(fields, def);
}

void read_fields(Fields& fields, SceneBody& body, Context& context) {
    read_physics(fields, body.def, true, context);
    fields.read("always_relevant", body.always_relevant, as_bool);
    fields.read("extras", body.extras, as_json);
    fields.finish();
}

/// Adds the body's name to a refusal, since that is how its author knows it.
SceneBody read_named(Fields& fields, Context& context) {
    SceneBody body{.line = fields.object().line()};
    fields.read("name", body.name, as_text);
    try {
        read_fields(fields, body, context);
    } catch (const InputError& refusal) {
        if (body.name.empty()) throw;
        const Error error = refusal.error();
        throw InputError(error.field + " (" + in_quotes(body.name) + ')', error.cause);
    }
    return body;
}

struct Grid {
    std::array<std::uint32_t, 3> count{1, 1, 1};
    DVec3 spacing{};  ///< m
};

Grid as_grid(Value value) {
    Fields fields(value);
    const Value count = fields.require("count");
    const std::vector<std::uint32_t> counts = list_of(whole<std::uint32_t>(1, max_bodies))(count);
    if (counts.size() != 3) count.refuse("must be a list of 3 whole numbers");
    const Grid grid{{counts[0], counts[1], counts[2]}, as_point(fields.require("spacing"))};
    fields.finish();
    return grid;
}

}  // namespace

std::uint32_t as_layers(Value value) {
    if (value.kind() != Kind::list) value.refuse_kind("a list of layer numbers, as in [0, 3]");
    std::uint32_t bits = 0;
    for (const Value layer : value.items()) bits |= 1U << integer_within(layer, 0, 31);
    return bits;
}

Surface read_surface(Fields& fields, const Surface& defaults) {
    Surface surface = defaults;
    Material& material = surface.material;
    fields.read("friction", material.friction, as_non_negative);
    fields.read("friction_combine", material.friction_combine, word_for<Combine>(combine_rules));
    fields.read("restitution", material.restitution, within(0, 1));
    fields.read("restitution_combine", material.restitution_combine,
                word_for<Combine>(combine_rules));
    fields.read("layers", surface.filter.layers, as_layers);
    fields.read("mask", surface.filter.mask, as_layers);
    return surface;
}

SceneBody read_body(Value value, Context& context) {
    Fields fields(value);
    return read_named(fields, context);
}

BodyDef read_body_changes(Value value, BodyDef def, Context& context) {
    Fields fields(value);
    read_physics(fields, def, false, context);
    fields.finish();
    if (def.type == BodyType::static_) {
        if (!value.find("velocity")) def.velocity = {};
        if (!value.find("angular_velocity")) def.angular_velocity = {};
    }
    return def;
}

void add_bodies(Value value, std::vector<SceneBody>& bodies, Context& context) {
    Fields fields(value);
    const std::optional<Value> repeat = fields.find("grid");
    SceneBody body = read_named(fields, context);
    const Grid grid = repeat ? as_grid(*repeat) : Grid{};
    const std::size_t count = std::size_t{grid.count[0]} * grid.count[1] * grid.count[2];
    context.count_bodies(value, count, body.name.size() + body.extras.size());
    if (!repeat) {
        bodies.push_back(std::move(body));
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = i / grid.count[0];
        const std::size_t layer = row / grid.count[2];
        const DVec3 cell{static_cast<double>(i % grid.count[0]), static_cast<double>(layer),
                         static_cast<double>(row % grid.count[2])};
        SceneBody& copy = bodies.emplace_back(body);
        copy.def.position += scale(cell, grid.spacing);
        if (!copy.name.empty()) copy.name += '_' + std::to_string(i);
    }
}

}  // namespace fulcrum::scene
