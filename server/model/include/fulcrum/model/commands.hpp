// Every change to a room's world is one of these, whoever asks for it.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include <fulcrum/model/events.hpp>
#include <fulcrum/model/properties.hpp>
#include <fulcrum/model/scene.hpp>

namespace fulcrum {

namespace command {

// A player may give these two, for a body of their own.

/// Sets the input of a body's controller, until it is set again.
struct Hold {
    BodyId body;
    Input input;
};
/// Hands a push to a body's controller, which bounds it, for the next step.
struct Request {
    BodyId body;
    Push push;
};

// The rest are the server's alone.

struct Spawn {
    SceneBody body;
    PlayerId owner = no_player;
    std::optional<ControllerDef> controller;
};
struct Remove {
    BodyId body;
};
struct Redefine {
    BodyId body;
    BodyDef def;
};
struct SetOwner {
    BodyId body;
    PlayerId owner = no_player;
};
struct SetController {
    BodyId body;
    std::optional<ControllerDef> controller;
};
struct Teleport {
    BodyId body;
    Pose pose;
};
struct MoveKinematic {
    BodyId body;
    Pose target;
};
struct SetVelocity {
    BodyId body;
    std::optional<Vec3> velocity;
    std::optional<Vec3> angular_velocity;
};
/// Acts in full, with no controller in between.
struct Apply {
    BodyId body;
    Push push;
};
struct Blast {
    RadialImpulse impulse;
};
struct AddJoint {
    JointDef def;
    std::string name;
};
struct RedefineJoint {
    JointId joint;
    JointDef def;
};
struct RemoveJoint {
    JointId joint;
};
struct SetGravity {
    Vec3 gravity;
};
/// A key has one scope at a time, so giving it another replaces all its values.
struct SetProperty {
    BodyId body;
    std::string key;
    std::string value;  ///< JSON; empty to remove it.
    PropertyAudience audience{};
};
struct SetRoomProperty {
    std::string key;
    std::string value;
    PropertyAudience audience{};
};
struct SetPlayerProperty {
    PlayerId player = no_player;
    std::string key;
    std::string value;
    PropertyAudience audience{};
};
/// The body turns kinematic, collides with nothing, and goes where its vehicle goes.
struct Attach {
    BodyId body;
    Ride ride;
};
/// Undoes that, and leaves the body where it is.
struct Detach {
    BodyId body;
};
struct Stun {
    BodyId body;
    float seconds = 0;
};
/// Runs the base of a body's script for the next step, with other settings if there are any.
struct Drive {
    BodyId body;
    Input input;
    std::optional<ControllerDef> settings;
};

}  // namespace command

/// Each has a table below, named as its member of the union in recording.fbs.
using Command = std::variant<
    command::Hold, command::Request, command::Spawn, command::Remove, command::Redefine,
    command::SetOwner, command::SetController, command::Teleport, command::MoveKinematic,
    command::SetVelocity, command::Apply, command::Blast, command::AddJoint, command::RedefineJoint,
    command::RemoveJoint, command::SetGravity, command::SetProperty, command::SetRoomProperty,
    command::Attach, command::Detach, command::SetPlayerProperty, command::Stun, command::Drive>;

/// Whichever of the three commands sets that holder's.
[[nodiscard]] inline Command property_command(const PropertyHolder& holder,
                                              const PrivateProperty& wanted) {
    const auto& [key, value, audience] = wanted;
    if (const auto* player = std::get_if<PlayerId>(&holder)) {
        return command::SetPlayerProperty{*player, key, value, audience};
    }
    const BodyId body = std::get<BodyId>(holder);
    if (body == BodyId{}) return command::SetRoomProperty{key, value, audience};
    return command::SetProperty{body, key, value, audience};
}

/// The pose, `velocity` and `owner` are for all of an assembly's bodies, the rest for its first.
struct SpawnOptions {
    Pose pose{};
    Vec3 velocity{};
    Vec3 angular_velocity{};
    PlayerId owner = no_player;
    std::string name;
    std::optional<ControllerDef> controller;
};

namespace model {

/// Offers a command to scripts and to the API just as its table has it. A first field `body` or
/// `joint` is a method's `self` and a part of the path. The others are a script's arguments in
/// order, and the request's keys. A command with no binding is given by code of its own.
struct Binding {
    const char* function = nullptr;
    int cost = 0;  ///< Lua instructions
    const char* method = nullptr;
    const char* path = nullptr;  ///< After "/v1/rooms/{room}".
};

template <class C>
inline constexpr Binding binding{};

template <>
inline constexpr auto fields<command::Hold> =
    table("hold", "", Field{"body", &command::Hold::body, any},
          Field{"input", &command::Hold::input, any});

template <>
inline constexpr auto fields<command::Request> =
    table("request", "", Field{"body", &command::Request::body, any},
          Field{"push", &command::Request::push, any});

template <>
inline constexpr auto fields<command::Spawn> =
    table("spawn", "", Field{"body", &command::Spawn::body, any},
          Field{"owner", &command::Spawn::owner, player_id},
          Field{"controller", &command::Spawn::controller, any});

template <>
inline constexpr auto fields<command::Remove> =
    table("remove", "removes the body, and its joints", Field{"body", &command::Remove::body, any});
template <>
inline constexpr Binding binding<command::Remove>{"remove", 200, "DELETE", "/bodies/{body}"};

template <>
inline constexpr auto fields<command::Redefine> =
    table("redefine", "", Field{"body", &command::Redefine::body, any},
          Field{"def", &command::Redefine::def, any});

template <>
inline constexpr auto fields<command::SetOwner> =
    table("set_owner", "", Field{"body", &command::SetOwner::body, any},
          Field{"owner", &command::SetOwner::owner, player_id});

template <>
inline constexpr auto fields<command::SetController> =
    table("set_controller", "gives the body a controller",
          Field{"body", &command::SetController::body, any},
          Field{"controller", &command::SetController::controller, any,
                "as in the scene format; with none, it is taken off"});
template <>
inline constexpr Binding binding<command::SetController>{"set_controller", 100};

template <>
inline constexpr auto fields<command::Teleport> =
    table("teleport", "", Field{"body", &command::Teleport::body, any},
          Field{"pose", &command::Teleport::pose, any});

template <>
inline constexpr auto fields<command::MoveKinematic> =
    table("move_kinematic", "", Field{"body", &command::MoveKinematic::body, any},
          Field{"target", &command::MoveKinematic::target, any});

template <>
inline constexpr auto fields<command::SetVelocity> =
    table("set_velocity", "", Field{"body", &command::SetVelocity::body, any},
          Field{"velocity", &command::SetVelocity::velocity, any},
          Field{"angular_velocity", &command::SetVelocity::angular_velocity, any});

template <>
inline constexpr auto fields<command::Apply> =
    table("apply", "", Field{"body", &command::Apply::body, any},
          Field{"push", &command::Apply::push, any});

template <>
inline constexpr auto fields<command::Blast> =
    table("blast", "pushes each dynamic body away from a point",
          Field{"blast", &command::Blast::impulse, required | inlined | flattened});
template <>
inline constexpr Binding binding<command::Blast>{"blast", 1000, "POST", "/blasts"};

template <>
inline constexpr auto fields<command::AddJoint> =
    table("add_joint", "", Field{"def", &command::AddJoint::def, any},
          Field{"name", &command::AddJoint::name, any});

template <>
inline constexpr auto fields<command::RedefineJoint> =
    table("redefine_joint", "", Field{"joint", &command::RedefineJoint::joint, any},
          Field{"def", &command::RedefineJoint::def, any});

template <>
inline constexpr auto fields<command::RemoveJoint> =
    table("remove_joint", "removes the joint", Field{"joint", &command::RemoveJoint::joint, any});
template <>
inline constexpr Binding binding<command::RemoveJoint>{"remove", 100, "DELETE", "/joints/{joint}"};

template <>
inline constexpr auto fields<command::SetGravity> =
    table("set_gravity", "", Field{"gravity", &command::SetGravity::gravity, any});

template <>
inline constexpr auto fields<command::SetProperty> =
    table("set_property", "", Field{"body", &command::SetProperty::body, any},
          Field{"key", &command::SetProperty::key, any},
          Field{"value", &command::SetProperty::value, json_text},
          Field{"audience", &command::SetProperty::audience, any});

/// It is stored as a `SetProperty` with no body.
template <>
inline constexpr auto fields<command::SetRoomProperty> =
    table("set_property", "", Field{"key", &command::SetRoomProperty::key, any},
          Field{"value", &command::SetRoomProperty::value, json_text},
          Field{"audience", &command::SetRoomProperty::audience, any});

template <>
inline constexpr auto fields<command::SetPlayerProperty> = table(
    "set_player_property", "", Field{"player", &command::SetPlayerProperty::player, player_id},
    Field{"key", &command::SetPlayerProperty::key, any},
    Field{"value", &command::SetPlayerProperty::value, json_text},
    Field{"audience", &command::SetPlayerProperty::audience, any});

template <>
inline constexpr auto fields<command::Attach> =
    table("attach", "", Field{"body", &command::Attach::body, any},
          Field{"ride", &command::Attach::ride, any});

template <>
inline constexpr auto fields<command::Detach> =
    table("detach", "", Field{"body", &command::Detach::body, any});

template <>
inline constexpr auto fields<command::Stun> =
    table("stun", "makes a character tumble and take no input, and then get up",
          Field{"body", &command::Stun::body, any},
          Field{"seconds", &command::Stun::seconds, within(0, 3600) | required,
                "from now, in place of what is left of an earlier stun; so 0 ends one"});
template <>
inline constexpr Binding binding<command::Stun>{"stun", 200, "POST", "/bodies/{body}/stun"};

template <>
inline constexpr auto fields<command::Drive> = table(
    "drive", "", Field{"body", &command::Drive::body, any},
    Field{"input", &command::Drive::input, any}, Field{"settings", &command::Drive::settings, any});

template <>
inline constexpr auto fields<SpawnOptions> =
    table("spawn_options", "", Field{"name", &SpawnOptions::name, any, "of the first body"},
          Field{"pose", &SpawnOptions::pose, inlined},
          Field{"velocity", &SpawnOptions::velocity, any, "m/s, added to each body's own"},
          Field{"angular_velocity", &SpawnOptions::angular_velocity, any,
                "rad/s, added to the first body's own"},
          Field{"owner", &SpawnOptions::owner, player_id, "the player who is given all its bodies"},
          Field{"controller", &SpawnOptions::controller, any,
                "of the first body, as in the scene format"});

}  // namespace model

}  // namespace fulcrum
