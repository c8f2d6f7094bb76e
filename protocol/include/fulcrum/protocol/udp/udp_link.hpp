#pragma once

#include <array>

#include <fulcrum/protocol/link/datagram_link.hpp>
#include <fulcrum/protocol/link/link_base.hpp>
#include <fulcrum/protocol/udp/datagrams.hpp>
#include <fulcrum/protocol/udp/outbound.hpp>

namespace fulcrum::protocol {

/// What a handshake leaves each end with.
struct UdpSession {
    ConnectionId id = 0;
    SessionKeys keys;
    Admission admission;
    Path path;
};

/// Either end of a UDP link after its handshake: it seals and opens packets, acknowledges them,
/// follows a client to a new address, and says goodbye.
class UdpLink : public LinkBase<DatagramLink> {
public:
    UdpLink(Side side, Instant now);

    void establish(UdpSession session, Instant now);
    /// A packet has come under the session's keys, which a replayed handshake cannot make.
    [[nodiscard]] bool confirmed() const { return received_.expected() > 0; }

    void handle_datagram(Instant arrived, ByteView datagram, const Path& path) override;
    [[nodiscard]] std::optional<Transmit> poll_transmit(Instant now,
                                                        DatagramBuffer buffer) override;

    [[nodiscard]] std::size_t allowance(Instant now) final;
    void send_unreliable(ByteView message) final;
    void send_reliable(Stream stream, ByteView message) final;
    [[nodiscard]] std::size_t backlog(Stream stream) const final {
        return outbound_.backlog(stream);
    }
    [[nodiscard]] Transport transport() const final { return Transport::datagram; }
    [[nodiscard]] LinkStats stats() const final;
    [[nodiscard]] bool finished() const final;

private:
    /// An address from which the client seems to write, and which it has yet to prove.
    struct Candidate {
        Path path;
        std::uint64_t challenge = 0;
        std::size_t credit = 0;  ///< Bytes received from it, less those sent to it.
        Instant next_probe;
    };

    /// Whether the packet asks to be acknowledged.
    bool handle_frames(Instant arrived, ByteView frames);
    /// False if the frame is malformed.
    bool handle_frame(Instant arrived, FrameType type, ByteReader& reader);
    bool handle_segment(Instant arrived, StreamReceiver& receiver, ByteReader& reader);
    void notice_path(Instant arrived, const Path& path, std::size_t size);

    /// Each writes one packet's frames, and says whether it did.
    bool write_probe(Instant now, ByteWriter& writer);
    bool write_traffic(Instant now, ByteWriter& writer);
    bool write_goodbye(Instant now, ByteWriter& writer);

    ConnectionId id_ = 0;
    Key send_key_{};
    Key receive_key_{};
    /// It is the nonce, so it only ever rises: a segment sent again goes in a new packet.
    std::uint64_t next_number_ = 0;
    ReceivedPackets received_;
    std::array<StreamReceiver, 2> receivers_;
    Outbound outbound_;

    Path path_;
    std::optional<Candidate> candidate_;
    std::optional<std::uint64_t> challenge_to_answer_;

    Instant now_;
    Instant last_heard_;
    Instant next_ping_;
    Instant next_goodbye_;
    int last_event_packets_ = 16;
    int goodbyes_left_ = 6;
    bool peer_has_closed_ = false;
};

}  // namespace fulcrum::protocol
