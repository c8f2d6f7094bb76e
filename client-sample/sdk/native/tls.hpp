#pragma once

#include <functional>
#include <memory>

#include "client-sample/sdk/native/socket.hpp"

namespace fulcrum::client {

/// Wraps a stream in TLS 1.2 or later.
using SecurePipe = std::function<std::unique_ptr<Pipe>(std::unique_ptr<Pipe>)>;

/// The server's certificate must name `host`, and be signed by one in the PEM file `trusted`, or
/// by one that the system trusts if that is empty. Fails if the library was built without TLS.
Result<SecurePipe> prepare_tls(const std::string& host, const std::string& trusted);

}  // namespace fulcrum::client
