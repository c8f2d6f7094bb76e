// The game's own messages, to and from players.
#include <fulcrum/wire/limits.hpp>

#include "room/match/step.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

void Room::receive(PlayerId sender, const CustomMessage& message) {
    if (!wire::check_size(message)) return count(Refusal::overflow);
    const auto is_here = [&] { return sender == no_player || player(sender); };
    for (RoomObserver* observer : state_->observers) {
        if (is_here()) observer->on_message_from(sender, message);
    }
    if (!state_->def.rules) return;
    if (sender == no_player) return state_->def.rules->on_message(*this, sender, message);
    room::take_message(*this, sender, message);
}

Status Room::send(const CustomMessage& message, PlayerId recipient) {
    if (recipient != no_player && !player(recipient)) return Error{"player", "is not in the room"};
    if (Status fits = wire::check_size(message); !fits) return fits;
    for (RoomObserver* observer : state_->observers) observer->on_message_to(recipient, message);
    return {};
}

}  // namespace fulcrum
