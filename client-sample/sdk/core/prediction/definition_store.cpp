#include "client-sample/sdk/core/prediction/definition_store.hpp"

#include <fulcrum/wire/definitions.hpp>

#include "client-sample/sdk/core/replica/footprint.hpp"

namespace fulcrum::client {

Status DefinitionStore::receive(const fb::Update& update) {
    Status status;
    wire::for_each(update.removals(), [&](const fb::Removal& in) { remove_body(in.id()); });
    wire::for_each(update.spawns(), [&](const fb::Spawn& in) {
        if (status && in.physics()) status = spawn(in);
    });
    wire::for_each(update.joints(), [&](const fb::Joint& in) {
        if (status) status = join(in);
    });
    return status;
}

Status DefinitionStore::spawn(const fb::Spawn& in) {
    Result<BodyDef> def = wire::read(*in.physics(), {});
    if (!def) return def.error();
    if (!(in.reach() >= 0)) return Error{"reach", "must not be negative"};
    def->position = wire::read(in.position());
    def->rotation = wire::read(in.rotation());
    // The client's world is small, and no one reads its events.
    def->tiering = Tiering::off;
    def->important = def->contact_events = false;

    const BodyId id = wire::read(in.body());
    if (!body(id)) remove_body(id.index);
    const bool is_static = def->type == BodyType::static_;
    ++revision_;
    if (statics_.erase(id.index) > 0 || is_static) statics_revision_ = revision_;
    movers_.erase(id.index);
    kinematics_.erase(id.index);
    if (def->type == BodyType::kinematic) kinematics_.insert(id.index);
    Body& held = is_static ? statics_[id.index] : movers_[id.index];
    held = {id, std::move(def).value(), in.reach(), revision_};
    return {};
}

Status DefinitionStore::join(const fb::Joint& in) {
    const JointId id{in.id(), in.generation()};
    remove_joint(id);
    if (!in.def()) return {};
    const Result<JointDef> def = wire::read(*in.def());
    if (!def) return def.error();
    if ((def->a != BodyId{} && !body(def->a)) || !body(def->b)) return {};
    joints_[id] = {def.value(), ++revision_};
    if (def->a != BodyId{}) by_body_.emplace(def->a, id);
    by_body_.emplace(def->b, id);
    return {};
}

void DefinitionStore::remove_body(std::uint32_t index) {
    const Body* gone = body(index);
    if (!gone) return;
    std::vector<JointId> joints;
    for_each_joint(gone->id, [&](JointId id, const Joint&) { joints.push_back(id); });
    for (const JointId id : joints) remove_joint(id);
    movers_.erase(index);
    kinematics_.erase(index);
    if (statics_.erase(index) > 0) statics_revision_ = ++revision_;
}

void DefinitionStore::remove_joint(JointId id) {
    const auto node = joints_.extract(id);
    if (!node) return;
    by_body_.erase({node.mapped().def.a, id});
    by_body_.erase({node.mapped().def.b, id});
}

std::size_t DefinitionStore::footprint() const {
    return footprint_of_nodes(movers_) + footprint_of_nodes(statics_) +
           footprint_of_nodes(kinematics_) + footprint_of_nodes(joints_) +
           footprint_of_nodes(by_body_);
}

const DefinitionStore::Body* DefinitionStore::body(std::uint32_t index) const {
    if (const auto found = movers_.find(index); found != movers_.end()) return &found->second;
    const auto found = statics_.find(index);
    return found == statics_.end() ? nullptr : &found->second;
}

const DefinitionStore::Body* DefinitionStore::body(BodyId id) const {
    const Body* found = body(id.index);
    return found && found->id == id ? found : nullptr;
}

}  // namespace fulcrum::client
