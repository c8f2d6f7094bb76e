// The game's own messages, to and from players.
#include <algorithm>

#include <fulcrum/wire/limits.hpp>

#include "room/match/step.hpp"
#include "room/state/state.hpp"

namespace fulcrum {

void Room::receive(PlayerId sender, const CustomMessage& message, std::uint64_t number) {
    if (Player* from = room::find_in(state_->players, sender)) {
        if (room::is_leaving(*state_, sender) || (number != 0 && number <= from->last_message))
            return;
        from->last_message = std::max(from->last_message, number);
    }
    if (!wire::check_size(message)) return count(Refusal::overflow);
    const auto is_here = [&] { return sender == no_player || player(sender); };
    for (RoomObserver* observer : state_->observers) {
        if (is_here()) observer->on_message_from(sender, message);
    }
    if (!state_->def.rules) return;
    if (sender == no_player) return state_->def.rules->on_message(*this, sender, message);
    room::take_message(*this, sender, message);
}

std::uint64_t Room::last_handled_message(PlayerId sender) const {
    const std::uint64_t taken = state_->players.at(sender).last_message;
    return taken - std::min<std::uint64_t>(taken, state_->seats.at(sender).inbox.messages().size());
}

Status Room::send(const CustomMessage& message, PlayerId recipient) {
    if (recipient != no_player && !player(recipient)) return Error{"player", "is not in the room"};
    if (Status fits = wire::check_size(message); !fits) return fits;
    for (RoomObserver* observer : state_->observers) observer->on_message_to(recipient, message);
    return {};
}

}  // namespace fulcrum
