#include <fulcrum/control/direct.hpp>

#include <algorithm>

namespace fulcrum {
namespace {

/// Sums are in doubles, in which no finite float from a player can overflow.
using DQuat = Quaternion<double>;

DQuat widen(Quat q) {
    return {q.x, q.y, q.z, q.w};
}

/// Forces and torques, or impulses and angular impulses, in the world frame.
struct Wrench {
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

class RequestedForces {
public:
    RequestedForces(const BodyState& state, const MassProperties& mass)
        : position_(state.position), rotation_(widen(state.rotation)), mass_(mass) {}

    void add(const Push& push) {
        const bool at_once =
            push.mode == ForceMode::impulse || push.mode == ForceMode::velocity_change;
        const bool per_mass =
            push.mode == ForceMode::acceleration || push.mode == ForceMode::velocity_change;
        Wrench& wrench = at_once ? impulses : forces;
        DVec3 v = fulcrum::widen(push.vector);
        if (push.frame == Frame::body) v = rotate(rotation_, v);

        if (push.torque) {
            wrench.angular += per_mass ? times_inertia(v) : v;
            return;
        }
        if (per_mass) v *= mass_.mass;
        wrench.linear += v;
        if (push.point) wrench.leverage += cross(arm(*push.point, push.frame), v);
    }

    Wrench forces, impulses;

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

ControlReport DirectDef::step(State& state, const ControlTick& tick) const {
    const auto& [world, body, input, pushes] = tick;
    const float dt = 1 / world.def().tick_rate;
    state.impulse_spent = std::max(state.impulse_spent - max_force * dt, 0.0f);
    state.angular_impulse_spent = std::max(state.angular_impulse_spent - max_torque * dt, 0.0f);
    if (pushes.empty() && input.force == Vec3{} && input.torque == Vec3{}) return {};

    const auto now = world.state(body);
    const auto mass = world.mass_properties(body);
    if (!now || !mass) return {};

    RequestedForces requested(*now, *mass);
    requested.add({.vector = input.force, .frame = input.frame});
    requested.add({.vector = input.torque, .frame = input.frame, .torque = true});
    for (const Push& push : pushes) requested.add(push);

    ControlReport report;
    report.clamped = requested.forces.limit(max_force, max_torque);
    report.clamped |=
        requested.impulses.limit(std::max(max_impulse - state.impulse_spent, 0.0f),
                                 std::max(max_angular_impulse - state.angular_impulse_spent, 0.0f));
    state.impulse_spent += static_cast<float>(length(requested.impulses.linear));
    state.angular_impulse_spent += static_cast<float>(length(requested.impulses.angular));
    requested.forces.apply(world, body, ForceMode::force);
    requested.impulses.apply(world, body, ForceMode::impulse);
    return report;
}

}  // namespace fulcrum
