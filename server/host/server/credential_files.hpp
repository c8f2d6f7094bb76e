// What only a running server needs of its credentials.
#pragma once

#include <fulcrum/host/credentials.hpp>

#include "host/net/tls.hpp"

namespace fulcrum::host {

[[nodiscard]] Result<Certificate> load_certificate(const CredentialSources& sources);

/// Notices when files change, by their contents: that also sees a swapped link, as Kubernetes
/// makes.
class FileWatch {
public:
    explicit FileWatch(std::vector<std::string> paths);

    /// Since the last call, or since it was made.
    [[nodiscard]] bool changed();

private:
    std::vector<std::string> paths_;
    std::size_t digest_ = 0;
};

}  // namespace fulcrum::host
