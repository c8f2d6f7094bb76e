// What the host does for the module, which spares it libsodium and printf.
#include <fulcrum/base/number_text.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

#define FULCRUM_IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

// Each writes to `out`, and gives the size of that. Text that is not base64url gives none.
FULCRUM_IMPORT(hmacSha256)
std::size_t host_hmac_sha256(void* out, const void* key, std::size_t key_size, const void* message,
                             std::size_t size);
FULCRUM_IMPORT(toBase64url)
std::size_t host_to_base64url(void* out, const void* bytes, std::size_t size);
FULCRUM_IMPORT(fromBase64url)
std::size_t host_from_base64url(void* out, const void* text, std::size_t size);
FULCRUM_IMPORT(numberText)
std::size_t host_number_text(void* out, double value);

std::string fulcrum::number_text(double value) {
    std::string text(32, '\0');
    text.resize(host_number_text(text.data(), value));
    return text;
}

namespace fulcrum::protocol {

Key hmac_sha256(ByteView key, std::initializer_list<ByteView> parts) {
    Bytes message;
    for (const ByteView part : parts) append(message, part);
    Key digest{};
    host_hmac_sha256(digest.data(), key.data(), key.size(), message.data(), message.size());
    return digest;
}

std::string to_base64url(ByteView bytes) {
    std::string text(2 * bytes.size(), '\0');
    text.resize(host_to_base64url(text.data(), bytes.data(), bytes.size()));
    return text;
}

std::optional<Bytes> from_base64url(std::string_view text) {
    Bytes bytes(text.size());
    bytes.resize(host_from_base64url(bytes.data(), text.data(), text.size()));
    if (bytes.empty() && !text.empty()) return {};
    return bytes;
}

}  // namespace fulcrum::protocol
