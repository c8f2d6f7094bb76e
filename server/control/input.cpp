#include <fulcrum/control/input.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fulcrum {
namespace {

constexpr float full_scale = 32767;
constexpr double aim_step = 2 * std::numbers::pi / Aim::steps_per_turn;  // rad

}  // namespace

Aim Aim::bounded() const {
    constexpr std::int32_t half = steps_per_turn / 2, quarter = steps_per_turn / 4;
    const std::int32_t within_turn = yaw & (steps_per_turn - 1);
    return {within_turn < half ? within_turn : within_turn - steps_per_turn,
            std::clamp(pitch, -quarter, quarter)};
}

float Input::axis(Axis which) const {
    return std::max(static_cast<float>(axes[static_cast<std::size_t>(which)]) / full_scale, -1.0f);
}

void Input::set_axis(Axis which, float value) {
    const float bounded = std::isnan(value) ? 0 : std::clamp(value, -1.0f, 1.0f);
    axes[static_cast<std::size_t>(which)] =
        static_cast<std::int16_t>(std::lround(bounded * full_scale));
}

float Input::aim_yaw() const {
    return static_cast<float>(aim.value_or(Aim{}).bounded().yaw * aim_step);
}

float Input::aim_pitch() const {
    return static_cast<float>(aim.value_or(Aim{}).bounded().pitch * aim_step);
}

Vec3 Input::aim_direction() const {
    const SinCos yaw = sin_cos(aim_yaw()), pitch = sin_cos(aim_pitch());
    return {-yaw.sin * pitch.cos, pitch.sin, -yaw.cos * pitch.cos};
}

void Input::set_aim(double yaw, double pitch) {
    const auto steps = [](double angle, double most) {
        const double count = std::isnan(angle) ? 0 : std::clamp(angle / aim_step, -most, most);
        return static_cast<std::int32_t>(std::llround(count) % Aim::steps_per_turn);
    };
    aim = Aim{steps(yaw, 1e18), steps(pitch, Aim::steps_per_turn / 4.0)}.bounded();
}

bool is_finite(const Input& input) {
    return is_finite(input.force) && is_finite(input.torque);
}

bool is_finite(const Push& push) {
    return is_finite(push.vector) && (!push.point || is_finite(*push.point));
}

}  // namespace fulcrum
