// A scene with something of every kind of assembly.
#pragma once

#include <string>

namespace fulcrum::test {

/// As members of a scene's JSON. `more_bodies` starts with a comma.
inline std::string car_park(const std::string& more_bodies = {}) {
    return R"(
    "kill_plane": -20,
    "player": {"body": {"shape": {"type": "capsule", "radius": 0.3, "half_height": 0.6}, "mass": 70},
               "spawn_points": [[-6, 0.9, 0], [-8, 0.9, 0], [-10, 0.9, 0]],
               "controller": {"type": "character"}},
    "prefabs": {
      "gate": {
        "bodies": [{"name": "leaf", "shape": {"type": "box", "half_extents": [0.5, 0.5, 0.05]},
                    "position": [0.5, 1, 0]},
                   {"name": "flap", "shape": {"type": "box", "half_extents": [0.2, 0.2, 0.05]},
                    "position": [1.3, 1, 0]}],
        "joints": [{"name": "post", "type": "hinge", "b": "leaf", "anchor": [0, 1, 0], "axis": [0, 1, 0]},
                   {"name": "fold", "type": "hinge", "a": "leaf", "b": "flap", "anchor": [1.05, 1, 0],
                    "axis": [0, 1, 0]}]}},
    "instances": [{"prefab": "gate", "name": "east", "position": [20, 0, 0], "rotation": [0, 1, 0, 1]},
                  {"prefab": "ragdoll", "name": "dummy", "position": [20, 0, 20]}],
    "bodies": [
      {"name": "ground", "type": "static", "position": [0, -1, 0],
       "shape": {"type": "box", "half_extents": [200, 1, 200]}},
      {"name": "car", "shape": {"type": "box", "half_extents": [0.9, 0.3, 2]}, "mass": 1000,
       "position": [0, 0.65, 0], "controller": {"type": "car"},
       "seats": [{"position": [-0.4, 0.5, -0.3]}, {"position": [0.4, 0.5, -0.3], "exit": [2, 0.5, 1]}]},
      {"name": "bench", "type": "static", "position": [0, 0.25, 10],
       "shape": {"type": "box", "half_extents": [1, 0.25, 0.3]},
       "seats": [{"position": [0, 0.4, 0], "rotation": [0, 1, 0, 0]}]})" +
           more_bodies + ']';
}

}  // namespace fulcrum::test
