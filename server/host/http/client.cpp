#include "host/http/client.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include <fulcrum/base/printable.hpp>

#include "host/http/library.hpp"
#include "host/http/message.hpp"
#include "host/net/event_loop.hpp"
#include "host/net/tls_session.hpp"

namespace fulcrum::host {
namespace {

constexpr std::size_t max_answer_size = std::size_t{1} << 20;

/// A socket that blocks, until its client is stopped or out of patience.
class ClientSocket {
public:
    ClientSocket(const HttpClient& client, Instant deadline)
        : client_(client), deadline_(deadline) {}
    ClientSocket(const ClientSocket&) = delete;
    ClientSocket& operator=(const ClientSocket&) = delete;
    ~ClientSocket() {
        if (descriptor_ >= 0) close(descriptor_);
    }

    Status open(const Endpoint& server, Instant limit) {
        SocketAddress address(server, !protocol::is_ipv4(server.address));
        descriptor_ =
            socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
        int error =
            descriptor_ < 0 || connect(descriptor_, address.get(), address.size) != 0 ? errno : 0;
        if (error == EINPROGRESS) {
            socklen_t size = sizeof error;
            error = ETIMEDOUT;
            if (await(POLLOUT, limit)) getsockopt(descriptor_, SOL_SOCKET, SO_ERROR, &error, &size);
        }
        if (error != 0) return Error{"", std::generic_category().message(error)};
        if (!client_.tls) return {};
        if (!tls_.emplace(client_.tls, descriptor_).expect(client_.host)) {
            return Error{"", "no certificate can have that name"};
        }
        const Step step = persist([&] { return tls_->connect(); });
        if (step.outcome == Outcome::done) return {};
        return Error{"",
                     "the TLS handshake failed" + (step.error ? ": " + step.error.message() : "")};
    }

    /// A failure shows when no answer comes.
    void write(ByteView bytes) {
        while (!bytes.empty()) {
            const Step step = persist([&] {
                if (tls_) return tls_->write(bytes);
                return step_of(send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL),
                               Outcome::wants_write);
            });
            if (step.outcome != Outcome::done) return;
            bytes = bytes.subspan(step.size);
        }
    }

    /// As `read_answer` wants it.
    std::optional<std::string> read() {
        if (current_time() >= deadline_) return {};
        std::array<std::uint8_t, 4096> bytes{};
        const Step step = persist([&] {
            if (tls_) return tls_->read(bytes);
            return step_of(recv(descriptor_, bytes.data(), bytes.size(), 0), Outcome::wants_read);
        });
        if (step.outcome != Outcome::done && step.outcome != Outcome::ended) return {};
        return std::string(as_text(std::span(bytes).first(step.size)));
    }

private:
    using Outcome = TlsSession::Outcome;
    using Step = TlsSession::Step;

    static Step step_of(ssize_t size, Outcome if_blocked) {
        if (size > 0) return {.size = static_cast<std::size_t>(size)};
        if (size == 0) return {Outcome::ended};
        return {errno == EAGAIN || errno == EINTR ? if_blocked : Outcome::failed};
    }

    Step persist(const std::function<Step()>& attempt) const {
        for (;;) {
            const Step step = attempt();
            if (step.outcome != Outcome::wants_read && step.outcome != Outcome::wants_write) {
                return step;
            }
            if (!await(step.outcome == Outcome::wants_read ? POLLIN : POLLOUT, deadline_)) {
                return {.outcome = Outcome::failed, .error = make_error_code(std::errc::timed_out)};
            }
        }
    }

    [[nodiscard]] bool await(short events, Instant limit) const {
        constexpr int stop_check_interval = 50;  // ms
        pollfd wanted{.fd = descriptor_, .events = events};
        while (current_time() < limit && !client_.stop.stop_requested()) {
            if (poll(&wanted, 1, stop_check_interval) > 0) return true;
        }
        return false;
    }

    const HttpClient& client_;
    const Instant deadline_;
    int descriptor_ = -1;
    std::optional<TlsSession> tls_;
};

std::string authority_of(const HttpClient& client) {
    const bool is_ipv6 = client.host.find(':') != std::string::npos;
    const std::string host = is_ipv6 ? '[' + client.host + ']' : client.host;
    return client.port == (client.tls ? 443 : 80) ? host : host + ':' + std::to_string(client.port);
}

}  // namespace

