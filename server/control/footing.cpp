#include "control/footing.hpp"

#include <algorithm>

namespace fulcrum::control {
namespace {

constexpr float slack = 0.01f;      // m by which a height may be out
constexpr float toehold = 0.03f;    // m past an edge, where its top is looked for
constexpr float foresight = 0.06f;  // s before meeting a step, when the climb starts
/// A body lighter than this share of the character is kicked along, not climbed.
constexpr float least_step_mass = 0.5f;

}  // namespace

Footing::Footing(const CharacterDef& def, const World& world, BodyId id, const BodyDef& body,
                 Vec3 heading)
    : def_(def), world_(world), id_(id), body_(body) {
    const Aabb bounds = shape_bounds(body.shape, body.rotation);
    const Vec3 middle = (bounds.min + bounds.max) * 0.5f;
    feet_ = body.position + widen({middle.x, bounds.min.y, middle.z});
    radius_ = bounds.max.x - middle.x;
    least_normal_y_ = sin_cos(def.max_slope).cos - 1e-4f;

    std::vector<ContactPoint> points;
    const float reach = std::max(def.step_height + slack, 0.2f);
    world.collide(body.shape, {body.position, body.rotation}, reach, {body.filter.mask, {&id, 1}},
                  points);
    for (const ContactPoint& point : points) {
        const BodyDef other = world.body_def(point.b).value();
        if ((other.filter.mask & body.filter.layers) == 0) continue;
        Touch& touch = touches_.emplace_back();
        touch.body = Rigid(world, point.b, other);
        touch.normal = -point.normal;
        // A contact's point lies halfway across the gap.
        touch.point = point.point + widen(point.normal * (point.separation / 2));
        touch.gap = std::max(point.separation, 0.0f);
        touch.velocity = touch.body.velocity_at(touch.point);

        const bool bears = touch.body.inverse_mass * body.mass * least_step_mass <= 1;
        if (touch.normal.y >= least_normal_y_) {
            touch.kind = Touch::Kind::floor;
        } else if (bears && dot(heading, touch.normal) < -0.1f) {
            const std::optional<float> rise = step_rise(touch);
            if (rise) touch.kind = Touch::Kind::step;
            touch.rise = rise.value_or(0);
        }
    }
}

std::optional<float> Footing::step_rise(const Touch& touch) const {
    const float height = static_cast<float>(touch.point.y - feet_.y);
    const float ceiling = def_.step_height + slack;
    if (touch.normal.y < -0.1f || height <= 0 || height > ceiling) return std::nullopt;

    DVec3 above = touch.point - widen(normalize(level(touch.normal)) * toehold);
    above.y = feet_.y + ceiling;
    const auto top = feel(world_, {above, up * (height - ceiling - toehold)}, id_, body_.filter);
    if (!top || top->normal.y < least_normal_y_) return std::nullopt;
    return static_cast<float>(top->point.y - feet_.y);
}

std::optional<Support> Footing::support(Vec3 velocity) const {
    const float dt = 1 / world_.def().tick_rate;
    std::optional<Support> best;
    for (const Touch& touch : touches_) {
        if (touch.kind == Touch::Kind::wall) continue;
        // The gap is to close exactly:  gap + dt n . (velocity + climb up) = 0.
        const float closing = -dot(touch.normal, level(velocity - touch.velocity));
        float climb = (closing - touch.gap / dt) / std::max(touch.normal.y, 0.1f);
        if (touch.kind == Touch::Kind::step) {
            if (touch.gap > slack + closing * foresight) continue;
            // Rising early, as if on a ramp, keeps the stride that the edge would break.
            const float run = length(level(narrow(touch.point - feet_))) - radius_ / 2;
            climb = std::max(climb, touch.rise * closing / std::max(run, radius_ / 4));
        }
        if (!best || climb + touch.velocity.y > best->climb + best->touch->velocity.y) {
            best = Support{&touch, climb};
        }
    }
    return best;
}

bool Footing::has_floor_below(Vec3 travel) const {
    // On a slope, a round foot's lowest point is above the ground by up to r (1 / cos - 1).
    const float depth = radius_ / least_normal_y_ + def_.step_height + slack;
    const DVec3 ankle = feet_ + widen(level(travel) + up * radius_);
    const auto hit = feel(world_, {ankle, up * -depth}, id_, body_.filter);
    return hit && hit->normal.y >= least_normal_y_;
}

}  // namespace fulcrum::control
