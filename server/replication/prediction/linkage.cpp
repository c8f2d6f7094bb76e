#include "replication/prediction/linkage.hpp"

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

void Linkage::on_command(const AppliedCommand& applied) {
    const Command& given = applied.command;
    if (std::holds_alternative<command::AddJoint>(given)) {
        add(applied.made.joint);
        note_change(applied.made.joint);
    } else if (const auto* redefine = std::get_if<command::RedefineJoint>(&given)) {
        note_change(redefine->joint);
    } else if (const auto* undo = std::get_if<command::RemoveJoint>(&given)) {
        note_change(undo->joint);
        remove(undo->joint);
    } else if (const auto* destroy = std::get_if<command::Remove>(&given)) {
        std::vector<JointId> joints;
        for_each_link(destroy->body, [&](const Link& link) { joints.push_back(link.joint); });
        for (const JointId joint : joints) remove(joint);
    }
}

void Linkage::add(JointId joint) {
    // An earlier observer may have removed it again.
    const std::optional<JointDef> def = world_.joint_def(joint);
    if (!def) return;
    links_[joint] = {joint, def->a, def->b};
    if (def->a != BodyId{}) by_body_.emplace(def->a, joint);
    by_body_.emplace(def->b, joint);
}

void Linkage::remove(JointId joint) {
    const auto node = links_.extract(joint);
    if (!node) return;
    by_body_.erase({node.mapped().a, joint});
    by_body_.erase({node.mapped().b, joint});
}

void Linkage::note_change(JointId joint) {
    const auto found = links_.find(joint);
    if (found != links_.end()) changed_.push_back(found->second);
}

}  // namespace fulcrum::replication
