// What a command has done to a room. Whatever mirrors the world listens to these, and so need not
// know the commands. What only the next step will show, such as a new velocity, is no effect.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <fulcrum/control/input.hpp>
#include <fulcrum/model/events.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

namespace effect {

struct BodyAdded {
    BodyId body;
};
/// Its joints have gone with it.
struct BodyRemoved {
    BodyId body;
};
struct BodyRedefined {
    BodyId body;
    const BodyDef& def;
};
struct ControllerChanged {
    BodyId body;
};
/// With no controller in between.
struct Pushed {
    BodyId body;
    Push push;
    BodyId by{};  ///< The body whose script has done it, if one has.
};
struct Blasted {
    RadialImpulse impulse;
};
/// It has the velocity that takes it to its target in the next step.
struct KinematicMoved {
    BodyId body;
};
struct JointAdded {
    JointId joint;
};
struct JointRedefined {
    JointId joint;
};
struct JointRemoved {
    JointId joint;
};

/// An event that clients are told, and that changes nothing else that they know.
struct Announced {
    Happening what;
    std::optional<std::vector<PlayerId>> recipients{};  ///< In order. Without it, everyone.
};

}  // namespace effect

/// Clients are told the last two as they are.
using Effect = std::variant<effect::BodyAdded, effect::BodyRemoved, effect::BodyRedefined,
                            effect::ControllerChanged, effect::Pushed, effect::Blasted,
                            effect::KinematicMoved, effect::JointAdded, effect::JointRedefined,
                            effect::JointRemoved, effect::Announced, Teleported, OwnerChanged>;

}  // namespace fulcrum
