// What the controllers that take intent, and not forces, have in common.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <sstream>

#include <fulcrum/control/controller.hpp>

namespace fulcrum::control {

struct Setting {
    const char* name = "";
    float value = 0;
    float min = 0;
    float max = 1e4f;
};

inline Status check(std::initializer_list<Setting> settings) {
    for (const Setting& setting : settings) {
        if (setting.value >= setting.min && setting.value <= setting.max) continue;
        std::ostringstream cause;
        cause << "must be from " << setting.min << " to " << setting.max;
        return Error{setting.name, cause.str()};
    }
    return {};
}

/// They apply no raw force, so asking for one is asking too much.
inline ControlReport refuse_forces(const Input& input, std::span<const Push> pushes) {
    ControlReport report;
    report.clamped = !pushes.empty() || input.force != Vec3{} || input.torque != Vec3{};
    return report;
}

inline Vec3 capped(Vec3 v, float max) {
    const float size = length(v);
    return size > max ? v * (max / size) : v;
}

inline float capped(float x, float max) {
    return std::clamp(x, -max, max);
}

}  // namespace fulcrum::control
