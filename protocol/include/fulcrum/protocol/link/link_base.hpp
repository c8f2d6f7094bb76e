#pragma once

#include <string>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/protocol/link/message_queue.hpp>
#include <fulcrum/protocol/link/rates.hpp>
#include <fulcrum/protocol/link/round_trip.hpp>

namespace fulcrum::protocol {

enum class Side : std::uint8_t { client, server };

/// What is the same on every transport: the link's state, its inbox, its limits and its meters.
template <class Interface>
class LinkBase : public Interface {
public:
    [[nodiscard]] const Admission* admission() const final {
        return admission_ ? &*admission_ : nullptr;
    }

    [[nodiscard]] const Closure* closure() const final { return closure_ ? &*closure_ : nullptr; }

    void close(CloseCode code, std::string_view reason) final {
        end({code, printable(reason, max_reason_size)});
    }

    [[nodiscard]] std::optional<Message> receive() final {
        if (inbox_.empty()) return {};
        const bool reliable = inbox_.bytes().front() != 0;
        inbox_.pop_bytes(1);
        const ByteView message = inbox_.front().value_or(ByteView{});
        reading_.assign(message.begin(), message.end());
        inbox_.pop_message();
        inbox_cost_ -= cost_of(reading_);
        return Message{reading_, reliable};
    }

protected:
    LinkBase(Side side, Instant now)
        : side_(side),
          message_limit_(client_messages_per_second,
                         client_messages_per_second * in_seconds(client_burst), now),
          byte_limit_(client_bytes_per_second, client_bytes_per_second * in_seconds(client_burst),
                      now),
          send_meter_(1.0, now),
          receive_meter_(1.0, now) {}

    [[nodiscard]] bool is_server() const { return side_ == Side::server; }
    [[nodiscard]] std::string peer() const { return is_server() ? "the client" : "the server"; }

    void admit(Admission admission) { admission_ = std::move(admission); }

    void end(Closure closure) {
        if (!closure_) closure_ = std::move(closure);
    }

    /// Whether the link is open and has room for `message`. It closes if it has none.
    bool may_queue(ByteView message) {
        if (!this->is_open()) return false;
        if (message.size() > (is_server() ? max_message_to_client : max_message_to_server)) {
            close(CloseCode::message_too_large,
                  "a message of " + std::to_string(message.size()) + " bytes is too large to send");
        } else if (this->backlog(Stream::events) + this->backlog(Stream::bulk) + message.size() >
                   max_reliable_backlog) {
            close(CloseCode::too_slow, peer() + " has fallen " +
                                           std::to_string(max_reliable_backlog >> 10) +
                                           " KiB behind");
        }
        return this->is_open();
    }

    /// Hands each whole message in `queue` to `handle`, for as long as the link has not closed.
    template <class Handler>
    void split_messages(MessageQueue& queue, Handler handle) {
        const std::size_t limit = is_server() ? max_message_to_server : max_message_to_client;
        while (!closure_) {
            if (const std::size_t size = queue.front_size().value_or(0); size > limit) {
                close(CloseCode::message_too_large,
                      peer() + " sent a message of " + std::to_string(size) +
                          " bytes; the limit is " + std::to_string(limit));
                return;
            }
            const auto message = queue.front();
            if (!message) return;
            handle(*message);
            queue.pop_message();
        }
    }

    /// When the inbox is full an unreliable message is dropped, and a reliable one closes the link.
    void deliver(ByteView message, bool reliable) {
        if (inbox_cost_ + cost_of(message) <=
            (is_server() ? max_inbox_on_server : max_inbox_on_client)) {
            const std::uint8_t flag = reliable ? 1 : 0;
            inbox_.push_bytes({&flag, 1});
            inbox_.push_message(message);
            inbox_cost_ += cost_of(message);
        } else if (reliable) {
            close(is_server() ? CloseCode::rate_limited : CloseCode::too_slow,
                  peer() + "'s messages came faster than they were read");
        }
    }

    void count_message(Instant now) {
        if (is_server() && !message_limit_.take(now))
            refuse_rate(client_messages_per_second, "messages");
    }

    void count_received(Instant now, std::size_t size) {
        totals_.bytes_received += size;
        receive_meter_.add(now, static_cast<double>(size));
        if (is_server() && !byte_limit_.take(now, static_cast<double>(size))) {
            refuse_rate(client_bytes_per_second, "bytes");
        }
    }

    /// Call it with 0 too, so that the rates fall when nothing flows.
    void count_sent(Instant now, std::size_t size) {
        totals_.bytes_sent += size;
        send_meter_.add(now, static_cast<double>(size));
        receive_meter_.add(now, 0.0);
    }

    void count_refused() { ++totals_.datagrams_refused; }

    [[nodiscard]] LinkStats stats_with(const RoundTrip& round_trip) const {
        LinkStats stats = totals_;
        stats.round_trip = round_trip.smoothed;
        stats.last_round_trip = round_trip.latest;
        stats.jitter = round_trip.jitter;
        stats.send_rate = static_cast<float>(send_meter_.rate());
        stats.receive_rate = static_cast<float>(receive_meter_.rate());
        return stats;
    }

    void time_out(std::chrono::seconds after) {
        close(CloseCode::timed_out, peer() +
                                        (admission_ ? " was silent for " : " did not answer in ") +
                                        std::to_string(after.count()) + " s");
    }

private:
    /// With the bookkeeping, so that empty messages fill the inbox too.
    static std::size_t cost_of(ByteView message) { return message.size() + 64; }

    void refuse_rate(double limit, const char* unit) {
        close(CloseCode::rate_limited, "the client sent more than " +
                                           std::to_string(static_cast<int>(limit)) + " " + unit +
                                           " a second");
    }

    Side side_;
    std::optional<Admission> admission_;
    std::optional<Closure> closure_;
    MessageQueue inbox_;  ///< Each message follows a byte that says if it was reliable.
    std::size_t inbox_cost_ = 0;
    Bytes reading_;
    RateLimit message_limit_;
    RateLimit byte_limit_;
    RateMeter send_meter_;
    RateMeter receive_meter_;
    LinkStats totals_;
};

}  // namespace fulcrum::protocol
