#pragma once

#include <optional>

#include <fulcrum/protocol/crypto/primitives.hpp>

namespace fulcrum::protocol {

struct SessionKeys {
    Key to_server{};
    Key to_client{};
};

/// Noise_NNpsk0_25519_ChaChaPoly_SHA256, from the Noise Protocol Framework by Trevor Perrin:
///
///     -> psk, e
///     <- e, ee
///
/// A message that is refused leaves the state as it was, so a forgery cannot spoil a handshake.
class NoiseHandshake {
public:
    /// What each message adds to its payload: an ephemeral key and a tag.
    static constexpr std::size_t overhead = sizeof(Key) + tag_size;

    NoiseHandshake(ByteView prologue, const Key& shared_key);

    /// `ephemeral` is a fresh secret. Each `read_` gives the payload.
    [[nodiscard]] Bytes write_first(const Key& ephemeral, ByteView payload);
    [[nodiscard]] std::optional<Bytes> read_first(ByteView message);
    /// Empty if the client's key is degenerate.
    [[nodiscard]] std::optional<Bytes> write_second(const Key& ephemeral, ByteView payload);
    [[nodiscard]] std::optional<Bytes> read_second(ByteView message);

    /// After the second message.
    [[nodiscard]] SessionKeys split() const;
    [[nodiscard]] const Key& hash() const { return hash_; }

private:
    void mix_hash(ByteView data);
    void mix_key(ByteView material);
    Bytes write_ephemeral(const Key& ephemeral);
    bool read_ephemeral(ByteView message);
    bool mix_agreement();
    void write_payload(Bytes& message, ByteView payload);
    std::optional<Bytes> read_payload(ByteView message);

    Key hash_{};
    Key chaining_key_{};
    Key key_{};
    Key ephemeral_{};
    Key their_ephemeral_{};
};

}  // namespace fulcrum::protocol
