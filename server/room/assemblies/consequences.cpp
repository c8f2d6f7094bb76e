#include "room/assemblies/consequences.hpp"

#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

void prepare_teleport(Room& room, const command::Teleport& teleport) {
    if (!check_target(teleport.pose)) return;
    unseat(room, teleport.body);
    if (is_ragdolled(room, teleport.body)) {
        (void)move_other_parts(room, teleport.body, teleport.pose);
    }
}

void prepare_removal(Room& room, BodyId body) {
    unseat(room, body);
    for (const BodyId rider : riders_of(room, body)) throw_off(room, rider, false);
    if (!is_ragdolled(room, body)) return;
    for (const auto& part : parts_of(room, body)) {
        if (part.id != body) (void)room.apply(command::Remove{part.id});
    }
}

/// The vehicle was lent to the driver's last owner, and must not stay theirs.
void prepare_handover(Room& room, const command::SetOwner& handover) {
    const Ride* ride = ride_of(room, handover.body);
    if (!ride || ride->seat != driving_seat || !room.control(ride->vehicle)) return;
    const Player* next = room.player(handover.owner);
    const bool may_own = next ? next->identity.plays() : handover.owner == no_player;
    if (may_own && room.body(handover.body)->owner != handover.owner)
        throw_off(room, handover.body);
}

}  // namespace

void prepare_for(Room& room, const Command& command) {
    const Assemblies& all = Access::state(room).assemblies;
    if (all.riders.empty() && all.instances.empty()) return;
    if (const auto* teleport = std::get_if<command::Teleport>(&command)) {
        prepare_teleport(room, *teleport);
    } else if (const auto* removal = std::get_if<command::Remove>(&command)) {
        prepare_removal(room, removal->body);
    } else if (const auto* handover = std::get_if<command::SetOwner>(&command)) {
        prepare_handover(room, *handover);
    }
}

}  // namespace fulcrum::room
