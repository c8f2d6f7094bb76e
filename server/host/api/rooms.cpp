// An open room as a whole: its settings and its clock.
#include "host/api/properties.hpp"
#include "host/limits.hpp"
#include "host/storage/room_storage.hpp"

namespace fulcrum::host::api {
namespace {

HttpResponse room_in_full(const Visit& visit) {
    visit.hosted.publish_status();
    return reply(with_properties(
        describe(visit.hosted, visit.awaits).add("gravity", visit.room.world().def().gravity),
        visit.room, {}));
}

Work read_room(const Call& /*call*/) {
    return room_in_full;
}

Work change_room(const Call& call) {
    Fields fields(call.json());
    std::optional<Vec3> gravity;
    fields.read("gravity", gravity, json::as_vector);
    const PropertyChanges properties(fields);
    fields.finish();
    return [=](const Visit& visit) {
        Transaction changes(visit.room);
        properties.apply({}, changes);
        if (gravity) or_refuse(visit.room.apply(command::SetGravity{*gravity}));
        changes.keep();
        return room_in_full(visit);
    };
}

template <bool Paused>
Work set_paused(const Call& call) {
    Fields(call.json()).finish();
    return [](const Visit& visit) {
        visit.hosted.set_paused(Paused);
        return room_in_full(visit);
    };
}

Work step(const Call& call) {
    Fields fields(call.json());
    std::uint32_t ticks = 1;
    fields.read("ticks", ticks, json::whole<std::uint32_t>(1, max_steps_per_request));
    fields.finish();
    return [ticks, respond = call.respond](const Visit& visit) {
        HostedRoom& hosted = visit.hosted;
        if (!hosted.is_paused()) throw Failure(409, "the room is running; pause it first");
        hosted.step(ticks, [&hosted, respond, awaits = visit.awaits](RoomServer* server) {
            if (!server)
                return respond(HttpResponse::error(404, "the room closed before the last step"));
            answer_once_stored(hosted, awaits, respond,
                               room_in_full({hosted, *server, server->room(), awaits}));
        });
        return std::nullopt;
    };
}

constexpr auto room_routes = std::to_array<Operation>({
    {"GET", "", read_room, Awaits::results},
    {"PATCH", "", change_room},
    {"POST", "/pause", set_paused<true>},
    {"POST", "/resume", set_paused<false>},
    {"POST", "/step", step},
});

}  // namespace

JsonObject describe(const HostedRoom& room, Awaits awaits) {
    const RoomStatus status = room.status();
    const std::string failure = room.storage() ? room.storage()->saver().failure() : "";
    // A crash could give the number of an event that is not yet stored to another.
    const bool will_be_stored = awaits != Awaits::nothing && failure.empty();
    const EventLog& events = *room.events();
    JsonObject description =
        JsonObject()
            .add("name", room.name())
            .add("scene", status.scene)
            .add("tick", status.tick)
            .add("tick_rate", status.tick_rate)
            .add("paused", status.paused)
            .add("players", status.players)
            .add("spectators", status.spectators)
            .add("bots", status.bots)
            .add("locked", status.locked)
            .add("max_players", status.max_players)
            .add("bodies", status.bodies)
            .add("rules", status.rules ? describe(*status.rules).json() : Json{})
            .add("late_ticks", room.counters().late.load())
            .add("dropped_ticks", room.counters().dropped.load())
            .add("overloaded", status.shedding != LoadShedding{})
            .add("speed", status.speed)
            .add("snapshot_rate", status.snapshot_rate)
            .add("snapshot_byte_share", status.shedding.byte_share)
            .add("cursor", (will_be_stored ? events.latest() : events.newest()).text());
    if (!room.game().empty()) description.add("game", room.game());
    if (!room.params().empty()) description.add("params", Json{room.params()});
    if (!failure.empty()) description.add("unsaved", failure);
    return description;
}

std::span<const Operation> room_operations() {
    return room_routes;
}

}  // namespace fulcrum::host::api
