#include "host/net/tls_session.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "host/net/address.hpp"

namespace fulcrum::host {
namespace {

class TlsErrors final : public std::error_category {
    [[nodiscard]] const char* name() const noexcept override { return "TLS"; }
    [[nodiscard]] std::string message(int code) const override {
        const char* reason = ERR_reason_error_string(static_cast<unsigned>(code));
        return reason != nullptr ? reason : "TLS failed";
    }
};

std::error_code last_tls_error() {
    static const TlsErrors category;
    const auto code = static_cast<int>(ERR_get_error());
    return code != 0 ? std::error_code(code, category) : make_error_code(std::errc::protocol_error);
}

int length_of(ByteView bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

}  // namespace

/// Carries OpenSSL's bytes. Its own socket code would raise SIGPIPE, and would refuse to write to
/// a peer that has closed only its own direction.
struct TlsSession::SocketBio {
    static TlsSession& session_of(BIO* bio) { return *static_cast<TlsSession*>(BIO_get_data(bio)); }

    /// OpenSSL is only ever told to try again. The session keeps the real cause.
    static int report(BIO* bio, ssize_t size, Outcome if_blocked) {
        const std::error_code error(errno, std::system_category());
        BIO_clear_flags(bio, BIO_FLAGS_RWS | BIO_FLAGS_SHOULD_RETRY);
        if (size > 0) return static_cast<int>(size);

        Step& stop = session_of(bio).stop_;
        if (size == 0) {
            stop = {Outcome::ended};
        } else if (error.value() == EAGAIN || error.value() == EINTR) {
            stop = {if_blocked};
        } else {
            stop = {.outcome = Outcome::failed, .error = error};
        }
        const int direction = if_blocked == Outcome::wants_read ? BIO_FLAGS_READ : BIO_FLAGS_WRITE;
        BIO_set_flags(bio, direction | BIO_FLAGS_SHOULD_RETRY);
        return -1;
    }

    static int read(BIO* bio, char* data, int size) {
        const int socket = session_of(bio).descriptor_;
        const ssize_t got = recv(socket, data, static_cast<std::size_t>(size), 0);
        return report(bio, got, Outcome::wants_read);
    }

    static int write(BIO* bio, const char* data, int size) {
        const int socket = session_of(bio).descriptor_;
        const ssize_t sent = send(socket, data, static_cast<std::size_t>(size), MSG_NOSIGNAL);
        return report(bio, sent, Outcome::wants_write);
    }

    static long control(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
        return command == BIO_CTRL_FLUSH ? 1 : 0;
    }

    static BIO_METHOD* make_method() {
        BIO_METHOD* method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "socket");
        if (method == nullptr) throw std::bad_alloc();
        BIO_meth_set_read(method, read);
        BIO_meth_set_write(method, write);
        BIO_meth_set_ctrl(method, control);
        return method;
    }
};

TlsSession::TlsSession(const TlsContext& context, int descriptor) : descriptor_(descriptor) {
    static const BIO_METHOD* const method = SocketBio::make_method();
    ssl_ = SSL_new(context.get());
    BIO* bio = ssl_ != nullptr ? BIO_new(method) : nullptr;
    if (bio == nullptr) {
        SSL_free(ssl_);
        throw std::bad_alloc();
    }
    BIO_set_data(bio, this);
    SSL_set_bio(ssl_, bio, bio);
}

TlsSession::~TlsSession() {
    SSL_free(ssl_);
}

template <class Call>
TlsSession::Step TlsSession::attempt(Call call) {
    ERR_clear_error();
    stop_ = {Outcome::wants_read};
    const int result = call();
    switch (SSL_get_error(ssl_, result)) {
        case SSL_ERROR_NONE: return {.size = static_cast<std::size_t>(result)};
        case SSL_ERROR_WANT_READ:
        case SSL_ERROR_WANT_WRITE: return stop_;
        case SSL_ERROR_ZERO_RETURN: return {Outcome::ended};
        default: return {.outcome = Outcome::failed, .error = last_tls_error()};
    }
}

bool TlsSession::expect(std::string host) {
    // RFC 6066 lets a client ask for a name, but not for an address.
    if (!parse_address(host)) {
        SSL_ctrl(ssl_, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data());
    }
    return SSL_set1_host(ssl_, host.c_str()) == 1;
}

TlsSession::Step TlsSession::accept() {
    return attempt([&] { return SSL_accept(ssl_); });
}

TlsSession::Step TlsSession::connect() {
    return attempt([&] { return SSL_connect(ssl_); });
}

TlsSession::Step TlsSession::read(std::span<std::uint8_t> buffer) {
    return attempt([&] { return SSL_read(ssl_, buffer.data(), length_of(buffer)); });
}

TlsSession::Step TlsSession::write(ByteView bytes) {
    return attempt([&] { return SSL_write(ssl_, bytes.data(), length_of(bytes)); });
}

TlsSession::Step TlsSession::shut_down() {
    // It gives 0 once its own alert is out, and 1 if the other end's has come too.
    return attempt([&] { return SSL_shutdown(ssl_) >= 0 ? 1 : -1; });
}

}  // namespace fulcrum::host
