#include "control/ground_probe.hpp"

#include <algorithm>

#include "control/crouch.hpp"
#include "control/steering.hpp"

namespace fulcrum::control {
namespace {

constexpr float slack = 0.01f;      // m by which a height may be out
constexpr float toehold = 0.03f;    // m past an edge, where its top is looked for
constexpr float foresight = 0.06f;  // s before meeting a step, when the climb starts
constexpr float sheer = 0.05f;      // A normal with less of an upward part meets a flat foot.
constexpr float max_travel = 2;     // m in a tick, beyond which the ground ahead is not looked at

/// The same whichever way the body faces.
float half_width(const BodyDef& body, const Vertical& vertical) {
    const Quat rotation = conjugate(vertical.frame()) * body.rotation;
    const Quat yaw{0, rotation.y, 0, rotation.w};
    const Quat tilt = dot(yaw, yaw) > 1e-6f ? conjugate(normalize(yaw)) * rotation : Quat{};
    const Aabb bounds = shape_bounds(body.shape, tilt);
    return std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) / 2;
}

/// Another character has no friction only because its controller has taken that away.
bool is_character(const BodyDef& body) {
    return body.type == BodyType::dynamic && body.friction == 0 &&
           body.friction_combine == Combine::multiply && body.lock_rotation.x &&
           body.lock_rotation.z;
}

bool has_round_foot(const Shape& shape) {
    return std::holds_alternative<Capsule>(shape) || std::holds_alternative<Sphere>(shape);
}

}  // namespace

GroundProbe::GroundProbe(const CharacterDef& def, const World& world, const RigidBody& self,
                         const BodyDef& body, const Vertical& vertical, Vec3 heading, float speed)
    : def_(def),
      world_(world),
      id_(self.id),
      body_(body),
      vertical_(vertical),
      dt_(1 / world.def().tick_rate) {
    const Aabb bounds = vertical.bounds(body.shape, body.rotation);
    const Vec3 middle = (bounds.min + bounds.max) * 0.5f;
    feet_ = body.position + widen(rotate(vertical.frame(), Vec3{middle.x, bounds.min.y, middle.z}));
    radius_ = half_width(body, vertical);
    // A round foot rolls over an edge. A flat one is stopped by a near miss, sinks within a tick,
    // and needs two whole ticks to rise in before the one that takes it there.
    is_flat_footed_ = !has_round_foot(foot_of(body.shape));
    const float sag = is_flat_footed_ ? length(world.gravity_on(id_)) * dt_ * dt_ / 2 : 0;
    clearance_ = is_flat_footed_ ? 1.5f * slack + sag : slack / 2;
    notice_ = dt_ + std::max(foresight, is_flat_footed_ ? 2 * dt_ : 0);
    least_upward_ = sin_cos(def.max_slope).cos - 1e-4f;

    std::vector<ContactPoint> points;
    const float ahead = std::min(speed * notice_, max_travel);
    const float below = def.step_height + slack + std::min(speed * dt_, max_travel);
    const float reach = std::max({ahead, below, 0.2f});
    world.collide(body.shape, {body.position, body.rotation}, reach, {body.filter.mask, {&id_, 1}},
                  points);
    for (const ContactPoint& point : points) {
        const BodyDef other = world.body_def(point.b).value();
        if ((other.filter.mask & body.filter.layers) == 0) continue;
        NearContact& touch = touches_.emplace_back(touch_at(point, other));
        if (touch.upward >= least_upward_) {
            touch.kind = NearContact::Kind::floor;
        } else if (is_firm(other, body) && dot(heading, touch.normal) < -0.1f) {
            const std::optional<float> rise = step_rise(touch);
            if (rise) touch.kind = NearContact::Kind::step;
            touch.rise = rise.value_or(0);
        }
    }
    // From the bottom of a pit, a gentle groove leads out.
    std::optional<NearContact> crevice = find_crevice(touches_, vertical, least_upward_, heading);
    if (!crevice && heading != Vec3{})
        crevice = find_crevice(touches_, vertical, least_upward_, {});
    if (crevice) touches_.push_back(*crevice);

    for (NearContact& touch : touches_) {
        if (touch.kind == NearContact::Kind::wall) continue;
        // To keep its place on turning ground, it is the centre that must go round with it.
        const DVec3 base = vertical.abreast(self.centre, touch.point);
        touch.velocity = vertical.level(touch.body.mean_velocity_at(base, dt_)) +
                         vertical.up() * vertical.of(touch.velocity);
        const bool is_step = touch.kind == NearContact::Kind::step;
        touch.belt = along_face(touch.belt, is_step ? vertical.up() : touch.normal);
    }
}

