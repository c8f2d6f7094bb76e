#pragma once

#include <list>

#include "control/tyres.hpp"

namespace fulcrum::control {

/// A car's rays and springs, through the sub-steps of one tick.
class Suspension {
public:
    /// `body` and `chassis` are as at the start of the tick.
    Suspension(const CarDef& def, const World& world, const BodyDef& body,
               const RigidBody& chassis);

    /// How many the springs need in a tick.
    [[nodiscard]] int sub_steps(float dt) const;
    /// Begins a sub-step of length `h`. Gives the wheels that are on the ground, with their loads.
    std::span<Tyre> cast_wheels(const RigidBody& chassis, Quat rotation, float h);
    /// Applies the springs, and then the bump stops, to `chassis` and to the ground.
    void apply_springs(RigidBody& chassis, float h);

    /// All that a wheel has met in this tick.
    [[nodiscard]] std::list<Ground>& grounds() { return grounds_; }

private:
    Ground& ground_for(BodyId id);
    /// `ground` is a guess at what the ray will hit, and becomes what it did hit.
    std::optional<Hit> cast(const Ray& ray, Ground*& ground);

    const CarDef& def_;
    const World& world_;
    const BodyDef& body_;
    RigidBody start_;
    Vec3 origin_;        ///< Of the shape, from the centre of mass, in the body frame.
    float elapsed_ = 0;  ///< s
    std::list<Ground> grounds_;
    std::array<Ground*, CarDef::max_wheels> under_{};  ///< What each wheel last met.
    std::array<Tyre, CarDef::max_wheels> tyres_;
    std::size_t count_ = 0;
};

}  // namespace fulcrum::control
