// Fulcrum's client in C: a connection to a room, which a game loop polls. It starts no thread, and
// one thread at a time may use a client.
//
// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up. Text is
// UTF-8.
//
// Structs only ever grow at their end, so each is passed with its `sizeof`. Zero is every field's
// default. A program built against an older header thus runs with a newer library, and the other
// way round, unless it sets a field that the library does not know. Numbers in enums are never
// reused, and any enum but the states may gain more, so give each switch a default.
//
// A pointer that the library gives lasts until the client's next update, unless it says otherwise.
#ifndef FULCRUM_FULCRUM_H
#define FULCRUM_FULCRUM_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(FULCRUM_BUILDING)
#define FULCRUM_API __declspec(dllexport)
#else
#define FULCRUM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Values. These four never grow.

typedef struct FulcrumVec3 {
    float x, y, z;
} FulcrumVec3;

typedef struct FulcrumDVec3 {
    double x, y, z;
} FulcrumDVec3;

typedef struct FulcrumQuat {
    float x, y, z, w;
} FulcrumQuat;

/// Names a body, and never its successor: the low half is the body's id, and the high half its
/// generation. 0 names none.
typedef uint64_t FulcrumBodyId;

// Results

typedef int32_t FulcrumResult;
enum {
    FULCRUM_OK = 0,
    FULCRUM_NONE = 1,  ///< There is no such thing, or not yet. It is not a failure.
    FULCRUM_ERROR_ARGUMENT = -1,
    FULCRUM_ERROR_UNSUPPORTED = -2,  ///< A struct sets a field that is newer than the library.
    FULCRUM_ERROR_ADDRESS = -3,      ///< It is malformed or unknown, or TLS cannot be set up.
    FULCRUM_ERROR_NOT_JOINED = -4,
    FULCRUM_ERROR_BUSY = -5,  ///< Too many pushes wait for the server.
    FULCRUM_ERROR_MEMORY = -6,
    FULCRUM_ERROR_INTERNAL = -7
};

/// Why the last call on this thread that gave a negative result did so. It lasts until the next.
FULCRUM_API const char* fulcrum_last_error(void);
/// The library's, as in "1.2.0". It lasts for good.
FULCRUM_API const char* fulcrum_version(void);

// The connection

typedef struct FulcrumClient FulcrumClient;

enum {
    FULCRUM_JOIN_SPECTATE = 1,
    /// Simulates the player's bodies, and those near them, ahead. This is the default.
    FULCRUM_JOIN_PREDICT = 2,
    FULCRUM_JOIN_NO_PREDICTION = 4  ///< Only interpolates.
};

typedef struct FulcrumClientDef {
    /// `udp://HOST:PORT`, `tcp://HOST:PORT` or `tls://HOST:PORT`; `udp://127.0.0.1:7777` by
    /// default.
    const char* address;
    const char* room;   ///< By default the token's room, or "default" for a guest.
    const char* token;  ///< A JWT or a resume key; a guest has none.
    const char* name;   ///< What other players may be shown.
    /// For `tls://`: a PEM file of the certificates to trust, in place of the system's.
    const char* trusted_certificates;
    uint32_t flags;  ///< `FULCRUM_JOIN_*`
    // In the next three, -1 asks for none.
    float reconnect_for;           ///< s to keep trying after losing the server; 30 by default
    int32_t max_predicted_bodies;  ///< Besides the player's own; 16 by default
    float smoothing;               ///< s in which a correction fades from view; 0.2 by default
    // Faults to add in each direction, to see how a game plays on a bad network.
    float added_delay;   ///< s
    float added_jitter;  ///< s
    float added_loss;    ///< From 0 to 1.
    float added_duplicates;
    /// Roughly the bytes that the room may take; 1 GiB by default. A server that sends more is
    /// left.
    uint64_t max_memory;
} FulcrumClientDef;

