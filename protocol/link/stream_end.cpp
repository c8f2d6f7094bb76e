#include "protocol/link/stream_end.hpp"

namespace fulcrum::protocol {
namespace {

using namespace std::chrono_literals;

constexpr Duration ping_interval = 500ms;
/// Each burst of bulk data is followed by a ping that times it, while there are fewer than these.
constexpr std::size_t max_unanswered_pings = 64;
/// A peer that used to answer pings and is this far behind gets no snapshots, whatever the buffers
/// of proxies and browsers would still take: it could only play them as a backlog.
constexpr Duration max_ping_lag = 2s;
/// Longer than on UDP, since a browser may pause a page that is not shown.
constexpr std::chrono::seconds client_silence_timeout = 60s;

void move_message(MessageQueue& queue, Bytes& out) {
    append(out, queue.bytes().first(MessageQueue::prefix_size + queue.front_size().value_or(0)));
    queue.pop_message();
}

}  // namespace

Key proof_of(const Key& key, const Key& nonce) {
    return hmac_sha256(key, {as_bytes("fulcrum proof"), nonce});
}

void mask(Key& signature, const Key& key, const Key& nonce) {
    const Key pad = hmac_sha256(key, {as_bytes("fulcrum resume"), nonce});
    for (std::size_t i = 0; i < pad.size(); ++i) signature[i] ^= pad[i];
}

void StreamEnd::handle_bytes(Instant arrived, ByteView bytes) {
    if (closure() != nullptr) return;
    count_received(arrived, bytes.size());
    last_heard_ = std::max(last_heard_, arrived);
    incoming_.push_bytes(bytes);
    split_messages(incoming_, [&](ByteView message) { handle_message(arrived, message); });
}

void StreamEnd::poll_transmit(Instant now, Bytes& out, std::size_t room) {
    if (finished_) return;
    const std::size_t start = out.size();
    run_timers(now);
    if (closure() != nullptr) {
        say_goodbye(out);
    } else {
        const auto left = [&] { return room - std::min(room, out.size() - start); };
        while (!urgent_.empty() && left() > 0) move_message(urgent_, out);
        bulk_pace_.advance(now);
        bulk_pace_.note_other(out.size() - start);
        // Bulk leaves most of a server's window free, for the events and snapshots to come.
        const std::size_t reserve = is_server() ? stream_window * 3 / 4 : 0;
        write_bulk(now, out, left() - std::min(left(), reserve));
        allowance_ = urgent_.empty() ? std::min(room, stream_window) : 0;
    }
    count_sent(now, out.size() - start);
}

std::size_t StreamEnd::allowance(Instant now) {
    const bool lagging = round_trip_.measured && is_overdue(now);
    return is_open() && !lagging ? allowance_ : 0;
}

// Snapshots share the events' queue, so a client never meets a body before its spawn.
void StreamEnd::send_unreliable(ByteView message) {
    if (urgent_.size() > max_reliable_backlog / 2 || !may_queue(message)) return;
    urgent_.push_message(message);
    allowance_ -= std::min(allowance_, message.size());
}

void StreamEnd::send_reliable(Stream stream, ByteView message) {
    if (may_queue(message)) (stream == Stream::events ? urgent_ : bulk_).push_message(message);
}

std::size_t StreamEnd::backlog(Stream stream) const {
    return (stream == Stream::events ? urgent_ : bulk_).size();
}

void StreamEnd::write_bulk(Instant now, Bytes& out, std::size_t room) {
    // There is nothing to steer by for a peer that answers no pings.
    const bool paced = round_trip_.measured || !is_overdue(now);
    const std::size_t start = out.size();
    while (!bulk_.empty() && out.size() - start < room && (!paced || bulk_pace_.allows())) {
        if (paced) bulk_pace_.spend(bulk_.front_size().value_or(0));
        move_message(bulk_, out);
    }
    if (out.size() > start && round_trip_.measured && unanswered_.size() < max_unanswered_pings) {
        ping(now, bulk_pace_.burst());
        move_message(urgent_, out);
    }
}

void StreamEnd::ping(Instant now, std::uint32_t bulk_burst) {
    send(Ping{++ping_id_});
    unanswered_.push_back({now, bulk_burst});
}

// An answer also settles the pings before it.
void StreamEnd::handle_pong(Instant arrived, std::uint32_t id) {
    const std::uint32_t later = ping_id_ - id;
    if (later >= unanswered_.size()) return;
    const auto end = unanswered_.end() - static_cast<std::ptrdiff_t>(later);
    const auto [sent_at, bulk_burst] = end[-1];
    unanswered_.erase(unanswered_.begin(), end);
    // A late answer tells of a stall, not of the path.
    const Duration sample = std::max(arrived - sent_at, Duration{});
    if (sample < max_ping_lag || !round_trip_.measured) round_trip_.add(sample);
    bulk_pace_.measured(arrived, sample, round_trip_.jitter, bulk_burst);
}

bool StreamEnd::is_overdue(Instant now) const {
    return !unanswered_.empty() && now - unanswered_.front().sent_at > max_ping_lag;
}

void StreamEnd::handle_message(Instant arrived, ByteView bytes) {
    count_message(arrived);
    if (is_open() && !is_link_message(bytes)) return deliver(bytes, true);

    const auto message = decode_link_message(bytes);
    if (!message) {
        close(CloseCode::protocol_error, peer() + " sent a malformed LinkMessage");
    } else if (const auto* goodbye = std::get_if<Closure>(&*message)) {
        end(*goodbye);
    } else if (const auto* asked = std::get_if<Ping>(&*message)) {
        if (urgent_.size() < stream_window) send(Pong{asked->id});
    } else if (const auto* pong = std::get_if<Pong>(&*message)) {
        handle_pong(arrived, pong->id);
    } else if (!std::holds_alternative<std::monostate>(*message) &&
               (admission() != nullptr || !handshake(*message))) {
        close(CloseCode::protocol_error, peer() + " sent a handshake message out of turn");
    }
}

void StreamEnd::run_timers(Instant now) {
    if (admission() == nullptr) {
        if (now - opened_ >= handshake_timeout) time_out(handshake_timeout);
        return;
    }
    // A client that never answers pings is left to TCP, which notices when it has gone.
    const auto patience = is_server() ? client_silence_timeout : silence_timeout;
    if (now - last_heard_ >= patience && (round_trip_.measured || !is_server())) {
        time_out(patience);
    }
    const bool awaited = std::ranges::count(unanswered_, 0U, &SentPing::bulk_burst) > 0;
    if (is_open() && !awaited && now >= next_ping_) {
        ping(now, 0);
        next_ping_ = now + ping_interval;
    }
}

void StreamEnd::say_goodbye(Bytes& out) {
    const Closure& why = *closure();
    if (!why.by_peer && why.code != CloseCode::connection_lost) {
        if (why.code == CloseCode::too_slow) urgent_ = {};
        send(why);
        append(out, urgent_.bytes());
    }
    urgent_ = bulk_ = incoming_ = {};
    finished_ = true;
}

}  // namespace fulcrum::protocol
