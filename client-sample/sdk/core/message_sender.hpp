#pragma once

#include <deque>
#include <optional>

#include <fulcrum/protocol/link/link.hpp>

#include "client-sample/sdk/core/replica/event_queue.hpp"

namespace fulcrum::client {

/// The game's messages to its rules. Each is kept until the server confirms it, and is sent again
/// after a reconnect. So it acts exactly once, or else comes back as a `MessageUnconfirmed`.
class MessageSender {
public:
    explicit MessageSender(EventQueue& events) : events_(events) {}

    /// Fails if too many wait.
    Status send(const CustomMessage& message, protocol::Link& link);
    /// `last_taken` is as the welcome has it.
    void start_session(std::optional<std::uint64_t> last_taken, bool same_seat);
    void confirm(std::uint64_t number);
    /// Sends as many as the server can be sure to have room for, or with `all` every one.
    void transmit(protocol::Link& link, bool all = false);
    /// No session with this seat will follow.
    void abandon();

private:
    struct Numbered {
        std::uint64_t number = 0;
        CustomMessage message;
    };

    EventQueue& events_;
    bool is_numbered_ = false;  ///< The server confirms messages.
    std::uint64_t last_number_ = 0;
    std::deque<Numbered> waiting_;
    std::size_t waiting_bytes_ = 0;
    std::size_t sent_ = 0, sent_bytes_ = 0;  ///< The front of those, which is on its way.
};

}  // namespace fulcrum::client
