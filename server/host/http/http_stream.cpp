#include "host/http/http_stream.hpp"

#include <fulcrum/host/log.hpp>

#include "host/http/request_parser.hpp"
#include "host/http/trust.hpp"
#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

class HttpStream final : public StreamHandler, public std::enable_shared_from_this<HttpStream> {
public:
    HttpStream(EventLoop& loop, Stream& stream, const Router& router,
               const std::vector<Subnet>& proxies)
        : loop_(loop), stream_(stream), router_(router), proxies_(proxies) {}

    void on_start() override { stream_.set_deadline(http_request_timeout); }

    void on_data(ByteView bytes) override {
        unread_ += as_text(bytes);
        read_requests();
    }

    void on_written() override {
        if (state_ != State::writing) return;
        stream_.set_deadline(http_idle_timeout);
        if (stream_.unwritten() > 0) return;
        state_ = State::idle;
        read_requests();
        stream_.pause_reading(state_ == State::handling);
    }

    void on_deadline() override {
        if (state_ == State::reading) {
            refuse(
                HttpResponse::error(408, "the request took too long to arrive; its head may take " +
                                             std::to_string(http_request_timeout.count()) + " s"));
        } else if (state_ == State::handling) {
            refuse(HttpResponse::error(503, "the answer took over " +
                                                std::to_string(http_idle_timeout.count()) +
                                                " s to make"));
        } else if (state_ == State::delaying) {
            refuse(std::get<HttpResponse>(route_));
        } else {
            stream_.finish();
        }
    }

    void on_end(const std::string& /*reason*/) override {}

private:
    /// A request is not read until the last one's answer is written, which is the backpressure.
    enum class State : std::uint8_t { idle, reading, handling, delaying, writing, done };

    void read_requests() {
        std::string_view input = unread_;
        while (!input.empty() && (state_ == State::idle || state_ == State::reading)) {
            if (std::exchange(state_, State::reading) == State::idle) {
                stream_.set_deadline(http_request_timeout);
                wants_body_ = true;
            }
            switch (parser_.parse(input)) {
                case RequestParser::Progress::needs_more: break;
                case RequestParser::Progress::has_head: choose_route(); break;
                case RequestParser::Progress::has_request: handle(); break;
                case RequestParser::Progress::failed: refuse(parser_.failure()); break;
            }
        }
        unread_.erase(0, unread_.size() - input.size());
    }

    void choose_route() {
        HttpRequest& request = parser_.request();
        identify_client(request, stream_.peer(), proxies_);
        wants_body_ = request.method != "HEAD";
        route_ = router_.find(request);
        const auto* const* route = std::get_if<const Route*>(&route_);
        if (route == nullptr && std::get<HttpResponse>(route_).delay > Duration::zero())
            return refuse_later();
        const std::size_t max_body = route != nullptr ? (*route)->max_body : 0;
        const bool fits = parser_.limit_body(max_body);
        // The body of a request that is refused is never read, so the connection must end.
        if (route == nullptr && (!fits || request.headers.contains("transfer-encoding"))) {
            return refuse(std::get<HttpResponse>(route_));
        }
        if (!fits) return refuse(parser_.failure());
        if (max_body == 0) return;
        stream_.set_deadline(http_request_timeout +
                             std::chrono::seconds(max_body / min_http_body_bytes_per_second));
        if (request.header_lists("expect", "100-continue") && !request.before_http_1_1) {
            stream_.write_lasting(as_bytes("HTTP/1.1 100 Continue\r\n\r\n"), nullptr);
        }
    }

    void refuse_later() {
        state_ = State::delaying;
        stream_.pause_reading(true);
        stream_.set_deadline(std::get<HttpResponse>(route_).delay);
    }

    void handle() {
        state_ = State::handling;
        stream_.pause_reading(true);
        stream_.set_deadline(http_idle_timeout);
        const Responder responder = [&loop = loop_, weak = weak_from_this(),
                                     number = ++request_number_](HttpResponse response) {
            loop.post([weak, number, response = std::move(response)] {
                const auto self = weak.lock();
                if (self && self->request_number_ == number && self->state_ == State::handling) {
                    self->respond(response);
                }
            });
        };
        if (const auto* refusal = std::get_if<HttpResponse>(&route_)) return responder(*refusal);

        const Route& route = *std::get<const Route*>(route_);
        try {
            route.handler(parser_.request(), responder);
        } catch (const std::exception& error) {
            log(LogLevel::error, route.method + " " + route.pattern + " failed: " + error.what());
            responder(HttpResponse::error(500, "the server failed; its log has the cause"));
        }
    }

    void respond(const HttpResponse& response) {
        if (response.upgrade) {
            if (!wants_body_) return refuse(response);
            write(response, false);
            state_ = State::done;
            const auto successor = response.upgrade(stream_);
            stream_.hand_over(successor);
            if (!unread_.empty()) successor->on_data(as_bytes(unread_));
        } else if (parser_.keep_alive()) {
            state_ = State::writing;
            write(response, true);
        } else {
            refuse(response);
        }
    }

    /// Answers, and closes.
    void refuse(const HttpResponse& response) {
        state_ = State::done;
        write(response, false);
        stream_.finish();
    }

    void write(const HttpResponse& response, bool keep_alive) {
        Bytes bytes;
        append(bytes, as_bytes(response.head(keep_alive)));
        if (wants_body_) append(bytes, as_bytes(response.body));
        stream_.write(std::move(bytes));
        if (wants_body_)
            stream_.write_lasting(as_bytes(response.lasting_body), response.body_owner);
    }

    EventLoop& loop_;
    Stream& stream_;
    const Router& router_;
    const std::vector<Subnet>& proxies_;
    RequestParser parser_;
    std::string unread_;
    State state_ = State::idle;
    std::variant<const Route*, HttpResponse> route_;
    std::uint64_t request_number_ = 0;
    bool wants_body_ = true;
};

}  // namespace

std::shared_ptr<StreamHandler> make_http_stream(EventLoop& loop, Stream& stream,
                                                const Router& router,
                                                const std::vector<Subnet>& trusted_proxies) {
    return std::make_shared<HttpStream>(loop, stream, router, trusted_proxies);
}

}  // namespace fulcrum::host