bool GroundProbe::is_cornered_on_slope() const {
    if (!is_flat_footed_ || std::holds_alternative<Cylinder>(foot_of(body_.shape))) return false;
    return std::ranges::any_of(touches_, [](const NearContact& touch) {
        return touch.kind == NearContact::Kind::floor && length(touch.out) > slack;
    });
}

float GroundProbe::riders_mass() const {
    const auto is_overhead = [&](const NearContact& touch) {
        return touch.upward < -sheer && touch.gap <= touching && touch.body.is_dynamic();
    };
    if (std::ranges::none_of(touches_, is_overhead)) return 0;
    float mass = 0;
    for (const auto [rider, ground] : world_.stances()) {
        const std::optional<BodyDef> def = ground == id_ ? world_.body_def(rider) : std::nullopt;
        if (def && is_character(*def)) mass += def->mass;
    }
    return mass;
}

NearContact GroundProbe::touch_at(const ContactPoint& point, const BodyDef& other) const {
    NearContact touch;
    touch.body = RigidBody(world_, point.b, other);
    touch.normal = -point.normal;
    touch.upward = vertical_.of(touch.normal);
    touch.out = vertical_.level(touch.normal);
    // A contact's point lies halfway across the gap.
    touch.point = point.point + widen(point.normal * (point.separation / 2));
    touch.gap = std::max(point.separation, 0.0f);
    touch.velocity = touch.body.mean_velocity_at(touch.point, dt_);
    touch.friction = is_character(other) ? Material{}.friction : point.material.friction;
    if (other.surface_velocity != Vec3{}) touch.belt = world_.surface_velocity(point.b);
    return touch;
}

std::optional<Hit> GroundProbe::floor_between(const DVec3& place, float from, float to) const {
    if (from <= to) return std::nullopt;
    const DVec3 above = vertical_.abreast(place, feet_) + widen(vertical_.up() * from);
    auto hit = feel(world_, {above, vertical_.up() * (to - from)}, id_, body_.filter);
    if (hit && vertical_.of(hit->normal) < least_upward_) hit.reset();
    return hit;
}

std::optional<float> GroundProbe::step_rise(const NearContact& touch) const {
    const float height = height_of(touch.point);
    if (touch.upward < -0.1f || height <= -def_.step_height) return std::nullopt;
    const Vec3 out = normalize(touch.out) * toehold;
    const auto floor_at = [&](Vec3 aside, float from, float to) -> std::optional<float> {
        const auto hit = floor_between(touch.point + widen(aside), from, to);
        // The foot of a slope may lie under another body's floor, which is not its top.
        if (!hit || (height <= 0 && hit->body != touch.body.id)) return std::nullopt;
        return height_of(hit->point);
    };
    const float step = def_.step_height + slack;
    if (const auto top = floor_at(-out, step, height - toehold)) return top;

    // A stair further on is measured from the one before it, which must be within the stride.
    if (touch.gap <= touching) return std::nullopt;
    const std::optional<float> tread = floor_at(out, step + touch.gap, slack);
    return tread ? floor_at(-out, *tread + step, std::max(*tread, height - toehold)) : std::nullopt;
}

bool GroundProbe::is_seam(const NearContact& touch) const {
    return touch.gap > slack / 10 && std::abs(height_of(touch.point)) < slack / 10;
}

