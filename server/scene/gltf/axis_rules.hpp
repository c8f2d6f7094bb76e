// All the limits and drives that a glTF joint puts on one coordinate, added up.
#pragma once

#include <vector>

#include <fulcrum/physics/joint.hpp>

namespace fulcrum::scene::gltf {

/// A drive, or a soft limit whose ends are equal. Its force is
/// stiffness (position - x) + damping (speed - x').
struct SpringDrive {
    float stiffness = 0, damping = 0;
    float position = 0, speed = 0;
    float max_force = unlimited;
};

class AxisRules {
public:
    /// A soft range gives way to the hard ones where they disagree.
    void bound(const Limits& range, bool soft);
    void add(const SpringDrive& pull);

    /// Whether two hard ranges, or two soft ones, have no point in common.
    [[nodiscard]] bool is_contradictory() const;
    [[nodiscard]] JointAxis sum() const;

private:
    Limits hard_, soft_;
    /// Together the pulls give the force: bias - stiffness x - damping x'.
    double bias_ = 0, stiffness_ = 0, damping_ = 0;
    /// The drives that are held back by their `max_force`, which no such line can describe.
    std::vector<Motor> motors_;
};

}  // namespace fulcrum::scene::gltf
