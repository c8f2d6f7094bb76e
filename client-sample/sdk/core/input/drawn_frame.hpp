#pragma once

#include <cstdint>
#include <vector>

namespace fulcrum::client {

/// The moments that one frame showed, in ticks. The server judges a shot by them.
struct DrawnFrame {
    struct Predicted {
        std::uint32_t index = 0;  ///< As in `BodyId`.
        double tick = 0;
    };

    double tick = 0;
    std::vector<Predicted> predicted;  ///< The moving bodies that were drawn later than that.
};

}  // namespace fulcrum::client
