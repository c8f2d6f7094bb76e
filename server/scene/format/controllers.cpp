#include <array>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

/// One number for all three axes, or one for each.
Vec3 as_per_axis(Value value) {
    if (value.kind() == Kind::list) return as_vector(value);
    const float all = as_float(value);
    return {all, all, all};
}

ControllerDef read_direct(Fields& fields) {
    DirectDef direct;
    fields.read("max_force", direct.max_force, as_non_negative);
    fields.read("max_torque", direct.max_torque, as_non_negative);
    fields.read("max_impulse", direct.max_impulse, as_non_negative);
    fields.read("max_angular_impulse", direct.max_angular_impulse, as_non_negative);
    return direct;
}

ControllerDef read_ship(Fields& fields) {
    ShipDef ship;
    fields.read("max_force", ship.max_force, as_per_axis);
    fields.read("max_torque", ship.max_torque, as_per_axis);
    fields.read("max_spin", ship.max_spin, as_per_axis);
    fields.read("max_speed", ship.max_speed, as_float);
    fields.read("response", ship.response, as_float);
    fields.read("stabiliser", ship.stabiliser, as_bool);
    return ship;
}

ControllerDef read_character(Fields& fields) {
    CharacterDef character;
    fields.read("speed", character.speed, as_float);
    fields.read("run_speed", character.run_speed, as_float);
    fields.read("acceleration", character.acceleration, as_float);
    fields.read("air_acceleration", character.air_acceleration, as_float);
    fields.read("turn_speed", character.turn_speed, as_float);
    fields.read("jump_height", character.jump_height, as_float);
    fields.read("step_height", character.step_height, as_float);
    fields.read("max_slope", character.max_slope, as_float);
    fields.read("max_push", character.max_push, as_float);
    return character;
}

Wheel as_wheel(Value value) {
    Fields fields(value);
    Wheel wheel{.position = as_vector(fields.require("position"))};
    fields.read("steers", wheel.steers, as_bool);
    fields.read("drives", wheel.drives, as_bool);
    fields.finish();
    return wheel;
}

ControllerDef read_car(Fields& fields) {
    CarDef car;
    fields.read("wheels", car.wheels, list_of(as_wheel));
    fields.read("wheel_radius", car.wheel_radius, as_float);
    fields.read("suspension_travel", car.suspension_travel, as_float);
    fields.read("suspension_frequency", car.suspension_frequency, as_float);
    fields.read("suspension_damping", car.suspension_damping, as_float);
    fields.read("grip", car.grip, as_float);
    fields.read("acceleration", car.acceleration, as_float);
    fields.read("braking", car.braking, as_float);
    fields.read("boost", car.boost, as_float);
    fields.read("max_speed", car.max_speed, as_float);
    fields.read("turn_radius", car.turn_radius, as_float);
    return car;
}

constexpr std::array types{DirectDef::type, ShipDef::type, CharacterDef::type, CarDef::type};
constexpr std::array readers{read_direct, read_ship, read_character, read_car};

}  // namespace

ControllerDef as_controller(Value value) {
    Fields fields(value);
    ControllerDef controller = readers.at(word_among(fields.require("type"), types))(fields);
    fields.finish();
    if (const Status valid = validate(controller); !valid) refuse_within(value, valid.error());
    return controller;
}

}  // namespace fulcrum::scene