/// Looks the host up, which is the only call that can block. Whether the server is there, and
/// admits the client, shows in later updates. On failure `*client` is null.
FULCRUM_API FulcrumResult fulcrum_connect(const FulcrumClientDef* def, size_t size,
                                          FulcrumClient** client);
/// Says goodbye, and frees the client. A player with a token keeps the seat for the room's grace
/// period. Null is ignored.
FULCRUM_API void fulcrum_destroy(FulcrumClient* client);
/// Gives up the seat, and makes a last update. The client must still be destroyed.
FULCRUM_API FulcrumResult fulcrum_leave(FulcrumClient* client);
/// Call it every frame. It reads what has arrived, moves the bodies, and sends the input.
FULCRUM_API FulcrumResult fulcrum_update(FulcrumClient* client);

enum { FULCRUM_CONNECTING, FULCRUM_JOINED, FULCRUM_RECONNECTING, FULCRUM_CLOSED };

/// One of the above; null is closed.
FULCRUM_API uint32_t fulcrum_state(const FulcrumClient* client);

typedef struct FulcrumClosure {
    const char* code_name;  ///< As in "token_expired".
    const char* reason;     ///< For people.
    uint32_t code;          ///< As the wire numbers it.
    uint32_t by_server;     ///< 1 if the server decided it.
} FulcrumClosure;

/// Why the last connection ended. There is none while joined, or before the first has ended.
FULCRUM_API FulcrumResult fulcrum_get_closure(const FulcrumClient* client, FulcrumClosure* closure,
                                              size_t size);

// Input. It acts from the next tick on. A `body` of 0 is the player's first.

enum { FULCRUM_FRAME_WORLD, FULCRUM_FRAME_BODY };

/// The bits of `buttons` that controllers read. The lowest 16 are left to games.
enum {
    FULCRUM_BUTTON_JUMP = 1 << 16,
    FULCRUM_BUTTON_RUN = 1 << 17,
    FULCRUM_BUTTON_BRAKE = 1 << 18,
    FULCRUM_BUTTON_BOOST = 1 << 19,
    FULCRUM_BUTTON_HANDBRAKE = 1 << 20,
    FULCRUM_BUTTON_CROUCH = 1 << 21
};

typedef struct FulcrumInput {
    FulcrumBodyId body;
    FulcrumVec3 move;  ///< The controller's axes x, y and z, each from -1 to 1.
    FulcrumVec3 turn;  ///< Its pitch, yaw and roll, likewise.
    FulcrumVec3 force;
    FulcrumVec3 torque;
    uint32_t frame;  ///< Of `force` and `torque`.
    uint32_t buttons;
    float aim_yaw;     ///< rad, to the left of -z, in the world frame
    float aim_pitch;   ///< rad, upwards
    uint64_t has_aim;  ///< 1 sends the aim even if both of those are 0.
} FulcrumInput;

/// Holds an input until another is set.
FULCRUM_API FulcrumResult fulcrum_set_input(FulcrumClient* client, const FulcrumInput* input,
                                            size_t size);

enum {
    FULCRUM_MODE_FORCE,
    FULCRUM_MODE_ACCELERATION,
    FULCRUM_MODE_IMPULSE,
    FULCRUM_MODE_VELOCITY_CHANGE
};

enum { FULCRUM_PUSH_FORCE, FULCRUM_PUSH_FORCE_AT_POINT, FULCRUM_PUSH_TORQUE };

typedef struct FulcrumPush {
    FulcrumBodyId body;
    FulcrumDVec3 point;
    FulcrumVec3 vector;
    uint32_t kind;   ///< `FULCRUM_PUSH_*`
    uint32_t mode;   ///< `FULCRUM_MODE_*`
    uint32_t frame;  ///< Of `vector` and `point`.
    uint64_t ticks;  ///< 1 by default
} FulcrumPush;

