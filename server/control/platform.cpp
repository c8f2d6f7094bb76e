#include "control/platform.hpp"

#include <algorithm>

namespace fulcrum::control {
namespace {

constexpr std::size_t max_members = 32;  // Bounds the cost on a heap.
constexpr float firm_friction = 0.2f;    // From this coefficient on, a contact holds fast.
constexpr float least_bearing = 0.5f;    // A contact bears within 60 degrees of the vertical.
constexpr float contact_gap = 0.01f;     // m
constexpr int least_footprint = 3;       // A body that rests on fewer points can roll.
constexpr float askew = 0.05f;           // rad by which a rail or an axle may be off true

/// The only way in which a joint to the world lets its body move.
struct JointAxisToWorld {
    bool turns = false;
    DVec3 anchor{};
    Vec3 axis{};
};

/// Spreads from the ground along all that would drag a body with it, until something holds fast.
class PlatformSearch {
public:
    PlatformSearch(const World& world, const RigidBody& ground, BodyId rider)
        : world_(world),
          rider_(rider),
          members_{ground},
          gravity_(world.gravity_at(ground.centre)) {
        if (length_squared(gravity_) > 0) up_ = -normalize(gravity_);
        for (std::size_t i = 0; i < members_.size() && hold_ < 1; ++i) {
            const BodyId id = members_[i].id;
            follow_contacts(id);
            if (hold_ < 1) follow_stances(id);
            if (hold_ < 1) follow_joints(id);
        }
    }

    [[nodiscard]] Platform result() const {
        if (hold_ >= 1 || (guide_ && bearing_ != Vec3{})) return {};
        Platform platform{.members = members_, .whole = combined(), .freedom = identity};
        RigidBody& whole = platform.whole;
        for (const RigidBody& member : members_) {
            if (!guide_ || !guide_->turns)
                platform.velocity += member.velocity * (member.mass / whole.mass);
        }
        platform.afloat = !guide_ && bearing_ == Vec3{};
        if (platform.afloat) return platform;

        // What is borne can only slide over its support, and turn about the normal.
        const Vec3 normal = guide_ ? up_ : normalize(bearing_);
        const Vec3 tangent = perpendicular(normal);
        whole.inverse_mass = without(whole.inverse_mass, normal);
        whole.inverse_inertia =
            without(without(whole.inverse_inertia, tangent), cross(normal, tangent));
        if (guide_ && guide_->turns) {
            whole.inverse_mass = {};
        } else if (guide_) {
            whole.inverse_mass = without(whole.inverse_mass, cross(normal, guide_->axis));
            whole.inverse_inertia = {};
        }
        whole.inverse_mass = whole.inverse_mass * (1 - hold_);
        whole.inverse_inertia = whole.inverse_inertia * (1 - hold_);
        platform.freedom = without(identity, normal) * (1 - hold_);
        if (hold_ == 0) platform.slide = whole.inverse_mass * gravity_ * whole.mass;
        return platform;
    }

private:
    /// False if the body is not dynamic.
    bool join(BodyId id) {
        if (id == rider_ || std::ranges::find(members_, id, &RigidBody::id) != members_.end()) {
            return true;
        }
        const std::optional<BodyDef> def = world_.body_def(id);
        if (!def || def->type != BodyType::dynamic) return false;
        if (members_.size() < max_members) members_.emplace_back(world_, id, *def);
        return true;
    }

    void follow_contacts(BodyId id) {
        points_.clear();
        world_.contacts(id, points_);
        std::erase_if(points_, [&](const ContactPoint& point) {
            return point.b == rider_ || point.separation > contact_gap ||
                   std::abs(dot(point.normal, up_)) < least_bearing;
        });
        const auto is_below = [&](const ContactPoint& point) { return dot(point.normal, up_) < 0; };
        const bool stands = std::ranges::count_if(points_, is_below) >= least_footprint;
        for (const ContactPoint& point : points_) {
            const float grip = world_.friction_between(id, point.b) / firm_friction;
            if (!is_below(point)) {
                const auto footprint = std::ranges::count(points_, point.b, &ContactPoint::b);
                if (grip >= 1 && footprint >= least_footprint) join(point.b);
            } else if (world_.body_def(point.b)->type != BodyType::dynamic) {
                bearing_ -= point.normal;
                if (stands) hold_ = std::max(hold_, grip * grip);
            } else if (grip >= 1) {
                join(point.b);
            } else if (!is_riding(id)) {
                bearing_ -= point.normal;
            }
        }
    }

