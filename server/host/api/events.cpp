#include "host/api/events.hpp"

#include <fulcrum/base/text.hpp>

#include "host/api/call.hpp"
#include "host/rooms/lobby.hpp"

namespace fulcrum::host::api {
namespace {

/// Holds only a place in the log, so a slow reader costs one page at most.
class Follower final : public StreamHandler, public std::enable_shared_from_this<Follower> {
public:
    Follower(EventLoop& loop, Stream& stream, std::shared_ptr<EventLog> log, std::uint64_t after)
        : loop_(loop), stream_(stream), log_(std::move(log)), after_(after) {}

    void on_start() override {
        waker_ = std::make_shared<EventLog::Waker>([&loop = loop_, weak = weak_from_this()] {
            loop.post([weak] {
                if (const auto self = weak.lock()) self->send_more();
            });
        });
        stream_.set_deadline(event_heartbeat);
        send_more();
    }

    void on_data(ByteView /*bytes*/) override {}
    void on_written() override { send_more(); }
    void on_end(const std::string& /*reason*/) override {}

    /// A comment keeps proxies from closing a quiet stream.
    void on_deadline() override {
        if (stream_.unwritten() == 0) stream_.write_lasting(as_bytes(":\n\n"), nullptr);
        stream_.set_deadline(event_heartbeat);
    }

private:
    void send_more() {
        if (stream_.unwritten() > 0) return;
        log_->mark_read(after_);
        const EventLog::Page page = log_->read(after_);
        if (page.events.empty()) {
            return page.is_over ? stream_.finish() : log_->wake_after(after_, waker_);
        }
        Bytes bytes;
        for (const auto& [cursor, json] : page.events) {
            const std::string text = "id: " + cursor.text() + "\ndata: " + json.text + "\n\n";
            append(bytes, as_bytes(text));
        }
        after_ = page.events.back().cursor.number;
        stream_.write(std::move(bytes));
    }

    EventLoop& loop_;
    Stream& stream_;
    std::shared_ptr<EventLog> log_;
    std::uint64_t after_;
    std::shared_ptr<EventLog::Waker> waker_;
};

std::string_view query_or(const HttpRequest& request, std::string_view name,
                          std::string_view otherwise) {
    const auto found = request.query.find(name);
    return found == request.query.end() ? otherwise : found->second;
}

}  // namespace

HttpResponse events_of(Lobby& lobby, const HttpRequest& request) {
    const std::string_view follow = query_or(request, "follow", "true");
    if (follow != "true" && follow != "false") throw Failure(400, "follow must be true or false");
    // A client that reconnects by itself repeats its first URL, so the header is the newer.
    const std::string_view last_seen = request.header("last-event-id");
    const std::string_view text = last_seen.empty() ? query_or(request, "cursor", "") : last_seen;
    const std::optional<Cursor> cursor = Cursor::parse(text);
    if (!cursor) throw Failure(400, in_quotes(text) + " is not the cursor of an event");

    const std::string& name = request.parameters.at("room");
    const std::shared_ptr<EventLog> log = lobby.events().find(name, cursor->log);
    if (!log && cursor->log != 0) {
        throw Failure(410, "the events that this cursor belongs to are no longer kept");
    }
    if (!log) throw Failure(404, "there is no room " + in_quotes(name) + ", nor was lately");
    const std::optional<std::uint64_t> seen = log->seen_up_to(*cursor);
    if (!seen) throw Failure(400, "no event has that cursor yet");

    const EventLog::Page page = log->read(*seen);
    if (follow == "false") {
        const Cursor next = page.events.empty() ? log->cursor_at(*seen) : page.events.back().cursor;
        if (request.method != "HEAD") log->mark_read(next.number);
        const auto json_of = [](const EventLog::Event& event) { return event.json; };
        return reply(JsonObject()
                         .add("events", json_list(page.events, json_of))
                         .add("cursor", next.text())
                         .add("closed", page.is_last));
    }
    // This is the status on which an EventSource stops reconnecting.
    if (page.is_last && page.events.empty()) return no_content();
    return {.content_type = "text/event-stream",
            .headers = {{"Cache-Control", "no-store"}, {"X-Accel-Buffering", "no"}},
            .upgrade = [&loop = lobby.loop(), log, after = *seen](Stream& stream) {
                return std::make_shared<Follower>(loop, stream, log, after);
            }};
}

}  // namespace fulcrum::host::api