std::optional<float> GroundProbe::ledge_ahead(Vec3 heading, float reach) const {
    for (const NearContact& touch : touches_) {
        if (touch.gap > 2 * touching || dot(heading, touch.out) > -0.3f) continue;
        const DVec3 beyond = touch.point - widen(normalize(touch.out) * toehold);
        const auto top = floor_between(beyond, reach + slack, height_of(touch.point) - toehold);
        if (top) return height_of(top->point);
    }
    return std::nullopt;
}

float GroundProbe::climb_to_meet(const NearContact& touch, Vec3 velocity) const {
    // The gap is to close exactly:  gap + dt n . (velocity + climb up) = 0.
    const float closing = -dot(touch.normal, vertical_.level(velocity - touch.velocity));
    return (closing - touch.gap / dt_) / std::max(touch.upward, 0.1f);
}

std::optional<float> GroundProbe::climb_for(const NearContact& touch, Vec3 velocity) const {
    float climb = climb_to_meet(touch, velocity);
    const Vec3 travel = vertical_.level(velocity - touch.velocity) * dt_;
    // The solver takes what it touches for a plane until the tick ends. An edge that is further
    // off need only be cleared.
    const bool is_near = touch.gap <= touching;
    if (touch.kind != NearContact::Kind::step) {
        const float closing = -dot(touch.normal, travel) / dt_;
        if (closing <= slack || touch.kind == NearContact::Kind::crevice) return climb;
        // A floor that rises to meet the feet is met gently, or the blow would break the stride.
        const float gentle = (closing - touch.gap / std::max(foresight, 1.5f * dt_)) / touch.upward;
        const float height = height_of(touch.point);
        if (gentle * dt_ <= std::max(height, 0.0f)) return gentle;
        // An edge or a crest falls away from its tangent.
        const float rest = floor_under(travel, gentle * dt_, gentle * dt_).value_or(height);
        if (std::abs(rest - climb * dt_) < slack / 10) return gentle;
        const float enough = std::min(gentle, std::max(height, rest) / dt_);
        return is_near ? std::max(climb, enough) : enough;
    }

    const float approach = -dot(normalize(touch.out), travel);
    // A flat foot also needs the room to gain a tall step's whole height at the legs' speed.
    const float room =
        is_flat_footed_ ? touch.rise * std::min(approach / dt_ / step_speed, 1.0f) : 0;
    if (touch.gap > slack + std::max(approach * notice_ / dt_, approach + room))
        return std::nullopt;
    if (!is_near || touch.upward < sheer)
        climb = std::min(climb, (touch.rise + clearance_ + slack / 2) / dt_);
    // Rising early, as if on a ramp, keeps the stride that the edge would break. A flat foot must
    // be over the top before it touches, and a round one can roll over it.
    const float distance = length(vertical_.level(narrow(touch.point - feet_)));
    const float run = touch.upward < sheer
                          ? std::max(touch.gap - touching - approach, slack)
                          : std::max(distance - (radius_ + approach) / 2, radius_ / 4);
    const float share = approach / std::max(run, approach);
    return std::max(climb, (touch.rise + clearance_) * share / dt_);
}