Result<std::string> read_answer(const std::function<std::optional<std::string>()>& read) {
    struct Answer {
        std::string body;
        bool is_whole = false;
    } answer;
    using http_library::Parser;
    const http_library::Settings settings{
        .on_body =
            [](Parser* parser, const char* text, std::size_t size) {
                std::string& body = static_cast<Answer*>(parser->data)->body;
                return body.append(text, size).size() > max_answer_size ? -1 : 0;
            },
        .on_message_complete =
            [](Parser* parser) {
                if (parser->status_code / 100 == 1) return 0;  // The real answer follows.
                static_cast<Answer*>(parser->data)->is_whole = true;
                return -1;  // Stop, or what follows would change the status and the body.
            }};
    Parser parser{};
    http_library::start(parser, HTTP_RESPONSE, settings);
    parser.data = &answer;

    while (!answer.is_whole) {
        const std::optional<std::string> bytes = read();
        std::string_view input = bytes ? std::string_view(*bytes) : std::string_view();
        const bool failed =
            !bytes || http_library::execute(parser, settings, input) != nullptr || bytes->empty();
        if (failed && !answer.is_whole) return Error{"", "no whole HTTP answer came"};
    }
    if (parser.status_code / 100 == 2) return answer.body;
    return Error{
        "", "status " + std::to_string(parser.status_code) + ' ' + printable(answer.body, 300)};
}

Result<std::string> HttpClient::ask(const std::string& method, const std::string& path,
                                    const std::string& json, const std::string& headers) const {
    const Instant deadline = current_time() + patience;
    const std::string place = method + ' ' + authority_of(*this) + path;
    const std::vector<Endpoint> servers = resolve_all(host, port);
    std::optional<ClientSocket> connection;
    Status opened = Error{"", "the name is not known"};
    // Each address has its share of the time, so that one that is silent leaves some for the next.
    for (auto server = servers.begin(); server != servers.end() && !opened; ++server) {
        const Instant now = current_time();
        opened = connection.emplace(*this, deadline)
                     .open(*server, now + (deadline - now) / (servers.end() - server));
    }
    if (!opened) return Error{place, opened.error().cause};

    std::string request = method + ' ' + path + " HTTP/1.1\r\nHost: " + authority_of(*this) +
                          "\r\nUser-Agent: Fulcrum\r\nConnection: close\r\n" + headers;
    if (!json.empty()) {
        request +=
            "Content-Type: application/json\r\nContent-Length: " + std::to_string(json.size()) +
            "\r\n";
    }
    connection->write(as_bytes(request + "\r\n" + json));
    Result<std::string> answer = read_answer([&] { return connection->read(); });
    if (!answer) return Error{place, answer.error().cause};
    return answer;
}

Result<HttpUrl> HttpUrl::parse(const std::string& text) {
    const UrlParts parts = split_url(text);
    const std::string scheme = lower_case(parts.scheme);
    if (parts.authority.find('@') != std::string_view::npos) {
        return Error{"", "must have no user name or password"};
    }
    std::string_view host = parts.authority, port;
    if (const std::size_t colon = host.rfind(':');
        colon != std::string_view::npos && !host.ends_with(']')) {
        port = host.substr(colon + 1);
        host = host.substr(0, colon);
    }
    const bool is_bracketed = host.starts_with('[') && host.ends_with(']');
    if (is_bracketed) host = host.substr(1, host.size() - 2);

    HttpUrl url{{std::string(host)}, std::string(parts.path.empty() ? "/" : parts.path)};
    if (!parts.query.empty()) (url.path += '?') += parts.query;
    if (port.empty()) port = scheme == "https" ? "443" : "80";
    const bool has_port =
        std::from_chars(port.begin(), port.end(), url.client.port).ptr == port.end() &&
        url.client.port != 0;
    const bool is_plain = std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
    if ((scheme != "http" && scheme != "https") || !is_plain || !has_port || host.empty() ||
        host.find_first_of(is_bracketed ? "[]" : "[]:") != std::string_view::npos) {
        return Error{"", "must be an http or https URL, such as https://example.com/events"};
    }
    if (scheme == "http") return url;
    const Result<TlsContext> context = make_verifying_context();
    if (!context) return context.error();
    url.client.tls = context.value();
    return url;
}

}  // namespace fulcrum::host
