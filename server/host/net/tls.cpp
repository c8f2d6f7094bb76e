#include "host/net/tls.hpp"

#include <system_error>

#include "host/net/openssl.hpp"

namespace fulcrum::host {
namespace {

Error failure(const std::string& file, const std::string& problem) {
    const OpenSsl& lib = openssl().value();
    const unsigned long code = lib.ERR_get_error();
    lib.ERR_clear_error();
    if (ERR_GET_LIB(code) == ERR_LIB_SYS) {
        return {file, std::generic_category().message(ERR_GET_REASON(code))};
    }
    const char* detail = lib.ERR_reason_error_string(code);
    return {file, detail != nullptr ? problem + " (" + detail + ")" : problem};
}

}  // namespace

Result<TlsContext> make_tls_context() {
    if (!openssl()) return openssl().error();
    const OpenSsl& lib = openssl().value();
    lib.ERR_clear_error();
    TlsContext made(lib.SSL_CTX_new(lib.TLS_method()), lib.SSL_CTX_free);
    SSL_CTX* context = made.get();
    if (context == nullptr) return failure("", "OpenSSL cannot start");
    lib.SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
    lib.SSL_CTX_ctrl(context, SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, nullptr);
    lib.SSL_CTX_ctrl(context, SSL_CTRL_SET_READ_AHEAD, 1, nullptr);
    lib.SSL_CTX_ctrl(context, SSL_CTRL_MODE,
                     SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE, nullptr);
    return made;
}

Result<TlsContext> make_verifying_context() {
    Result<TlsContext> context = make_tls_context();
    if (!context) return context;
    const OpenSsl& lib = openssl().value();
    lib.SSL_CTX_set_verify(context->get(), SSL_VERIFY_PEER, nullptr);
    if (lib.SSL_CTX_set_default_verify_paths(context->get()) == 1) return context;
    return failure("", "the system's certificates cannot be loaded");
}

Result<Certificate> load_certificate(const std::string& chain_file, const std::string& key_file) {
    Result<Certificate> certificate = make_tls_context();
    if (!certificate) return certificate;
    const OpenSsl& lib = openssl().value();
    SSL_CTX* context = certificate.value().get();
    // Left alone, OpenSSL would stop the server to ask the terminal for an encrypted key's
    // password.
    lib.SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });

    if (lib.SSL_CTX_use_certificate_chain_file(context, chain_file.c_str()) != 1) {
        return failure(chain_file, "holds no usable PEM certificate");
    }
    if (lib.SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
        lib.SSL_CTX_check_private_key(context) != 1) {
        return failure(key_file, "holds no unencrypted PEM key that matches the certificate");
    }
    return certificate;
}

}  // namespace fulcrum::host
