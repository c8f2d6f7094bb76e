#include <fulcrum/base/number_text.hpp>

#include <array>
#include <cstdio>

namespace fulcrum {

std::string number_text(double value) {
    std::array<char, 32> buffer{};
    std::snprintf(buffer.data(), buffer.size(), "%.7g", value);
    return buffer.data();
}

}  // namespace fulcrum
