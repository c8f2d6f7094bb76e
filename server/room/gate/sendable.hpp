// A room takes nothing in that it could not tell its clients of.
#pragma once

#include <fulcrum/scene/scene.hpp>

namespace fulcrum::room {

Status check_sendable(const Shape& shape);
/// A stored match may have a prefab or a player's body with longer text than a scene may. Those can
/// still be spawned, and clients get them without it.
Status check_spawn(const SceneBody& body, const Scene& scene);
/// With its prefabs and its body for players. The error names the file and the line.
Status check_sendable(const Scene& scene);

}  // namespace fulcrum::room
