#pragma once

#include <stdexcept>
#include <string_view>

namespace fulcrum::simulation {

/// Ends the seed's run, unless what should always hold does.
inline void require(bool holds, std::string_view failure) {
    if (!holds) throw std::runtime_error(std::string(failure));
}

}  // namespace fulcrum::simulation
