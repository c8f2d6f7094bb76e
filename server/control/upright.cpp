#include "control/upright.hpp"

namespace fulcrum::control {

void stand_up(World& world, BodyId body) {
    const std::optional<BodyState> state = world.state(body);
    if (!state) return;
    // x^2 + z^2 is sin^2 of half the tilt, and (0, y, 0, w) is the turn about the vertical.
    constexpr float negligible = 1e-8f;
    const Quat q = state->rotation;
    if (q.x * q.x + q.z * q.z < negligible) return;
    const BodyDef def = world.body_def(body).value();
    if (def.type != BodyType::dynamic) return;

    const bool has_heading = q.y * q.y + q.w * q.w > negligible;
    const Quat upright = has_heading ? normalize(Quat{0, q.y, 0, q.w}) : Quat{};
    const float rise = shape_bounds(def.shape, q).min.y - shape_bounds(def.shape, upright).min.y;
    (void)world.teleport(body, {def.position + DVec3{0, rise, 0}, upright});
}

}  // namespace fulcrum::control
