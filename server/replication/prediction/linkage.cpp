#include "replication/prediction/linkage.hpp"

#include <fulcrum/base/visit.hpp>

namespace fulcrum::replication {

Linkage::Linkage(const World& world) : world_(world) {
    for (const JointId joint : world.joints()) add(joint);
}

void Linkage::after_step() {
    for (const JointBreakEvent& event : world_.events().joint_breaks) {
        note_change(event.joint);
        remove(event.joint);
    }
}

void Linkage::on_effect(const Effect& effect) {
    visit_cases(
        effect,
        [&](const effect::JointAdded& e) {
            add(e.joint);
            note_change(e.joint);
        },
        [&](const effect::JointRedefined& e) { note_change(e.joint); },
        [&](const effect::JointRemoved& e) {
            note_change(e.joint);
            remove(e.joint);
        },
        [&](const effect::BodyRemoved& e) {
            std::vector<JointId> joints;
            for_each_edge(e.body, [&](const Edge& edge) { joints.push_back(edge.joint); });
            for (const JointId joint : joints) remove(joint);
        },
        Ignore<effect::BodyAdded, effect::BodyRedefined, effect::ControllerChanged, effect::Pushed,
               effect::Blasted, effect::KinematicMoved, Teleported, OwnerChanged,
               effect::Announced>());
}

void Linkage::add(JointId joint) {
    const std::optional<JointDef> def = world_.joint_def(joint);
    edges_[joint] = {joint, def->a, def->b};
    if (def->a != BodyId{}) by_body_.emplace(def->a, joint);
    by_body_.emplace(def->b, joint);
}

void Linkage::remove(JointId joint) {
    const auto node = edges_.extract(joint);
    if (!node) return;
    by_body_.erase({node.mapped().a, joint});
    by_body_.erase({node.mapped().b, joint});
}

void Linkage::note_change(JointId joint) {
    const auto found = edges_.find(joint);
    if (found != edges_.end()) changed_.push_back(found->second);
}

}  // namespace fulcrum::replication
