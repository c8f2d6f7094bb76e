#pragma once

#include <memory>
#include <string>

#include <fulcrum/physics/result.hpp>

struct ssl_ctx_st;  // NOLINT(readability-identifier-naming)

namespace fulcrum::host {

/// A certificate and its key, ready for TLS 1.2 and later. Null stands for no TLS.
using Certificate = std::shared_ptr<ssl_ctx_st>;

/// Both files are PEM. `chain_file` has the server's certificate first, and may hold the key too.
[[nodiscard]] Result<Certificate> load_certificate(const std::string& chain_file,
                                                   const std::string& key_file);

}  // namespace fulcrum::host