std::optional<Support> GroundProbe::support(Vec3 velocity) const {
    std::optional<Support> best;
    for (const NearContact& touch : touches_) {
        if (touch.kind == NearContact::Kind::wall) continue;
        const std::optional<float> climb = climb_for(touch, velocity);
        if (climb && (!best || *climb + vertical_.of(touch.velocity) >
                                   best->climb + vertical_.of(best->touch->velocity))) {
            best = Support{&touch, *climb};
        }
    }
    if (!best) return best;
    const Vec3 travel = vertical_.level(velocity - best->touch->velocity) * dt_;
    // A flat foot has no touch with an edge that it is just above, or with a stair behind another.
    if (best->touch->kind == NearContact::Kind::step && best->touch->upward < sheer) {
        const float enough = (floor_ahead(travel * 2.0f).value_or(0) + clearance_) / dt_;
        if (length(travel) > radius_ / 2) best->climb = std::max(best->climb, enough);
    }
    best->drop = best->climb;
    if (best->drop * dt_ < -slack / 4 && best->touch->gap > slack / 4) {
        const std::optional<float> ahead = floor_ahead(travel * 2.0f);
        const float sag = vertical_.of(world_.gravity_on(id_)) * dt_ / 2;
        if (ahead) {
            const bool is_stair = *ahead > height_of(best->touch->point) + slack;
            const float spare = is_stair && is_flat_footed_ ? clearance_ : 0;
            best->drop = std::max(best->drop, (*ahead + spare) / dt_ - sag);
        }
    }
    for (const NearContact& touch : touches_) {
        if (touch.kind != NearContact::Kind::wall || touch.upward < sheer) continue;
        const float meets = climb_to_meet(touch, velocity) + vertical_.of(touch.velocity);
        best->drop = std::max(best->drop, meets - vertical_.of(best->touch->velocity));
    }
    return best;
}

std::optional<float> GroundProbe::floor_under(Vec3 travel, float height, float drop) const {
    // On a slope, a round foot's lowest point is above the ground by r (1 / cos - 1).
    const float above = std::max(radius_, def_.step_height + slack);
    const float below = radius_ * (1 / least_upward_ - 1) + drop;
    const auto hit = floor_between(feet_ + widen(travel), height + above, height - below);
    if (!hit) return std::nullopt;
    return height_of(hit->point) + radius_ * (1 / vertical_.of(hit->normal) - 1);
}

std::optional<float> GroundProbe::floor_ahead(Vec3 travel) const {
    const float distance = length(travel);
    if (distance < slack / 10 || distance > max_travel) return std::nullopt;
    const int pieces = std::min(static_cast<int>(2 * distance / radius_) + 1, 8);
    const Vec3 way = travel / distance;
    std::optional<float> highest;
    const auto trace = [&](Vec3 toe) {
        std::optional<float> own;
        for (int i = 1; i <= pieces; ++i) {
            const float along = distance * static_cast<float>(i) / static_cast<float>(pieces);
            const float height = std::max(own.value_or(0), 0.0f);
            own = std::max(own,
                           floor_under(toe + way * (touching + along), height, def_.step_height));
        }
        highest = std::max(highest, own);
    };
    trace(way * radius_);
    // A box meets an edge that lies askew with a corner first.
    if (const auto* box = std::get_if<Box>(&foot_of(body_.shape))) {
        for (const float side : {1.0f, -1.0f}) {
            const Vec3 own = scale(box->half_extents, {side, 0, 1});
            const Vec3 corner = vertical_.level(rotate(body_.rotation, own));
            trace(dot(corner, way) > 0 ? corner : -corner);
        }
    }
    return highest;
}

bool GroundProbe::has_floor_below(Vec3 travel) const {
    const float step = def_.step_height + slack;
    travel = vertical_.level(travel);
    if (floor_under(travel, 0, step)) return true;
    // Going upstairs, a wide flat foot bears on its toes, far above the tread under its middle.
    if (is_flat_footed_ && floor_ahead(travel)) return true;

    // A long tick passes several stairs, and the feet are a tick late in following them down. So
    // the floor is traced from where they last bore on it.
    const float distance = length(travel);
    if (distance < slack || distance > max_travel) return false;
    const float behind = distance + radius_, span = behind + distance;
    const int pieces = std::min(static_cast<int>(2 * span / radius_) + 1, 16);
    std::optional<float> floor;
    float height = 0;
    for (int i = 0; i <= pieces; ++i) {
        const float along = span * static_cast<float>(i) / static_cast<float>(pieces) - behind;
        floor = floor_under(travel * (along / distance), height, i == 0 ? step + distance : step);
        height = floor.value_or(height);
    }
    return floor.has_value();
}

}  // namespace fulcrum::control
