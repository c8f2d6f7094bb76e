// Prefabs that a scene places.
#include <fulcrum/scene/placing.hpp>

#include "scene/format/format.hpp"

namespace fulcrum::scene {
namespace {

void add_instance(Value value, const Scene& scene, Assembly& assembly, Context& context) {
    Fields fields(value);
    const Value prefab_name = fields.require("prefab");
    std::string name;
    Pose pose;
    fields.read("name", name, as_text);
    fields.read("position", pose.position, as_point);
    fields.read("rotation", pose.rotation, as_rotation);
    fields.finish();
    const Result<const Assembly*> found = find_prefab(scene, prefab_name.text());
    if (!found) prefab_name.refuse(found.error().cause);
    const Assembly& prefab = *found.value();

    const auto first = static_cast<std::uint32_t>(assembly.bodies.size());
    if (prefab.bodies.size() > 1 || !prefab.joints.empty()) {
        assembly.instances.push_back(
            {as_text(prefab_name), first, static_cast<std::uint32_t>(assembly.joints.size())});
    }
    const auto full_name = [&](const std::string& part) {
        return name.empty() || part.empty() ? std::string() : name + '.' + part;
    };
    for (SceneBody body : prefab.bodies) {
        body.name = assembly.bodies.size() == first ? name : full_name(body.name);
        body.def = placed(std::move(body.def), pose);
        body.line = value.line();
        context.count_bodies(value, 1, body.name.size() + body.extras.size());
        assembly.bodies.push_back(std::move(body));
    }
    // Prefabs within prefabs multiply these too, so their memory counts as text does.
    for (const Marker& marker : prefab.markers) {
        context.count_bytes(
            value, sizeof marker + name.size() + marker.name.size() + marker.extras.size());
    }
    for (SceneJoint joint : prefab.joints) {
        context.count_bytes(value, sizeof joint + name.size() + joint.name.size());
        joint.name = full_name(joint.name);
        if (joint.a) *joint.a += first;
        joint.b += first;
        joint.def = placed(joint.def, pose);
        joint.frame_a = transformed(pose, joint.frame_a);
        joint.frame_b = transformed(pose, joint.frame_b);
        joint.line = value.line();
        assembly.joints.push_back(std::move(joint));
    }
    for (const Marker& marker : prefab.markers) {
        assembly.markers.push_back({name.empty() ? marker.name : full_name(marker.name),
                                    transformed(pose, marker.pose), marker.extras});
    }
}

}  // namespace

void add_instances(Value list, const Scene& scene, Assembly& assembly, Context& context) {
    for (const Value instance : list.items()) add_instance(instance, scene, assembly, context);
}

}  // namespace fulcrum::scene
