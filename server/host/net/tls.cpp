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

Result<Certificate> load_certificate(const std::string& chain_file, const std::string& key_file) {
    ERR_clear_error();
    Certificate certificate(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    SSL_CTX* context = certificate.get();
    if (context == nullptr) return failure("", "OpenSSL cannot start");
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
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
