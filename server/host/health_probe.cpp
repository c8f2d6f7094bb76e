#include "host/health_probe.hpp"

#include <openssl/ssl.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "host/net/address.hpp"

namespace fulcrum::host {

Status probe_health(const std::string& bind, std::uint16_t http_port, bool tls) {
    auto endpoint = resolve(bind, http_port);
    if (endpoint && is_wildcard(endpoint->address)) endpoint = resolve("127.0.0.1", http_port);
    if (!endpoint) return Error{"--bind", "'" + bind + "' is neither an address nor a known name"};

    SocketAddress address(*endpoint, !protocol::is_ipv4(endpoint->address));
    const int descriptor = socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    std::unique_ptr<BIO, void (*)(BIO*)> stream(BIO_new_socket(descriptor, BIO_CLOSE),
                                                BIO_free_all);
    const timeval patience{.tv_sec = 3};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
        setsockopt(descriptor, SOL_SOCKET, option, &patience, sizeof(patience));
    }
    if (connect(descriptor, address.get(), address.size) != 0) {
        const std::string cause = std::generic_category().message(errno);
        return Error{to_string(*endpoint), cause};
    }
    if (tls) {
        SSL_CTX* context = SSL_CTX_new(TLS_client_method());
        stream.reset(BIO_push(BIO_new_ssl(context, 1), stream.release()));
        SSL_CTX_free(context);
    }

    BIO_puts(stream.get(), "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    std::array<char, 512> answer{};
    BIO_read(stream.get(), answer.data(), answer.size() - 1);
    if (std::string_view(answer.data()).starts_with("HTTP/1.1 200 ")) return {};
    return Error{to_string(*endpoint), "did not answer /healthz with 200"};
}

}  // namespace fulcrum::host
