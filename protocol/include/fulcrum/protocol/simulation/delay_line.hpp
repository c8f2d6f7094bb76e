#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/protocol/link/address.hpp>
#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/protocol/session.hpp>

namespace fulcrum::protocol {

/// One direction of a bad network. The same seed and calls give the same faults on any platform.
/// Put one on each side of a real socket to add lag to a real connection.
class DelayLine {
public:
    struct Parcel {
        Instant arrived;
        Bytes bytes;
        Path path;
    };

    /// A stream stays whole and in order: a loss costs it a round trip instead.
    DelayLine(Transport transport, const NetworkConditions& conditions, std::uint64_t seed);

    void set_conditions(const NetworkConditions& conditions) { conditions_ = conditions; }
    /// Nothing sent before `end` gets through; a stream's bytes wait for it.
    void black_out_until(Instant end) { blackout_end_ = end; }

    void send(Instant now, ByteView bytes, const Path& path = {});
    /// The next parcel that has arrived by `now`.
    [[nodiscard]] std::optional<Parcel> receive(Instant now);
    /// The bottleneck's queue is full, so a stream's writer would block.
    [[nodiscard]] bool backed_up(Instant now) const;

private:
    /// In [0, 1).
    double draw();

    Transport transport_;
    NetworkConditions conditions_;
    std::mt19937_64 random_;
    std::multimap<Instant, Parcel> in_transit_;
    Instant blackout_end_{};
    Instant bottleneck_free_{};
    Instant last_arrival_{};
};

}  // namespace fulcrum::protocol
