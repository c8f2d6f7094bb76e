// What a controller says of its body, for the rules and for animation.
#pragma once

#include <vector>

#include <fulcrum/base/field.hpp>

namespace fulcrum {

/// Its table, below, gives each member's unit and meaning.
struct WheelState {
    bool contact = false;
    float spin = 0;
    float steering = 0;
    float travel = 0;
    friend bool operator==(const WheelState&, const WheelState&) = default;
};

struct ControlStatus {
    bool grounded = false;
    bool crouching = false;
    bool swimming = false;
    bool stunned = false;
    std::vector<WheelState> wheels{};
    friend bool operator==(const ControlStatus&, const ControlStatus&) = default;

    /// The first four, from the lowest bit up, as the wire and the bindings have them.
    [[nodiscard]] unsigned flags() const {
        return (grounded ? 1U : 0) | (crouching ? 2U : 0) | (swimming ? 4U : 0) |
               (stunned ? 8U : 0);
    }
};

namespace model {

template <>
inline constexpr auto fields<WheelState> = table(
    "wheel_state", "", Field{"contact", &WheelState::contact, any, "whether it is on the ground"},
    Field{"spin", &WheelState::spin, any, "rad/s, positive when it rolls forward"},
    Field{"steering", &WheelState::steering, any, "rad about the body's +Y, so to the left"},
    Field{"travel", &WheelState::travel, any, "m by which the hub hangs below its `position`"});

template <>
inline constexpr auto fields<ControlStatus> = table(
    "control_status", "",
    Field{"grounded", &ControlStatus::grounded, any, "its feet, or any wheel, are on the ground"},
    Field{"crouching", &ControlStatus::crouching, any, "by choice, or for want of headroom"},
    Field{"swimming", &ControlStatus::swimming, any, "water bears it"},
    Field{"stunned", &ControlStatus::stunned, any, "it tumbles, and takes no input"},
    Field{"wheels", &ControlStatus::wheels, any, "in the order of a car's `wheels`"});

}  // namespace model

}  // namespace fulcrum
