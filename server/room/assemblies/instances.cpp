// The bodies of one prefab, as a whole.
#include <algorithm>
#include <span>

#include <fulcrum/model/ragdoll.hpp>

#include "room/assemblies/consequences.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

template <class Id, class Defs, class Exists>
std::vector<Part<Id>> named_parts(const std::vector<Id>& ids, const Defs& defs, Exists exists) {
    std::vector<Part<Id>> parts;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (!exists(ids[i])) continue;
        parts.push_back({i < defs.size() ? defs[i].name : std::string_view(), ids[i]});
    }
    return parts;
}

std::optional<std::string_view> name_of_prefab(const Scene& scene, const Assembly& assembly) {
    for (const auto& [name, prefab] : scene.prefabs) {
        if (&prefab == &assembly) return name;
    }
    if (find_prefab(scene, ragdoll_prefab).value() == &assembly) return ragdoll_prefab;
    return {};
}

template <class Id>
std::vector<Id> slice_of(const std::vector<Id>& all, std::size_t first, std::size_t count) {
    const auto rest = std::span(all).subspan(std::min(first, all.size()));
    return {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::min(count, rest.size()))};
}

}  // namespace

const Assembly& prefab_of(const Room& room, const Instance& instance) {
    static const Assembly none;
    const Result<const Assembly*> prefab = find_prefab(room.scene(), instance.prefab);
    return prefab ? *prefab.value() : none;
}

void note_instances(Room& room, const Assembly& assembly, const Spawned& ids) {
    if (assembly.bodies.size() < 2 && assembly.joints.empty()) return;
    const auto name = name_of_prefab(room.scene(), assembly);
    if (!name) return note_placed_prefabs(room, assembly, ids);
    add_instance(room, {std::string(*name), ids});
}

void note_placed_prefabs(Room& room, const Assembly& assembly, const Spawned& ids) {
    for (const BodyId body : ids.bodies) Access::state(room).assemblies.leave_instance(body);
    for (const auto& [name, first_body, first_joint] : assembly.instances) {
        Instance instance{name};
        const Assembly& prefab = prefab_of(room, instance);
        instance.ids = {slice_of(ids.bodies, first_body, prefab.bodies.size()),
                        slice_of(ids.joints, first_joint, prefab.joints.size())};
        add_instance(room, std::move(instance));
    }
}

void add_instance(Room& room, Instance instance) {
    Access::state(room).assemblies.add(std::move(instance),
                                       [&](BodyId body) { return room.body(body) != nullptr; });
}

std::vector<Part<BodyId>> parts_of(const Room& room, BodyId body) {
    if (!room.body(body)) return {};
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return {{{}, body}};
    return named_parts(instance->ids.bodies, prefab_of(room, *instance).bodies,
                       [&](BodyId id) { return room.body(id) != nullptr; });
}

std::vector<Part<JointId>> joints_of_parts(const Room& room, BodyId body) {
    const Instance* instance = Access::state(room).assemblies.instance_of(body);
    if (!instance) return {};
    return named_parts(instance->ids.joints, prefab_of(room, *instance).joints,
                       [&](JointId id) { return room.world().joint_def(id).has_value(); });
}

Status remove_assembly(Room& room, BodyId body) {
    if (!room.body(body)) return Error{"body", "does not exist"};
    for (const auto& part : parts_of(room, body)) {
        if (room.body(part.id)) (void)room.apply(command::Remove{part.id});
    }
    return {};
}

}  // namespace fulcrum::room
