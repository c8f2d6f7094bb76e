// OMI_seat, and OMI_vehicle_body with its wheels and thrusters.
#pragma once

#include "scene/gltf/gltf.hpp"

namespace fulcrum::scene::gltf {

bool is_vehicle(const Node& node);
bool is_seat(const Node& node);
/// A glTF vehicle faces +z and a controller's -z, so its body's frame is its node's turned half
/// round. Nothing moves in the world.
void turn_round(BodyDef& def);
/// Gives the body of a vehicle's node a car's controller if it has wheels, or else a ship's.
void add_controller(File& file, const Node& vehicle, SceneBody& body);
/// Adds a seat's node to the body, as its first if `vehicle` names it as the pilot's.
void add_seat(File& file, const Node& seat, const Node& vehicle, SceneBody& body);

}  // namespace fulcrum::scene::gltf
