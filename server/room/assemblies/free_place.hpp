#pragma once

#include <fulcrum/physics/world.hpp>

namespace fulcrum::room {

/// Looks for somewhere to put a body down, upright.
struct PlaceSearch {
    const World& world;
    const Shape& shape;
    std::uint32_t mask = 0;       ///< The layers that it collides with.
    Pose from{};                  ///< It keeps this heading, and no wall may lie between.
    Vec3 first_way{1, 0, 0};      ///< World frame. Of places as near, that one comes first.
    std::vector<BodyId> passing;  ///< It may overlap these.
    /// It may pass through these on its way. Ground that is one of them, and then no ground at all,
    /// will do only if there is no other.
    std::vector<BodyId> vehicle;

    /// `from`, stood up against gravity.
    [[nodiscard]] Pose upright() const;
    [[nodiscard]] bool is_free(const Pose& pose) const;
    /// Empty if there is none within a few of the body's heights.
    [[nodiscard]] std::optional<Pose> nearest() const;
};

}  // namespace fulcrum::room
