// What is in the room: its bodies, players and properties.

#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

static_assert(FULCRUM_STATIC == static_cast<int>(BodyType::static_));
static_assert(FULCRUM_ROLE_DEBUGGER == static_cast<int>(Role::debugger));

/// The header numbers the kinds from 1, in the order of `ControllerDef`.
std::uint32_t controller_of(const ClientBody& body) {
    static_assert(
        std::is_same_v<std::variant_alternative_t<FULCRUM_CONTROLLER_CAR - 1, ControllerDef>,
                       CarDef>);
    if (!body.controller) return FULCRUM_CONTROLLER_NONE;
    return static_cast<std::uint32_t>(body.controller->index() + 1);
}

FulcrumBody body_of(const ClientBody& body, PlayerId player) {
    std::uint32_t flags = 0;
    if (body.owner == player) flags |= FULCRUM_BODY_OWN;
    if (body.predicted) flags |= FULCRUM_BODY_PREDICTED;
    if (body.asleep) flags |= FULCRUM_BODY_ASLEEP;
    if (body.sensor) flags |= FULCRUM_BODY_SENSOR;
    if (body.provisional) flags |= FULCRUM_BODY_PROVISIONAL;
    flags |= body.status.flags() * FULCRUM_BODY_GROUNDED;
    return {.id = to_c(body.id),
            .shape_hash = body.shape_hash,
            .position = to_c(body.pose.position),
            .rotation = to_c(body.pose.rotation),
            .velocity = to_c(body.velocity),
            .angular_velocity = to_c(body.angular_velocity),
            .owner = body.owner,
            .type = static_cast<std::uint32_t>(body.type),
            .controller = controller_of(body),
            .flags = flags,
            .server_tick = body.latest_tick,
            .server_position = to_c(body.latest.position),
            .server_rotation = to_c(body.latest.rotation),
            .server_velocity = to_c(body.latest.velocity),
            .server_angular_velocity = to_c(body.latest.angular_velocity),
            .replaces = to_c(body.replaces)};
}

std::vector<FulcrumWheel> wheels_of(const ClientBody* body) {
    const ControllerDef base = body && body->controller ? base_of(*body->controller) : DirectDef{};
    const auto* car = std::get_if<CarDef>(&base);
    std::vector<FulcrumWheel> wheels;
    if (!car || car->wheels.size() != body->status.wheels.size()) return wheels;
    for (const auto& [contact, spin, steering, travel] : body->status.wheels) {
        const Vec3 hub = car->wheels[wheels.size()].position - Vec3{0, travel, 0};
        wheels.push_back({to_c(hub), car->wheel_radius, spin, steering, travel, contact ? 1U : 0U});
    }
    return wheels;
}

const ClientBody* find_body(const FulcrumClient* handle, FulcrumBodyId id) {
    return handle ? handle->client.body(from_c(id)) : nullptr;
}

const Properties* find_properties(const FulcrumClient* handle, FulcrumBodyId id) {
    if (handle && id == 0) return &handle->client.room().properties;
    const ClientBody* body = find_body(handle, id);
    return body ? &body->properties : nullptr;
}

const char* value_in(const Properties* properties, const char* key) {
    if (!properties || !key) return nullptr;
    const auto found = properties->find(key);
    return found == properties->end() ? nullptr : found->second.c_str();
}

const char* key_in(const Properties* properties, std::size_t index) {
    if (!properties || index >= properties->size()) return nullptr;
    return std::next(properties->begin(), static_cast<std::ptrdiff_t>(index))->first.c_str();
}

}  // namespace

