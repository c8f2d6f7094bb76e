#include <fulcrum/scene/placing.hpp>

namespace fulcrum {

JointDef scene::placed(JointDef def, const Pose& pose) {
    if (auto* pulley = std::get_if<PulleyJoint>(&def.kind)) {
        for (DVec3* wheel : {&pulley->wheel_a, &pulley->wheel_b})
            *wheel = transformed(pose, Pose{*wheel}).position;
    }
    return def;
}

Result<JointDef> scene::placed(const SceneJoint& joint, const World& world, const Spawned& ids,
                               const Pose& pose) {
    if (joint.b >= ids.bodies.size()) return Error{"b", "names no body"};
    if (joint.a && *joint.a >= ids.bodies.size()) return Error{"a", "names no body"};
    JointDef def = placed(joint.def, pose);
    def.a = joint.a ? ids.bodies[*joint.a] : BodyId{};
    def.b = ids.bodies[joint.b];
    const Status framed =
        world.place_joint(def, transformed(pose, joint.frame_a), transformed(pose, joint.frame_b));
    if (!framed) return framed.error();
    return def;
}

namespace {

/// Puts the entry of `list` that was refused in front of the engine's error.
Error at_entry(const char* list, std::size_t index, const std::string& name, const Error& error) {
    std::string field = list + ('[' + std::to_string(index) + ']');
    if (!error.field.empty()) field += '.' + error.field;
    if (!name.empty()) field += " (\"" + name + "\")";
    return {field, error.cause};
}

/// On failure, `line` is that of the body or joint at fault, and `ids` holds what was made.
Status add(World& world, const Assembly& assembly, const Pose& pose, Spawned& ids,
           std::uint32_t& line) {
    ids.bodies.reserve(assembly.bodies.size());
    for (const SceneBody& body : assembly.bodies) {
        line = body.line;
        const Result<BodyId> id = world.create_body(scene::placed(body.def, pose));
        if (!id) return at_entry("bodies", ids.bodies.size(), body.name, id.error());
        ids.bodies.push_back(id.value());
    }
    for (const SceneJoint& joint : assembly.joints) {
        line = joint.line;
        const Result<JointDef> def = scene::placed(joint, world, ids, pose);
        const Result<JointId> id = def ? world.create_joint(def.value()) : def.error();
        if (!id) return at_entry("joints", ids.joints.size(), joint.name, id.error());
        ids.joints.push_back(id.value());
    }
    return {};
}

Error located(const Scene& scene, std::uint32_t line, const std::string& within,
              const Error& error) {
    std::string field = scene.origin;
    if (line != 0) field += ':' + std::to_string(line);
    return {field + ": " + within + error.field, error.cause};
}

/// Tries what will be spawned later, so that a fault shows at load and not in the middle of a
/// match.
Status check_templates(const Scene& scene) {
    if (!scene.player && scene.prefabs.empty()) return {};
    World scratch;
    if (scene.player) {
        const SceneBody& body = scene.player->body;
        const Result<BodyId> id = scratch.create_body(body.def);
        if (!id) return located(scene, body.line, "player.body.", id.error());
        for (const DVec3& point : scene.player->spawn_points) {
            const Status put = scratch.teleport(id.value(), {point});
            if (!put)
                return located(scene, body.line, "player.", {"spawn_points", put.error().cause});
        }
    }
    for (const auto& [name, prefab] : scene.prefabs) {
        Spawned ids;
        std::uint32_t line = 0;
        const Status added = add(scratch, prefab, {}, ids, line);
        if (!added) return located(scene, line, "prefabs." + name + '.', added.error());
    }
    return {};
}

}  // namespace

Result<Spawned> spawn(World& world, const Assembly& assembly, const Pose& pose) {
    Spawned ids;
    std::uint32_t line = 0;
    const Status added = add(world, assembly, pose, ids, line);
    if (added) return ids;
    for (const BodyId id : ids.bodies) world.destroy_body(id).value();
    return added.error();
}

Result<SceneWorld> build_world(const Scene& scene) {
    Result<World> world = World::create(scene.world);
    if (!world) return located(scene, 0, "", world.error());
    if (const Status checked = check_templates(scene); !checked) return checked.error();

    SceneWorld built{.world = std::move(world).value()};
    std::uint32_t line = 0;
    const Status added = add(built.world, scene.contents, {}, built.ids, line);
    if (!added) return located(scene, line, "", added.error());
    return built;
}

}  // namespace fulcrum
