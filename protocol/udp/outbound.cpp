#include <fulcrum/protocol/udp/outbound.hpp>

#include <fulcrum/protocol/udp/datagrams.hpp>

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

/// What a packet costs beyond its frames: IPv4 and UDP headers, its own header and its tag.
constexpr std::size_t packet_cost = 28 + 3 + tag_size;
constexpr std::size_t unreliable_header_size = 3;
constexpr std::size_t segment_header_size = 5;
constexpr std::size_t message_cost = packet_cost + unreliable_header_size;

constexpr std::size_t max_tracked_packets = 1024;
/// Past this, unreliable messages are dropped. Only a caller that ignores its allowance gets there.
constexpr std::size_t max_unreliable_queue = std::size_t{96} << 10;

}  // namespace

Outbound::Outbound(std::size_t segment_window, Instant now)
    : senders_{StreamSender(segment_window), StreamSender(segment_window)},
      congestion_(now),
      pacer_(now),
      bulk_pace_(now),
      advanced_(now) {}

void Outbound::push_unreliable(ByteView message) {
    if (unreliable_cost_ > max_unreliable_queue) return;
    unreliable_.push_message(message);
    unreliable_cost_ += message.size() + message_cost;
    pacer_.spend_guarantee(message.size() + message_cost);
}

std::size_t Outbound::allowance(Instant now) {
    advance(now);
    const std::size_t queued = senders_[0].ready() + senders_[1].ready() + unreliable_cost_;
    return static_cast<std::size_t>(std::max(0.0, pacer_.allowance(queued) - message_cost));
}

std::size_t Outbound::backlog(Stream stream) const {
    return senders_[static_cast<std::size_t>(stream)].backlog();
}

void Outbound::advance(Instant now) {
    if (now <= advanced_) return;
    advanced_ = now;
    pacer_.refill(now, congestion_.rate(now));
    bulk_pace_.advance(now);

    // The last packets of a run have no successors to show that they are missing. The margin
    // covers the other end's wait before it acknowledges.
    const RoundTrip& trip = congestion_.round_trip();
    const Duration timeout = trip.measured ? trip.smoothed + 4 * trip.deviation + 100ms : 500ms;
    for (Packet& packet : unacknowledged_) {
        if (now - packet.sent_at < timeout) break;
        give_up(packet);
    }
    const auto kept = std::ranges::find_if(
        unacknowledged_, [&](const Packet& packet) { return now - packet.sent_at < timeout + 2s; });
    unacknowledged_.erase(unacknowledged_.begin(), kept);
}

bool Outbound::has_frames() const {
    return !unreliable_.empty() || (senders_[0].ready() > 0 && pacer_.allows_events()) ||
           (senders_[1].ready() > 0 && allows_bulk());
}

std::size_t Outbound::first_frame_size() const {
    const auto size = unreliable_.front_size();
    return size ? unreliable_header_size + *size : 0;
}

void Outbound::write_frames(Instant now, std::uint64_t number, bool may_omit_size,
                            ByteWriter& writer) {
    const bool has_segments = senders_[0].ready() + senders_[1].ready() > 0;
    while (!unreliable_.empty() && first_frame_size() <= writer.room()) {
        const ByteView message = unreliable_.front().value_or(ByteView{});
        const bool is_last =
            may_omit_size && !has_segments && unreliable_cost_ == message.size() + message_cost;
        writer.write(static_cast<std::uint8_t>(is_last ? FrameType::last_unreliable
                                                       : FrameType::unreliable));
        if (!is_last) writer.write(static_cast<std::uint16_t>(message.size()));
        writer.put(message);
        unreliable_cost_ -= message.size() + message_cost;
        unreliable_.pop_message();
    }
    Packet packet{.number = number, .sent_at = now};
    const std::uint32_t earlier_bulk = bulk_pace_.burst();
    if (unreliable_.empty() && has_segments) {
        if (pacer_.allows_events()) write_segments(Stream::events, packet, writer);
        if (allows_bulk()) write_segments(Stream::bulk, packet, writer);
    }
    packet.bulk_burst = bulk_pace_.burst();
    packet.size = static_cast<std::uint16_t>(writer.size() + packet_cost);
    bulk_pace_.note_other(packet.size - (packet.bulk_burst - earlier_bulk));
    pacer_.spend(packet.size);
    congestion_.sent(packet.size);

    if (unacknowledged_.size() == max_tracked_packets) {
        give_up(unacknowledged_.front());
        unacknowledged_.erase(unacknowledged_.begin());
    }
    unacknowledged_.push_back(packet);
}

