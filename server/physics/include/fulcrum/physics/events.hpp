// What happened in a step. Order is the same on every run. Ids may name bodies that are gone.
#pragma once

#include <vector>

#include <fulcrum/physics/joint.hpp>

namespace fulcrum {

/// Every begin is followed by one end, also when a body is removed.
struct ContactEvent {
    BodyId a{}, b{};
    bool began = true;
    DVec3 point{};      ///< m; for an end, where they last touched
    Vec3 normal{};      ///< From `a` to `b`.
    float impulse = 0;  ///< N s along the normal over the step; 0 for an end
    // Where each was touched: the child of a compound, its name, and the name of the material.
    std::uint16_t child_a = 0, child_b = 0;
    std::string part_a{}, part_b{}, material_a{}, material_b{};
};

/// Every enter is followed by one exit, also when either body is removed.
struct SensorEvent {
    BodyId sensor{}, visitor{};
    bool entered = true;
};

struct SleepEvent {
    BodyId body{};
    bool asleep = true;
};

/// The joint has been destroyed.
struct JointBreakEvent {
    JointId joint{};
    BodyId a{}, b{};
    float force = 0;   ///< N
    float torque = 0;  ///< N m
};

struct Events {
    std::vector<ContactEvent> contacts;
    std::vector<SensorEvent> sensors;
    std::vector<SleepEvent> sleeps;
    std::vector<JointBreakEvent> joint_breaks;
};

}  // namespace fulcrum
