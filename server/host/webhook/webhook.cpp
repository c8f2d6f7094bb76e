#include "host/webhook/webhook.hpp"

#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_retry_delay = 250ms;
constexpr Duration hurried_retry_delay = 1s;

}  // namespace

std::string sign_webhook(const std::string& key, const std::string& id,
                         const std::string& timestamp, const std::string& body) {
    const std::string head = id + '.' + timestamp + '.';
    return "v1," + protocol::to_base64(
                       protocol::hmac_sha256(as_bytes(key), {as_bytes(head), as_bytes(body)}));
}

Webhook::Webhook(WebhookDef def, EventLoop& loop, Metrics& metrics, OnDelivered on_delivered)
    : def_(std::move(def)),
      loop_(loop),
      metrics_(metrics),
      on_delivered_(std::move(on_delivered)),
      senders_(max_webhook_requests) {
    def_.client.patience = webhook_timeout;
    def_.client.stop = stop_.get_token();
}

Webhook::~Webhook() {
    stop_.request_stop();
}

void Webhook::follow(const std::shared_ptr<EventLog>& log) {
    log->expect_delivery();
    const auto feed = std::make_shared<Feed>(Feed{log});
    // A room's thread may call it after this has gone, and the loop then runs no more.
    feed->waker =
        std::make_shared<EventLog::Waker>([this, &loop = loop_, weak = std::weak_ptr(feed)] {
            loop.post([this, weak] {
                if (const auto woken = weak.lock()) queue(woken);
            });
        });
    feeds_.insert(feed);
    queue(feed);
}

void Webhook::hurry() {
    if (std::exchange(is_hurried_, true)) return;
    for (const std::shared_ptr<Feed>& feed : feeds_) {
        if (std::exchange(feed->is_waiting, false)) queued_.push_back(feed);
    }
    send_queued();
}

void Webhook::queue(const std::shared_ptr<Feed>& feed) {
    queued_.push_back(feed);
    send_queued();
}

void Webhook::send_queued() {
    while (sending_ < max_webhook_requests) {
        // Rooms whose requests hang must leave senders for the others.
        const auto next = std::ranges::find_if(queued_, [&](const auto& feed) {
            return feed->delay == Duration{} || sending_ < max_webhook_requests / 2;
        });
        if (next == queued_.end()) return;
        const std::shared_ptr<Feed> feed = std::move(*next);
        queued_.erase(next);
        send(feed);
    }
}

void Webhook::send(const std::shared_ptr<Feed>& feed) {
    const std::shared_ptr<EventLog> log = feed->log.lock();
    const std::uint64_t after = log ? log->taken() : 0;
    const EventLog::Page page = log ? log->read(after) : EventLog::Page{.is_over = true};
    if (page.events.empty()) {
        if (!page.is_over) return log->wake_after(after, feed->waker);
        feeds_.erase(feed);
        return;
    }
    const Cursor last = page.events.back().cursor;
    const auto json_of = [](const EventLog::Event& event) { return event.json; };
    const Json body = JsonObject()
                          .add("server", def_.server_name)
                          .add("room", log->room())
                          .add("events", json_list(page.events, json_of))
                          .json();
    // A retry that has other events has another id, so that it is not dropped as a repeat.
    const std::string id = protocol::to_base64url(protocol::sha256({as_bytes(body.text)}));
    const std::string now =
        std::to_string(std::chrono::system_clock::now().time_since_epoch() / 1s);
    const std::string headers =
        "Webhook-Id: " + id + "\r\nWebhook-Timestamp: " + now +
        "\r\nWebhook-Signature: " + sign_webhook(def_.key, id, now, body.text) + "\r\n";
    ++sending_;
    senders_.post([this, feed, last, body, headers] {
        Status outcome;
        try {
            const Result<std::string> answer =
                def_.client.ask("POST", def_.path, body.text, headers);
            // Its path may hold a secret.
            if (!answer) outcome = Error{def_.client.host, answer.error().cause};
        } catch (const std::exception& error) {
            outcome = Error{"", error.what()};
        }
        loop_.post([this, feed, last, outcome] { finish(feed, last.number, outcome); });
    });
}

void Webhook::finish(const std::shared_ptr<Feed>& feed, std::uint64_t number,
                     const Status& outcome) {
    --sending_;
    const std::shared_ptr<EventLog> log = feed->log.lock();
    ++(outcome ? metrics_.webhook_deliveries : metrics_.webhook_failures);
    if (!outcome && log) {
        failures_(LogLevel::warning, "the webhook failed: " + outcome.error().message(),
                  log->room());
        retry(feed);
        return send_queued();
    }
    if (log) {
        log->mark_taken(number);
        on_delivered_(*log, number);
    }
    feed->delay = {};
    queue(feed);
}

void Webhook::retry(const std::shared_ptr<Feed>& feed) {
    const Duration longest = is_hurried_ ? hurried_retry_delay : max_webhook_retry_delay;
    feed->delay = std::clamp(2 * feed->delay, first_retry_delay, longest);
    feed->is_waiting = true;
    // By lot, so that a fleet does not come back to its backend all at once.
    const auto share = static_cast<Duration::rep>(50 + protocol::random_number() % 51);
    loop_.after(feed->delay * share / 100, [this, feed, number = ++feed->retries] {
        if (number == feed->retries && std::exchange(feed->is_waiting, false)) queue(feed);
    });
}

}  // namespace fulcrum::host
