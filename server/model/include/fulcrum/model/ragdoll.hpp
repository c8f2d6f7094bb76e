#pragma once

#include <fulcrum/model/scene.hpp>

namespace fulcrum {

/// Of the prefab that every scene has, unless it gives that name to one of its own.
inline constexpr std::string_view ragdoll_prefab = "ragdoll";

/// It stands on its origin and faces -z. Its first body is the pelvis. `height` is in m, and
/// `mass` in kg.
[[nodiscard]] Assembly humanoid_ragdoll(float height = 1.8f, float mass = 80);

}  // namespace fulcrum
