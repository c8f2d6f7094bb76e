#pragma once

#include <fulcrum/room/room.hpp>

#include "host/events/event_log.hpp"

namespace fulcrum::host {

/// Who a player is, as the API says it.
[[nodiscard]] JsonObject describe(const Player& player);

/// Writes what happens in a room to its event log. The room must stay where it is until `close`.
class Journal final : private RoomObserver {
public:
    Journal(Room& room, std::shared_ptr<EventLog> log);

    void note(std::string_view type, const JsonObject& details = {});
    /// The last event, with the room's properties as the match ended, such as its final score.
    void close(const Closure& why, const Properties& properties);

private:
    void on_join(const Player& player) override;
    void on_reconnect(const Player& player, bool replaced) override;
    void on_kick(const Player& player, std::string_view reason) override;
    void on_leave(const Player& player) override;
    void after_step() override;
    void on_report(const Report& report) override;
    [[nodiscard]] bool takes_events() const override { return !log_->is_full(); }

    Room& room_;
    std::shared_ptr<EventLog> log_;
};

}  // namespace fulcrum::host
