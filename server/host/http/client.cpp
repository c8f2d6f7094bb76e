#include "host/http/client.hpp"

#include <http_parser.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "host/net/event_loop.hpp"
#include "host/net/tls_session.hpp"
#include "protocol/text.hpp"

namespace fulcrum::host {
namespace {

constexpr std::chrono::seconds patience{2};
constexpr std::size_t max_answer_size = std::size_t{1} << 20;

/// A socket that blocks, for `patience` at most.
class Connection {
public:
    Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() {
        if (descriptor_ >= 0) close(descriptor_);
    }

    Status open(const Endpoint& server, bool tls) {
        SocketAddress address(server, !protocol::is_ipv4(server.address));
        descriptor_ = socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        const timeval limit{.tv_sec = patience.count()};
        for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
            setsockopt(descriptor_, SOL_SOCKET, option, &limit, sizeof(limit));
        }
        if (descriptor_ < 0 || connect(descriptor_, address.get(), address.size) != 0) {
            return Error{"", std::generic_category().message(errno)};
        }
        if (!tls) return {};
        const Result<TlsContext> context = make_tls_context();
        if (!context) return context.error();
        if (tls_.emplace(context.value(), descriptor_).connect().outcome == Outcome::done)
            return {};
        return Error{"", "the TLS handshake failed"};
    }

    /// A failure shows when no answer comes.
    void write(protocol::ByteView bytes) {
        while (!bytes.empty()) {
            const ssize_t size = tls_ ? static_cast<ssize_t>(tls_->write(bytes).size)
                                      : send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (size <= 0) return;
            bytes = bytes.subspan(static_cast<std::size_t>(size));
        }
    }

    /// As `read_answer` wants it.
    std::optional<std::string> read() {
        std::array<std::uint8_t, 4096> bytes{};
        ssize_t size = -1;
        if (!tls_) {
            size = recv(descriptor_, bytes.data(), bytes.size(), 0);
        } else if (const TlsSession::Step step = tls_->read(bytes);
                   step.outcome == Outcome::done || step.outcome == Outcome::ended) {
            size = static_cast<ssize_t>(step.size);
        }
        if (size < 0) return {};
        return std::string(bytes.begin(), bytes.begin() + size);
    }

private:
    using Outcome = TlsSession::Outcome;

    int descriptor_ = -1;
    std::optional<TlsSession> tls_;
};

}  // namespace

Result<std::string> read_answer(const std::function<std::optional<std::string>()>& read) {
    struct Answer {
        std::string body;
        bool is_whole = false;
    } answer;
    const http_parser_settings settings{
        .on_body =
            [](http_parser* parser, const char* text, std::size_t size) {
                std::string& body = static_cast<Answer*>(parser->data)->body;
                return body.append(text, size).size() > max_answer_size ? -1 : 0;
            },
        .on_message_complete =
            [](http_parser* parser) {
                static_cast<Answer*>(parser->data)->is_whole = true;
                return -1;  // Stop, or what follows would change the status and the body.
            }};
    http_parser parser{};
    http_parser_init(&parser, HTTP_RESPONSE);
    parser.data = &answer;

    while (!answer.is_whole) {
        const std::optional<std::string> bytes = read();
        if (bytes) http_parser_execute(&parser, &settings, bytes->data(), bytes->size());
        const bool failed = !bytes || bytes->empty() || HTTP_PARSER_ERRNO(&parser) != HPE_OK;
        if (failed && !answer.is_whole) return Error{"", "no whole HTTP answer came"};
    }
    if (parser.status_code == 200) return answer.body;
    return Error{"", "status " + std::to_string(parser.status_code) + ' ' +
                         protocol::printable(answer.body, 300)};
}

Result<std::string> HttpClient::ask(const std::string& method, const std::string& path,
                                    const std::string& json) const {
    const std::string place = method + ' ' + to_string(server) + path;
    Connection connection;
    if (const Status opened = connection.open(server, tls); !opened) {
        return Error{place, opened.error().cause};
    }

    std::string request =
        method + ' ' + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
    if (!json.empty()) {
        request +=
            "Content-Type: application/json\r\nContent-Length: " + std::to_string(json.size()) +
            "\r\n";
    }
    connection.write(protocol::as_bytes(request + "\r\n" + json));
    const Instant end = current_time() + patience;
    Result<std::string> answer =
        read_answer([&] { return current_time() > end ? std::nullopt : connection.read(); });
    if (!answer) return Error{place, answer.error().cause};
    return answer;
}

}  // namespace fulcrum::host
