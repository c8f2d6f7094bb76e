#include <fulcrum/control/direct.hpp>

#include <algorithm>

#include "control/kinds.hpp"

namespace fulcrum {
namespace {

/// Sums are in doubles, in which no finite float from a player can overflow.
using DQuat = Quaternion<double>;

DQuat widen(Quat q) {
    return {q.x, q.y, q.z, q.w};
}

/// Forces and torques, or impulses and angular impulses, in the world frame.
struct Demand {
    DVec3 linear{};
    DVec3 angular{};
    DVec3 leverage{};  ///< The r x F of those that act at a point.

    /// Returns whether it had to cut anything.
    bool limit(double max_linear, double max_angular) {
        const double linear_share = share(linear, max_linear);
        linear *= linear_share;
        angular += leverage * linear_share;
        const double angular_share = share(angular, max_angular);
        angular *= angular_share;
        return linear_share < 1 || angular_share < 1;
    }

    void apply(World& world, BodyId body, ForceMode mode) const {
        // The world refuses only a body that is not dynamic, which has nothing to push.
        if (linear != DVec3{}) (void)world.add_force(body, narrow(linear), mode);
        if (angular != DVec3{}) (void)world.add_torque(body, narrow(angular), mode);
    }

private:
    static double share(const DVec3& v, double max) {
        const double size = length(v);
        return size > max ? max / size : 1;
    }
};

class Demands {
public:
    Demands(const BodyState& state, const MassProperties& mass)
        : position_(state.position), rotation_(widen(state.rotation)), mass_(mass) {}

    void add(const Push& push) {
        const bool at_once =
            push.mode == ForceMode::impulse || push.mode == ForceMode::velocity_change;
        const bool per_mass =
            push.mode == ForceMode::acceleration || push.mode == ForceMode::velocity_change;
        Demand& demand = at_once ? impulses : forces;
        DVec3 v = fulcrum::widen(push.vector);
        if (push.frame == Frame::body) v = rotate(rotation_, v);

        if (push.torque) {
            demand.angular += per_mass ? times_inertia(v) : v;
            return;
        }
        if (per_mass) v *= mass_.mass;
        demand.linear += v;
        if (push.point) demand.leverage += cross(arm(*push.point, push.frame), v);
    }

    Demand forces, impulses;

private:
    [[nodiscard]] DVec3 times_inertia(const DVec3& v) const {
        const DQuat principal = rotation_ * widen(mass_.inertia.rotation);
        return rotate(principal,
                      scale(fulcrum::widen(mass_.inertia.moments), unrotate(principal, v)));
    }

    /// From the centre of mass to `point`, in the world frame.
    [[nodiscard]] DVec3 arm(DVec3 point, Frame frame) const {
        constexpr double far = 1e12;  // m. Keeps the square of r x F finite.
        for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], -far, far);
        const DVec3 centre = fulcrum::widen(mass_.centre_of_mass);
        return frame == Frame::body ? rotate(rotation_, point - centre)
                                    : point - position_ - rotate(rotation_, centre);
    }

    DVec3 position_;
    DQuat rotation_;
    MassProperties mass_;
};

}  // namespace

Status validate(const DirectDef& def) {
    const std::pair<const char*, float> limits[] = {
        {"max_force", def.max_force},
        {"max_torque", def.max_torque},
        {"max_impulse", def.max_impulse},
        {"max_angular_impulse", def.max_angular_impulse}};
    for (const auto& [name, limit] : limits) {
        if (!std::isfinite(limit) || limit < 0) return Error{name, "must be finite and at least 0"};
    }
    return {};
}

ControlReport control::drive(const DirectDef& def, State<DirectDef>& state, World& world,
                             BodyId body, const Input& input, std::span<const Push> pushes) {
    const float dt = 1 / world.def().tick_rate;
    state.impulse_spent = std::max(state.impulse_spent - def.max_force * dt, 0.0f);
    state.angular_impulse_spent = std::max(state.angular_impulse_spent - def.max_torque * dt, 0.0f);
    if (pushes.empty() && input.force == Vec3{} && input.torque == Vec3{}) return {};

    const auto now = world.state(body);
    const auto mass = world.mass_properties(body);
    if (!now || !mass) return {};

    Demands demands(*now, *mass);
    demands.add({.vector = input.force, .frame = input.frame});
    demands.add({.vector = input.torque, .frame = input.frame, .torque = true});
    for (const Push& push : pushes) demands.add(push);

    ControlReport report;
    report.clamped = demands.forces.limit(def.max_force, def.max_torque);
    report.clamped |= demands.impulses.limit(
        std::max(def.max_impulse - state.impulse_spent, 0.0f),
        std::max(def.max_angular_impulse - state.angular_impulse_spent, 0.0f));
    state.impulse_spent += static_cast<float>(length(demands.impulses.linear));
    state.angular_impulse_spent += static_cast<float>(length(demands.impulses.angular));
    demands.forces.apply(world, body, ForceMode::force);
    demands.impulses.apply(world, body, ForceMode::impulse);
    return report;
}

}  // namespace fulcrum
