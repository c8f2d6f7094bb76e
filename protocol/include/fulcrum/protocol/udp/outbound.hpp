#pragma once

#include <array>
#include <vector>

#include <fulcrum/protocol/link/bulk_pace.hpp>
#include <fulcrum/protocol/udp/congestion.hpp>
#include <fulcrum/protocol/udp/received_packets.hpp>
#include <fulcrum/protocol/udp/reliable_stream.hpp>

namespace fulcrum::protocol {

/// The sending half of a UDP link: it queues messages, packs them into frames at the pace allowed,
/// and sends again the segments whose packets are lost.
class Outbound {
public:
    Outbound(std::size_t segment_window, Instant now);

    void push_unreliable(ByteView message);
    void push_reliable(Stream stream, ByteView message) { sender(stream).push(message); }
    [[nodiscard]] std::size_t allowance(Instant now);
    [[nodiscard]] std::size_t backlog(Stream stream) const;

    /// Brings the pace and the timeouts up to date.
    void advance(Instant now);
    [[nodiscard]] bool has_frames() const;
    /// The bytes that the first unreliable frame needs, which an acknowledgement must leave free.
    [[nodiscard]] std::size_t first_frame_size() const;
    /// Fills the packet `number`, which is then tracked until it is acknowledged or lost.
    /// `may_omit_size`: the other end knows the frame `last_unreliable`.
    void write_frames(Instant now, std::uint64_t number, bool may_omit_size, ByteWriter& writer);
    /// Writes events whatever the pace, for a link that is closing. False if there were none.
    bool write_last_events(ByteWriter& writer);

    /// `newest` is the acknowledgement's own number, widened.
    void handle_ack(Instant arrived, std::uint64_t newest, const Ack& ack);
    /// Forgets what was learnt of the old path.
    void change_path(Instant now);

    [[nodiscard]] const CongestionControl& congestion() const { return congestion_; }

private:
    struct SegmentRef {
        std::uint16_t number = 0;
        Stream stream = Stream::events;
    };

    struct Packet {
        std::uint64_t number = 0;
        Instant sent_at;
        std::array<SegmentRef, 4> segments{};
        std::uint32_t bulk_burst = 0;  ///< The bulk bytes that left with it, up to its own.
        std::uint16_t size = 0;
        std::uint8_t segment_count = 0;
        bool lost = false;  ///< It is kept a while longer, in case it was only late.
    };

    StreamSender& sender(Stream stream) { return senders_[static_cast<std::size_t>(stream)]; }
    [[nodiscard]] bool allows_bulk() const { return pacer_.allows_bulk() && bulk_pace_.allows(); }
    void write_segments(Stream stream, Packet& packet, ByteWriter& writer);
    void give_up(Packet& packet);

    MessageQueue unreliable_;
    std::size_t unreliable_cost_ = 0;  ///< What the queue will take on the wire.
    std::array<StreamSender, 2> senders_;
    std::vector<Packet> unacknowledged_;  ///< Oldest first.
    CongestionControl congestion_;
    Pacer pacer_;
    BulkPace bulk_pace_;
    Instant advanced_;
};

}  // namespace fulcrum::protocol
