// The system's OpenSSL, loaded when TLS is first asked for. Linked in, it would cost every process
// nearly 2 MB, and most servers leave TLS to a proxy.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <fulcrum/base/result.hpp>

#define FULCRUM_OPENSSL_FUNCTIONS(EACH)      \
    EACH(BIO_clear_flags)                    \
    EACH(BIO_get_data)                       \
    EACH(BIO_meth_new)                       \
    EACH(BIO_meth_set_ctrl)                  \
    EACH(BIO_meth_set_read)                  \
    EACH(BIO_meth_set_write)                 \
    EACH(BIO_new)                            \
    EACH(BIO_set_data)                       \
    EACH(BIO_set_flags)                      \
    EACH(ERR_clear_error)                    \
    EACH(ERR_get_error)                      \
    EACH(ERR_reason_error_string)            \
    EACH(SSL_CTX_check_private_key)          \
    EACH(SSL_CTX_ctrl)                       \
    EACH(SSL_CTX_free)                       \
    EACH(SSL_CTX_new)                        \
    EACH(SSL_CTX_set_default_passwd_cb)      \
    EACH(SSL_CTX_set_default_verify_paths)   \
    EACH(SSL_CTX_set_options)                \
    EACH(SSL_CTX_set_verify)                 \
    EACH(SSL_CTX_use_PrivateKey_file)        \
    EACH(SSL_CTX_use_certificate_chain_file) \
    EACH(SSL_accept)                         \
    EACH(SSL_connect)                        \
    EACH(SSL_ctrl)                           \
    EACH(SSL_free)                           \
    EACH(SSL_get_error)                      \
    EACH(SSL_new)                            \
    EACH(SSL_read)                           \
    EACH(SSL_set1_host)                      \
    EACH(SSL_set_bio)                        \
    EACH(SSL_shutdown)                       \
    EACH(SSL_write)                          \
    EACH(TLS_method)

namespace fulcrum::host {

/// The functions, under their own names.
struct OpenSsl {
    // NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define FULCRUM_DECLARE(name) decltype(&::name) name = nullptr;
    FULCRUM_OPENSSL_FUNCTIONS(FULCRUM_DECLARE)
#undef FULCRUM_DECLARE
    // NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
};

/// The first call loads the library, for good.
[[nodiscard]] const Result<OpenSsl>& openssl();

}  // namespace fulcrum::host
