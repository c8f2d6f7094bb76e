// A controller turns a player's input into bounded forces on one body.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <fulcrum/control/car.hpp>
#include <fulcrum/control/character.hpp>
#include <fulcrum/control/direct.hpp>
#include <fulcrum/control/input.hpp>
#include <fulcrum/control/ship.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

using ControllerDef = std::variant<DirectDef, ShipDef, CharacterDef, CarDef>;

/// The error's field is relative to the controller, as in "max_force".
Status validate(const ControllerDef& def);

/// What a controller did in one tick.
struct ControlReport {
    bool clamped = false;             ///< The player asked for more than is allowed.
    std::optional<Vec3> target_spin;  ///< rad/s, world frame, where the controller aims for one
};

/// A value, like a world: copies of the two, given the same inputs, go on alike.
class Controller {
public:
    explicit Controller(const ControllerDef& def = {});

    /// Call once before each step, with finite input.
    ControlReport drive(World& world, BodyId body, const Input& input,
                        std::span<const Push> pushes = {});

    [[nodiscard]] const ControllerDef& def() const { return def_; }
    /// As the scene format names it.
    [[nodiscard]] std::string_view type() const;
    /// All that it remembers between ticks. The numbers are opaque, and meant for `set_state`.
    [[nodiscard]] std::span<const float> state() const { return state_; }
    /// Refuses a state of another length, or one that is not finite.
    Status set_state(std::span<const float> state);

private:
    ControllerDef def_;
    std::vector<float> state_;
};

}  // namespace fulcrum
