#pragma once

#include <string>

#include <fulcrum/client/client.hpp>

namespace fulcrum::terminal {

struct Camera {
    DVec3 centre{};
    double pixel = 0.3;  ///< m. A character is one pixel wide and two high.
};

/// The bodies from above, with +X to the right and +Z down, as lines of coloured text.
std::string draw_top_view(const Client& client, const Camera& camera, int columns, int rows);

}  // namespace fulcrum::terminal
