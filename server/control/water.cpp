#include "control/water.hpp"

#include "control/steering.hpp"

namespace fulcrum::control {
namespace {

// Depths, as shares of its height. It floats between the two at which swimming starts and ends.
constexpr float wading_depth = 0.8f, floating_depth = 0.75f, least_swimming_depth = 0.7f;
constexpr float footing_depth = 0.78f;   // That of a floor on which a swimmer stands again.
constexpr float least_submerged = 0.4f;  // Of its volume.
constexpr float floating_speed = 1;      // m/s at which a diver who does nothing comes up

}  // namespace

Water::Water(const FluidSample& fluid, const Vertical& vertical, const BodyDef& body,
             const DVec3& centre)
    : vertical_(vertical), flow_(fluid.flow), surrounds_(fluid.submerged >= least_submerged) {
    const Aabb bounds = shape_bounds(standing(body).shape);
    height_ = bounds.max.y - bounds.min.y;
    depth_ = fluid.depth + vertical.of(centre - body.position) - bounds.min.y;
}

float Water::wading() const {
    return std::clamp(depth_ / (wading_depth * height_), 0.0f, 1.0f);
}

bool Water::bears(bool swam, std::optional<float> floor) const {
    if (swam && floor && depth_ + *floor < footing_depth * height_) return false;
    return surrounds_ && depth_ >= (swam ? least_swimming_depth : wading_depth) * height_;
}

Vec3 Water::stroke(const Input& input) const {
    const float rises = (input.buttons & button::jump) != 0 ? 1 : 0;
    const float dives = (input.buttons & button::crouch) != 0 ? 1 : 0;
    return capped(stick_of(input) + vertical_.up() * (rises - dives), 1);
}

Vec3 Water::course(const CharacterDef& def, const Input& input) const {
    const Vec3 way = stroke(input), velocity = flow_ + way * def.swim_speed;
    const float rise = vertical_.of(velocity) + floating_speed * (1 - std::abs(vertical_.of(way)));
    // With four times the velocity's time constant, the approach is critically damped.
    const float surfacing = (depth_ - floating_depth * height_) / (4 * response);
    return vertical_.level(velocity) + vertical_.up() * std::min(rise, surfacing);
}

}  // namespace fulcrum::control
