#include <fulcrum/protocol/crypto/primitives.hpp>

#include <sodium.h>

#include <algorithm>
#include <stdexcept>

#include <fulcrum/base/byte_io.hpp>

namespace fulcrum::protocol {
namespace {

constexpr int base64url = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

/// Seeds the generator and picks the processor's fastest code. Every handshake starts with a random
/// key, so the functions that make one are the only ones that need to call this.
void initialise() {
    static const bool ready = sodium_init() >= 0;
    if (!ready) throw std::runtime_error("libsodium cannot start");
}

std::array<std::uint8_t, 12> nonce_of(std::uint64_t counter) {
    std::array<std::uint8_t, 12> nonce{};
    ByteWriter(std::span(nonce).subspan(4)).write(counter);
    return nonce;
}

std::string encode_base64(ByteView bytes, int variant) {
    std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
    sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), variant);
    text.pop_back();  // The terminator.
    return text;
}

std::optional<Bytes> decode_base64(std::string_view text, int variant) {
    if (text.empty()) return Bytes{};
    // libsodium 1.0.18 takes any byte past ASCII for the last digit.
    if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; })) return {};
    Bytes bytes(text.size());
    std::size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                          nullptr, variant) != 0) {
        return {};
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace

Key sha256(std::initializer_list<ByteView> parts) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    for (const ByteView part : parts) crypto_hash_sha256_update(&state, part.data(), part.size());
    Key digest;
    crypto_hash_sha256_final(&state, digest.data());
    return digest;
}

Key hmac_sha256(ByteView key, std::initializer_list<ByteView> parts) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key.data(), key.size());
    for (const ByteView part : parts) {
        crypto_auth_hmacsha256_update(&state, part.data(), part.size());
    }
    Key digest;
    crypto_auth_hmacsha256_final(&state, digest.data());
    return digest;
}

std::uint64_t content_hash(ByteView bytes) {
    std::array<std::uint8_t, crypto_generichash_BYTES_MIN> digest{};
    crypto_generichash(digest.data(), digest.size(), bytes.data(), bytes.size(), nullptr, 0);
    return ByteReader(digest).read<std::uint64_t>();
}

bool secrets_equal(ByteView a, ByteView b) {
    return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

Key random_key() {
    initialise();
    Key key;
    randombytes_buf(key.data(), key.size());
    return key;
}

std::uint64_t random_number() {
    const Key key = random_key();
    return ByteReader(key).read<std::uint64_t>();
}

Key x25519_public(const Key& secret) {
    Key point;
    crypto_scalarmult_curve25519_base(point.data(), secret.data());
    return point;
}

std::optional<Key> x25519(const Key& secret, const Key& theirs) {
    Key shared;
    if (crypto_scalarmult_curve25519(shared.data(), secret.data(), theirs.data()) != 0) return {};
    return shared;
}

void seal(const Key& key, std::uint64_t counter, ByteView associated,
          std::span<std::uint8_t> text) {
    crypto_aead_chacha20poly1305_ietf_encrypt(
        text.data(), nullptr, text.data(), text.size() - tag_size, associated.data(),
        associated.size(), nullptr, nonce_of(counter).data(), key.data());
}

bool unseal(const Key& key, std::uint64_t counter, ByteView associated, ByteView sealed,
            std::span<std::uint8_t> plain) {
    return sealed.size() >= tag_size && plain.size() >= sealed.size() - tag_size &&
           crypto_aead_chacha20poly1305_ietf_decrypt(
               plain.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
               associated.size(), nonce_of(counter).data(), key.data()) == 0;
}

std::string to_base64url(ByteView bytes) {
    return encode_base64(bytes, base64url);
}

std::optional<Bytes> from_base64url(std::string_view text) {
    return decode_base64(text, base64url);
}

std::string to_base64(ByteView bytes) {
    return encode_base64(bytes, sodium_base64_VARIANT_ORIGINAL);
}

std::optional<Bytes> from_base64(std::string_view text) {
    // Zeros fill the last group, since libsodium would refuse spare bits that are set.
    std::string digits(text.substr(0, text.find_last_not_of('=') + 1));
    const std::size_t size = digits.size() * 3 / 4;
    digits.resize((digits.size() + 3) / 4 * 4, 'A');
    std::optional<Bytes> bytes = decode_base64(digits, sodium_base64_VARIANT_ORIGINAL);
    if (bytes) bytes->resize(size);
    return bytes;
}

}  // namespace fulcrum::protocol
