#include "client-sample/sdk/wasm/describe.hpp"

namespace fulcrum::web {
namespace {

struct ControllerDescriber {
    ValueWriter& out;

    void operator()(const auto& def) const { describe_fields(out, def); }
    void operator()(const ScriptDef& def) const {
        const auto base = def.base ? std::optional(base_of(def)) : std::nullopt;
        out.object("type", "script", "file", def.file, "base", base, "params", Json{def.params});
    }
    void operator()(const ShipDef& def) const {
        out.object("type", "ship", "maxSpin", def.max_spin, "maxSpeed", def.max_speed);
    }
    void operator()(const CharacterDef& def) const {
        out.object("type", "character", "speed", def.speed, "runSpeed", def.run_speed, "facing",
                   model::word_of(def.facing), "crouchHeight", def.crouch_height, "crouchSpeed",
                   def.crouch_speed, "swimSpeed", def.swim_speed);
    }
    void operator()(const CarDef& def) const {
        const auto wheels = [&] { out.list(def.wheels); };
        out.object("type", "car", "wheels", wheels, "wheelRadius", def.wheel_radius,
                   "suspensionTravel", def.suspension_travel, "suspensionFrequency",
                   def.suspension_frequency, "boost", def.boost, "maxSpeed", def.max_speed);
    }
};

struct ShapeDescriber {
    ValueWriter& out;

    [[nodiscard]] auto floats(const auto& items) const {
        return [&] { out.words(ValueWriter::Tag::floats, items); };
    }
    [[nodiscard]] auto indices(const auto& items) const {
        return [&] { out.words(ValueWriter::Tag::indices, items); };
    }

    void operator()(const Sphere& s) const { out.object("type", "sphere", "radius", s.radius); }
    void operator()(const Box& s) const {
        out.object("type", "box", "halfExtents", s.half_extents);
    }
    void operator()(const Capsule& s) const {
        out.object("type", "capsule", "radius", s.radius, "halfHeight", s.half_height);
    }
    void operator()(const Cylinder& s) const {
        out.object("type", "cylinder", "radius", s.radius, "halfHeight", s.half_height);
    }
    void operator()(const Plane& s) const {
        out.object("type", "plane", "normal", s.normal, "distance", s.distance);
    }
    void operator()(const Hull& s) const {
        out.object("type", "hull", "vertices", floats(s.def().vertices), "faces", [&] {
            out.begin(ValueWriter::Tag::list, s.def().faces.size());
            for (const auto& face : s.def().faces) out.put(indices(face));
        });
    }
    void operator()(const Mesh& s) const {
        out.object("type", "mesh", "vertices", floats(s.def().vertices), "corners",
                   indices(s.def().triangles));
    }
    void operator()(const HeightField& s) const {
        const HeightFieldDef& def = s.def();
        out.object("type", "heightField", "columns", def.columns, "rows", def.rows, "spacingX",
                   def.spacing_x, "spacingZ", def.spacing_z, "heights", floats(def.heights));
    }
    void operator()(const Compound& s) const {
        out.object("type", "compound", "children", [&] { out.list(s.children()); });
    }
};

}  // namespace

void describe(ValueWriter& out, const ClientBody& body) {
    const auto belt =
        body.surface_velocity == Vec3{} ? std::nullopt : std::optional(body.surface_velocity);
    out.object("id", body.id.index, "generation", body.id.generation, "name", body.name, "type",
               model::word_of(body.type), "sensor", body.sensor, "extras", Json{body.extras},
               "properties", body.properties, "owner", body.owner, "ride", body.ride, "controller",
               body.controller, "model", body.model, "surfaceVelocity", belt, "fluid", body.fluid,
               "gravity", body.gravity, "wind", body.wind, "state", Json{body.state}, "provisional",
               body.provisional, "replaces", body.replaces);
}

void describe(ValueWriter& out, const Ride& ride) {
    out.object("vehicle", ride.vehicle.index, "seat", ride.seat);
}

void describe(ValueWriter& out, const Fluid& fluid) {
    out.object("density", fluid.density, "drag", fluid.drag, "flow", fluid.flow);
}

void describe(ValueWriter& out, const GravityZone& zone) {
    const std::optional<Vec3> centre =
        zone.acceleration ? std::nullopt : std::optional(zone.centre);
    out.object("acceleration", zone.acceleration, "centre", centre, "strength", zone.strength,
               "unitDistance", zone.unit_distance, "priority", zone.priority, "additive",
               zone.additive, "replace", zone.replace);
}

void describe(ValueWriter& out, const Wind& wind) {
    out.object("velocity", wind.velocity, "density", wind.density);
}

void describe(ValueWriter& out, const ControllerDef& controller) {
    std::visit(ControllerDescriber{out}, controller);
}

void describe(ValueWriter& out, const SharedModel& model) {
    if (!model) return out.undefined();
    const auto parts = [&] { model->parts ? out.list(*model->parts) : out.undefined(); };
    out.object("file", model->file, "url", model->url, "position", model->position, "rotation",
               model->rotation, "scale", model->scale, "parts", parts);
}

void describe(ValueWriter& out, ModelPart part) {
    const auto instance = part.instance < 0 ? std::nullopt : std::optional(part.instance);
    out.object("node", part.node, "instance", instance);
}

void describe(ValueWriter& out, const Wheel& wheel) {
    out.object("position", wheel.position, "steers", wheel.steers);
}

void describe(ValueWriter& out, const Shape& shape) {
    std::visit(ShapeDescriber{out}, shape);
}

void describe(ValueWriter& out, const Collider& collider) {
    out.object("shape", collider.shape, "position", collider.position, "rotation",
               collider.rotation);
}

}  // namespace fulcrum::web
