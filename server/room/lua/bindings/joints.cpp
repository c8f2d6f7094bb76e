#include <fulcrum/scene/definitions.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

JointId this_joint(lua_State* lua) {
    return as_joint(StackValue{lua, 1, "self (write joint:method(), with a colon)"});
}

JointDef joint_def(lua_State* lua) {
    return room_of(lua).world().joint_def(this_joint(lua)).value();
}

JointState joint_state(lua_State* lua) {
    return room_of(lua).world().joint_state(this_joint(lua)).value();
}

struct OnlyAxis {
    JointAxis* operator()(HingeJoint& hinge) const { return &hinge.angle; }
    JointAxis* operator()(SliderJoint& slider) const { return &slider.travel; }
    JointAxis* operator()(DistanceJoint& distance) const { return &distance.length; }
    JointAxis* operator()(PulleyJoint& pulley) const { return &pulley.length; }
    JointAxis* operator()(BallJoint& /*ball*/) const { return nullptr; }
    JointAxis* operator()(FixedJoint& /*fixed*/) const { return nullptr; }
    JointAxis* operator()(SixAxisJoint& /*six*/) const { return nullptr; }
    JointAxis* operator()(GearJoint& /*gear*/) const { return nullptr; }
};

JointAxis& only_axis(lua_State* lua, JointDef& joint) {
    if (JointAxis* axis = std::visit(OnlyAxis{}, joint.kind)) return *axis;
    fail(lua, "only a hinge, slider, pulley or distance joint has a single axis");
}

template <class Change>
int change_axis(lua_State* lua, const Change& change) {
    JointDef joint = joint_def(lua);
    change(only_axis(lua, joint));
    perform(lua, command::RedefineJoint{this_joint(lua), joint});
    return 0;
}

float number_or(const StackValue& value, float otherwise) {
    return value.given() ? value.number() : otherwise;
}

int set_motor(lua_State* lua) {
    return change_axis(lua, [lua](JointAxis& axis) {
        axis.motor = {StackValue{lua, 2, "the speed"}.number(),
                      number_or({lua, 3, "max_force"}, axis.motor.max_force)};
        if (lua_isnoneornil(lua, 3) && axis.motor.max_force == 0 && lua_tonumber(lua, 2) != 0) {
            fail(lua, "the motor is off, so set_motor needs a max_force");
        }
    });
}

int set_spring(lua_State* lua) {
    return change_axis(lua, [lua](JointAxis& axis) {
        axis.spring = {number_or({lua, 3, "the stiffness"}, axis.spring.stiffness),
                       number_or({lua, 4, "the damping"}, axis.spring.damping),
                       StackValue{lua, 2, "the target"}.number()};
        if (lua_isnoneornil(lua, 3) && lua_isnoneornil(lua, 4) && axis.spring.stiffness == 0) {
            fail(lua, "the spring is off, so set_spring needs a stiffness");
        }
    });
}

int set_limits(lua_State* lua) {
    return change_axis(lua, [lua](JointAxis& axis) {
        axis.limits = {number_or({lua, 2, "min"}, -unlimited),
                       number_or({lua, 3, "max"}, unlimited)};
    });
}

int set_ratio(lua_State* lua) {
    JointDef joint = joint_def(lua);
    auto* gear = std::get_if<GearJoint>(&joint.kind);
    if (gear == nullptr) fail(lua, "only a gear's ratio can be set");
    gear->ratio = StackValue{lua, 2, "the ratio"}.number();
    perform(lua, command::RedefineJoint{this_joint(lua), joint});
    return 0;
}

int joint_exists(lua_State* lua) {
    const Handle handle = to_handle(lua, 1);
    return push(lua, room_of(lua).world().joint_def({handle.index, handle.generation}).has_value());
}

int position(lua_State* lua) {
    JointDef joint = joint_def(lua);
    only_axis(lua, joint);
    const bool turns = std::holds_alternative<HingeJoint>(joint.kind);
    return push(lua, turns ? joint_state(lua).angles.x : joint_state(lua).travel.x);
}

constexpr auto joint_fields = std::to_array<Function>({
    {"exists", joint_exists},
    {"id", [](lua_State* lua) { return push(lua, to_handle(lua, 1).id()); }},
    {"name",
     [](lua_State* lua) { return push_name(lua, room_of(lua).joint_name(this_joint(lua))); }},
    {"a", [](lua_State* lua) { return push(lua, joint_def(lua).a); }},
    {"b", [](lua_State* lua) { return push(lua, joint_def(lua).b); }},
    {"position", position, 20},
    {"force", [](lua_State* lua) { return push(lua, joint_state(lua).force); }, 20},
    {"torque", [](lua_State* lua) { return push(lua, joint_state(lua).torque); }, 20},
});

constexpr auto joint_methods = std::to_array<Function>({
    {"set_motor", set_motor, 50, 3},
    {"set_spring", set_spring, 50, 4},
    {"set_limits", set_limits, 50, 3},
    {"set_ratio", set_ratio, 50, 2},
});

}  // namespace

Class joint_class() {
    return {{joint_fields.begin(), joint_fields.end()},
            {joint_methods.begin(), joint_methods.end()}};
}

int add_joint(lua_State* lua) {
    if (!lua_istable(lua, 1)) StackValue{lua, 1, "the joint"}.refuse("a table");
    lua_settop(lua, 1);
    // The scene format's reader is given all but the bodies.
    constexpr int rest = 2, key = 3, value = 4;
    BodyId a{}, b{};
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_settop(lua, key)) {
        charge(lua, 4);
        const std::string_view name = lua_type(lua, key) == LUA_TSTRING ? view(lua, key) : "";
        if (name == "a" || name == "b") {
            (name == "a" ? a : b) = as_body(StackValue{lua, value, name == "a" ? "a" : "b"});
        } else {
            lua_pushvalue(lua, key);
            lua_pushvalue(lua, value);
            lua_rawset(lua, rest);
        }
    }
    if (b == BodyId{}) fail(lua, "a joint needs a body as `b`");
    // No key of a joint takes an empty list, and `{}` is a free axis.
    SceneJoint joint = parse_table({lua, rest, "the joint"}, parse_joint, EmptyTable::object);
    joint.def.a = a;
    joint.def.b = b;
    or_fail(lua, room_of(lua).world().place_joint(joint.def, joint.frame_a, joint.frame_b));
    return push(lua, perform(lua, command::AddJoint{joint.def, joint.name}).joint);
}

}  // namespace fulcrum::lua
