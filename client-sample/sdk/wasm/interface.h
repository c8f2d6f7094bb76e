// What the WebAssembly module gives its host. The host owns the socket and the clock: it hands over
// bytes and time, and asks what has come of them. It is private to the TypeScript SDK.
//
// `now` is in ms, and never goes back. Text is UTF-8, and comes with its size. A `FulcrumValue` is
// encoded as value_writer.hpp says, and lasts until the next call.
#ifndef FULCRUM_WASM_INTERFACE_H
#define FULCRUM_WASM_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct FulcrumWeb FulcrumWeb;
typedef const uint8_t* FulcrumValue;

FulcrumWeb* web_create(const char* room, size_t room_size, const char* name, size_t name_size,
                       const char* resume_key, size_t resume_key_size, bool spectate, bool packed,
                       bool reconnect, bool predict, uint32_t max_predicted_bodies,
                       double smoothing_ms);

// The connection

/// Answers a `dial` notice, just before the host opens a socket. Only a fresh join uses `token`.
void web_open(FulcrumWeb* client, double now, const char* token, size_t size);
/// One WebSocket message.
void web_receive(FulcrumWeb* client, double now, const uint8_t* bytes, size_t size);
/// The socket has failed, or a `dial` cannot be answered.
void web_lose(FulcrumWeb* client, double now, const char* reason, size_t size);
/// The last call that takes `now`.
void web_close(FulcrumWeb* client, double now, bool keep_seat);
/// The next WebSocket message to send, or null. Ask after each call that takes `now`.
FulcrumValue web_transmit(FulcrumWeb* client);
/// The next thing that has happened, or null. Ask likewise.
FulcrumValue web_poll(FulcrumWeb* client);

// Time. Both give a table of bodies, as frame_table.hpp describes it.

/// Call it at the room's tick rate, with or without frames. The table is of the player's bodies.
const double* web_tick(FulcrumWeb* client, double now);
/// Draws a frame. The table is of the bodies that have moved since the last.
const double* web_frame(FulcrumWeb* client, double now);

// Requests. A body is its id and generation, and generation 0 names none.

/// `numbers` has the six axes, the force, the torque, and any aim's yaw and pitch.
void web_hold(FulcrumWeb* client, uint32_t id, uint32_t generation, const double* numbers,
              size_t size, uint32_t buttons, uint32_t frame);
/// `numbers` has the vector, and then the point if there is one. False if too many pushes wait.
bool web_push(FulcrumWeb* client, uint32_t id, uint32_t generation, const double* numbers,
              size_t size, bool torque, uint32_t mode, uint32_t frame, uint32_t ticks);
bool web_send(FulcrumWeb* client, double now, const char* name, size_t name_size, const char* data,
              size_t data_size);
/// The body is the one to inspect. `focus` has three numbers or none.
void web_watch(FulcrumWeb* client, double now, uint32_t id, uint32_t generation,
               const double* focus, size_t size, bool stats, bool bodies, bool contacts,
               bool joints);

// Questions

/// Null until the body's shape has arrived.
FulcrumValue web_shape(FulcrumWeb* client, uint32_t id, uint32_t generation);
FulcrumValue web_ropes(FulcrumWeb* client);
FulcrumValue web_stats(FulcrumWeb* client);

#ifdef __cplusplus
}
#endif

#endif
