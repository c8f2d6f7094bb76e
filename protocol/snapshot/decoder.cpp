#include "protocol/snapshot/decoder.hpp"

namespace fulcrum::snapshot {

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
