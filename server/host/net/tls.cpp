#include "host/net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <system_error>

namespace fulcrum::host {
namespace {

Error failure(const std::string& file, const std::string& problem) {
    const unsigned long code = ERR_get_error();
    ERR_clear_error();
    if (ERR_GET_LIB(code) == ERR_LIB_SYS) {
        return {file, std::generic_category().message(ERR_GET_REASON(code))};
    }
    const char* detail = ERR_reason_error_string(code);
    return {file, detail != nullptr ? problem + " (" + detail + ")" : problem};
}

}  // namespace

Result<TlsContext> make_tls_context() {
    ERR_clear_error();
    TlsContext made(SSL_CTX_new(TLS_method()), SSL_CTX_free);
    SSL_CTX* context = made.get();
    if (context == nullptr) return failure("", "OpenSSL cannot start");
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE);
    return made;
}

Result<TlsContext> make_verifying_context() {
    Result<TlsContext> context = make_tls_context();
    if (!context) return context;
    SSL_CTX_set_verify(context->get(), SSL_VERIFY_PEER, nullptr);
    if (SSL_CTX_set_default_verify_paths(context->get()) == 1) return context;
    return failure("", "the system's certificates cannot be loaded");
}

Result<Certificate> load_certificate(const std::string& chain_file, const std::string& key_file) {
    Result<Certificate> certificate = make_tls_context();
    if (!certificate) return certificate;
    SSL_CTX* context = certificate.value().get();
    // Left alone, OpenSSL would stop the server to ask the terminal for an encrypted key's
    // password.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });

    if (SSL_CTX_use_certificate_chain_file(context, chain_file.c_str()) != 1) {
        return failure(chain_file, "holds no usable PEM certificate");
    }
    if (SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1) {
        return failure(key_file, "holds no unencrypted PEM key that matches the certificate");
    }
    return certificate;
}

}  // namespace fulcrum::host
