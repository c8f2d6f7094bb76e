// The `packed` snapshot encoding, which docs/snapshot-codec.md specifies.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/context.hpp>
#include <fulcrum/protocol/snapshot/history.hpp>
#include <fulcrum/protocol/snapshot/range_coder.hpp>

namespace fulcrum::snapshot {

/// Names these priors and this arithmetic, for good.
inline constexpr std::uint16_t packed_codec_id = 1;
inline constexpr std::uint32_t max_body_index = (1u << 24) - 1;

/// What both ends must agree on. The server sends these very integers when a client joins.
struct PackedSettings {
    std::uint8_t rotation_bits = 9;
    std::array<std::int32_t, 3> gravity{};  ///< 1/256 of a position step, per tick squared
};

PackedSettings packed_settings(Precision precision, const std::array<float, 3>& gravity,
                               float tick_rate);

/// Fills one datagram's worth of bytes. It allocates nothing.
class PackedEncoder {
public:
    /// `acknowledged_tick` is that of the newest snapshot that the client has acknowledged. It is
    /// only a hint of which baselines most bodies share.
    PackedEncoder(const PackedSettings& settings, std::uint32_t tick,
                  std::uint32_t acknowledged_tick, std::span<std::byte> buffer);

    /// Appends the newest sample of `history` as the body's state at `tick - ticks_behind`, against
    /// the best baselines that the client holds, and notes that tick in `deliveries`. Returns
    /// false, having changed nothing, if it does not fit. Any order works; rising indices cost
    /// least.
    bool add(std::uint32_t index, const History& history, Deliveries& deliveries,
             std::uint8_t ticks_behind = 0);
    /// What `finish` would return at most, in bytes.
    [[nodiscard]] std::size_t size() const;
    /// The part of the buffer that was used; empty if no body was added.
    std::span<const std::byte> finish();

private:
    PackedSettings settings_;
    std::uint32_t tick_;
    RangeEncoder coder_;
    Context context_;
};

struct BodySample {
    std::uint32_t index = 0;
    Sample sample{};
    friend bool operator==(const BodySample&, const BodySample&) = default;
};

enum class DecodeStatus : std::uint8_t { ok, missing_baseline, malformed };

/// A body's history, or null if it has none.
using FindHistory = std::function<const History*(std::uint32_t index)>;

/// Accepts any bytes, and replaces the contents of `out`. On `ok`, record every sample, even of
/// bodies not yet spawned, and then acknowledge. Otherwise `out` is empty: do not acknowledge.
DecodeStatus decode_packed(const PackedSettings& settings, std::uint32_t tick,
                           std::span<const std::byte> bytes, const FindHistory& find,
                           std::vector<BodySample>& out);

}  // namespace fulcrum::snapshot
