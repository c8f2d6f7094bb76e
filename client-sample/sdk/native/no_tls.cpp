#include "client-sample/sdk/native/tls.hpp"

namespace fulcrum::client {

Result<SecurePipe> prepare_tls(const std::string& /*host*/, const std::string& /*trusted*/) {
    return Error{"tls://", "needs a client built with FULCRUM_CLIENT_TLS"};
}

}  // namespace fulcrum::client
