// A reliable stream is a run of size-prefixed messages, cut into numbered segments.
#pragma once

#include <deque>
#include <map>

#include <fulcrum/protocol/link/message_queue.hpp>

namespace fulcrum::protocol {

/// How far a sender may run ahead of the oldest segment that has not been acknowledged. The
/// receiver may have to hold that many, so a server allows few.
inline constexpr std::size_t segment_window_to_client = 1024;
inline constexpr std::size_t segment_window_to_server = 32;
inline constexpr std::size_t max_segment_size = 1160;

class StreamSender {
public:
    struct Segment {
        std::uint16_t number = 0;
        ByteView bytes;
    };

    explicit StreamSender(std::size_t window) : window_(window) {}

    void push(ByteView message) { unsent_.push_message(message); }

    /// The oldest lost segment, or else a new one, if there is one that fits in `room` bytes.
    [[nodiscard]] std::optional<Segment> next(std::size_t room);
    void acknowledged(std::uint16_t number);
    void lost(std::uint16_t number);

    /// Bytes that `next` could give now.
    [[nodiscard]] std::size_t ready() const;
    /// Bytes that have not been acknowledged.
    [[nodiscard]] std::size_t backlog() const { return unsent_.size() + unacknowledged_size_; }

private:
    enum class State : std::uint8_t { in_flight, lost, acknowledged };

    struct Sent {
        Bytes bytes;
        State state = State::in_flight;
    };

    Sent* find(std::uint16_t number);

    std::size_t window_;
    MessageQueue unsent_;
    std::deque<Sent> sent_;
    std::uint16_t first_number_ = 0;  ///< Of `sent_.front()`.
    std::size_t unacknowledged_size_ = 0;
    std::size_t lost_size_ = 0;
};

class StreamReceiver {
public:
    explicit StreamReceiver(std::size_t window) : window_(window) {}

    /// False if the segment lies beyond the window. A repeat is ignored.
    [[nodiscard]] bool accept(std::uint16_t number, ByteView bytes);
    /// All that has arrived without a gap.
    [[nodiscard]] MessageQueue& messages() { return ordered_; }

private:
    std::size_t window_;
    std::uint64_t expected_ = 0;
    std::map<std::uint64_t, Bytes> early_;
    MessageQueue ordered_;
};

}  // namespace fulcrum::protocol
