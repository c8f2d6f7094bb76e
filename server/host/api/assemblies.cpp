// Seats, prefabs of several bodies, and ragdolls.
#include <fulcrum/base/text.hpp>
#include <fulcrum/model/ragdoll.hpp>
#include <fulcrum/room/assemblies.hpp>

#include "host/api/call.hpp"

namespace fulcrum::host::api {
namespace {

BodyId rider_at(const Room& room, const Call& call) {
    const std::string& text = call.parameter("player");
    const PlayerId id = whole_number(text).value_or(no_player);
    if (!room.player(id)) throw Failure(404, "no player has the id " + in_quotes(text));
    return or_refuse(room::body_to_seat(room, id));
}

HttpResponse done_unless(const Result<bool>& outcome, const char* obstacle) {
    if (!or_refuse(Result<bool>(outcome))) throw Failure(409, obstacle);
    return no_content();
}

template <bool Drives>
Work seat_player(const Call& call) {
    Fields fields(call.json());
    const Value vehicle = fields.require("vehicle");
    std::optional<std::uint32_t> seat;
    if (!Drives) fields.read("seat", seat, json::whole<std::uint32_t>(1));
    fields.finish();
    return [&call, vehicle, seat](const Visit& visit) {
        Room& room = visit.room;
        const BodyId rider = rider_at(room, call), carrier = body_in(room, vehicle);
        return done_unless(Drives ? room::drive(room, rider, carrier)
                                  : room::take_seat(room, rider, carrier, seat),
                           "no such seat is free");
    };
}

Work unseat_player(const Call& call) {
    Fields(call.json()).finish();
    return [&call](const Visit& visit) {
        return done_unless(room::leave_seat(visit.room, rider_at(visit.room, call)),
                           "there is no free place beside the vehicle");
    };
}

HttpResponse assembly_in_full(const Room& room, BodyId body) {
    const auto entry = [](const auto& part) {
        return JsonObject().add("id", part.id.index).add("name", part.name).json();
    };
    return reply(JsonObject()
                     .add("bodies", json_list(room::parts_of(room, body), entry))
                     .add("joints", json_list(room::joints_of_parts(room, body), entry)));
}

Work read_assembly(const Call& call) {
    return [&call](const Visit& visit) {
        return assembly_in_full(visit.room, body_at(visit.room, call));
    };
}

Work move_assembly(const Call& call) {
    Fields fields(call.json());
    std::optional<DVec3> position;
    std::optional<Quat> rotation;
    fields.read("position", position, json::as_point);
    fields.read("rotation", rotation, json::as_rotation);
    fields.finish();
    return [&call, position, rotation](const Visit& visit) {
        const BodyId body = body_at(visit.room, call);
        const BodyState now = visit.room.world().state(body).value();
        or_refuse(room::teleport_assembly(
            visit.room, body, {position.value_or(now.position), rotation.value_or(now.rotation)}));
        return assembly_in_full(visit.room, body);
    };
}

Work delete_assembly(const Call& call) {
    return [&call](const Visit& visit) {
        or_refuse(room::remove_assembly(visit.room, body_at(visit.room, call)));
        return no_content();
    };
}

Work pose_assembly(const Call& call) {
    Fields fields(call.json());
    room::JointAngles angles;
    if (const std::optional<Value> pose = fields.find("angles")) {
        for (const Value joint : pose->members()) {
            angles[std::string(joint.key())] =
                joint.is_number() ? Vec3{json::as_float(joint), 0, 0} : json::as_vector(joint);
        }
    }
    std::optional<float> stiffness;
    fields.read("stiffness", stiffness, json::as_float);
    fields.finish();
    return [&call, angles, stiffness](const Visit& visit) {
        or_refuse(room::hold_pose(visit.room, body_at(visit.room, call), angles, stiffness));
        return no_content();
    };
}

Work make_ragdoll(const Call& call) {
    Fields fields(call.json());
    std::string prefab(ragdoll_prefab);
    fields.read("prefab", prefab, json::as_text);
    fields.finish();
    return [&call, prefab](const Visit& visit) {
        const BodyId body = body_at(visit.room, call);
        or_refuse(room::become_ragdoll(visit.room, body, prefab));
        return assembly_in_full(visit.room, body);
    };
}

Work undo_ragdoll(const Call& call) {
    return [&call](const Visit& visit) {
        return done_unless(room::get_up(visit.room, body_at(visit.room, call)),
                           "there is no free place to stand in");
    };
}

constexpr auto assembly_routes = std::to_array<Operation>({
    {"POST", "/players/{player}/drive", seat_player<true>},
    {"POST", "/players/{player}/ride", seat_player<false>},
    {"POST", "/players/{player}/exit", unseat_player},
    {"GET", "/bodies/{body}/assembly", read_assembly},
    {"PATCH", "/bodies/{body}/assembly", move_assembly},
    {"DELETE", "/bodies/{body}/assembly", delete_assembly},
    {"POST", "/bodies/{body}/pose", pose_assembly},
    {"POST", "/bodies/{body}/ragdoll", make_ragdoll},
    {"DELETE", "/bodies/{body}/ragdoll", undo_ragdoll},
});

}  // namespace

void add_seating(JsonObject& object, const Room& room, BodyId body) {
    if (const Ride* ride = room::ride_of(room, body)) {
        object.add("vehicle", ride->vehicle.index).add("seat", ride->seat);
    }
    if (const std::vector<BodyId> riders = room::riders_of(room, body); !riders.empty()) {
        const auto id_of = [](BodyId rider) { return Json{std::to_string(rider.index)}; };
        object.add("riders", json_list(riders, id_of));
    }
    if (room::is_ragdolled(room, body)) object.add("ragdolled", true);
}

std::span<const Operation> assembly_operations() {
    return assembly_routes;
}

}  // namespace fulcrum::host::api
