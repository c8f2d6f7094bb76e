// A game's rules: the hooks that a room calls. A Lua script is one implementation of them.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum {

/// Work that rules have done, in budgets, by each of two measures.
struct RulesEffort {
    double instructions = 0;
    double time = 0;
};

/// Serves one room. A hook may change the room, through the same gate as everyone else, but must
/// not keep the reference, since a room can be moved. An exception closes that room alone.
class Rules {
public:
    virtual ~Rules() = default;

    /// As the room opens, which it does not if this fails.
    virtual Status on_start(Room& /*room*/) { return {}; }
    /// The player has a seat, and the scene's body for players. Not called on a reconnect.
    virtual void on_join(Room& /*room*/, const Player& /*player*/) {}
    /// The player has a new connection. With `replaced`, the last one was still up.
    virtual void on_reconnect(Room& /*room*/, const Player& /*player*/, bool /*replaced*/) {}
    /// The player still has their bodies. `Room::is_dismissing` tells whether the room is closing.
    virtual void on_leave(Room& /*room*/, const Player& /*player*/) {}
    /// Before each step, after the inputs and the timers, and before the controllers.
    virtual void on_tick(Room& /*room*/) {}
    virtual void on_timer(Room& /*room*/, const Timer& /*timer*/) {}
    /// `no_player` stands for the game's backend.
    virtual void on_message(Room& /*room*/, PlayerId /*sender*/, const CustomMessage& /*message*/) {
    }
    /// False if `on_message` would surely do nothing.
    [[nodiscard]] virtual bool reads_messages(Room& /*room*/) { return true; }

    // These two follow the scripts of controllers, and come before the step.

    virtual void on_script_spawn(Room& /*room*/, BodyId /*spawned*/, BodyId /*by*/) {}
    /// `data` is the effect's in the form of scripted/data.hpp, which keeps vectors and bodies.
    virtual void on_script_effect(Room& /*room*/, const ScriptEffect& /*effect*/,
                                  std::span<const std::uint8_t> /*data*/) {}

    // These follow the step, in this order.

    virtual void on_contact(Room& /*room*/, const ContactEvent& /*event*/) {}
    virtual void on_sensor(Room& /*room*/, const SensorEvent& /*event*/) {}
    virtual void on_joint_break(Room& /*room*/, const JointBreakEvent& /*event*/) {}
    /// The body is below the kill plane, and meets its fate if it still is afterwards.
    virtual void on_fall(Room& /*room*/, BodyId /*body*/) {}

    /// All that the rules must remember. The room itself keeps the timers and the properties.
    virtual Result<std::string> save(Room& /*room*/) { return std::string(); }
    /// For a reload or a checkpoint, which must be possible when `save` fails: as much as can be
    /// saved.
    virtual Result<std::string> salvage(Room& room) { return save(room); }
    /// In place of `on_start`, to go on with a match from what `save` gave.
    virtual Status on_resume(Room& /*room*/, std::string_view /*saved*/) { return {}; }
    /// The script that a checkpoint keeps with that state. Null for rules in C++.
    [[nodiscard]] virtual const RulesFile* script() const { return nullptr; }

    /// All that the hooks have done. By it the room holds back what a tick has no time for.
    [[nodiscard]] virtual RulesEffort effort() const { return {}; }
    /// The room adds what waits.
    [[nodiscard]] virtual RulesHealth health(const Room& /*room*/) const { return {}; }
    /// False while they can take no calls, which then wait.
    [[nodiscard]] virtual bool is_running() const { return true; }
};

/// Runs a script in a sandbox, within the quotas of the room's scene. docs/rules.md has its API.
[[nodiscard]] std::shared_ptr<Rules> lua_rules(RulesFile script);

}  // namespace fulcrum
