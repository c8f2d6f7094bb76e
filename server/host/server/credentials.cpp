#include <fulcrum/host/credentials.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <utility>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/host/log.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/server/credential_files.hpp"

namespace fulcrum::host {
namespace {

Result<std::string> read_small_file(const std::string& path) {
    constexpr std::size_t max_size = std::size_t{64} << 10;
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
    std::string text(max_size, '\0');
    if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    if (!file || std::ferror(file.get()) != 0)
        return Error{path, std::generic_category().message(errno)};
    if (text.size() == max_size) return Error{path, "is too large to be a secret"};
    return text;
}

/// The variable's value, or the text of its file.
Result<std::string> value_of(const std::string& variable, const std::string& value,
                             const std::string& path, bool may_be_absent) {
    if (path.empty()) return value;
    if (!value.empty()) return Error{variable, "is set, and so is its file; choose one"};
    if (std::error_code ignored; may_be_absent && !std::filesystem::exists(path, ignored))
        return value;
    Result<std::string> text = read_small_file(path);
    if (!text) return text;
    text->erase(0, text->starts_with("\xef\xbb\xbf") ? 3 : 0);
    text->erase(text->find_last_not_of("\r\n") + 1);
    return text;
}

/// What a backend's copy of the secret is unlikely to have, so that all its tokens would be
/// refused.
std::optional<std::string> invisible_part(std::string_view secret) {
    if (secret.starts_with("\xff\xfe") || secret.starts_with("\xfe\xff") ||
        secret.find('\0') != std::string_view::npos) {
        return "is UTF-16 or binary; save it as UTF-8 text";
    }
    // The last three are a no-break space, a zero-width space and a byte-order mark.
    for (const std::string_view blank :
         {" ", "\t", "\r", "\n", "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf"}) {
        if (secret.starts_with(blank) || secret.ends_with(blank))
            return "starts or ends with a space or a line break; remove that";
    }
    if (printable(secret, secret.size()) != secret)
        return "must be one line of printable UTF-8 text";
    return {};
}

/// Empty if none is given.
Result<std::string> load_secret(const std::string& variable, const std::string& value,
                                const std::string& path, bool may_be_absent) {
    const Result<std::string> found = value_of(variable, value, path, may_be_absent);
    if (!found) return found.error();
    const std::string& secret = found.value();
    hide_from_log(secret);
    // An emptied file must never open the server to guests.
    if (secret.empty() && (path.empty() || may_be_absent)) return secret;
    if (const auto fault = invisible_part(secret))
        return Error{path.empty() ? variable : path, *fault};
    if (secret.size() < protocol::min_secret_size) {
        return Error{path.empty() ? variable : path,
                     "a secret needs at least " + std::to_string(protocol::min_secret_size) +
                         " bytes, and this has " + std::to_string(secret.size()) +
                         "; make one with `openssl rand -hex 32`"};
    }
    return secret;
}

}  // namespace

Result<std::vector<std::string>> load_secrets(const CredentialSources& sources) {
    const auto current = load_secret("FULCRUM_SECRET", sources.secret, sources.secret_file, false);
    if (!current) return current.error();
    const auto previous = load_secret("FULCRUM_PREVIOUS_SECRET", sources.previous_secret,
                                      sources.previous_secret_file, true);
    if (!previous) return previous.error();
    if (current->empty() && !(previous->empty() && sources.previous_secret_file.empty())) {
        return Error{"FULCRUM_PREVIOUS_SECRET", "needs FULCRUM_SECRET beside it"};
    }
    std::vector<std::string> secrets{current.value(), previous.value()};
    std::erase(secrets, "");
    return secrets;
}

Result<std::string> load_admin_token(const CredentialSources& sources) {
    const std::string& path = sources.admin_token_file;
    Result<std::string> token = value_of("FULCRUM_ADMIN_TOKEN", sources.admin_token, path, false);
    if (!token) return token;
    hide_from_log(token.value());
    if (token->empty() && !path.empty()) return Error{path, "is empty, and must hold a token"};
    if (!std::ranges::all_of(token.value(), [](char c) { return c > ' ' && c <= '~'; })) {
        return Error{path.empty() ? "FULCRUM_ADMIN_TOKEN" : path,
                     "must be printable ASCII, with no space or line break"};
    }
    return token;
}

Result<std::string> load_webhook_key(const CredentialSources& sources) {
    const std::string variable = "FULCRUM_WEBHOOK_SECRET";
    Result<std::string> secret =
        load_secret(variable, sources.webhook_secret, sources.webhook_secret_file, false);
    if (secret && secret->empty()) {
        return Error{"--webhook",
                     "needs " + variable +
                         ", which signs its requests; make one with `openssl rand -hex 32`"};
    }
    constexpr std::string_view prefix = "whsec_";
    if (!secret || !secret->starts_with(prefix)) return secret;
    std::string text = secret->substr(prefix.size());
    text.erase(text.find_last_not_of('=') + 1);
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    const std::optional<Bytes> key = protocol::from_base64url(text);
    if (!key || key->size() < 24)
        return Error{variable, "must have 24 bytes or more, in base64, after whsec_"};
    return std::string(as_text(*key));
}

Result<Certificate> load_certificate(const CredentialSources& sources) {
    if (sources.certificate_file.empty()) {
        if (!sources.key_file.empty()) return Error{"--tls-key", "needs --tls-cert beside it"};
        return Certificate();
    }
    return load_certificate(sources.certificate_file,
                            sources.key_file.empty() ? sources.certificate_file : sources.key_file);
}

FileWatch::FileWatch(std::vector<std::string> paths) : paths_(std::move(paths)) {
    // A pipe, such as a shell's <(command), gives its contents only once.
    std::erase_if(paths_, [](const std::string& path) {
        std::error_code ignored;
        return path.empty() || std::filesystem::is_other(path, ignored);
    });
    static_cast<void>(changed());
}

bool FileWatch::changed() {
    std::string contents;
    for (const std::string& path : paths_) {
        const auto text = read_small_file(path);
        contents += (text ? text.value() : text.error().message()) + '\0';
    }
    const std::size_t digest = std::hash<std::string>()(contents);
    return std::exchange(digest_, digest) != digest;
}

}  // namespace fulcrum::host
