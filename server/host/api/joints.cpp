#include <fulcrum/scene/definitions.hpp>

#include "host/api/call.hpp"

namespace fulcrum::host::api {
namespace {

JsonObject in_full(const Room& room, JointId id) {
    const JointDef def = room.world().joint_def(id).value();
    const JointState state = room.world().joint_state(id).value();
    JsonObject object;
    object.add("id", id.index).add("generation", id.generation);
    if (!room.joint_name(id).empty()) object.add("name", room.joint_name(id));
    return object.add("type", model::name_of(def.kind))
        .add("a", Json{def.a == BodyId{} ? "" : std::to_string(def.a.index)})
        .add("b", def.b.index)
        .add("travel", state.travel)
        .add("angles", state.angles)
        .add("force", state.force)
        .add("torque", state.torque)
        .add("break_force", def.break_force)
        .add("break_torque", def.break_torque)
        .add("collide", def.collide);
}

Work list_joints(const Call& /*call*/) {
    return [](const Visit& visit) {
        const auto entry = [&](JointId id) { return in_full(visit.room, id).json(); };
        return reply(JsonObject()
                         .add("tick", visit.room.tick())
                         .add("joints", json_list(visit.room.world().joints(), entry)));
    };
}

Work read_joint(const Call& call) {
    return [&call](const Visit& visit) {
        return reply(in_full(visit.room, joint_at(visit.room, call)));
    };
}

Work add(const Call& call) {
    const SceneJoint joint = or_refuse(parse_joint(call.json_without({"a", "b"})));
    return [joint, a = call.json().find("a"), b = call.json().at("b")](const Visit& visit) {
        Room& room = visit.room;
        JointDef def = joint.def;
        if (a && a->kind() != json::Kind::null) def.a = body_in(room, *a);
        def.b = body_in(room, b);
        or_refuse(room.world().place_joint(def, joint.frame_a, joint.frame_b));
        const Made made = or_refuse(room.apply(command::AddJoint{def, joint.name}));
        return reply(in_full(room, made.joint), 201);
    };
}

Work change_joint(const Call& call) {
    return [&call, json = call.json().dump()](const Visit& visit) {
        Room& room = visit.room;
        const JointId id = joint_at(room, call);
        const JointDef def =
            or_refuse(parse_joint_changes(json, room.world().joint_def(id).value()));
        or_refuse(room.apply(command::RedefineJoint{id, def}));
        return reply(in_full(room, id));
    };
}

constexpr auto joint_routes = std::to_array<Operation>({
    {"GET", "/joints", list_joints},
    {"POST", "/joints", add},
    {"GET", "/joints/{joint}", read_joint},
    {"PATCH", "/joints/{joint}", change_joint},
});

}  // namespace

std::span<const Operation> joint_operations() {
    return joint_routes;
}

}  // namespace fulcrum::host::api