extern "C" {

FULCRUM_API FulcrumResult fulcrum_get_bodies(const FulcrumClient* client, FulcrumBody* bodies,
                                             size_t size, size_t capacity, size_t* count) {
    return guarded(client, [&](const Client& self) {
        const PlayerId player = self.room().player;
        OutArray{"bodies", bodies, size, capacity, count}.fill(
            self.bodies(), [&](const ClientBody& body) { return body_of(body, player); });
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_get_body(const FulcrumClient* client, FulcrumBodyId id,
                                           FulcrumBody* body, size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(body, size, "body");
        const ClientBody* found = self.body(from_c(id));
        if (!found) return FULCRUM_NONE;
        copy_out(body_of(*found, self.room().player), body, size);
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumBodyId fulcrum_own_body(const FulcrumClient* client) {
    const ClientBody* body = client ? client->client.own_body() : nullptr;
    return body ? to_c(body->id) : 0;
}

FULCRUM_API FulcrumBodyId fulcrum_spectated_body(const FulcrumClient* client) {
    const ClientBody* body = client ? client->client.spectated_body() : nullptr;
    return body ? to_c(body->id) : 0;
}

FULCRUM_API FulcrumBodyId fulcrum_body_vehicle(const FulcrumClient* client, FulcrumBodyId id,
                                               uint32_t* seat) {
    const ClientBody* body = find_body(client, id);
    const Ride* ride = body && body->ride ? &*body->ride : nullptr;
    if (seat) *seat = ride ? ride->seat : 0;
    return ride ? to_c(ride->vehicle) : 0;
}

FULCRUM_API const char* fulcrum_body_name(const FulcrumClient* client, FulcrumBodyId id) {
    const ClientBody* body = find_body(client, id);
    return body ? body->name.c_str() : nullptr;
}

FULCRUM_API const char* fulcrum_body_extras(const FulcrumClient* client, FulcrumBodyId id) {
    const ClientBody* body = find_body(client, id);
    return body ? body->extras.c_str() : nullptr;
}

FULCRUM_API const char* fulcrum_body_state(const FulcrumClient* client, FulcrumBodyId id) {
    const ClientBody* body = find_body(client, id);
    return body && !body->state.empty() ? body->state.c_str() : nullptr;
}

FULCRUM_API const char* fulcrum_script_error(FulcrumClient* client) {
    const FulcrumResult result = guarded(client, [&](const Client& self) {
        client->script_error = self.stats().prediction.script_error;
        return FULCRUM_OK;
    });
    return result == FULCRUM_OK ? client->script_error.c_str() : "";
}

FULCRUM_API FulcrumResult fulcrum_get_model(const FulcrumClient* client, FulcrumBodyId id,
                                            FulcrumModel* model, size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(model, size, "model");
        const ClientBody* body = self.body(from_c(id));
        if (!body || !body->model) return FULCRUM_NONE;
        const auto& [file, position, rotation, scale, parts, url] = *body->model;
        static_assert(sizeof(ModelPart) == 2 * sizeof(int32_t));
        const void* pairs = parts ? parts->data() : nullptr;
        copy_out(FulcrumModel{.file = file.c_str(),
                              .url = url.c_str(),
                              .parts = static_cast<const int32_t*>(pairs),
                              .position = to_c(position),
                              .rotation = to_c(rotation),
                              .scale = to_c(scale),
                              .part_count = parts ? static_cast<int32_t>(parts->size()) : -1},
                 model, size);
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_get_wheels(const FulcrumClient* client, FulcrumBodyId id,
                                             FulcrumWheel* wheels, size_t size, size_t capacity,
                                             size_t* count) {
    return guarded(client, [&](const Client& self) {
        OutArray{"wheels", wheels, size, capacity, count}.fill(
            wheels_of(self.body(from_c(id))), [](const FulcrumWheel& wheel) { return wheel; });
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_get_corrections(const FulcrumClient* client,
                                                  FulcrumCorrection* corrections, size_t size,
                                                  size_t capacity, size_t* count) {
    return guarded(client, [&](const Client& self) {
        OutArray{"corrections", corrections, size, capacity, count}.fill(
            self.corrections(), [](const Correction& made) {
                return FulcrumCorrection{to_c(made.body), to_c(made.from), to_c(made.to)};
            });
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_get_room(const FulcrumClient* client, FulcrumRoom* room,
                                           size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(room, size, "room");
        const RoomInfo& info = self.room();
        if (info.player == no_player) return FULCRUM_NONE;
        copy_out(FulcrumRoom{.name = info.name.c_str(),
                             .extras = info.extras.c_str(),
                             .player = info.player,
                             .role = static_cast<uint32_t>(info.role),
                             .tick_rate = info.tick_rate,
                             .gravity = to_c(info.gravity)},
                 room, size);
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_get_players(const FulcrumClient* client, FulcrumPlayer* players,
                                              size_t size, size_t capacity, size_t* count) {
    return guarded(client, [&](const Client& self) {
        OutArray{"players", players, size, capacity, count}.fill(
            self.players(), [](const auto& entry) {
                const auto& [id, player] = entry;
                return FulcrumPlayer{player.name.c_str(), id, static_cast<uint32_t>(player.role)};
            });
        return FULCRUM_OK;
    });
}

FULCRUM_API const char* fulcrum_property(const FulcrumClient* client, FulcrumBodyId id,
                                         const char* key) {
    return value_in(find_properties(client, id), key);
}

FULCRUM_API const char* fulcrum_property_key(const FulcrumClient* client, FulcrumBodyId id,
                                             size_t index) {
    return key_in(find_properties(client, id), index);
}

FULCRUM_API const char* fulcrum_player_property(const FulcrumClient* client, uint32_t player,
                                                const char* key) {
    return value_in(client ? &client->client.player_properties(player) : nullptr, key);
}

FULCRUM_API const char* fulcrum_player_property_key(const FulcrumClient* client, uint32_t player,
                                                    size_t index) {
    return key_in(client ? &client->client.player_properties(player) : nullptr, index);
}

}  // extern "C"
}  // namespace fulcrum::c
