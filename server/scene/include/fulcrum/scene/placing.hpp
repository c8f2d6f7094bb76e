// Carries what an assembly holds from its own frame into the world's.
#pragma once

#include <fulcrum/model/placing.hpp>
#include <fulcrum/scene/scene.hpp>

namespace fulcrum::scene {

/// Moves a pulley's wheels, and leaves the frames as they are.
JointDef placed(JointDef def, const Pose& pose);
/// The definition of an assembly's joint, once its bodies have been made at `pose`.
Result<JointDef> placed(const SceneJoint& joint, const World& world, const Spawned& ids,
                        const Pose& pose);

}  // namespace fulcrum::scene
