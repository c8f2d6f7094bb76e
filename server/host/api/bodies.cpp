#include <fulcrum/base/text.hpp>

#include "host/api/call.hpp"
#include "scene/parts.hpp"

namespace fulcrum::host::api {
namespace {

constexpr std::array<std::string_view, 3> body_types{"dynamic", "kinematic", "static"};

JsonObject in_brief(const Room& room, BodyId id) {
    std::string members;
    const std::string& name = room.body(id)->name;
    append_body_members(members, printable(name, name.size()), room.world().state(id).value());
    return JsonObject().add("id", id.index).splice(members);
}

JsonObject in_full(const Room& room, BodyId id) {
    const BodyInfo& info = *room.body(id);
    const BodyDef def = room.world().body_def(id).value();
    return in_brief(room, id)
        .add("generation", id.generation)
        .add("type", body_types.at(static_cast<std::size_t>(def.type)))
        .add("mass", def.mass)
        .add("friction", def.friction)
        .add("restitution", def.restitution)
        .add("sensor", def.sensor)
        .add("owner", Json{info.owner == no_player ? "" : std::to_string(info.owner)})
        .add("properties", JsonObject().add_all(room.properties(id)))
        .add("extras", Json{info.extras});
}

PlayerId as_owner(Value value) {
    return value.kind() == scene::Kind::null ? no_player : scene::whole<PlayerId>(1)(value);
}

std::optional<ControllerDef> as_controller(Value value) {
    if (value.kind() == scene::Kind::null) return {};
    ControllerDef controller = or_refuse(parse_controller(value.dump()));
    or_refuse(validate(controller));
    return controller;
}

Work list(const Call& /*call*/) {
    return [](const Visit& visit) {
        const auto entry = [&](BodyId id) { return in_brief(visit.room, id).json(); };
        return reply(JsonObject()
                         .add("tick", visit.room.tick())
                         .add("bodies", json_list(visit.room.world().bodies(), entry)));
    };
}

Work read(const Call& call) {
    return [&call](const Visit& visit) {
        return reply(in_full(visit.room, body_at(visit.room, call)));
    };
}

const Assembly& prefab_in(const Room& room, Value name) {
    const auto found = room.scene().prefabs.find(name.text());
    if (found == room.scene().prefabs.end()) {
        name.refuse("the scene has no prefab " + in_quotes(name.text()));
    }
    return found->second;
}

Work spawn(const Call& call) {
    Fields fields(call.json());
    SpawnOptions options;
    fields.read("owner", options.owner, as_owner);
    fields.read("controller", options.controller, as_controller);
    const std::optional<Value> properties = fields.find("properties");
    const std::optional<Value> prefab = fields.find("prefab");
    Assembly single;
    if (prefab) {
        fields.read("name", options.name, scene::as_text);
        fields.read("position", options.pose.position, scene::as_point);
        fields.read("rotation", options.pose.rotation, scene::as_rotation);
        fields.read("velocity", options.velocity, scene::as_vector);
        fields.read("angular_velocity", options.angular_velocity, scene::as_vector);
        fields.finish();
    } else {
        const std::string json = call.json_without({"owner", "controller", "properties"});
        single.bodies.push_back(or_refuse(parse_body(json, call.files)));
    }
    return [=](const Visit& visit) {
        Room& room = visit.room;
        const Spawned made =
            or_refuse(room.spawn(prefab ? prefab_in(room, *prefab) : single, options));
        Transaction changes(room);
        for (const BodyId id : made.bodies) changes.on_failure(command::Remove{id});
        if (properties) changes.set_properties(*properties, made.bodies.front());
        changes.keep();
        const auto id_of = [](auto id) { return Json{std::to_string(id.index)}; };
        return reply(in_full(room, made.bodies.front())
                         .add("bodies", json_list(made.bodies, id_of))
                         .add("joints", json_list(made.joints, id_of)),
                     201);
    };
}

struct BodyChanges {
    std::optional<DVec3> position;
    std::optional<Quat> rotation;
    std::optional<Vec3> velocity, angular_velocity;
    std::optional<Shape> shape;
    std::optional<PlayerId> owner;
    bool sets_controller = false;
    std::optional<ControllerDef> controller;
    std::optional<Value> properties;
    std::string physics;  ///< The other keys, as JSON.
};

void carry_out(const BodyChanges& wanted, Room& room, BodyId id) {
    const BodyDef old = room.world().body_def(id).value();
    Transaction changes(room);
    if (wanted.shape || wanted.physics != "{}") {
        BodyDef def = old;
        def.asleep = false;
        def.shape = wanted.shape.value_or(old.shape);
        def = or_refuse(parse_body_changes(wanted.physics, def));
        changes.apply(command::Redefine{id, def}, command::Redefine{id, old});
    }
    if (wanted.position || wanted.rotation) {
        const Pose pose{wanted.position.value_or(old.position),
                        wanted.rotation.value_or(old.rotation)};
        changes.apply(command::Teleport{id, pose},
                      command::Teleport{id, {old.position, old.rotation}});
    }
    if (wanted.velocity || wanted.angular_velocity) {
        changes.apply(command::SetVelocity{id, wanted.velocity, wanted.angular_velocity},
                      command::SetVelocity{id, old.velocity, old.angular_velocity});
    }
    if (wanted.properties) changes.set_properties(*wanted.properties, id);
    if (wanted.owner) or_refuse(room.apply(command::SetOwner{id, *wanted.owner}));
    // Last, as it has been checked and so cannot fail.
    if (wanted.sets_controller)
        or_refuse(room.apply(command::SetController{id, wanted.controller}));
    changes.keep();
}

Work change(const Call& call) {
    Fields fields(call.json());
    BodyChanges wanted;
    fields.read("position", wanted.position, scene::as_point);
    fields.read("rotation", wanted.rotation, scene::as_rotation);
    fields.read("velocity", wanted.velocity, scene::as_vector);
    fields.read("angular_velocity", wanted.angular_velocity, scene::as_vector);
    fields.read("shape", wanted.shape,
                [&](Value shape) { return or_refuse(parse_shape(shape.dump(), call.files)); });
    fields.read("owner", wanted.owner, as_owner);
    fields.read("controller", wanted.controller, as_controller);
    wanted.sets_controller = call.json().find("controller").has_value();
    wanted.properties = fields.find("properties");
    wanted.physics = call.json_without({"position", "rotation", "velocity", "angular_velocity",
                                        "shape", "owner", "controller", "properties"});
    return [&call, wanted](const Visit& visit) {
        const BodyId id = body_at(visit.room, call);
        carry_out(wanted, visit.room, id);
        return reply(in_full(visit.room, id));
    };
}

Work remove(const Call& call) {
    return [&call](const Visit& visit) {
        or_refuse(visit.room.apply(command::Remove{body_at(visit.room, call)}));
        return no_content();
    };
}

constexpr auto operations = std::to_array<Operation>({
    {"GET", "/bodies", list},
    {"POST", "/bodies", spawn},
    {"GET", "/bodies/{body}", read},
    {"PATCH", "/bodies/{body}", change},
    {"DELETE", "/bodies/{body}", remove},
});

}  // namespace

std::span<const Operation> body_operations() {
    return operations;
}

}  // namespace fulcrum::host::api
