// A small scene as plain data, with what its construction promises of an exact simulation.
#pragma once

#include <string>
#include <vector>

#include <fulcrum/physics/world.hpp>

namespace fulcrum::search {

/// Stands for the world where a joint names a body.
inline constexpr int no_body = -1;

/// As in a scene file: anchors and axes are in the world frame, and the joint starts shut.
struct SceneJoint {
    JointKind kind;
    int a = no_body, b = 0;  ///< Places in `Scene::bodies`.
    DVec3 anchor{};
    Vec3 axis{1, 0, 0};
    Quat rotation{};  ///< Of a six-axis joint's frame, which has no use for `axis`.
    Vec3 span{};      ///< m, from a distance joint's or a pulley's anchor on `a` to that on `b`
};

/// These still hold when the last body is taken away, but not when any other is.
struct Promises {
    /// Normals of the planes in which each body stays its own mirror image, and stably so.
    std::vector<Vec3> mirrors;
    /// s, for which a small change to the start makes only a small change to the motion
    float repeatable_for = 0;
    /// All has stopped well before the run ends, or every body is damped.
    bool rests = false;
};

/// The changes that must make no difference to the outcome.
struct Variation {
    float turn = 0;  ///< rad, about the vertical
    DVec3 shift{};   ///< m
    int order_seed = 0;
    float mass_factor = 1;
};

struct Scene {
    WorldDef world;
    std::vector<BodyDef> bodies;  ///< The static ones come first.
    std::vector<SceneJoint> joints;
    int ticks = 0;
    float size = 1;         ///< m, of a typical body; tolerances scale with it
    float floor_reach = 0;  ///< m from the y axis, within which nothing can get round the floor
    Promises promises;
    Variation variation;

    [[nodiscard]] int body_count() const { return static_cast<int>(bodies.size()); }
    [[nodiscard]] int ticks_in(float seconds) const;
};

inline bool is_dynamic(const BodyDef& body) {
    return body.type == BodyType::dynamic;
}

/// Whether a joint's coordinate is a length or an angle.
enum class Motion : std::uint8_t { linear, angular };

/// Calls `visit(axis, motion, coordinate)` for each coordinate that the joint holds or drives.
/// `kind` may be const or not. `coordinate` is the axis's value in `state`.
template <class Kind, class Visit>
void for_each_axis(Kind& kind, const JointState& state, const Visit& visit) {
    const Vec3 angles = state.angles;
    SixAxisJoint locked;
    const auto visit_from = [&](auto& six, int first_linear, int first_angular) {
        for (int i = first_linear; i < 3; ++i)
            visit(six.linear[i], Motion::linear, state.travel[i]);
        for (int i = first_angular; i < 3; ++i) visit(six.angular[i], Motion::angular, angles[i]);
    };
    if (auto* ball = std::get_if<BallJoint>(&kind)) {
        visit(ball->twist, Motion::angular, angles.x);
        visit(ball->swing, Motion::angular, length(Vec3{0, angles.y, angles.z}));
        visit_from(locked, 0, 3);
    } else if (auto* hinge = std::get_if<HingeJoint>(&kind)) {
        visit(hinge->angle, Motion::angular, angles.x);
        visit_from(locked, 0, 1);
    } else if (auto* slider = std::get_if<SliderJoint>(&kind)) {
        visit(slider->travel, Motion::linear, state.travel.x);
        visit_from(locked, 1, 0);
    } else if (auto* distance = std::get_if<DistanceJoint>(&kind)) {
        visit(distance->length, Motion::linear, state.travel.x);
    } else if (auto* pulley = std::get_if<PulleyJoint>(&kind)) {
        visit(pulley->length, Motion::linear, state.travel.x);
    } else if (std::holds_alternative<GearJoint>(kind)) {
        visit(locked.angular[0], Motion::angular, angles.x);
    } else if (auto* six = std::get_if<SixAxisJoint>(&kind)) {
        visit_from(*six, 0, 0);
    } else {
        visit_from(locked, 0, 0);
    }
}

/// Its bodies and joints are in the scene's order.
World build_world(const Scene& scene);
/// Whether no two bodies that can collide start inside each other.
bool starts_apart(const Scene& scene);
/// m, from the shape's origin to beyond its farthest point
float bounding_radius(const Shape& shape);

/// Turns the whole scene about the origin, then shifts it. Gravity stays.
Scene transformed(Scene scene, const Pose& by);
/// Keeps the bodies that `order` lists, in that order, and the joints among them.
Scene with_bodies(Scene scene, const std::vector<int>& order);

/// The text of a scene file, with `note` as a comment on its first line.
std::string scene_file(const Scene& scene, const std::string& note);

}  // namespace fulcrum::search
