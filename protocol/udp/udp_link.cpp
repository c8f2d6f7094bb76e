#include <fulcrum/protocol/udp/udp_link.hpp>

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t header_to_client = 3;
constexpr std::size_t header_to_server = header_to_client + sizeof(ConnectionId);
constexpr std::size_t probe_size = header_to_client + 9 + tag_size;
static_assert(header_to_server + ReceivedPackets::min_ack_size + 3 + max_unreliable_size +
                  tag_size <=
              max_datagram_size);
static_assert(header_to_server + 5 + max_segment_size + tag_size <= max_datagram_size);
static_assert(header_to_client + ReceivedPackets::min_ack_size + 3 + tag_size ==
              idle_datagram_overhead);

constexpr Duration udp_ping_interval = 250ms;
constexpr Duration retry_interval = 100ms;
/// How long an acknowledgement waits for a ride. A server's spans the gap between snapshots at 30
/// Hz.
constexpr Duration client_ack_patience = 20ms;
constexpr Duration server_ack_patience = 40ms;
constexpr Duration goodbye_interval = 40ms;
/// Bytes. A client acknowledges on every tick, so a bitmap of 16 packets is seldom too short.
constexpr std::size_t least_client_ack = 8;

void write_type(ByteWriter& writer, FrameType type) {
    writer.write(static_cast<std::uint8_t>(type));
}

std::size_t window_towards(Side side) {
    return side == Side::server ? segment_window_to_server : segment_window_to_client;
}

}  // namespace

UdpLink::UdpLink(Side side, Instant now)
    : LinkBase(side, now),
      receivers_{StreamReceiver(window_towards(side)), StreamReceiver(window_towards(side))},
      outbound_(window_towards(side == Side::server ? Side::client : Side::server), now),
      now_(now) {}

void UdpLink::establish(UdpSession session, Instant now) {
    id_ = session.id;
    send_key_ = is_server() ? session.keys.to_client : session.keys.to_server;
    receive_key_ = is_server() ? session.keys.to_server : session.keys.to_client;
    path_ = session.path;
    last_heard_ = next_ping_ = next_goodbye_ = now;
    outbound_.change_path(now);
    admit(std::move(session.admission));
}

void UdpLink::handle_datagram(Instant arrived, ByteView datagram, const Path& path) {
    ByteReader reader(datagram);
    const bool is_ours = DatagramType{reader.read<std::uint8_t>()} == DatagramType::data &&
                         (!is_server() || reader.read<ConnectionId>() == id_);
    const std::uint64_t number = widen(reader.read<std::uint16_t>(), received_.expected());
    const ByteView sealed = reader.rest();
    std::array<std::uint8_t, max_datagram_size> plain;  // NOLINT(*-member-init): `unseal` fills it.
    if (!is_ours || datagram.size() > max_datagram_size || !received_.is_new(number) ||
        !unseal(receive_key_, number, datagram.first(datagram.size() - sealed.size()), sealed,
                plain)) {
        return count_refused();
    }
    last_heard_ = std::max(last_heard_, arrived);
    count_received(arrived, datagram.size());
    // Only the newest packet speaks for where the client is now.
    if (is_server() && number >= received_.expected()) notice_path(arrived, path, datagram.size());
    const bool wants_ack = handle_frames(arrived, std::span(plain).first(sealed.size() - tag_size));
    received_.record(arrived, number, wants_ack);
}

bool UdpLink::handle_frames(Instant arrived, ByteView frames) {
    bool wants_ack = false;
    for (ByteReader reader(frames); !reader.rest().empty();) {
        const FrameType type{reader.read<std::uint8_t>()};
        if (!handle_frame(arrived, type, reader) || !reader.ok()) {
            close(CloseCode::protocol_error, peer() + " sent a malformed frame of type " +
                                                 std::to_string(static_cast<int>(type)));
            break;
        }
        wants_ack |= type != FrameType::ack;
    }
    return wants_ack;
}

bool UdpLink::handle_frame(Instant arrived, FrameType type, ByteReader& reader) {
    switch (type) {
        case FrameType::ack: {
            const Ack ack = Ack::read(reader);
            const std::uint64_t newest = widen(ack.newest, next_number_);
            if (!reader.ok() || newest >= next_number_) return false;
            outbound_.handle_ack(arrived, newest, ack);
            return true;
        }
        case FrameType::ping: return true;
        case FrameType::unreliable:
        case FrameType::last_unreliable: {
            const ByteView message =
                reader.take(type == FrameType::unreliable ? reader.read<std::uint16_t>()
                                                          : reader.rest().size());
            count_message(arrived);
            if (reader.ok() && is_open()) deliver(message, false);
            return true;
        }
        case FrameType::events: return handle_segment(arrived, receivers_[0], reader);
        case FrameType::bulk:
            received_.hurry();  // The sender sets its pace by when this came.
            return handle_segment(arrived, receivers_[1], reader);
        case FrameType::path_challenge:
            challenge_to_answer_ = reader.read<std::uint64_t>();
            return !is_server();
        case FrameType::path_response:
            // The challenge went to the candidate alone, so whoever knows it can be reached there.
            if (const auto answer = reader.read<std::uint64_t>();
                candidate_ && answer == candidate_->challenge) {
                // A new port is the same route through a NAT that forgot the old one.
                if (candidate_->path.remote != path_.remote) outbound_.change_path(arrived);
                path_ = candidate_->path;
                candidate_.reset();
            }
            return true;
        case FrameType::close:
            end(decode_closure(reader.take(reader.rest().size())));
            peer_has_closed_ = true;
            return true;
    }
    return false;
}

