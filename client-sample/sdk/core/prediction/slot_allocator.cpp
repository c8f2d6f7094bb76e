#include "client-sample/sdk/core/prediction/slot_allocator.hpp"

#include <algorithm>
#include <set>

namespace fulcrum::client {

void SlotAllocator::reserve(const Neighbourhood& neighbourhood, Simulation& simulation) {
    World& world = simulation.world;
    std::set<std::uint32_t> newcomers;
    for (const Neighbourhood::Member& member : neighbourhood.members) {
        const auto is_it = [&](const SimulatedBody& body) { return body.id.index == member.index; };
        if (std::ranges::none_of(simulation.bodies, is_it)) newcomers.insert(member.index);
    }
    std::erase_if(placeholders_, [&](const auto& kept) {
        if (newcomers.erase(kept.first) > 0) return false;
        (void)world.destroy_body(kept.second);
        return true;
    });

    // SlotAllocator that have been freed come back in any order.
    std::set<BodyId> made;
    while (made.size() < newcomers.size()) {
        const BodyDef inert{.type = BodyType::static_, .shape = Sphere{1}, .filter = {0, 0}};
        made.insert(world.create_body(inert).value());
    }
    auto slot = made.begin();
    for (const std::uint32_t index : newcomers) placeholders_.emplace(index, *slot++);
}

Result<BodyId> SlotAllocator::fill(std::uint32_t index, const BodyDef& def, World& world) {
    // A new body takes the slot that was freed last.
    if (const auto kept = placeholders_.extract(index)) (void)world.destroy_body(kept.mapped());
    return world.create_body(def);
}

}  // namespace fulcrum::client
