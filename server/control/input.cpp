#include <fulcrum/control/input.hpp>

#include <algorithm>

namespace fulcrum {
namespace {

constexpr float full_scale = 32767;

}  // namespace

float Input::axis(Axis which) const {
    return std::max(static_cast<float>(axes[static_cast<std::size_t>(which)]) / full_scale, -1.0f);
}

void Input::set_axis(Axis which, float value) {
    const float bounded = std::isnan(value) ? 0 : std::clamp(value, -1.0f, 1.0f);
    axes[static_cast<std::size_t>(which)] =
        static_cast<std::int16_t>(std::lround(bounded * full_scale));
}

bool is_finite(const Input& input) {
    return is_finite(input.force) && is_finite(input.torque);
}

bool is_finite(const Push& push) {
    return is_finite(push.vector) && (!push.point || is_finite(*push.point));
}

}  // namespace fulcrum