/// Applies a force or a torque on exactly `ticks` ticks, whatever the network does.
FULCRUM_API FulcrumResult fulcrum_push(FulcrumClient* client, const FulcrumPush* push, size_t size);
/// To the game's rules, reliably. Name and data may hold 15,000 bytes together.
FULCRUM_API FulcrumResult fulcrum_send(FulcrumClient* client, const char* name, const void* data,
                                       size_t data_size);
/// Sets the centre of a spectator's interest.
FULCRUM_API FulcrumResult fulcrum_set_focus(FulcrumClient* client, const FulcrumDVec3* position);

// Bodies

enum { FULCRUM_DYNAMIC, FULCRUM_KINEMATIC, FULCRUM_STATIC };

enum {
    FULCRUM_CONTROLLER_NONE,
    FULCRUM_CONTROLLER_DIRECT,
    FULCRUM_CONTROLLER_SHIP,
    FULCRUM_CONTROLLER_CHARACTER,
    FULCRUM_CONTROLLER_CAR,
    FULCRUM_CONTROLLER_SCRIPT
};

enum {
    FULCRUM_BODY_OWN = 1,  ///< This client's player owns it.
    FULCRUM_BODY_PREDICTED = 2,
    FULCRUM_BODY_ASLEEP = 4,
    FULCRUM_BODY_SENSOR = 8,
    FULCRUM_BODY_GROUNDED = 16,   ///< A character's feet, or any wheel, are on the ground.
    FULCRUM_BODY_CROUCHING = 32,  ///< Its position and its shape stay those of it standing.
    FULCRUM_BODY_SWIMMING = 64,
    FULCRUM_BODY_STUNNED = 128,
    /// The player's script has spawned it, and the server has yet to. Its id is the client's own.
    FULCRUM_BODY_PROVISIONAL = 256
};

typedef struct FulcrumBody {
    FulcrumBodyId id;
    uint64_t shape_hash;    ///< The same for equal shapes, in any room.
    FulcrumDVec3 position;  ///< Where to draw it now: interpolated, or predicted.
    FulcrumQuat rotation;
    /// Of that moment too. Unless it is predicted or the player's own, they follow from its poses.
    FulcrumVec3 velocity;
    FulcrumVec3 angular_velocity;
    uint32_t owner;  ///< A player, or 0.
    uint32_t type;   ///< `FULCRUM_DYNAMIC` and so on
    uint32_t controller;
    uint32_t flags;  ///< `FULCRUM_BODY_*`
    /// The server's newest word, down to `server_angular_velocity`, is of this tick.
    uint64_t server_tick;
    FulcrumDVec3 server_position;
    FulcrumQuat server_rotation;
    FulcrumVec3 server_velocity;  ///< Exact for the player's own, and from two poses for others.
    FulcrumVec3 server_angular_velocity;
    FulcrumBodyId replaces;  ///< The provisional body that it has taken the place of, or 0.
} FulcrumBody;

/// Copies up to `capacity` of the bodies in view, in no particular order, and sets `*count` to how
/// many are in view. `size` is that of one.
FULCRUM_API FulcrumResult fulcrum_get_bodies(const FulcrumClient* client, FulcrumBody* bodies,
                                             size_t size, size_t capacity, size_t* count);
FULCRUM_API FulcrumResult fulcrum_get_body(const FulcrumClient* client, FulcrumBodyId id,
                                           FulcrumBody* body, size_t size);
/// The player's first body, or 0.
FULCRUM_API FulcrumBodyId fulcrum_own_body(const FulcrumClient* client);
/// The one that the rules have the player watch in its place, or 0.
FULCRUM_API FulcrumBodyId fulcrum_spectated_body(const FulcrumClient* client);
/// The vehicle that a body is in a seat of, or 0. Unless `seat` is null it is set to which seat,
/// from 1 for the driver's, or to 0.
FULCRUM_API FulcrumBodyId fulcrum_body_vehicle(const FulcrumClient* client, FulcrumBodyId id,
                                               uint32_t* seat);