    [[nodiscard]] bool is_riding(BodyId id) const {
        const auto stances = world_.stances();
        return std::ranges::find(stances, id, &Stance::rider) != stances.end();
    }

    void follow_stances(BodyId id) {
        for (const auto [rider, ground] : world_.stances()) {
            if (ground == id) join(rider);
            if (rider == id && !join(ground)) hold_ = 1;
        }
    }

    void follow_joints(BodyId id) {
        for (const JointDef& joint : world_.joints_of(id)) {
            if (join(joint.a == id ? joint.b : joint.a)) continue;
            const std::optional<JointAxisToWorld> guide = guide_of(joint);
            if (guide_ || !guide) hold_ = 1;
            guide_ = guide;
        }
    }

    /// A level rail or an upright axle, with no motor. Any other joint is taken to hold fast.
    [[nodiscard]] std::optional<JointAxisToWorld> guide_of(const JointDef& joint) const {
        const auto* hinge = std::get_if<HingeJoint>(&joint.kind);
        const auto* slider = std::get_if<SliderJoint>(&joint.kind);
        if (!hinge && !slider) return std::nullopt;
        const JointAxis& way = hinge ? hinge->angle : slider->travel;
        if (way.motor.max_force > 0 || way.limits.min == way.limits.max) return std::nullopt;

        const BodyState body = world_.state(joint.b).value();
        const Vec3 axis = rotate(body.rotation * joint.frame_b.rotation, Vec3{1, 0, 0});
        if ((hinge ? length(cross(axis, up_)) : std::abs(dot(axis, up_))) > askew) {
            return std::nullopt;
        }
        const Vec3 arm = rotate(body.rotation, narrow(joint.frame_b.position));
        return JointAxisToWorld{hinge != nullptr, body.position + widen(arm), axis};
    }

    /// The members as one rigid body, with the locks of the one that is stood on.
    [[nodiscard]] RigidBody combined() const {
        RigidBody whole;
        const DVec3 origin = members_[0].centre;
        for (const RigidBody& member : members_) {
            whole.mass += member.mass;
            whole.centre += (member.centre - origin) * double{member.mass};
        }
        whole.centre = origin + whole.centre / double{whole.mass};
        if (guide_ && guide_->turns) whole.centre = guide_->anchor;
        for (const RigidBody& member : members_) {
            // The parallel axis theorem:  I + m (r . r - r r^T).
            const Vec3 r = narrow(member.centre - whole.centre);
            const Mat3 offset = identity * dot(r, r) + Mat3{r * -r.x, r * -r.y, r * -r.z};
            whole.inertia = whole.inertia + member.inertia + offset * member.mass;
        }
        const BodyDef ground = world_.body_def(members_[0].id).value();
        whole.inverse_mass = without(identity * (1 / whole.mass), ground.lock_position);
        whole.inverse_inertia = without(inverse(whole.inertia), ground.lock_rotation);
        return whole;
    }

    const World& world_;
    BodyId rider_;
    std::vector<RigidBody> members_;
    std::vector<ContactPoint> points_;
    Vec3 gravity_;
    Vec3 up_{0, 1, 0};
    Vec3 bearing_{};  ///< The sum of the normals on which the members rest.
    float hold_ = 0;  ///< The share of a level push that friction or a joint takes.
    std::optional<JointAxisToWorld> guide_;
};

}  // namespace

Platform find_platform(const World& world, const RigidBody& ground, BodyId rider) {
    return ground.is_dynamic() ? PlatformSearch(world, ground, rider).result() : Platform{};
}

}  // namespace fulcrum::control
