#include <fulcrum/protocol/snapshot/packed.hpp>

#include <algorithm>
#include <cmath>

#include "protocol/snapshot/decoder.hpp"

namespace fulcrum::snapshot {

PackedSettings packed_settings(Precision precision, const std::array<float, 3>& gravity,
                               float tick_rate) {
    PackedSettings settings{precision.rotation_bits, {}};
    const double scale = 256.0 * precision.steps_per_metre / (double{tick_rate} * tick_rate);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        settings.gravity[axis] =
            static_cast<std::int32_t>(std::lround(std::clamp(gravity[axis] * scale, -1e9, 1e9)));
    }
    return settings;
}

DecodeStatus decode_packed(const PackedSettings& settings, std::uint32_t tick,
                           std::span<const std::byte> bytes, const FindHistory& find,
                           std::vector<BodySample>& out) {
    out.clear();
    if (!Precision{.rotation_bits = settings.rotation_bits}.valid()) return DecodeStatus::malformed;
    if (bytes.empty()) return DecodeStatus::ok;
    RangeDecoder coder(bytes);
    const DecodeStatus status = PackedReader(settings, coder, find).read(tick, out);
    if (status != DecodeStatus::ok) out.clear();
    return status;
}

}  // namespace fulcrum::snapshot
