#pragma once

#include "control/platform.hpp"

namespace fulcrum::control {

/// A body that a character or a car stands on for one tick, and the reactions that it is owed.
class Ground {
public:
    Ground(const World& world, const RigidBody& body, const RigidBody& rider);

    [[nodiscard]] const RigidBody& body() const { return body_; }
    [[nodiscard]] const Platform& platform() const { return platform_; }
    /// With all that it has been foreseen to gain.
    [[nodiscard]] Vec3 velocity_at(const DVec3& point) const;
    [[nodiscard]] Vec3 spin() const { return body_.spin + platform_.whole.spin; }
    /// The impulse that changes the rider's velocity by `change` relative to the ground.
    [[nodiscard]] Vec3 impulse_for(Vec3 change, const DVec3& point) const;

    /// Changes how it is expected to move, and owes it nothing.
    void predict_impulse(Vec3 impulse, const DVec3& point) {
        platform_.whole.apply_impulse(impulse, point);
    }
    /// Adds the velocity that gravity gives it in a part of the tick.
    void slide(float time) { platform_.whole.velocity += platform_.slide * time; }
    /// Moves it on by a part of the tick.
    void advance(float time);
    [[nodiscard]] bool has_moved() const { return moved_ != Vec3{} || turned_ != Quat{}; }
    /// Turns a ray of the present into one for the world, which is still at the start of the tick.
    [[nodiscard]] Ray to_start(const Ray& ray) const;
    [[nodiscard]] Vec3 from_start(Vec3 direction) const { return rotate(turned_, direction); }

    /// The reaction to legs or tyres. Ground that is held fast is given only a share.
    void push(Vec3 impulse, const DVec3& point, Timing timing);
    /// The reaction to a spring, which ground that is held fast is given in full.
    void press(Vec3 impulse, const DVec3& point, Timing timing, float duration);
    /// The reaction to standing against a torque.
    void twist(Vec3 torque) { on_platform_.torque += torque; }
    /// A force that balances a part of the rider's contact with it, and so moves nothing.
    void balance(Vec3 force, const DVec3& point);

    /// Wakes all that would take a reaction.
    void wake(World& world) const;
    /// Gives the world the reactions, and records the stance.
    void commit(World& world) const;

private:
    void owe(Vec3 impulse, Vec3 held, const DVec3& point, Timing timing);

    RigidBody body_;
    Platform platform_;
    BodyId rider_;
    float rider_mass_;
    DVec3 pivot_;  ///< The platform's centre at the start of the tick.
    Quat turned_{};
    Vec3 moved_{};
    Effort on_body_, on_platform_;
};

}  // namespace fulcrum::control
