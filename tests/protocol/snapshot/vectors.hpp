// The text form of the codec's test vectors. vectors.txt explains it.
#pragma once

#include <ostream>
#include <span>

#include <fulcrum/protocol/snapshot/packed.hpp>

namespace fulcrum::snapshot::testing {

inline void print_samples(std::ostream& out, std::span<const BodySample> bodies) {
    for (const auto& [index, sample, behind] : bodies) {
        out << "  " << index << ' ' << int{behind};
        for (const std::int32_t steps : sample.pose.position) out << ' ' << steps;
        out << ' ' << int{sample.pose.rotation.largest};
        for (const std::int16_t steps : sample.pose.rotation.smallest) out << ' ' << steps;
        out << ' ' << sample.asleep << ' ' << int{sample.teleports} << '\n';
    }
}

}  // namespace fulcrum::snapshot::testing
