#pragma once

#include <string>
#include <string_view>

#include <fulcrum/room/command.hpp>
#include <fulcrum/room/effect.hpp>
#include <fulcrum/room/player.hpp>

namespace fulcrum {

/// What the rules tell whoever runs the server. Clients see none of it.
struct Report {
    enum class Kind : std::uint8_t { event, print, error };
    Kind kind = Kind::event;
    std::string name;  ///< Of an event.
    std::string text;  ///< An event's data as JSON, which may be empty; or the line for the log.
    std::uint64_t tick = 0;
};

/// Follows a room. Replication and recording are observers. A hook may give commands.
class RoomObserver {
public:
    virtual ~RoomObserver() = default;
    /// The player has a seat, and the scene's body for players. Not called on a reconnect.
    virtual void on_join(const Player& /*player*/) {}
    /// The player has a new connection. With `replaced`, the last one was still up.
    virtual void on_reconnect(const Player& /*player*/, bool /*replaced*/) {}
    /// `on_leave` follows.
    virtual void on_kick(const Player& /*player*/, std::string_view /*reason*/) {}
    /// Afterwards their own bodies are removed, and those that were lent to them have no owner.
    virtual void on_leave(const Player& /*player*/) {}
    /// The players' inputs have been taken, and the controllers have not yet run.
    virtual void before_step() {}
    virtual void after_step() {}
    /// All observers have a command's effects before any has the command. This hook alone may not
    /// give commands.
    virtual void on_effect(const Effect& /*effect*/) {}
    virtual void on_command(const AppliedCommand& /*applied*/) {}
    virtual void on_visibility_changed(BodyId /*body*/) {}
    virtual void on_message_from(PlayerId /*sender*/, const CustomMessage& /*message*/) {}
    /// `no_player` stands for everyone.
    virtual void on_message_to(PlayerId /*recipient*/, const CustomMessage& /*message*/) {}
    /// One that is added before the first step also gets those that were made earlier.
    virtual void on_report(const Report& /*report*/) {}
    /// False while it can keep no more of the rules' events, which are then refused.
    [[nodiscard]] virtual bool takes_events() const { return true; }
};

}  // namespace fulcrum
