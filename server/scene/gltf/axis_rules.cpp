#include "scene/gltf/axis_rules.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::scene::gltf {
namespace {

/// Ranges that do not meet hold the coordinate half way between them.
Limits without_gap(const Limits& range) {
    if (range.min <= range.max) return range;
    const float middle = (range.min + range.max) / 2;
    return {middle, middle};
}

/// The strongest sets the speed. The others help it or hold it back.
Motor together(const std::vector<Motor>& motors) {
    double force = 0;
    for (const Motor& motor : motors) force += std::copysign(motor.max_force, motor.speed);
    Motor leader;
    for (const Motor& motor : motors) {
        if (motor.speed * force > 0 && motor.max_force > leader.max_force) leader = motor;
    }
    return {leader.speed, static_cast<float>(std::abs(force))};
}

}  // namespace

void AxisRules::bound(const Limits& range, bool soft) {
    Limits& kept = soft ? soft_ : hard_;
    kept = {std::max(kept.min, range.min), std::min(kept.max, range.max)};
}

void AxisRules::add(const SpringDrive& pull) {
    if (pull.stiffness == 0 && pull.max_force < pull.damping * std::abs(pull.speed)) {
        motors_.push_back({pull.speed, pull.max_force});
        return;
    }
    bias_ += double{pull.stiffness} * pull.position + double{pull.damping} * pull.speed;
    stiffness_ += pull.stiffness;
    damping_ += pull.damping;
}

bool AxisRules::is_contradictory() const {
    return hard_.min > hard_.max || soft_.min > soft_.max;
}

JointAxis AxisRules::sum() const {
    const Limits hard = without_gap(hard_), soft = without_gap(soft_);
    JointAxis axis{
        {std::clamp(soft.min, hard.min, hard.max), std::clamp(soft.max, hard.min, hard.max)}};
    std::vector<Motor> motors = motors_;
    if (stiffness_ == 0 && bias_ != 0) {
        motors.push_back(
            {static_cast<float>(bias_ / damping_), static_cast<float>(std::abs(bias_))});
    } else {
        axis.spring = {static_cast<float>(stiffness_), static_cast<float>(damping_),
                       stiffness_ == 0 ? 0 : static_cast<float>(bias_ / stiffness_)};
    }
    axis.motor = together(motors);
    return axis;
}

}  // namespace fulcrum::scene::gltf
