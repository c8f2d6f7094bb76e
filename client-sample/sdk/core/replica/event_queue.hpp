#pragma once

#include <deque>

#include <fulcrum/client/types.hpp>

namespace fulcrum::client {

/// Events that wait for the game. If it never asks for them, the oldest are dropped.
class EventQueue {
public:
    void push(ClientEvent event) { events_.push_back(std::move(event)); }

    /// Call it before an update, so that all that one update brings can be read.
    void trim() {
        constexpr std::size_t max_unread = 4096;
        for (; events_.size() > max_unread; ++dropped_) events_.pop_front();
    }

    std::optional<ClientEvent> pop() {
        if (events_.empty()) return std::nullopt;
        std::optional<ClientEvent> event = std::move(events_.front());
        events_.pop_front();
        return event;
    }

    [[nodiscard]] std::size_t footprint() const {
        std::size_t bytes = events_.size() * sizeof(ClientEvent);
        for (const ClientEvent& event : events_) {
            const auto* told = std::get_if<RoomEvent>(&event);
            if (!told) continue;
            for_each_member<std::string>(told->what,
                                         [&](const std::string& text) { bytes += text.size(); });
        }
        return bytes;
    }

    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

private:
    std::deque<ClientEvent> events_;
    std::uint64_t dropped_ = 0;
};

}  // namespace fulcrum::client
