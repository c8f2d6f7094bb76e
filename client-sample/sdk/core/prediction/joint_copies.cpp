#include "client-sample/sdk/core/prediction/joint_copies.hpp"

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {

bool JointCopies::update(Simulation& simulation) {
    World& world = simulation.world;
    bool changed = false;
    const auto add = [&](JointId id, const DefinitionStore::Joint& definition) {
        const std::optional<BodyId> a = local_id(simulation, definition.def.a);
        const std::optional<BodyId> b = local_id(simulation, definition.def.b);
        if (!a || !b || (joints_.size() == max_simulated_joints && !joints_.contains(id))) return;
        LocalCopy<JointId>& copy = joints_[id];
        copy.wanted = true;
        // It may have broken here and not at the server, or gone with a body that was made anew.
        const std::optional<JointDef> held = world.joint_def(copy.local);
        if (held && copy.revision == definition.revision) return;
        JointDef def = definition.def;
        def.a = *a, def.b = *b;
        copy.revision = definition.revision;
        changed = true;
        if (held && world.redefine_joint(copy.local, def)) return;
        (void)world.destroy_joint(copy.local);
        const Result<JointId> made = world.create_joint(def);
        copy.local = made ? made.value() : JointId{};
    };
    for (const SimulatedBody& body : simulation.bodies) definitions_.for_each_joint(body.id, add);
    return destroy_unwanted(joints_, [&](JointId id) { return world.destroy_joint(id); }) ||
           changed;
}

std::optional<BodyId> JointCopies::local_id(const Simulation& simulation, BodyId id) const {
    if (id == BodyId{}) return id;
    const SimulatedBody* body = simulation.find(id);
    return body ? body->local : statics_.local_id(id);
}

}  // namespace fulcrum::client
