// The `packed` snapshot encoding, which docs/snapshot-codec.md specifies.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/history.hpp>

namespace fulcrum::snapshot {

/// Names these priors and this arithmetic, for good.
inline constexpr std::uint16_t packed_codec_id = 2;
inline constexpr std::uint32_t max_body_index = (1u << 24) - 1;

/// What both ends must agree on. The server sends these very integers when a client joins.
struct PackedSettings {
    std::uint8_t rotation_bits = 9;
    std::array<std::int32_t, 3> gravity{};  ///< 1/256 of a position step, per tick squared
};

PackedSettings packed_settings(Precision precision, const std::array<float, 3>& gravity,
                               float tick_rate);

struct BodySample {
    std::uint32_t index = 0;
    Sample sample{};          ///< With the snapshot's tick, by which it is named as a baseline.
    std::uint8_t behind = 0;  ///< The pose is that of this many ticks earlier.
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
