// The impulse between two bodies that meet at an instant, at one point or at several.
#pragma once

#include <span>

#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// One side. As it starts, nothing moves it.
struct ImpactBody {
    DVec3 velocity, spin;
    DVec3 inverse_mass;  ///< Along each world axis.
    Matrix3<double> inverse_inertia{};
};

struct ImpactPoint {
    DVec3 normal;        ///< From a to b.
    DVec3 arm_a, arm_b;  ///< m, from each centre of mass
    double friction = 0, restitution = 0;
    double push = 0;         ///< Along the normal, on b.
    DVec3 friction_impulse;  ///< Across it.
};

/// How fast the bodies close at the point where they close fastest; 0 if they close at none.
double closing_speed(std::span<const ImpactPoint> points, const ImpactBody& a, const ImpactBody& b);

/// Changes both velocities by equal and opposite impulses, and returns their sum along the normals.
/// A bounce pays `energy_owed`, which may be negative. Beyond that, kinetic energy never rises.
double resolve_impact(std::span<ImpactPoint> points, ImpactBody& a, ImpactBody& b,
                      double energy_owed = 0);

}  // namespace fulcrum::physics
