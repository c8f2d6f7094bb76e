// What the two ends of a stream share. Each has its own file, so that a client links no
// authenticator.
#pragma once

#include <fulcrum/protocol/link/bulk_pace.hpp>
#include <fulcrum/protocol/link/link_base.hpp>
#include <fulcrum/protocol/link/stream_link.hpp>

#include "protocol/link/link_messages.hpp"

namespace fulcrum::protocol {

[[nodiscard]] Key proof_of(const Key& key, const Key& nonce);
/// Hides a resume key's signature from whoever lacks the token's. Doing it twice undoes it.
void mask(Key& signature, const Key& key, const Key& nonce);

/// Framing, pings and backpressure. The two handshakes derive from it.
class StreamEnd : public LinkBase<StreamLink> {
public:
    void handle_bytes(Instant arrived, ByteView bytes) final;
    void poll_transmit(Instant now, Bytes& out, std::size_t room) final;
    std::size_t allowance(Instant now) final;
    void send_unreliable(ByteView message) final;
    void send_reliable(Stream stream, ByteView message) final;
    [[nodiscard]] std::size_t backlog(Stream stream) const final;
    [[nodiscard]] Transport transport() const final { return Transport::stream; }
    [[nodiscard]] LinkStats stats() const final { return stats_with(round_trip_); }
    [[nodiscard]] bool finished() const final { return finished_; }

protected:
    StreamEnd(Side side, Instant now)
        : LinkBase(side, now), bulk_pace_(now), opened_(now), last_heard_(now), next_ping_(now) {}

    /// False if `message` has no place in the handshake.
    virtual bool handshake(const LinkMessage& message) = 0;

    void send(const LinkMessage& message) { urgent_.push_message(encode(message)); }

private:
    struct SentPing {
        Instant sent_at;
        std::uint32_t bulk_burst = 0;  ///< The bulk bytes that left just ahead of it.
    };

    void write_bulk(Instant now, Bytes& out, std::size_t room);
    void ping(Instant now, std::uint32_t bulk_burst);
    void handle_pong(Instant arrived, std::uint32_t id);
    [[nodiscard]] bool is_overdue(Instant now) const;
    void handle_message(Instant arrived, ByteView bytes);
    void run_timers(Instant now);
    void say_goodbye(Bytes& out);

    MessageQueue incoming_;
    MessageQueue urgent_;
    MessageQueue bulk_;
    std::size_t allowance_ = stream_window;
    RoundTrip round_trip_;
    BulkPace bulk_pace_;
    Instant opened_;
    Instant last_heard_;
    Instant next_ping_;
    std::vector<SentPing> unanswered_;  ///< The last has `ping_id_`.
    std::uint32_t ping_id_ = 0;
    bool finished_ = false;
};

}  // namespace fulcrum::protocol
