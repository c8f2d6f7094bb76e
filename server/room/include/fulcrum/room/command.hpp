// Every change to a room's world is one of these, whoever asks for it.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/scene/scene.hpp>
#include <fulcrum/wire/event.hpp>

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
/// Every client that knows the body sees its properties.
struct SetProperty {
    BodyId body;
    std::string key;
    std::string value;  ///< JSON; empty to remove it.
};
struct SetRoomProperty {
    std::string key;
    std::string value;
};

}  // namespace command

using Command =
    std::variant<command::Hold, command::Request, command::Spawn, command::Remove,
                 command::Redefine, command::SetOwner, command::SetController, command::Teleport,
                 command::MoveKinematic, command::SetVelocity, command::Apply, command::Blast,
                 command::AddJoint, command::RedefineJoint, command::RemoveJoint,
                 command::SetGravity, command::SetProperty, command::SetRoomProperty>;

/// What a command made, if anything.
struct Made {
    BodyId body{};
    JointId joint{};
};

/// A command that has passed the gate and been carried out.
struct AppliedCommand {
    std::uint64_t tick = 0;  ///< It acted before the step that leads to this tick.
    PlayerId author = no_player;
    const Command& command;
    Made made;
};

}  // namespace fulcrum
