#include "protocol/link/stream_link.hpp"

#include "protocol/admission/gate.hpp"
#include "protocol/link/bulk_pace.hpp"
#include "protocol/link/link_base.hpp"
#include "protocol/link/link_messages.hpp"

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

Key proof_of(const Key& key, const Key& nonce) {
    return hmac_sha256(key, {as_bytes("fulcrum proof"), nonce});
}

/// Hides a resume key's signature from whoever lacks the token's. Doing it twice undoes it.
void mask(Key& signature, const Key& key, const Key& nonce) {
    const Key pad = hmac_sha256(key, {as_bytes("fulcrum resume"), nonce});
    for (std::size_t i = 0; i < pad.size(); ++i) signature[i] ^= pad[i];
}

/// Framing, pings and backpressure. The two handshakes derive from it.
class StreamEnd : public LinkBase<StreamLink> {
public:
    void handle_bytes(Instant arrived, ByteView bytes) final {
        if (closure() != nullptr) return;
        count_received(arrived, bytes.size());
        last_heard_ = std::max(last_heard_, arrived);
        incoming_.push_bytes(bytes);
        split_messages(incoming_, [&](ByteView message) { handle_message(arrived, message); });
    }

    void poll_transmit(Instant now, Bytes& out, std::size_t room) final {
        if (finished_) return;
        const std::size_t start = out.size();
        run_timers(now);
        if (closure() != nullptr) {
            say_goodbye(out);
        } else {
            const auto left = [&] { return room - std::min(room, out.size() - start); };
            while (!urgent_.empty() && left() > 0) move_message(urgent_, out);
            // Bulk leaves most of a server's window free, for the events and snapshots to come.
            const std::size_t reserve = is_server() ? stream_window * 3 / 4 : 0;
            write_bulk(now, out, left() - std::min(left(), reserve));
            allowance_ = urgent_.empty() ? std::min(room, stream_window) : 0;
        }
        count_sent(now, out.size() - start);
    }

    std::size_t allowance(Instant now) final {
        const bool lagging = round_trip_.measured && is_overdue(now);
        return is_open() && !lagging ? allowance_ : 0;
    }

    // Snapshots share the events' queue, so a client never meets a body before its spawn.
    void send_unreliable(ByteView message) final {
        if (urgent_.size() > max_reliable_backlog / 2 || !may_queue(message)) return;
        urgent_.push_message(message);
        allowance_ -= std::min(allowance_, message.size());
    }

    void send_reliable(Stream stream, ByteView message) final {
        if (may_queue(message)) (stream == Stream::events ? urgent_ : bulk_).push_message(message);
    }

    [[nodiscard]] std::size_t backlog(Stream stream) const final {
        return (stream == Stream::events ? urgent_ : bulk_).size();
    }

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

    static void move_message(MessageQueue& queue, Bytes& out) {
        append(out,
               queue.bytes().first(MessageQueue::prefix_size + queue.front_size().value_or(0)));
        queue.pop_message();
    }

    void write_bulk(Instant now, Bytes& out, std::size_t room) {
        // There is nothing to steer by for a peer that answers no pings.
        const bool paced = round_trip_.measured || !is_overdue(now);
        bulk_pace_.advance(now);
        const std::size_t start = out.size();
        while (!bulk_.empty() && out.size() - start < room && (!paced || bulk_pace_.allows())) {
            if (paced) bulk_pace_.spend(bulk_.front_size().value_or(0));
            move_message(bulk_, out);
        }
        if (out.size() > start && round_trip_.measured &&
            unanswered_.size() < max_unanswered_pings) {
            ping(now, bulk_pace_.burst());
            move_message(urgent_, out);
        }
    }

    void ping(Instant now, std::uint32_t bulk_burst) {
        send(Ping{++ping_id_});
        unanswered_.push_back({now, bulk_burst});
    }

    /// An answer also settles the pings before it.
    void handle_pong(Instant arrived, std::uint32_t id) {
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

    [[nodiscard]] bool is_overdue(Instant now) const {
        return !unanswered_.empty() && now - unanswered_.front().sent_at > max_ping_lag;
    }

    void handle_message(Instant arrived, ByteView bytes) {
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

    void run_timers(Instant now) {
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

    void say_goodbye(Bytes& out) {
        const Closure& why = *closure();
        if (!why.by_peer && why.code != CloseCode::connection_lost) {
            if (why.code == CloseCode::too_slow) urgent_ = {};
            send(why);
            append(out, urgent_.bytes());
        }
        urgent_ = bulk_ = incoming_ = {};
        finished_ = true;
    }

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

class StreamClient final : public StreamEnd {
public:
    StreamClient(JoinRequest request, Instant now)
        : StreamEnd(Side::client, now), request_(std::move(request)) {
        auto checked = credential_of(request_);
        if (const auto* refusal = std::get_if<Closure>(&checked)) {
            end(*refusal);
        } else {
            credential_ = std::get<Credential>(std::move(checked));
        }
    }

private:
    bool handshake(const LinkMessage& message) override {
        const bool has_token = !credential_.signed_part.empty();
        if (const auto* challenge = std::get_if<Challenge>(&message);
            challenge != nullptr && !nonce_) {
            nonce_ = challenge->nonce;
            Hello hello = hello_for(request_, credential_);
            if (has_token) append(hello.proof, proof_of(credential_.key, *nonce_));
            if (challenge->version == protocol_version) {
                send(hello);
            } else {
                end(version_mismatch(protocol_version, challenge->version));
            }
            return true;
        }
        if (!std::holds_alternative<Accept>(message) || !nonce_) return false;
        Accept accept = std::get<Accept>(message);
        if (has_token) mask(accept.resume.key, credential_.key, *nonce_);
        admit(admission_from(accept, request_));
        return true;
    }

    JoinRequest request_;
    Credential credential_;
    std::optional<Key> nonce_;
};

class StreamServer final : public StreamEnd {
public:
    StreamServer(const Gate& gate, Instant now)
        : StreamEnd(Side::server, now), gate_(gate), nonce_(random_key()) {
        send(Challenge{.nonce = nonce_});
    }

private:
    bool handshake(const LinkMessage& message) override {
        const auto* hello = std::get_if<Hello>(&message);
        if (hello == nullptr) return false;
        if (hello->version == protocol_version) {
            decide(*hello);
        } else {
            end(version_mismatch(hello->version, protocol_version));
        }
        return true;
    }

    void decide(const Hello& hello) {
        const bool has_token = !hello.request.token.empty();
        Key proven{};
        auto verdict = gate_.admit(hello.request, [&](const Key& key) {
            proven = key;
            return !has_token || secrets_equal(hello.proof, proof_of(key, nonce_));
        });
        if (const auto* refusal = std::get_if<Closure>(&verdict)) return end(*refusal);

        Accept accept = accept_for(std::get<Admission>(verdict), gate_.engine_revision());
        if (has_token) mask(accept.resume.key, proven, nonce_);
        send(accept);
        admit(std::get<Admission>(std::move(verdict)));
    }

    const Gate& gate_;
    Key nonce_;
};

}  // namespace

std::unique_ptr<StreamLink> connect_stream(const JoinRequest& request, Instant now) {
    return std::make_unique<StreamClient>(request, now);
}

std::unique_ptr<StreamLink> accept_stream(const Gate& gate, Instant now) {
    return std::make_unique<StreamServer>(gate, now);
}

}  // namespace fulcrum::protocol
