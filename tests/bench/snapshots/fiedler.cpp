#include "tests/bench/snapshots/fiedler.hpp"

#include <algorithm>
#include <deque>

namespace fulcrum::bench {
namespace {

using Poses = std::vector<snapshot::QuantisedPose>;

struct Costs {
    std::int32_t large_step;
    std::uint32_t large_bits;
    std::uint32_t absolute_bits;
};

constexpr Costs position_costs{272, 10, 50};
constexpr Costs rotation_costs{144, 9, 29};

/// A flag, then three steps that are each small or large, or else the absolute value.
template <class Triple>
std::uint32_t triple_bits(const Triple& from, const Triple& to, Costs costs) {
    std::uint32_t bits = 1;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::int32_t step = std::abs(to[i] - from[i]);
        if (step > costs.large_step) return 1 + costs.absolute_bits;
        bits += step <= 16 ? 6 : costs.large_bits;
    }
    return bits;
}

std::uint32_t snapshot_bytes(const Poses& baseline, const Poses& poses) {
    std::uint32_t index_bits = 0, pose_bits = 0;
    std::size_t next = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const auto& [from, to] = std::tie(baseline[i], poses[i]);
        if (from == to) continue;
        const std::size_t gap = i + 1 - next;
        next = i + 1;
        index_bits += gap <= 8 ? 4 : gap <= 40 ? 7 : 12;
        pose_bits += 2;
        if (from.position != to.position) {
            pose_bits += triple_bits(from.position, to.position, position_costs);
        }
        if (from.rotation.largest != to.rotation.largest) {
            pose_bits += 1 + rotation_costs.absolute_bits;
        } else if (from.rotation != to.rotation) {
            pose_bits += triple_bits(from.rotation.smallest, to.rotation.smallest, rotation_costs);
        }
    }
    return (std::min(index_bits, static_cast<std::uint32_t>(poses.size())) + pose_bits + 7) / 8;
}

}  // namespace

double fiedler_bytes(const Run& run, const LinkDef& link) {
    Luck luck(link);
    Poses poses(run.bodies), baseline;
    std::deque<std::pair<std::uint32_t, Poses>> unacknowledged;
    double bytes = 0;
    for (std::uint32_t tick = 0; tick < run.changes.size(); ++tick) {
        for (const auto& body : run.changes[tick]) poses[body.index] = body.sample.pose;
        if (tick == 0) baseline = poses;
        for (const bool heard = luck.acknowledgements_arrive();
             heard && !unacknowledged.empty() &&
             unacknowledged.front().first + link.round_trip <= tick;
             unacknowledged.pop_front()) {
            baseline = std::move(unacknowledged.front().second);
        }
        if (tick % link.send_interval != 0) continue;
        bytes += snapshot_bytes(baseline, poses);
        if (!luck.lost()) unacknowledged.emplace_back(tick, poses);
    }
    return bytes;
}

}  // namespace fulcrum::bench
