// Pieces of the scene format that are read alone, for rules and the HTTP API.
#pragma once

#include <fulcrum/scene/load.hpp>

namespace fulcrum {

/// One entry of a scene's `bodies`.
Result<SceneBody> parse_body(std::string_view json, const FileReader& files = no_files);
/// `def`, with those of a body's physical keys changed that `json` has. One made static stops.
Result<BodyDef> parse_body_changes(std::string_view json, const BodyDef& def);
Result<Shape> parse_shape(std::string_view json, const FileReader& files = no_files);
/// One entry of a scene's `joints`, without its `a` and `b`.
Result<SceneJoint> parse_joint(std::string_view json);
/// `def`, with the limits, motors, springs, breaking loads and `collide` that `json` has.
Result<JointDef> parse_joint_changes(std::string_view json, const JointDef& def);
Result<ControllerDef> parse_controller(std::string_view json);

}  // namespace fulcrum
