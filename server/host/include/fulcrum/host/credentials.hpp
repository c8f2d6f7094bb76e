#pragma once

#include <string>
#include <vector>

#include <fulcrum/base/result.hpp>

namespace fulcrum::host {

/// Where the server's secrets come from. Each is given directly or by a file, or is left empty.
struct CredentialSources {
    std::string secret;
    std::string secret_file;
    std::string previous_secret;       ///< Still accepted, during a rotation.
    std::string previous_secret_file;  ///< May be missing or empty, between rotations.
    std::string admin_token;
    std::string admin_token_file;
    std::string webhook_secret;
    std::string webhook_secret_file;
    std::string certificate_file;
    std::string key_file;  ///< When empty, the key is in `certificate_file`.

    [[nodiscard]] bool has_files() const {
        return !secret_file.empty() || !previous_secret_file.empty() || !admin_token_file.empty() ||
               !webhook_secret_file.empty() || !certificate_file.empty();
    }
};

/// The current secret, then any previous one; none for a server of guests. A file's secret is its
/// text, less a byte-order mark and the line break at its end. This and the next hide what they
/// load from the log.
[[nodiscard]] Result<std::vector<std::string>> load_secrets(const CredentialSources& sources);
/// Empty if none is given, which turns the API off.
[[nodiscard]] Result<std::string> load_admin_token(const CredentialSources& sources);
/// What signs webhooks: the secret's text, or after "whsec_" the bytes that it has in base64.
[[nodiscard]] Result<std::string> load_webhook_key(const CredentialSources& sources);

}  // namespace fulcrum::host