bool UdpLink::handle_segment(Instant arrived, StreamReceiver& receiver, ByteReader& reader) {
    const auto number = reader.read<std::uint16_t>();
    const ByteView bytes = reader.take(reader.read<std::uint16_t>());
    if (!is_open()) return true;
    if (!reader.ok() || !receiver.accept(number, bytes)) return false;
    split_messages(receiver.messages(), [&](ByteView message) {
        count_message(arrived);
        deliver(message, true);
    });
    return true;
}

void UdpLink::notice_path(Instant arrived, const Path& path, std::size_t size) {
    if (path == path_) return;
    if (!candidate_ || candidate_->path != path) {
        candidate_ = {.path = path, .challenge = random_number(), .next_probe = arrived};
    }
    candidate_->credit = std::min(candidate_->credit + size, 2 * probe_size);
}

std::optional<Transmit> UdpLink::poll_transmit(Instant now, DatagramBuffer buffer) {
    now_ = now;
    if (now - last_heard_ >= silence_timeout) time_out(silence_timeout);

    ByteWriter header(buffer);
    header.write(static_cast<std::uint8_t>(DatagramType::data));
    if (!is_server()) header.write(id_);
    header.write(static_cast<std::uint16_t>(next_number_));

    ByteWriter frames(buffer.subspan(header.size(), header.room() - tag_size));
    const bool probing = is_open() && write_probe(now, frames);
    if (!probing && !(is_open() ? write_traffic(now, frames) : write_goodbye(now, frames))) {
        count_sent(now, 0);
        return {};
    }
    const auto text = buffer.subspan(header.size(), frames.size() + tag_size);
    seal(send_key_, next_number_++, header.written(), text);
    const ByteView datagram = buffer.first(header.size() + text.size());
    count_sent(now, datagram.size());
    return Transmit{probing && candidate_ ? candidate_->path : path_, datagram};
}

bool UdpLink::write_probe(Instant now, ByteWriter& writer) {
    if (!candidate_ || now < candidate_->next_probe || candidate_->credit < probe_size)
        return false;
    candidate_->credit -= probe_size;
    candidate_->next_probe = now + retry_interval;
    write_type(writer, FrameType::path_challenge);
    writer.write(candidate_->challenge);
    return true;
}

bool UdpLink::write_traffic(Instant now, ByteWriter& writer) {
    outbound_.advance(now);
    const bool has_frames = outbound_.has_frames();
    const bool pinging = now >= next_ping_ && !has_frames;
    const bool answering = challenge_to_answer_.has_value();
    if (!has_frames && !pinging && !answering &&
        !received_.ack_is_due(now, is_server() ? server_ack_patience : client_ack_patience)) {
        return false;
    }
    if (received_.has_news()) {
        received_.write_ack(now, writer,
                            is_server() ? ReceivedPackets::min_ack_size : least_client_ack,
                            writer.room() - outbound_.first_frame_size());
    }
    if (answering && writer.room() >= 9) {
        write_type(writer, FrameType::path_response);
        writer.write(*challenge_to_answer_);
        challenge_to_answer_.reset();
    }
    if (has_frames || pinging) {
        // A packet is tracked, so it must ask to be acknowledged even if no frame fits after all.
        const std::size_t before = writer.size();
        outbound_.write_frames(now, next_number_, !is_server() && admission()->packed_inputs,
                               writer);
        if (writer.size() == before) write_type(writer, FrameType::ping);
        // The server admits a client on its first packet, so that one is repeated sooner.
        next_ping_ = now + (confirmed() ? udp_ping_interval : retry_interval);
    }
    return true;
}

bool UdpLink::write_goodbye(Instant now, ByteWriter& writer) {
    if (finished() || now < next_goodbye_) return false;
    if (last_event_packets_ > 0 && !peer_has_closed_ && outbound_.write_last_events(writer)) {
        --last_event_packets_;
        return true;
    }
    write_type(writer, FrameType::close);
    writer.put(encode_closure(*closure()));
    // The other end answers with a goodbye of its own. Until it does, this one is repeated: in
    // pairs, since a process that is exiting will send only the first pair.
    goodbyes_left_ = closure()->by_peer ? 0 : goodbyes_left_ - 1;
    if (goodbyes_left_ % 2 == 0) next_goodbye_ = now + goodbye_interval;
    return true;
}

std::size_t UdpLink::allowance(Instant now) {
    return is_open() ? outbound_.allowance(now) : 0;
}

void UdpLink::send_unreliable(ByteView message) {
    if (!is_open()) return;
    if (message.size() <= max_unreliable_size) return outbound_.push_unreliable(message);
    close(CloseCode::message_too_large, "an unreliable message of " +
                                            std::to_string(message.size()) +
                                            " bytes does not fit in a datagram");
}

void UdpLink::send_reliable(Stream stream, ByteView message) {
    if (may_queue(message)) outbound_.push_reliable(stream, message);
}

LinkStats UdpLink::stats() const {
    const CongestionControl& congestion = outbound_.congestion();
    LinkStats stats = stats_with(congestion.round_trip());
    stats.loss = static_cast<float>(congestion.loss());
    stats.send_limit = static_cast<float>(congestion.rate(now_));
    return stats;
}

bool UdpLink::finished() const {
    if (closure() == nullptr) return false;
    return admission() == nullptr || goodbyes_left_ == 0 ||
           (peer_has_closed_ && !closure()->by_peer);
}

}  // namespace fulcrum::protocol
