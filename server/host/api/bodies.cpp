#include <fulcrum/json/tables.hpp>
#include <fulcrum/scene/definitions.hpp>

#include "host/api/properties.hpp"

namespace fulcrum::host::api {
namespace {

JsonObject in_brief(const Room& room, BodyId id) {
    std::string members;
    const std::string& name = room.body(id)->name;
    append_body_members(members, printable(name, name.size()), room.world().state(id).value());
    return JsonObject().add("id", id.index).splice(members);
}

template <class T>
JsonObject with_rows(JsonObject object, const T& value);

/// One that is empty is left out.
template <class T>
void add_setting(JsonObject& object, std::string_view key, const T& value) {
    if constexpr (model::Optional<T>) {
        if (value) add_setting(object, key, *value);
    } else if constexpr (model::Described<T>) {
        object.add(key, with_rows({}, value));
    } else if constexpr (std::is_same_v<T, std::vector<WheelState>>) {
        const auto entry = [](const auto& item) { return with_rows({}, item).json(); };
        if (!value.empty()) object.add(key, json_list(value, entry));
    } else if constexpr (std::is_enum_v<T>) {
        object.add(key, model::word_of(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
        if (!value.empty()) object.add(key, value);
    } else {
        object.add(key, value);
    }
}

template <class T>
JsonObject with_rows(JsonObject object, const T& value) {
    model::for_each_field<T>(
        [&](const auto& row) { add_setting(object, row.name, value.*row.member); });
    return object;
}

JsonObject in_full(const Room& room, BodyId id) {
    const BodyInfo& info = *room.body(id);
    const BodyDef def = room.world().body_def(id).value();
    JsonObject body = in_brief(room, id).add("generation", id.generation);
    model::for_each_field<BodyDef>([&]<class Row>(const Row& row) {
        if constexpr (Row::is(model::shown)) add_setting(body, row.name, def.*row.member);
    });
    if (const Control* control = room.control(id)) body = with_rows(body, control->report.status);
    add_seating(body, room, id);
    body.add("owner", Json{info.owner == no_player ? "" : std::to_string(info.owner)});
    return with_properties(std::move(body), room, id).add("extras", Json{info.extras});
}

PlayerId as_owner(Value value) {
    return value.kind() == json::Kind::null ? no_player : json::whole<PlayerId>(1)(value);
}

Work list_bodies(const Call& /*call*/) {
    return [](const Visit& visit) {
        const auto entry = [&](BodyId id) { return in_brief(visit.room, id).json(); };
        return reply(JsonObject()
                         .add("tick", visit.room.tick())
                         .add("bodies", json_list(visit.room.world().bodies(), entry)));
    };
}

Work read_body(const Call& call) {
    return [&call](const Visit& visit) {
        return reply(in_full(visit.room, body_at(visit.room, call)));
    };
}

const Assembly& prefab_in(const Room& room, Value name) {
    const Result<const Assembly*> prefab = find_prefab(room.scene(), name.text());
    if (!prefab) name.refuse(prefab.error().cause);
    return *prefab.value();
}

Work spawn(const Call& call) {
    Fields fields(call.json());
    SpawnOptions options;
    const PropertyChanges properties(fields);
    const std::optional<Value> prefab = fields.find("prefab");
    Assembly single;
    if (prefab) {
        json::read_fields(fields, options, read_controller);
        fields.finish();
    } else {
        // The other options are keys of the body itself.
        fields.read("owner", options.owner, as_owner);
        if (const auto given = fields.find("controller"))
            read_controller(*given, options.controller);
        const std::string json =
            call.json_without({"owner", "controller", "properties", "private_properties"});
        single.bodies.push_back(or_refuse(parse_body(json, call.files)));
    }
    return [=](const Visit& visit) {
        Room& room = visit.room;
        const Spawned made =
            or_refuse(room.spawn(prefab ? prefab_in(room, *prefab) : single, options));
        Transaction changes(room);
        for (const BodyId id : made.bodies) changes.on_failure(command::Remove{id});
        properties.apply(made.bodies.front(), changes);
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
    PropertyChanges properties;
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
    wanted.properties.apply(id, changes);
    if (wanted.owner) {
        changes.apply(command::SetOwner{id, *wanted.owner},
                      command::SetOwner{id, room.body(id)->owner});
    }
    // Last, as a controller's state could not be given back.
    if (wanted.sets_controller)
        or_refuse(room.apply(command::SetController{id, wanted.controller}));
    changes.keep();
}

Work change_body(const Call& call) {
    Fields fields(call.json());
    BodyChanges wanted;
    fields.read("position", wanted.position, json::as_point);
    fields.read("rotation", wanted.rotation, json::as_rotation);
    fields.read("velocity", wanted.velocity, json::as_vector);
    fields.read("angular_velocity", wanted.angular_velocity, json::as_vector);
    fields.read("shape", wanted.shape,
                [&](Value shape) { return or_refuse(parse_shape(shape.dump(), call.files)); });
    fields.read("owner", wanted.owner, as_owner);
    const std::optional<Value> controller = fields.find("controller");
    if (controller) read_controller(*controller, wanted.controller);
    wanted.sets_controller = controller.has_value();
    wanted.properties = PropertyChanges(fields);
    wanted.physics =
        call.json_without({"position", "rotation", "velocity", "angular_velocity", "shape", "owner",
                           "controller", "properties", "private_properties"});
    return [&call, wanted](const Visit& visit) {
        const BodyId id = body_at(visit.room, call);
        carry_out(wanted, visit.room, id);
        return reply(in_full(visit.room, id));
    };
}

constexpr auto body_routes = std::to_array<Operation>({
    {"GET", "/bodies", list_bodies},
    {"POST", "/bodies", spawn},
    {"GET", "/bodies/{body}", read_body},
    {"PATCH", "/bodies/{body}", change_body},
});

}  // namespace

std::span<const Operation> body_operations() {
    return body_routes;
}

}  // namespace fulcrum::host::api
