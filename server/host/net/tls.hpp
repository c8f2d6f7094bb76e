#pragma once

#include <memory>
#include <string>

#include <fulcrum/base/result.hpp>

struct ssl_ctx_st;  // NOLINT(readability-identifier-naming)

namespace fulcrum::host {

/// Settings for either end of TLS 1.2 and later.
using TlsContext = std::shared_ptr<ssl_ctx_st>;
/// A context with a certificate and its key. Null stands for no TLS.
using Certificate = TlsContext;

/// It checks no one's certificate.
[[nodiscard]] Result<TlsContext> make_tls_context();
/// For a client that trusts the system's authorities, or those of SSL_CERT_FILE and SSL_CERT_DIR.
[[nodiscard]] Result<TlsContext> make_verifying_context();
/// Both files are PEM. `chain_file` has the server's certificate first, and may hold the key too.
[[nodiscard]] Result<Certificate> load_certificate(const std::string& chain_file,
                                                   const std::string& key_file);

}  // namespace fulcrum::host
