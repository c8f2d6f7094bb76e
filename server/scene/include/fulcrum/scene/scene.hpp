// The way from a scene's definitions to a running world.
#pragma once

#include <fulcrum/model/scene.hpp>

namespace fulcrum {

/// The ids that an assembly's bodies and joints were given, in its order.
struct Spawned {
    std::vector<BodyId> bodies;
    std::vector<JointId> joints;
};

/// Adds an assembly to a world, with its origin at `pose`. On failure nothing is added.
Result<Spawned> spawn(World& world, const Assembly& assembly, const Pose& pose = {});

struct SceneWorld {
    World world;
    Spawned ids;  ///< Of `Scene::contents`.
};

/// The world as the scene starts it. An error's field names the file, the line and the place.
Result<SceneWorld> build_world(const Scene& scene);

}  // namespace fulcrum
