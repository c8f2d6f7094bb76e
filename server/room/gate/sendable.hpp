// A room takes nothing in that it could not tell its clients of.
#pragma once

#include <fulcrum/scene/scene.hpp>

namespace fulcrum::room {

Status check_sendable(const Shape& shape);
Status check_sendable(const SceneBody& body);
/// With its prefabs and its body for players. The error names the file and the line.
Status check_sendable(const Scene& scene);

}  // namespace fulcrum::room
