// A person of eleven parts and 75 kg, 1.8 m tall, who stands on the origin with arms out along x.
#pragma once

#include <vector>

#include <fulcrum/physics/joint.hpp>

namespace fulcrum::test {

struct RagdollPart {
    Vec3 centre{}, along{};             ///< `along` points away from the joint.
    float half_length = 0, radius = 0;  ///< m
    float mass = 0;                     ///< kg
    int parent = -1;                    ///< Comes earlier; the pelvis has none.
    JointKind joint;                    ///< Has limits, and no friction.
    Vec3 axis{};

    [[nodiscard]] Vec3 anchor() const { return centre - along * (half_length + 0.01f); }

    /// For a ragdoll that is `scale` times as tall, and whose feet are at `feet`.
    [[nodiscard]] BodyDef body(bool rounded, float scale, const Pose& feet) const {
        const float r = radius * scale, h = half_length * scale;
        const Quat onto_x = from_axis_angle({0, 0, 1}, pi / 2);
        return {.shape = rounded ? Shape{Capsule{r, h - r}} : Box{{r, h, r}},
                .position = feet.position + widen(rotate(feet.rotation, centre * scale)),
                .rotation = along.x != 0 ? feet.rotation * onto_x : feet.rotation,
                .mass = mass * scale * scale * scale};
    }
};

inline std::vector<RagdollPart> ragdoll_parts() {
    const auto ball = [](float cone, float twist) {
        return BallJoint{.twist = {.limits = {-twist, twist}}, .swing = {.limits = {.max = cone}}};
    };
    const HingeJoint bend{{.limits = {0, 2.3f}}};
    constexpr Vec3 x{1, 0, 0}, y{0, 1, 0};
    std::vector<RagdollPart> parts{{{0, 1, 0}, x, 0.16f, 0.1f, 12},
                                   {{0, 1.32f, 0}, y, 0.2f, 0.13f, 24, 0, ball(0.5f, 0.4f), y},
                                   {{0, 1.66f, 0}, y, 0.12f, 0.1f, 5, 1, ball(0.6f, 0.8f), y}};
    for (const float side : {-1.0f, 1.0f}) {
        const int arm = static_cast<int>(parts.size()), thigh = arm + 2;
        const Vec3 out = x * side;
        parts.push_back({{0.3f * side, 1.42f, 0}, out, 0.14f, 0.05f, 2, 1, ball(1.4f, 0.8f), out});
        parts.push_back({{0.6f * side, 1.42f, 0}, out, 0.14f, 0.04f, 1.5f, arm, bend, y * -side});
        parts.push_back({{0.1f * side, 0.68f, 0}, -y, 0.2f, 0.07f, 9, 0, ball(1, 0.4f), -y});
        parts.push_back({{0.1f * side, 0.23f, 0}, -y, 0.23f, 0.055f, 4.5f, thigh, bend, x});
    }
    return parts;
}

}  // namespace fulcrum::test