/// Null if there is no such body.
FULCRUM_API const char* fulcrum_body_name(const FulcrumClient* client, FulcrumBodyId id);
/// Its own data from the scene, as JSON, or empty. Null if there is no such body.
FULCRUM_API const char* fulcrum_body_extras(const FulcrumClient* client, FulcrumBodyId id);
/// The `state` of its script, as JSON. Null unless it is the player's own, and has one.
FULCRUM_API const char* fulcrum_body_state(const FulcrumClient* client, FulcrumBodyId id);
/// Why the player's script is not being run here, or empty. It lasts until the next call of this.
FULCRUM_API const char* fulcrum_script_error(FulcrumClient* client);

/// What to draw in place of a body's shape: a glTF file's scene, scaled, then turned, then moved,
/// which puts it in the body's frame.
typedef struct FulcrumModel {
    const char* file;  ///< As the scene names it.
    const char* url;   ///< Of a GLB, relative to the server's HTTP address.
    /// For a level's body: `part_count` pairs of a node, whose own mesh is to be drawn, and of its
    /// instance, or -1 for all of them.
    const int32_t* parts;
    FulcrumDVec3 position;
    FulcrumQuat rotation;
    FulcrumVec3 scale;
    int32_t part_count;  ///< -1 to draw the whole file.
} FulcrumModel;

/// `FULCRUM_NONE` if the body has no model, or is not in view.
FULCRUM_API FulcrumResult fulcrum_get_model(const FulcrumClient* client, FulcrumBodyId id,
                                            FulcrumModel* model, size_t size);

/// One of a car's wheels, as it is to be drawn now.
typedef struct FulcrumWheel {
    FulcrumVec3 hub;  ///< In the body's frame, with its travel.
    float radius;
    float spin;        ///< rad/s, positive when it rolls forward
    float steering;    ///< rad about the body's +y, so to the left
    float travel;      ///< m by which the hub is below where a fully compressed spring has it
    uint32_t contact;  ///< 1 if it is on the ground.
} FulcrumWheel;

/// As `fulcrum_get_bodies`, for one body's wheels. Any body but a car in view has none.
FULCRUM_API FulcrumResult fulcrum_get_wheels(const FulcrumClient* client, FulcrumBodyId id,
                                             FulcrumWheel* wheels, size_t size, size_t capacity,
                                             size_t* count);

/// A snapshot has moved the present position of a predicted body, by 0.1 mm or more.
typedef struct FulcrumCorrection {
    FulcrumBodyId body;
    FulcrumDVec3 from;  ///< Where it had been predicted to be.
    FulcrumDVec3 to;
} FulcrumCorrection;

/// As `fulcrum_get_bodies`, for the corrections that the last update made.
FULCRUM_API FulcrumResult fulcrum_get_corrections(const FulcrumClient* client,
                                                  FulcrumCorrection* corrections, size_t size,
                                                  size_t capacity, size_t* count);

enum {
    FULCRUM_SHAPE_SPHERE,
    FULCRUM_SHAPE_BOX,
    FULCRUM_SHAPE_CAPSULE,
    FULCRUM_SHAPE_CYLINDER,
    FULCRUM_SHAPE_PLANE,
    FULCRUM_SHAPE_HULL,
    FULCRUM_SHAPE_MESH,
    FULCRUM_SHAPE_HEIGHT_FIELD
};

/// A body's shape, or one child of a compound. Capsules and cylinders lie along Y.
typedef struct FulcrumShape {
    /// Of a hull, a mesh or a height field. Both last until the next `fulcrum_get_shape`.
    const FulcrumVec3* vertices;
    const uint32_t* indices;  ///< Three to a triangle, counter-clockwise from outside.
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t type;         ///< `FULCRUM_SHAPE_*`
    FulcrumVec3 position;  ///< In the body's frame.
    FulcrumQuat rotation;
    FulcrumVec3 half_extents;
    float radius;
    float half_height;   ///< Of a capsule, without its caps.
    FulcrumVec3 normal;  ///< A plane's points have normal . x = distance.
    float distance;
    uint32_t part_count;  ///< How many parts the whole has.
} FulcrumShape;

