#include <array>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/tables.hpp>

#include "scene/format/format.hpp"
#include "scene/input/limits.hpp"

namespace fulcrum::scene {
namespace {

constexpr float scenery_radius = 0.05f;  // m

void read_inertia(Value value, Inertia& inertia) {
    if (value.kind() == Kind::object) return json::read_object(value, inertia);
    if (value.kind() != Kind::list || value.items().size() != 3) {
        value.refuse("must be three principal moments, or three rows of three");
    }
    if ((*value.items()).is_number()) {
        const Vec3 moments = inertia.moments = as_vector(value);
        if (moments.x <= 0 || moments.y <= 0 || moments.z <= 0) value.refuse("must be positive");
        return;
    }
    const std::vector<Vec3> rows = list_of(as_vector)(value);
    const Result<Inertia> turned = Inertia::from_matrix({rows[0], rows[1], rows[2]});
    if (!turned) value.refuse(turned.error().cause);
    inertia = turned.value();
}

/// The readers of a body's keys that are not just their tables.
struct BodyReaders {
    void operator()(Value value, Inertia& inertia) const { read_inertia(value, inertia); }
    void operator()(Value value, std::optional<Fluid>& fluid) const { read_zone(value, fluid); }
    void operator()(Value value, std::optional<Wind>& wind) const { read_zone(value, wind); }
    void operator()(Value value, std::optional<GravityZone>& zone) const {
        // The one kind of gravity replaces the other.
        const GravityZone plain;
        if (zone && value.kind() == Kind::object) {
            if (value.find("centre") || value.find("strength") || value.find("unit_distance"))
                zone->acceleration.reset();
            if (value.find("acceleration"))
                zone->centre = plain.centre, zone->strength = plain.strength,
                zone->unit_distance = 0;
        }
        read_zone(value, zone);
    }

    /// A change keeps the keys that it does not name, and `false` takes the zone away.
    template <class Zone>
    static void read_zone(Value value, std::optional<Zone>& zone) {
        if (value.kind() == Kind::boolean && !as_bool(value)) return zone.reset();
        if (!zone) zone.emplace();
        // An empty table of a script's comes as an empty list.
        if (value.kind() != Kind::list || value.items().size() > 0) json::read_object(value, *zone);
    }
};

/// Call it after the table's keys, on which these two depend.
void read_shape_and_mass(Fields& fields, BodyDef& def, bool needs_shape, Context& context) {
    if (const auto shape = needs_shape ? fields.require("shape") : fields.find("shape")) {
        const Material material{def.friction, def.restitution, def.restitution_combine,
                                def.friction_combine};
        def.shape =
            read_shape(*shape, {material, def.filter, def.type == BodyType::dynamic}, context);
    } else if (def.type == BodyType::dynamic) {
        def.shape = with_hulls(def.shape, fields.object(), context);
    }
    // Other engines mark what does not move by a mass of 0, and here too it has no effect.
    const std::optional<Value> mass = fields.find("mass");
    if (mass && (def.type == BodyType::dynamic || mass->number() != 0))
        def.mass = as_positive(*mass);
}

/// A model with no shape stands on a speck that nothing touches and no query finds.
void read_scenery(Fields& fields, SceneBody& body) {
    body.def.type = BodyType::static_;
    body.def.shape = Sphere{.radius = scenery_radius};
    json::read_fields(fields, body, BodyReaders{});
    // Any of these shows that a solid was meant, and its shape forgotten.
    if (body.def.type == BodyType::dynamic || body.def.sensor || body.def.filter != Filter{} ||
        fields.find("mass")) {
        (void)fields.require("shape");
    }
    body.def.filter = {.layers = 0, .mask = 0};
}

void warn_of_falling_sensor(const SceneBody& body, Value object, Context& context) {
    if (!body.def.sensor || body.def.gravity_scale == 0 || object.find("type")) return;
    context.import.warnings.push_back(
        context.origin + ':' + std::to_string(body.line) +
        R"(: a sensor with no "type" is dynamic, and falls through the floor; )"
        R"(write "type": "static", or "dynamic" if that is meant)");
}

/// Adds the body's name to a refusal, since that is how its author knows it.
SceneBody read_named(Fields& fields, Context& context) {
    SceneBody body{.line = fields.object().line()};
    fields.read("name", body.name, as_text);
    try {
        if (fields.object().find("model") && !fields.object().find("shape")) {
            read_scenery(fields, body);
        } else {
            json::read_fields(fields, body, BodyReaders{});
            read_shape_and_mass(fields, body.def, true, context);
        }
        if (const std::optional<Value> controller = fields.find("controller")) {
            if (body.def.type == BodyType::static_) controller->refuse("cannot move a static body");
            body.controller = read_controller(*controller, context);
        }
        if (const auto model = fields.find("model")) body.model = read_model(*model, context);
        fields.finish();
        warn_of_falling_sensor(body, fields.object(), context);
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

SceneBody read_body(Value value, Context& context) {
    Fields fields(value);
    return read_named(fields, context);
}

BodyDef read_body_changes(Value value, BodyDef def, Context& context) {
    Fields fields(value);
    json::read_fields(fields, def, BodyReaders{});
    read_shape_and_mass(fields, def, false, context);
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
