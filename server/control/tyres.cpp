#include "control/tyres.hpp"

#include <fulcrum/control/car.hpp>

#include "control/intent.hpp"

namespace fulcrum::control {

// Projected Jacobi iteration. Each tyre corrects its load's share of the slip that it sees, so no
// wheel is favoured by its place in the list, and all reach their limits together.
void find_grip(std::span<Tyre> tyres, Rigid chassis, float dt) {
    constexpr int passes = 24;

    float total_load = 0;
    for (const Tyre& tyre : tyres) total_load += tyre.load;
    if (total_load <= 0) return;

    struct Row {
        Vec3 ground_velocity;
        float along = 0, across = 0;  ///< N for each m/s of slip
    };
    std::array<Row, CarDef::max_wheels> rows{};
    for (std::size_t i = 0; i < tyres.size(); ++i) {
        const Tyre& tyre = tyres[i];
        const float share = tyre.load / (total_load * dt);
        rows[i] = {tyre.ground.velocity_at(tyre.patch),
                   share / chassis.mobility(tyre.anchor, tyre.forward),
                   share / chassis.mobility(tyre.anchor, tyre.side)};
    }

    for (int pass = 0; pass < passes; ++pass) {
        const Rigid before = chassis;
        for (std::size_t i = 0; i < tyres.size(); ++i) {
            Tyre& tyre = tyres[i];
            const Vec3 slip = before.velocity_at(tyre.anchor) - rows[i].ground_velocity;
            const Vec3 old = tyre.traction();
            tyre.across =
                capped(tyre.across - dot(slip, tyre.side) * rows[i].across, tyre.side_grip);
            // Steering has first call on the friction circle, as with anti-lock brakes.
            const float spare = std::sqrt(tyre.grip * tyre.grip - tyre.across * tyre.across);
            const float holding = tyre.along - tyre.drive - dot(slip, tyre.forward) * rows[i].along;
            tyre.along = capped(tyre.drive + capped(holding, tyre.brake), spare);
            chassis.take_impulse((tyre.traction() - old) * dt, tyre.anchor);
        }
    }
}

}  // namespace fulcrum::control