/// Parts count from 0. There is none past the last, or until a large shape has arrived.
FULCRUM_API FulcrumResult fulcrum_get_shape(FulcrumClient* client, FulcrumBodyId id, uint32_t part,
                                            FulcrumShape* shape, size_t size);

// The room

enum { FULCRUM_ROLE_PLAYER, FULCRUM_ROLE_SPECTATOR, FULCRUM_ROLE_DEBUGGER };

typedef struct FulcrumRoom {
    const char* name;
    const char* extras;  ///< The scene's own data, as JSON, or empty.
    uint32_t player;     ///< This client's.
    uint32_t role;
    float tick_rate;  ///< Hz
    FulcrumVec3 gravity;
} FulcrumRoom;

/// There is none until the client has first joined.
FULCRUM_API FulcrumResult fulcrum_get_room(const FulcrumClient* client, FulcrumRoom* room,
                                           size_t size);
/// Give it as the token to get this seat back from another process. Empty until joined.
FULCRUM_API const char* fulcrum_resume_key(const FulcrumClient* client);

typedef struct FulcrumPlayer {
    const char* name;
    uint32_t id;
    uint32_t role;
} FulcrumPlayer;

/// As `fulcrum_get_bodies`, in the order of joining.
FULCRUM_API FulcrumResult fulcrum_get_players(const FulcrumClient* client, FulcrumPlayer* players,
                                              size_t size, size_t capacity, size_t* count);

/// What the rules publish about a body, or about the room if `id` is 0, as JSON. Null if nothing.
FULCRUM_API const char* fulcrum_property(const FulcrumClient* client, FulcrumBodyId id,
                                         const char* key);
/// The keys of those, counting from 0. Null past the last.
FULCRUM_API const char* fulcrum_property_key(const FulcrumClient* client, FulcrumBodyId id,
                                             size_t index);
/// The same two for a player.
FULCRUM_API const char* fulcrum_player_property(const FulcrumClient* client, uint32_t player,
                                                const char* key);
FULCRUM_API const char* fulcrum_player_property_key(const FulcrumClient* client, uint32_t player,
                                                    size_t index);

typedef struct FulcrumStats {
    uint64_t server_tick;  ///< That of the newest snapshot.
    double view_tick;      ///< The time that interpolated bodies show.
    uint64_t input_tick;   ///< The last for which input has been sent.
    uint64_t snapshots;
    uint64_t events_dropped;  ///< Because they were not polled.
    uint64_t bytes_sent;
    uint64_t bytes_received;
    float round_trip;     ///< s
    float jitter;         ///< s
    float upstream_loss;  ///< From 0 to 1, as is the next.
    float snapshot_loss;
    float view_delay;     ///< s by which interpolated bodies are behind the newest snapshot
    int32_t input_lead;   ///< Ticks that the last input had to spare at the server.
    uint32_t predicting;  ///< 1 while prediction is at work.
    uint32_t predicted_bodies;
    uint64_t corrections;  ///< Snapshots that disagreed with the prediction.
    uint64_t replayed_ticks;
    double total_correction;  ///< m, as are the next two
    float last_correction;
    float largest_correction;
} FulcrumStats;

FULCRUM_API FulcrumResult fulcrum_get_stats(const FulcrumClient* client, FulcrumStats* stats,
                                            size_t size);

// Events. Each names the fields that it sets, and the rest are zero or empty. Ignore any other
// type.

