// The little that is used of libsodium.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum::protocol {

using Key = std::array<std::uint8_t, 32>;

inline constexpr std::size_t tag_size = 16;

/// Both take the concatenation of `parts`.
[[nodiscard]] Key sha256(std::initializer_list<ByteView> parts);
[[nodiscard]] Key hmac_sha256(ByteView key, std::initializer_list<ByteView> parts);
/// The first 8 bytes of a BLAKE2b-128, little-endian.
[[nodiscard]] std::uint64_t content_hash(ByteView bytes);

/// Takes the same time wherever the two differ.
[[nodiscard]] bool secrets_equal(ByteView a, ByteView b);

[[nodiscard]] Key random_key();
[[nodiscard]] std::uint64_t random_number();

[[nodiscard]] Key x25519_public(const Key& secret);
/// Empty when `theirs` has low order, which would make the result known to anyone.
[[nodiscard]] std::optional<Key> x25519(const Key& secret, const Key& theirs);

/// ChaCha20-Poly1305 with Noise's nonce. `text` ends in `tag_size` spare bytes, and is encrypted in
/// place. A key must never seal two texts under one `counter`.
void seal(const Key& key, std::uint64_t counter, ByteView associated, std::span<std::uint8_t> text);
/// `plain` needs `tag_size` fewer bytes than `sealed` has.
[[nodiscard]] bool unseal(const Key& key, std::uint64_t counter, ByteView associated,
                          ByteView sealed, std::span<std::uint8_t> plain);

/// Without padding, as in a JWT.
[[nodiscard]] std::string to_base64url(ByteView bytes);
[[nodiscard]] std::optional<Bytes> from_base64url(std::string_view text);
/// The standard alphabet. Padding is written, and is not asked for.
[[nodiscard]] std::string to_base64(ByteView bytes);
[[nodiscard]] std::optional<Bytes> from_base64(std::string_view text);

}  // namespace fulcrum::protocol
