#include "scene.hpp"

#include <algorithm>

#include "tolerances.hpp"

namespace fulcrum::search {
namespace {

Quaternion<double> exact_unit(Quat q) {
    return normalize(Quaternion<double>{q.x, q.y, q.z, q.w});
}

/// Rounds as the scene loader does, so that a written scene repeats even a chaotic run.
Quat as_loaded(Quat q) {
    const Quaternion<double> unit = exact_unit(q);
    const Vec3 v = narrow(unit.vector());
    return {v.x, v.y, v.z, static_cast<float>(unit.w)};
}

}  // namespace

int Scene::ticks_in(float seconds) const {
    return static_cast<int>(std::ceil(seconds * world.tick_rate));
}

World build_world(const Scene& scene) {
    World world = World::create(scene.world).value();
    for (BodyDef body : scene.bodies) {
        body.rotation = as_loaded(body.rotation);
        world.create_body(body).value();
    }
    const std::vector<BodyId> ids = world.bodies();
    for (const SceneJoint& joint : scene.joints) {
        JointDef def{joint.kind, joint.a == no_body ? BodyId{} : ids[joint.a], ids[joint.b]};
        Pose frame = joint_frame(joint.anchor, narrow(normalize(widen(joint.axis))));
        if (std::holds_alternative<FixedJoint>(joint.kind)) frame.rotation = {};
        if (std::holds_alternative<SixAxisJoint>(joint.kind)) {
            frame.rotation = as_loaded(joint.rotation);
        }
        if (std::holds_alternative<DistanceJoint>(joint.kind)) frame.rotation = {};
        world.place_joint(def, frame, {frame.position + widen(joint.span), frame.rotation}).value();
        world.create_joint(def).value();
    }
    return world;
}

bool starts_apart(const Scene& scene) {
    const World world = build_world(scene);
    const std::vector<BodyId> ids = world.bodies();
    std::vector<ContactPoint> points;
    for (int i = 0; i < scene.body_count(); ++i) {
        const BodyDef& body = scene.bodies[i];
        if (!is_dynamic(body)) continue;
        std::vector<BodyId> ignored{ids[i]};
        for (const SceneJoint& joint : scene.joints) {
            if (joint.a == i) ignored.push_back(ids[joint.b]);
            if (joint.b == i && joint.a != no_body) ignored.push_back(ids[joint.a]);
        }
        world.collide(body.shape, {body.position, body.rotation}, 0, {.ignore = ignored}, points);
    }
    return std::ranges::all_of(points, [&](const ContactPoint& point) {
        return point.separation > -tolerance::start_overlap * scene.size;
    });
}

float bounding_radius(const Shape& shape) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return sphere->radius;
    const Aabb box = shape_bounds(shape);
    Vec3 corner;
    for (int i = 0; i < 3; ++i) corner[i] = std::max(-box.min[i], box.max[i]);
    return length(corner);
}

Scene transformed(Scene scene, const Pose& by) {
    const Quat turn = by.rotation;
    const Quaternion<double> exact = exact_unit(turn);
    for (BodyDef& body : scene.bodies) {
        body.position = by.position + rotate(exact, body.position);
        body.rotation = turn * body.rotation;
        body.velocity = rotate(turn, body.velocity);
        body.angular_velocity = rotate(turn, body.angular_velocity);
    }
    for (SceneJoint& joint : scene.joints) {
        joint.anchor = by.position + rotate(exact, joint.anchor);
        joint.axis = rotate(turn, joint.axis);
        joint.rotation = turn * joint.rotation;
        joint.span = rotate(turn, joint.span);
        if (auto* pulley = std::get_if<PulleyJoint>(&joint.kind)) {
            pulley->wheel_a = by.position + rotate(exact, pulley->wheel_a);
            pulley->wheel_b = by.position + rotate(exact, pulley->wheel_b);
        }
    }
    for (Vec3& normal : scene.promises.mirrors) normal = rotate(turn, normal);
    return scene;
}

Scene with_bodies(Scene scene, const std::vector<int>& order) {
    std::vector<BodyDef> bodies;
    std::vector<std::optional<int>> places(scene.bodies.size());
    for (const int body : order) {
        places[body] = static_cast<int>(bodies.size());
        bodies.push_back(scene.bodies[body]);
    }
    std::erase_if(scene.joints, [&](const SceneJoint& joint) {
        return !places[joint.b] || (joint.a != no_body && !places[joint.a]);
    });
    for (SceneJoint& joint : scene.joints) {
        if (joint.a != no_body) joint.a = *places[joint.a];
        joint.b = *places[joint.b];
    }
    scene.bodies = std::move(bodies);
    return scene;
}

}  // namespace fulcrum::search
