#include "client-sample/sdk/core/prediction/ropes.hpp"

#include <optional>
#include <variant>

namespace fulcrum::client {

std::vector<Rope> find_ropes(const DefinitionStore& definitions, const Replica& replica) {
    const auto anchor = [&](BodyId id, const Pose& frame) -> std::optional<DVec3> {
        if (id == BodyId{}) return frame.position;
        const ClientBody* body = replica.find(id);
        if (!body) return std::nullopt;
        return body->pose.position + widen(rotate(body->pose.rotation, narrow(frame.position)));
    };
    std::vector<Rope> ropes;
    for (const auto& [id, joint] : definitions.joints()) {
        const JointDef& def = joint.def;
        const auto* pulley = std::get_if<PulleyJoint>(&def.kind);
        if (!pulley && !std::holds_alternative<DistanceJoint>(def.kind)) continue;
        const std::optional<DVec3> a = anchor(def.a, def.frame_a), b = anchor(def.b, def.frame_b);
        if (!a || !b) continue;
        ropes.push_back(pulley ? Rope{*a, pulley->wheel_a, pulley->wheel_b, *b} : Rope{*a, *b});
    }
    return ropes;
}

}  // namespace fulcrum::client
