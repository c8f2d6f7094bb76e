#pragma once

#include <string>

namespace fulcrum {

/// For a message: seven digits at most, as a float has.
[[nodiscard]] std::string number_text(double value);

}  // namespace fulcrum
