#include "client-sample/sdk/wasm/interface.h"

#include "client-sample/sdk/wasm/web_client.hpp"

namespace {

fulcrum::Instant instant_at(double milliseconds) {
    return fulcrum::Instant(fulcrum::protocol::from_seconds(milliseconds / 1000));
}

fulcrum::DVec3 vector_at(const double* numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace

FulcrumWeb* web_create(const char* room, size_t room_size, const char* name, size_t name_size,
                       const char* resume_key, size_t resume_key_size, bool spectate, bool packed,
                       bool reconnect, bool predict, uint32_t max_predicted_bodies,
                       double smoothing_ms) {
    using fulcrum::SnapshotEncoding;
    fulcrum::JoinDef def{.room = {room, room_size},
                         .name = {name, name_size},
                         .spectate = spectate,
                         .encoding = packed ? SnapshotEncoding::packed : SnapshotEncoding::plain,
                         .reconnect_for = {},
                         .resume_key = {resume_key, resume_key_size},
                         .keep_trying = reconnect};
    def.prediction = {predict, static_cast<uint16_t>(max_predicted_bodies),
                      fulcrum::protocol::from_seconds(smoothing_ms / 1000)};
    return new FulcrumWeb(std::move(def));
}

void web_open(FulcrumWeb* client, double now, const char* token, size_t size) {
    client->open(instant_at(now), {token, size});
}

void web_receive(FulcrumWeb* client, double now, const uint8_t* bytes, size_t size) {
    client->receive(instant_at(now), {bytes, size});
}

void web_lose(FulcrumWeb* client, double now, const char* reason, size_t size) {
    client->lose(instant_at(now), {reason, size});
}

void web_close(FulcrumWeb* client, double now, bool keep_seat) {
    // The server takes a guest's goodbye as final, so one who will be back says none.
    if (keep_seat) return client->core().disconnect();
    client->core().leave();
    client->flush(instant_at(now));
}

FulcrumValue web_transmit(FulcrumWeb* client) {
    return client->next_message();
}

FulcrumValue web_poll(FulcrumWeb* client) {
    return client->next_notice();
}

const double* web_tick(FulcrumWeb* client, double now) {
    return client->tick(instant_at(now));
}

const double* web_frame(FulcrumWeb* client, double now) {
    return client->frame(instant_at(now));
}

void web_hold(FulcrumWeb* client, uint32_t id, uint32_t generation, const double* numbers,
              size_t size, uint32_t buttons, uint32_t frame) {
    fulcrum::Input input{.buttons = buttons, .frame = static_cast<fulcrum::Frame>(frame)};
    const size_t axes = input.axes.size();
    if (size != axes + 6 && size != axes + 8) return;
    if (size == axes + 8) input.set_aim(numbers[axes + 6], numbers[axes + 7]);
    for (size_t i = 0; i < axes; ++i) {
        input.set_axis(static_cast<fulcrum::Axis>(i), static_cast<float>(numbers[i]));
    }
    input.force = narrow(vector_at(numbers + axes));
    input.torque = narrow(vector_at(numbers + axes + 3));
    client->core().set_input(input, {id, generation});
}

bool web_push(FulcrumWeb* client, uint32_t id, uint32_t generation, const double* numbers,
              size_t size, bool torque, uint32_t mode, uint32_t frame, uint32_t ticks) {
    if (size < 3) return false;
    fulcrum::Push push{.vector = narrow(vector_at(numbers)),
                       .mode = static_cast<fulcrum::ForceMode>(mode),
                       .frame = static_cast<fulcrum::Frame>(frame),
                       .torque = torque};
    if (size == 6) push.point = vector_at(numbers + 3);
    return static_cast<bool>(client->core().push(push, ticks, {id, generation}));
}

bool web_send(FulcrumWeb* client, double now, const char* name, size_t name_size, const char* data,
              size_t data_size) {
    const fulcrum::Status sent = client->core().send({{name, name_size}, {data, data_size}});
    client->flush(instant_at(now));
    return static_cast<bool>(sent);
}

void web_watch(FulcrumWeb* client, double now, uint32_t id, uint32_t generation,
               const double* focus, size_t size, bool stats, bool bodies, bool contacts,
               bool joints) {
    client->core().watch({size == 3 ? std::optional(vector_at(focus)) : std::nullopt,
                          stats,
                          bodies,
                          contacts,
                          joints,
                          {id, generation}});
    client->flush(instant_at(now));
}

FulcrumValue web_shape(FulcrumWeb* client, uint32_t id, uint32_t generation) {
    return client->shape_of({id, generation});
}

FulcrumValue web_ropes(FulcrumWeb* client) {
    return client->ropes();
}

FulcrumValue web_stats(FulcrumWeb* client) {
    return client->stats();
}
