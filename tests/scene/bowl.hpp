#pragma once

#include <string>

namespace fulcrum::testing {

/// The keys of a `mesh`: a closed square dish, 2 m across and 1 m tall, with its base at y = 0. Its
/// hollow is 1.6 m across, and has its floor at y = 0.2.
inline const std::string dish_keys = R"("type": "mesh", "vertices": [
    [-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [-1, 1, -1], [1, 1, -1], [1, 1, 1], [-1, 1, 1],
    [-0.8, 1, -0.8], [0.8, 1, -0.8], [0.8, 1, 0.8], [-0.8, 1, 0.8],
    [-0.8, 0.2, -0.8], [0.8, 0.2, -0.8], [0.8, 0.2, 0.8], [-0.8, 0.2, 0.8]], "triangles": [
    [0, 1, 2], [0, 2, 3], [12, 14, 13], [12, 15, 14],
    [0, 4, 5], [0, 5, 1], [1, 5, 6], [1, 6, 2], [2, 6, 7], [2, 7, 3], [3, 7, 4], [3, 4, 0],
    [4, 8, 9], [4, 9, 5], [5, 9, 10], [5, 10, 6], [6, 10, 11], [6, 11, 7], [7, 11, 8], [7, 8, 4],
    [8, 12, 13], [8, 13, 9], [9, 13, 14], [9, 14, 10], [10, 14, 15], [10, 15, 11], [11, 15, 12],
    [11, 12, 8]])";

}  // namespace fulcrum::testing
