#include <array>
#include <unordered_map>

#include <fulcrum/wire/values.hpp>

#include "client-sample/sdk/wasm/describe.hpp"

namespace fulcrum::web {
namespace {

/// A function that writes a list, or a map, by calling `write` for each item.
template <class Item, class Write>
auto each_of(ValueWriter& out, ValueWriter::Tag tag, const flatbuffers::Vector<const Item*>* items,
             Write write) {
    return [=, &out] {
        out.begin(tag, items ? items->size() : 0);
        wire::for_each(items, write);
    };
}

}  // namespace

void describe(ValueWriter& out, const fb::DebugData& data) {
    using wire::read;
    using enum ValueWriter::Tag;
    std::unordered_map<std::uint32_t, std::optional<Vec3>> targets;
    wire::for_each(data.spins(),
                   [&](const fb::DebugSpin& spin) { targets[spin.id()] = read(&spin.target()); });

    const auto bodies = each_of(out, map, data.bodies(), [&](const fb::DebugBody& body) {
        constexpr std::array tiers{"near", "middle", "far"};
        out.put(body.id());
        out.object("mass", body.mass(), "velocity", read(&body.velocity()), "angularVelocity",
                   read(&body.angular_velocity()), "targetAngularVelocity", targets[body.id()],
                   "centreOfMass", read(&body.centre_of_mass()), "moments", read(&body.moments()),
                   "principalAxes", read(&body.principal_axes()), "tier",
                   tiers[std::min<std::size_t>(body.tier(), tiers.size() - 1)]);
    });
    const auto contacts = each_of(out, list, data.contacts(), [&](const fb::DebugContact& contact) {
        out.object("point", read(&contact.point()), "normal", read(&contact.normal()), "force",
                   contact.force());
    });
    const auto joints = each_of(out, list, data.joints(), [&](const fb::DebugJoint& joint) {
        constexpr std::uint32_t the_world = 0xffffffff;
        constexpr std::array types{"ball",    "hinge", "slider", "fixed", "distance",
                                   "sixAxis", "gear",  "pulley", "other"};
        const auto type = std::min(static_cast<std::size_t>(joint.type()), types.size() - 1);
        out.object("type", types[type], "anchorA", read(&joint.anchor_a()), "anchorB",
                   read(&joint.anchor_b()), "axis", read(&joint.axis()), "a",
                   joint.a() == the_world ? std::nullopt : std::optional(joint.a()), "b",
                   joint.b());
    });
    out.object("tick", data.tick(), "stepMs", data.step_ms(), "bodyCount", data.body_count(),
               "awakeCount", data.awake_count(), "contactCount", data.contact_count(), "bodies",
               bodies, "contacts", contacts, "joints", joints);
}

}  // namespace fulcrum::web
