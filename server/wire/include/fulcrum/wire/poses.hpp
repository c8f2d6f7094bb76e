// The engine's poses, to and from the integers that snapshots carry.
#pragma once

#include <fulcrum/protocol/snapshot/history.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

inline snapshot::QuantisedPose quantise(const Pose& pose, snapshot::Precision precision) {
    const auto& [p, q] = pose;
    return snapshot::quantise({p.x, p.y, p.z}, {q.x, q.y, q.z, q.w}, precision);
}

inline Pose pose_of(const snapshot::QuantisedPose& pose, snapshot::Precision precision) {
    const auto p = snapshot::position_of(pose, precision);
    const auto q = snapshot::rotation_of(pose, precision);
    return {{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}};
}

inline fb::PlainBody write_plain(std::uint32_t index, const snapshot::Sample& sample,
                                 std::uint8_t ticks_behind) {
    const auto& [x, y, z] = sample.pose.position;
    const auto& [a, b, c] = sample.pose.rotation.smallest;
    return {index,
            x,
            y,
            z,
            a,
            b,
            c,
            sample.pose.rotation.largest,
            sample.asleep,
            sample.teleports,
            ticks_behind};
}

/// `tick` is the snapshot's.
inline snapshot::Sample read_plain(const fb::PlainBody& in, std::uint32_t tick) {
    const auto largest = static_cast<std::uint8_t>(in.largest() & 3);
    return {.tick = tick - in.ticks_behind(),
            .pose = {{in.x(), in.y(), in.z()}, {{in.a(), in.b(), in.c()}, largest}},
            .asleep = in.asleep(),
            .teleports = in.teleports()};
}

}  // namespace fulcrum::wire
