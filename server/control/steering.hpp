// What the controllers that take intent, and not forces, have in common.
#pragma once

#include <algorithm>

#include <fulcrum/control/step.hpp>

namespace fulcrum::control {

/// They apply no raw force, so asking for one is asking too much.
inline ControlReport refuse_forces(const Input& input, std::span<const Push> pushes) {
    ControlReport report;
    report.clamped = !pushes.empty() || input.force != Vec3{} || input.torque != Vec3{};
    return report;
}

inline Vec3 stick_of(const Input& input) {
    return {input.axis(Axis::x), input.axis(Axis::y), input.axis(Axis::z)};
}

/// The part of a conveyor's surface velocity that runs along a face with this normal.
inline Vec3 along_face(Vec3 velocity, Vec3 normal) {
    return velocity - normal * dot(velocity, normal);
}

inline Vec3 capped(Vec3 v, float max) {
    const float size = length(v);
    return size > max ? v * (max / size) : v;
}

inline float capped(float x, float max) {
    return std::clamp(x, -max, max);
}

/// The share of an error that a first-order lag closes in `dt`:  1 - exp(-dt / time_constant).
inline float closed_within(float dt, float time_constant) {
    const float x = dt / std::max(time_constant, dt / 100);
    const float growth = x * (1 + x * (1.0f / 2 + x * (1.0f / 6 + x / 24)));
    return growth / (1 + growth);
}

/// A controller acts before the solver, so it learns of an outside force only from the velocity
/// that it did not expect. This gives the change to its estimate of that force, in m/s^2. Taking
/// half at a time is stable under any cargo, and the cap keeps a blow from being taken for a load.
inline Vec3 load_change(Vec3 surprise, float dt) {
    constexpr float most = 2;
    return capped(surprise * (0.5f / dt), most);
}

}  // namespace fulcrum::control
