// A controller turns a player's input into bounded forces on one body.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include <fulcrum/control/script.hpp>

namespace fulcrum {

/// Every kind of controller. Each is its parameters, with a table that names them, and has:
/// - `State`: what it remembers between ticks. It is made only of floats, is sent and stored as
///   such, and may grow at its end by numbers that start at 0.
/// - `step`, which depends on nothing but its arguments.
/// - `check`, if its table's ranges do not say all.
/// - `changes_body` and `fit_body`, if it sets its body's friction, locks or shape.
/// - `stun`, if it can be stunned.
using ControllerDef = std::variant<DirectDef, ShipDef, CharacterDef, CarDef, ScriptDef>;

/// The error's field is relative to the controller, as in "max_force".
Status validate(const ControllerDef& def);
/// The built-in controller that a script builds on, or else `def` itself.
[[nodiscard]] ControllerDef base_of(const ControllerDef& def);

/// A value, like a world: copies of the two, given the same inputs, go on alike.
class Controller {
public:
    explicit Controller(const ControllerDef& def = {});

    /// Call once before each step, with finite input. `settings` stand in for those of `base` in
    /// this step, and must be of its kind.
    ControlReport drive(World& world, BodyId body, const Input& input,
                        std::span<const Push> pushes = {}, const ControllerDef* settings = nullptr);
    /// Makes a character tumble from now, for that long. With 0, one that tumbles gets up.
    Status stun(World& world, BodyId body, float seconds);

    [[nodiscard]] const ControllerDef& def() const { return def_; }
    /// What `drive` runs, as `base_of` gives it.
    [[nodiscard]] const ControllerDef& base() const { return base_ ? *base_ : def_; }
    /// As the scene format names it.
    [[nodiscard]] std::string_view type() const;
    /// Whether it sets its body's friction, locks or shape.
    [[nodiscard]] bool changes_body() const;
    /// All that it remembers between ticks. The numbers are opaque, and meant for `set_state`.
    [[nodiscard]] std::span<const float> state() const { return state_; }
    /// The same without the zeros at its end, but for a first number.
    [[nodiscard]] std::span<const float> brief_state() const;
    /// Refuses a state of another length, or one that is not finite.
    Status set_state(std::span<const float> state);
    /// After that, gives the body the friction, locks and shape that go with the state. False if
    /// it had them.
    bool fit_body(World& world, BodyId body) const;

private:
    ControllerDef def_;
    std::optional<ControllerDef> base_;  ///< Only of a script.
    std::vector<float> state_;
};

}  // namespace fulcrum
