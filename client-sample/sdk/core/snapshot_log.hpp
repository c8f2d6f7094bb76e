#pragma once

#include <algorithm>
#include <bit>

#include <fulcrum/wire/inputs.hpp>

namespace fulcrum::client {

/// Which snapshots of a session have been decoded.
class SnapshotLog {
public:
    void add(std::uint16_t sequence) {
        const auto ahead = static_cast<std::int16_t>(sequence - acks_.newest);
        if (acks_.bits == 0) {
            acks_ = {sequence, 1};
            span_ = 1;
        } else if (ahead > 0) {
            acks_ = {sequence, (ahead < window ? acks_.bits << ahead : 0) | 1};
            span_ = std::min(span_ + ahead, window);
            const float missing =
                1 - static_cast<float>(std::popcount(acks_.bits)) / static_cast<float>(span_);
            loss_ += (missing - loss_) / window;
        } else if (-ahead < span_) {
            acks_.bits |= std::uint64_t{1} << -ahead;
        }
    }

    [[nodiscard]] wire::SnapshotAcks acks() const { return acks_; }
    [[nodiscard]] float loss() const { return loss_; }

private:
    static constexpr int window = 64;

    wire::SnapshotAcks acks_;
    int span_ = 0;  ///< How many of the bits stand for a snapshot.
    float loss_ = 0;
};

}  // namespace fulcrum::client