bool Outbound::write_last_events(ByteWriter& writer) {
    Packet untracked;
    write_segments(Stream::events, untracked, writer);
    return untracked.segment_count > 0;
}

void Outbound::write_segments(Stream stream, Packet& packet, ByteWriter& writer) {
    while (packet.segment_count < packet.segments.size() && writer.room() > segment_header_size) {
        const auto segment = sender(stream).next(writer.room() - segment_header_size);
        if (!segment) return;
        const FrameType type = stream == Stream::events ? FrameType::events : FrameType::bulk;
        writer.write(static_cast<std::uint8_t>(type));
        writer.write(segment->number);
        writer.write(static_cast<std::uint16_t>(segment->bytes.size()));
        writer.put(segment->bytes);
        if (stream == Stream::bulk) bulk_pace_.spend(segment->bytes.size());
        packet.segments[packet.segment_count++] = {segment->number, stream};
    }
}

void Outbound::handle_ack(Instant arrived, std::uint64_t newest, const Ack& ack) {
    std::optional<Instant> latest_sent;
    bool newest_is_news = false;
    Packet last_with_bulk;
    std::erase_if(unacknowledged_, [&](const Packet& packet) {
        if (packet.number > newest || !ack.covers(newest - packet.number)) return false;
        for (const SegmentRef segment : std::span(packet.segments).first(packet.segment_count)) {
            sender(segment.stream).acknowledged(segment.number);
        }
        congestion_.acknowledged(arrived, packet.size, packet.lost);
        latest_sent = std::max(latest_sent.value_or(packet.sent_at), packet.sent_at);
        newest_is_news |= packet.number == newest;
        if (packet.bulk_burst > 0) last_with_bulk = packet;
        return true;
    });
    if (!latest_sent) return;

    // A packet is lost once one sent well after it has arrived: more after than jitter explains.
    const Duration reordering = 10ms + 3 * congestion_.round_trip().jitter;
    for (Packet& packet : unacknowledged_) {
        if (packet.sent_at + reordering >= *latest_sent) break;
        give_up(packet);
    }
    if (newest_is_news && ack.delay) {
        const Duration sample = std::max(arrived - *latest_sent - *ack.delay, Duration{});
        congestion_.measured(arrived, *latest_sent, sample);
        const Duration jitter = congestion_.round_trip().jitter;
        bulk_pace_.measured(arrived, sample, jitter, 0);
        if (last_with_bulk.bulk_burst == 0) return;
        // It arrived no later than the newest did.
        const Duration at_most = sample + (*latest_sent - last_with_bulk.sent_at);
        bulk_pace_.measured(arrived, at_most, jitter, last_with_bulk.bulk_burst);
    }
}

void Outbound::change_path(Instant now) {
    congestion_ = CongestionControl(now);
    bulk_pace_ = BulkPace(now);
}

void Outbound::give_up(Packet& packet) {
    if (packet.lost) return;
    packet.lost = true;
    congestion_.lost(packet.sent_at);
    for (const SegmentRef segment : std::span(packet.segments).first(packet.segment_count)) {
        sender(segment.stream).lost(segment.number);
    }
}

}  // namespace fulcrum::protocol
