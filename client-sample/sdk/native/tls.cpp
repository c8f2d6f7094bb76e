#include "client-sample/sdk/native/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace fulcrum::client {
namespace {

std::string library_error() {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    return reason != nullptr ? reason : "the connection ended";
}

/// OpenSSL works on memory here, so that it can neither block nor raise a signal.
class TlsPipe final : public Pipe {
public:
    TlsPipe(SSL_CTX* context, const std::string& host, std::unique_ptr<Pipe> below)
        : below_(std::move(below)), ssl_(SSL_new(context), SSL_free) {
        BIO* inner = nullptr;
        BIO* outer = nullptr;
        if (!ssl_ || BIO_new_bio_pair(&inner, 0, &outer, 0) != 1) throw std::bad_alloc();
        network_.reset(outer);
        SSL_set_bio(ssl_.get(), inner, inner);
        SSL_set_connect_state(ssl_.get());
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) != 1) {
            SSL_set1_host(ssl_.get(), host.c_str());
            SSL_ctrl(ssl_.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
                     const_cast<char*>(host.c_str()));
        }
    }

    Result<std::size_t> read(std::span<std::uint8_t> buffer) override {
        return attempt([&](std::size_t* done) {
            return SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), done);
        });
    }

    Result<std::size_t> write(ByteView bytes) override {
        return attempt([&](std::size_t* done) {
            return SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), done);
        });
    }

private:
    template <class Operation>
    Result<std::size_t> attempt(Operation&& operation) {
        while (true) {
            ERR_clear_error();
            std::size_t done = 0;
            const int problem = SSL_get_error(ssl_.get(), operation(&done));
            const bool waits = problem == SSL_ERROR_WANT_READ || problem == SSL_ERROR_WANT_WRITE;
            if (problem != SSL_ERROR_NONE && !waits) return failure();

            const Result<std::size_t> sent = flush();
            if (!waits) return done;
            const Result<std::size_t> received = fill();
            if (!received) return received;
            if (received.value() == 0 && (!sent || sent.value() == 0)) return sent;
        }
    }

    Result<std::size_t> flush() {
        char* data = nullptr;
        std::size_t total = 0;
        for (int size = 0; (size = BIO_nread0(network_.get(), &data)) > 0;) {
            const Result<std::size_t> sent = below_->write(
                {reinterpret_cast<std::uint8_t*>(data), static_cast<std::size_t>(size)});
            if (!sent) return sent;
            if (sent.value() == 0) break;
            BIO_nread(network_.get(), &data, static_cast<int>(sent.value()));
            total += sent.value();
        }
        return total;
    }

    Result<std::size_t> fill() {
        char* space = nullptr;
        const int size = BIO_nwrite0(network_.get(), &space);
        if (size <= 0) return std::size_t{0};
        Result<std::size_t> received =
            below_->read({reinterpret_cast<std::uint8_t*>(space), static_cast<std::size_t>(size)});
        if (received && received.value() > 0) {
            BIO_nwrite(network_.get(), &space, static_cast<int>(received.value()));
        }
        return received;
    }

    [[nodiscard]] Error failure() const {
        const long verdict = SSL_get_verify_result(ssl_.get());
        if (verdict == X509_V_OK) return {"TLS", library_error()};
        return {"TLS", std::string("the server's certificate is not trusted: ") +
                           X509_verify_cert_error_string(verdict)};
    }

    std::unique_ptr<Pipe> below_;
    std::unique_ptr<SSL, decltype(&SSL_free)> ssl_;
    std::unique_ptr<BIO, decltype(&BIO_free)> network_{nullptr, BIO_free};
};

}  // namespace

Result<SecurePipe> prepare_tls(const std::string& host, const std::string& trusted) {
    ERR_clear_error();
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context) return Error{"TLS", library_error()};
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_mode(context.get(),
                     SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    if (trusted.empty()) {
        SSL_CTX_set_default_verify_paths(context.get());
    } else if (SSL_CTX_load_verify_locations(context.get(), trusted.c_str(), nullptr) != 1) {
        return Error{trusted, "cannot be read as a PEM file of certificates"};
    }
    return SecurePipe([context, host](std::unique_ptr<Pipe> below) {
        return std::make_unique<TlsPipe>(context.get(), host, std::move(below));
    });
}

}  // namespace fulcrum::client
