// Static bodies, as the triangles that Recast takes.
#pragma once

#include <array>
#include <vector>

#include <fulcrum/model/scene.hpp>

namespace fulcrum::navigation {

/// Who the paths are for.
struct Walker {
    float radius = 0.4f;        ///< m
    float height = 1.8f;        ///< m
    float step_height = 0.35f;  ///< m
    float max_slope = 0.8f;     ///< rad
    std::optional<Filter> filter;
};

/// The scene's player, but for what its `navigation` says.
[[nodiscard]] Walker walker_of(const Scene& scene);

/// A static body, or one child of its compound.
struct Obstacle {
    Shape shape;
    Pose pose;
};

/// None unless it is static, and solid to the walker.
[[nodiscard]] std::vector<Obstacle> obstacles_of(const BodyDef& body, const Walker& walker);

using Triangle = std::array<std::array<float, 3>, 3>;

/// Part of the ground, seen from above. m
struct Rectangle {
    double min_x = 0, min_z = 0, max_x = 0, max_z = 0;

    [[nodiscard]] bool holds(const DVec3& point) const {
        return point.x >= min_x && point.x <= max_x && point.z >= min_z && point.z <= max_z;
    }
};

[[nodiscard]] Rectangle footprint_of(const Obstacle& obstacle);
/// A plane, or a level box so wide that it stands for one. It is meshed only near other things.
[[nodiscard]] bool is_boundless(const Obstacle& obstacle);
/// Of a boundless obstacle, at that x and z. Empty where it is no floor.
[[nodiscard]] std::optional<double> floor_height(const Obstacle& obstacle, const DVec3& point);
/// In the world frame. Of a plane, those that cover `area`.
[[nodiscard]] std::vector<Triangle> triangles_of(const Obstacle& obstacle, const Rectangle& area);
/// Of its shape and pose.
[[nodiscard]] std::uint64_t digest_of(const Obstacle& obstacle);

/// Folds `value` into `digest`.
[[nodiscard]] std::uint64_t combined(std::uint64_t digest, std::uint64_t value);

}  // namespace fulcrum::navigation