enum {
    /// `flags`: RECONNECTED. After a reconnect, every body is removed before this and spawned
    /// after.
    FULCRUM_EVENT_JOINED = 1,
    FULCRUM_EVENT_DISCONNECTED,  ///< `code`, its `name`, the reason in `data`; `flags`: RETRYING
    /// `body` has come into view. It comes again, with no removal between, if it is given another
    /// shape or other extras.
    FULCRUM_EVENT_BODY_SPAWNED,
    FULCRUM_EVENT_BODY_REMOVED,      ///< `body`; `flags`: DESTROYED, or it is only out of view
    FULCRUM_EVENT_SHAPE_ARRIVED,     ///< `shape_hash`
    FULCRUM_EVENT_PLAYER_JOINED,     ///< `player`, `name`, the role in `code`
    FULCRUM_EVENT_PLAYER_LEFT,       ///< `player`
    FULCRUM_EVENT_OWNER_CHANGED,     ///< `body`, `player`
    FULCRUM_EVENT_TELEPORTED,        ///< `body`
    FULCRUM_EVENT_CONTACT_BEGAN,     ///< `body`, `other`, `point`, `normal`, `impulse`
    FULCRUM_EVENT_CONTACT_ENDED,     ///< `body`, `other`, `point`, `normal`
    FULCRUM_EVENT_SENSOR_ENTERED,    ///< The sensor in `body`, the visitor in `other`.
    FULCRUM_EVENT_SENSOR_EXITED,     ///< Likewise.
    FULCRUM_EVENT_JOINT_BROKE,       ///< `body`, `other`, `force`, `torque`
    FULCRUM_EVENT_MESSAGE,           ///< `name`, `data`
    FULCRUM_EVENT_PROPERTY_CHANGED,  ///< `body`, the key in `name`; `data` is empty if it has gone
    FULCRUM_EVENT_DRAINING,          ///< The server will stop, in `seconds` at the latest.
    FULCRUM_EVENT_BODY_CHANGED,      ///< `body` is redefined, with the same shape and extras.
    /// `name`, `data`: the seat has gone before the server confirmed this message of the client's.
    FULCRUM_EVENT_MESSAGE_UNCONFIRMED,
    /// Any other of the room's events. `name` is its table's in game.fbs, in snake case.
    FULCRUM_EVENT_NAMED,
    /// `player`, the key in `name`; `data` is empty if it has gone
    FULCRUM_EVENT_PLAYER_PROPERTY_CHANGED,
    FULCRUM_EVENT_EFFECT  ///< Of `body`'s script: `name`, JSON in `data`; `flags`: PREDICTED
};

enum {
    FULCRUM_FLAG_RECONNECTED = 1,
    FULCRUM_FLAG_RETRYING = 2,
    FULCRUM_FLAG_DESTROYED = 4,
    FULCRUM_FLAG_PREDICTED = 8
};

typedef struct FulcrumEvent {
    const char* name;  ///< Never null. It lasts until the next poll, as does `data`.
    const char* data;  ///< `data_size` bytes, and then a zero.
    uint64_t tick;  ///< When it happened in the room; 0 for the first five types and BODY_CHANGED.
    FulcrumBodyId body;
    FulcrumBodyId other;
    uint64_t shape_hash;
    FulcrumDVec3 point;
    FulcrumVec3 normal;  ///< From `body` to `other`.
    float impulse;
    float force;
    float torque;
    float seconds;
    uint32_t type;   ///< `FULCRUM_EVENT_*`
    uint32_t flags;  ///< `FULCRUM_FLAG_*`
    uint32_t player;
    uint32_t code;
    uint32_t data_size;
    // Where a contact began on `body`, and on `other`: the child of a compound, that child's name,
    // and the name of the material. The texts are never null, and last until the next poll.
    uint32_t child;
    uint32_t other_child;
    const char* part;
    const char* other_part;
    const char* material;
    const char* other_material;
} FulcrumEvent;

/// Takes the oldest event, if there is one.
FULCRUM_API FulcrumResult fulcrum_poll_event(FulcrumClient* client, FulcrumEvent* event,
                                             size_t size);

#ifdef __cplusplus
}
#endif

#endif
