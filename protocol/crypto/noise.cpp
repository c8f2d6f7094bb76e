#include <fulcrum/protocol/crypto/noise.hpp>

#include <algorithm>

namespace fulcrum::protocol {
namespace {

/// The specification's HKDF (section 4.3), with all three outputs.
std::array<Key, 3> hkdf(const Key& chaining_key, ByteView material) {
    const Key secret = hmac_sha256(chaining_key, {material});
    const Key first = hmac_sha256(secret, {as_bytes("\x01")});
    const Key second = hmac_sha256(secret, {first, as_bytes("\x02")});
    return {first, second, hmac_sha256(secret, {second, as_bytes("\x03")})};
}

}  // namespace

NoiseHandshake::NoiseHandshake(ByteView prologue, const Key& shared_key)
    : hash_(sha256({as_bytes("Noise_NNpsk0_25519_ChaChaPoly_SHA256")})), chaining_key_(hash_) {
    mix_hash(prologue);
    // The "psk" token. Its cipher key is replaced by the "e" that follows before anything uses it.
    const auto outputs = hkdf(chaining_key_, shared_key);
    chaining_key_ = outputs[0];
    mix_hash(outputs[1]);
}

Bytes NoiseHandshake::write_first(const Key& ephemeral, ByteView payload) {
    Bytes message = write_ephemeral(ephemeral);
    write_payload(message, payload);
    return message;
}

std::optional<Bytes> NoiseHandshake::read_first(ByteView message) {
    NoiseHandshake next = *this;
    if (!next.read_ephemeral(message)) return {};
    auto payload = next.read_payload(message);
    if (payload) *this = next;
    return payload;
}

std::optional<Bytes> NoiseHandshake::write_second(const Key& ephemeral, ByteView payload) {
    Bytes message = write_ephemeral(ephemeral);
    if (!mix_agreement()) return {};
    write_payload(message, payload);
    return message;
}

std::optional<Bytes> NoiseHandshake::read_second(ByteView message) {
    NoiseHandshake next = *this;
    if (!next.read_ephemeral(message) || !next.mix_agreement()) return {};
    auto payload = next.read_payload(message);
    if (payload) *this = next;
    return payload;
}

SessionKeys NoiseHandshake::split() const {
    const auto outputs = hkdf(chaining_key_, {});
    return {.to_server = outputs[0], .to_client = outputs[1]};
}

void NoiseHandshake::mix_hash(ByteView data) {
    hash_ = sha256({hash_, data});
}

void NoiseHandshake::mix_key(ByteView material) {
    const auto outputs = hkdf(chaining_key_, material);
    chaining_key_ = outputs[0];
    key_ = outputs[1];
}

// With a pre-shared key, "e" also mixes the public key into the cipher key (section 9.2).
Bytes NoiseHandshake::write_ephemeral(const Key& ephemeral) {
    ephemeral_ = ephemeral;
    const Key point = x25519_public(ephemeral);
    mix_hash(point);
    mix_key(point);
    return {point.begin(), point.end()};
}

bool NoiseHandshake::read_ephemeral(ByteView message) {
    if (message.size() < overhead) return false;
    std::ranges::copy(message.first(sizeof(Key)), their_ephemeral_.begin());
    mix_hash(their_ephemeral_);
    mix_key(their_ephemeral_);
    return true;
}

bool NoiseHandshake::mix_agreement() {
    const auto shared = x25519(ephemeral_, their_ephemeral_);
    ephemeral_ = {};  // Forward secrecy rests on forgetting it.
    if (shared) mix_key(*shared);
    return shared.has_value();
}

// Each payload follows a change of key, so its counter is 0.
void NoiseHandshake::write_payload(Bytes& message, ByteView payload) {
    append(message, payload);
    message.resize(message.size() + tag_size);
    const auto text = std::span(message).subspan(sizeof(Key));
    seal(key_, 0, hash_, text);
    mix_hash(text);
}

std::optional<Bytes> NoiseHandshake::read_payload(ByteView message) {
    const ByteView sealed = message.subspan(sizeof(Key));
    Bytes payload(sealed.size() - tag_size);
    if (!unseal(key_, 0, hash_, sealed, payload)) return {};
    mix_hash(sealed);
    return payload;
}

}  // namespace fulcrum::protocol
