// What a game sees through a client.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/model/art.hpp>
#include <fulcrum/model/events.hpp>
#include <fulcrum/model/seats.hpp>

namespace fulcrum {

enum class SnapshotEncoding : std::uint8_t { plain, packed };

/// Runs the player's bodies, and those near them, ahead of the server. See docs/prediction.md.
struct PredictionDef {
    bool enabled = true;
    /// How many moving bodies to predict besides the player's own. The server allows up to 64.
    std::uint16_t max_bodies = 16;
    /// The time in which a correction fades from view, to a twentieth. Zero shows it at once.
    Duration smoothing = std::chrono::milliseconds(200);
};

/// Who to join as, and how.
struct JoinDef {
    std::string room;   ///< Empty for the token's room, or "default" for a guest.
    std::string token;  ///< A JWT. Empty for a guest.
    std::string name;   ///< What other players may be shown.
    bool spectate = false;
    SnapshotEncoding encoding = SnapshotEncoding::packed;
    /// How long to keep trying after losing a server that was joined. Zero never tries.
    Duration reconnect_for = std::chrono::seconds(30);
    /// False acknowledges snapshots unread and keeps no bodies but its own: a cheap load test.
    bool follow_world = true;
    PredictionDef prediction{};
    /// Roughly the bytes that the room's bodies, shapes and events may take. A server that sends
    /// more is left, with `protocol_error`.
    std::size_t max_memory = std::size_t{1} << 30;
    /// An earlier client's, to take its seat back. If the seat has gone, `token` joins afresh.
    std::string resume_key;
    /// Never gives up on a server that is away or busy, even one that was never joined. Each
    /// attempt that fails is a `Disconnected`.
    bool keep_trying = false;
};

enum class ClientState : std::uint8_t { connecting, joined, reconnecting, closed };

struct RoomInfo {
    std::string name;
    PlayerId player = no_player;  ///< This client's.
    Role role = Role::player;
    float tick_rate = 60;             ///< Hz
    std::uint16_t send_interval = 1;  ///< Ticks from one snapshot to the next.
    float position_precision = 0;     ///< m
    std::uint8_t rotation_bits = 0;
    Vec3 gravity{};               ///< m/s^2
    std::string extras;           ///< The scene's own data, as JSON.
    std::uint64_t joined_at = 0;  ///< The tick of the welcome.
    Properties properties;   ///< What the rules publish. `PropertyChanged` tells of each change.
    bool may_debug = false;  ///< The server would send this client debug data.
};

struct ClientBody {
    BodyId id{};
    std::string name;
    std::string extras;     ///< Its own data from the scene, as JSON.
    Properties properties;  ///< As in `RoomInfo`.
    BodyType type = BodyType::dynamic;
    bool sensor = false;
    Vec3 surface_velocity{};     ///< m/s, in its own frame, at which it carries what touches it.
    std::optional<Fluid> fluid;  ///< What a sensor does to the bodies in it, as are the next two.
    std::optional<GravityZone> gravity;
    std::optional<Wind> wind;
    PlayerId owner = no_player;
    std::optional<ControllerDef> controller;
    std::optional<Ride> ride;  ///< While it is in a seat. It is then drawn where its vehicle is.
    std::uint64_t shape_hash = 0;        ///< The same for equal shapes, in any room.
    std::shared_ptr<const Shape> shape;  ///< Null until it has arrived; see `ShapeArrived`.
    SharedModel model;                   ///< What to draw in place of the shape, or null.

    /// Where to draw it now: interpolated, a little in the past, unless it is `predicted`.
    Pose pose{};
    /// Of that moment too. Unless the body is predicted or the player's own, they follow from its
    /// poses, and so are those of its origin.
    Vec3 velocity{};          ///< m/s
    Vec3 angular_velocity{};  ///< rad/s
    bool asleep = false;
    bool predicted = false;  ///< The client is simulating it, ahead of the server.
    /// Of a character or a car, at that moment too. While it crouches, `shape` is still its full
    /// one.
    ControlStatus status{};

    /// The newest that the server has said. The velocities are exact for the player's own bodies,
    /// and for others follow from their last two poses.
    BodyState latest{};
    std::uint64_t latest_tick = 0;

    /// For an own body that has a script: its `state` as JSON, of the predicted present if there is
    /// one. Empty for any other.
    std::string state{};
    /// The player's script has spawned it, and the server has yet to. Its id is the client's own.
    bool provisional = false;
    BodyId replaces{};  ///< The provisional body that it has taken the place of, if any.
};

/// The client has a seat. After a reconnect, every body is removed before this and spawned after.
struct Joined {
    bool reconnected = false;  ///< It has the seat that it had before.
};

struct Disconnected {
    Closure closure;
    bool retrying = false;
};

/// A body has come into view. It comes again, with no removal between, if the body is given another
/// shape or other extras.
struct BodySpawned {
    BodyId body{};
};

/// A body has been redefined or given another controller, and has kept its shape and its extras.
struct BodyChanged {
    BodyId body{};
};

struct BodyRemoved {
    BodyId body{};
    bool destroyed = false;  ///< False if it has only gone out of view.
};

/// A large shape has come, later than the bodies that have it.
struct ShapeArrived {
    std::uint64_t shape_hash = 0;
};

/// The client has lost or given up its seat before the server confirmed this message, so the rules
/// may never have had it.
struct MessageUnconfirmed {
    CustomMessage message;
};

using ClientEvent = std::variant<Joined, Disconnected, BodySpawned, BodyRemoved, ShapeArrived,
                                 RoomEvent, BodyChanged, MessageUnconfirmed>;

/// A snapshot has moved the present position of a predicted body, by 0.1 mm or more.
struct Correction {
    BodyId body{};
    DVec3 from{};  ///< Where it had been predicted to be.
    DVec3 to{};
};

/// A correction is how far a snapshot moved the present position of a predicted body: the farthest,
/// if it moved several. One of less than 0.1 mm is not counted. Totals run on across reconnects.
struct PredictionStats {
    /// False unless it was asked for, the server has the same engine, and the player has a body.
    bool active = false;
    std::uint32_t bodies = 0;  ///< Predicted now.
    std::uint64_t corrections = 0;
    float last_correction = 0;         ///< m
    float largest_correction = 0;      ///< m
    double total_correction = 0;       ///< m
    std::uint64_t replayed_ticks = 0;  ///< Steps that were taken again after a rollback.
    std::string script_error{};  ///< Why the player's script is not being run here, if it fails.
};

struct ClientStats {
    LinkStats link{};             ///< Round trip, upstream loss and bandwidth.
    float snapshot_loss = 0;      ///< The share of recent snapshots that never came.
    Duration view_delay{};        ///< How far `ClientBody::pose` is behind the newest snapshot.
    int input_lead = 0;           ///< Ticks that the last input had to spare at the server.
    std::uint64_t snapshots = 0;  ///< Ticks for which one has come.
    std::uint64_t snapshots_refused = 0;  ///< Malformed, or built on a state that was not held.
    std::uint64_t events_dropped = 0;     ///< Because `poll_event` was not called.
    PredictionStats prediction{};
};

}  // namespace fulcrum
