#pragma once

#include <set>
#include <stop_token>

#include <fulcrum/host/log.hpp>

#include "host/events/event_log.hpp"
#include "host/http/client.hpp"
#include "host/metrics/metrics.hpp"
#include "host/net/event_loop.hpp"
#include "host/worker_pool.hpp"

namespace fulcrum::host {

struct WebhookDef {
    HttpClient client;
    std::string path;
    std::string key;  ///< What signs the requests.
    std::string server_name;
};

/// The `webhook-signature` of the Standard Webhooks specification.
[[nodiscard]] std::string sign_webhook(const std::string& key, const std::string& id,
                                       const std::string& timestamp, const std::string& body);

/// Posts rooms' events to the backend, each room's in order, and each request until it is answered
/// with a 2xx. It holds only a place in each log. For the I/O thread alone.
class Webhook {
public:
    using OnDelivered = std::function<void(const EventLog& log, std::uint64_t number)>;

    Webhook(WebhookDef def, EventLoop& loop, Metrics& metrics, OnDelivered on_delivered);
    ~Webhook();
    Webhook(const Webhook&) = delete;
    Webhook& operator=(const Webhook&) = delete;

    /// Sends what the backend has not taken, for as long as someone else keeps the log.
    void follow(const std::shared_ptr<EventLog>& log);
    /// The server is about to stop, so no retry waits long from now on.
    void hurry();
    void replace_key(std::string key) { def_.key = std::move(key); }

private:
    struct Feed {
        std::weak_ptr<EventLog> log;
        std::shared_ptr<EventLog::Waker> waker;
        Duration delay{};           ///< Before the last retry; zero after a success.
        std::uint64_t retries = 0;  ///< Names the one that is waited for.
        bool is_waiting = false;
    };

    void queue(const std::shared_ptr<Feed>& feed);
    void send_queued();
    void send(const std::shared_ptr<Feed>& feed);
    void finish(const std::shared_ptr<Feed>& feed, std::uint64_t number, const Status& outcome);
    void retry(const std::shared_ptr<Feed>& feed);

    WebhookDef def_;
    EventLoop& loop_;
    Metrics& metrics_;
    const OnDelivered on_delivered_;
    std::set<std::shared_ptr<Feed>> feeds_;
    std::deque<std::shared_ptr<Feed>> queued_;
    unsigned sending_ = 0;
    bool is_hurried_ = false;
    ThrottledLog failures_{10.0};
    std::stop_source stop_;
    WorkerPool senders_;  ///< Last, so that its threads end first.
};

}  // namespace fulcrum::host
