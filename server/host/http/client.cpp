#include "host/http/client.hpp"

#include <http_parser.h>
#include <openssl/ssl.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "host/net/event_loop.hpp"
#include "protocol/text.hpp"

namespace fulcrum::host {
namespace {

constexpr std::chrono::seconds patience{2};
constexpr std::size_t max_answer_size = std::size_t{1} << 20;

using Connection = std::unique_ptr<BIO, void (*)(BIO*)>;

Result<Connection> connect_to(const Endpoint& server, bool tls) {
    SocketAddress address(server, !protocol::is_ipv4(server.address));
    const int descriptor = socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    Connection stream(BIO_new_socket(descriptor, BIO_CLOSE), BIO_free_all);
    const timeval limit{.tv_sec = patience.count()};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
        setsockopt(descriptor, SOL_SOCKET, option, &limit, sizeof(limit));
    }
    if (connect(descriptor, address.get(), address.size) != 0) {
        return Error{"", std::generic_category().message(errno)};
    }
    if (tls) {
        SSL_CTX* context = SSL_CTX_new(TLS_client_method());
        stream.reset(BIO_push(BIO_new_ssl(context, 1), stream.release()));
        SSL_CTX_free(context);
    }
    return stream;
}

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
    const Result<Connection> stream = connect_to(server, tls);
    if (!stream) return Error{place, stream.error().cause};

    std::string request =
        method + ' ' + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
    if (!json.empty()) {
        request +=
            "Content-Type: application/json\r\nContent-Length: " + std::to_string(json.size()) +
            "\r\n";
    }
    BIO_puts(stream->get(), (request + "\r\n" + json).c_str());
    const Instant end = current_time() + patience;
    Result<std::string> answer = read_answer([&]() -> std::optional<std::string> {
        if (current_time() > end) return {};
        std::array<char, 4096> bytes{};
        const int size = BIO_read(stream->get(), bytes.data(), bytes.size());
        if (size < 0) return {};
        return std::string(bytes.data(), static_cast<std::size_t>(size));
    });
    if (!answer) return Error{place, answer.error().cause};
    return answer;
}

}  // namespace fulcrum::host
