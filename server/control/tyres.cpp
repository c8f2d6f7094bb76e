#include "control/tyres.hpp"

#include "control/steering.hpp"

namespace fulcrum::control {

// Projected Jacobi iteration. Each tyre corrects its load's share of the slip that it sees, so no
// wheel is favoured by its place in the list, and all reach their limits together.
void solve_tyres(std::span<Tyre> tyres, RigidBody& chassis, Vec3 velocity, float h) {
    constexpr int passes = 32;
    constexpr float settled = 1e-7f;  // m/s that a pass still changes
    // Side force over load, for each radian of slip. On curved ground no two wheels quite agree on
    // the way ahead, and tyres that could not yield would spend all their grip against each other.
    constexpr float cornering_stiffness = 60;

    float total_load = 0;
    for (const Tyre& tyre : tyres) total_load += tyre.load;
    if (total_load <= 0) return;

    struct Row {
        Vec3 swerve;                  ///< m/s that turning ground gains under the moving car
        float along = 0, across = 0;  ///< N for each m/s of slip
        float yield = 0;              ///< m/s of side slip for each N
        Vec3 change{};
    };
    std::array<Row, CarDef::max_wheels> rows{};
    for (std::size_t i = 0; i < tyres.size(); ++i) {
        const Tyre& tyre = tyres[i];
        const Ground& ground = *tyre.ground;
        const Vec3 travel = (velocity - ground.velocity_at(ground.body().centre)) * h;
        const Vec3 chord = travel + cross(ground.spin(), travel) * (h / 2);
        const float share = tyre.load / (total_load * h);
        const float across = share / tyre.inverse_mass_at(chassis, tyre.anchor, tyre.side);
        const float yield =
            tyre.load > 0 ? std::abs(tyre.speed) / (cornering_stiffness * tyre.load) : 0;
        rows[i] = {cross(ground.spin(), chord),
                   share / tyre.inverse_mass_at(chassis, tyre.anchor, tyre.forward),
                   across / (1 + across * yield), yield};
    }

    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t i = 0; i < tyres.size(); ++i) {
            Tyre& tyre = tyres[i];
            const Vec3 slip = tyre.slip(chassis, tyre.anchor) - rows[i].swerve;
            const Vec3 old = tyre.traction();
            const float excess = dot(slip, tyre.side) + tyre.across * rows[i].yield;
            tyre.across = capped(tyre.across - excess * rows[i].across, tyre.side_grip);
            // Steering has first call on the friction circle, as with anti-lock brakes.
            const float spare = std::sqrt(tyre.grip * tyre.grip - tyre.across * tyre.across);
            const float holding = tyre.along - tyre.drive - dot(slip, tyre.forward) * rows[i].along;
            tyre.along = capped(tyre.drive + capped(holding, tyre.brake), spare);
            rows[i].change = (tyre.traction() - old) * h;
        }
        float most = 0;
        for (std::size_t i = 0; i < tyres.size(); ++i) {
            tyres[i].exchange(chassis, rows[i].change, tyres[i].anchor);
            most = std::max(most, length_squared(rows[i].change / chassis.mass));
        }
        if (most < settled * settled) return;
    }
}

}  // namespace fulcrum::control
