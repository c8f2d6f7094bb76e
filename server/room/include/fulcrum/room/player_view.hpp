// Lag compensation: queries against the world as one player saw it.
#pragma once

#include <fulcrum/room/room.hpp>

namespace fulcrum {

/// The world as it was on a player's screen when they gave the input or message that the room is
/// acting on. It lasts until the room next changes.
///
/// A body goes back no further than its last teleport, or its making, and one that the player's
/// client predicts only as far as it was drawn. Only a room with rules keeps the history: in any
/// other, and for a player who is not in the room, this is the present.
class PlayerView {
public:
    PlayerView(const Room& room, PlayerId player);

    /// s behind the present: what the client claims, cut down to what its measured delay explains
    /// and to the scene's `max_rewind`.
    [[nodiscard]] double rewind() const;
    /// Empty once the body has been destroyed.
    [[nodiscard]] std::optional<Pose> pose(BodyId body) const;

    // As those of `World`.

    [[nodiscard]] std::optional<Hit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
    [[nodiscard]] std::optional<Hit> cast_shape(const ShapeCast& cast,
                                                const QueryFilter& filter = {}) const;
    [[nodiscard]] std::vector<BodyId> overlap(const Shape& shape, const Pose& pose,
                                              const QueryFilter& filter = {}) const;

private:
    class RewoundWorld;
    /// The tick at which the player saw it.
    [[nodiscard]] double seen_at(BodyId body) const;

    const Room& room_;
    double tick_;
    std::span<const PredictedBody> predicted_;
    double claimed_for_ = 0;  ///< The tick that their lags count back from.
};

}  // namespace fulcrum
