// Players coming and going.
#include <algorithm>
#include <utility>

#include "room/assemblies/consequences.hpp"
#include "room/gate/properties.hpp"
#include "room/match/lifecycle.hpp"
#include "room/state/state.hpp"

namespace fulcrum {
namespace {

using room::find_in;
using room::State;

/// The first of those that the fewest present players were given.
std::size_t choose_spawn_point(const State& state, std::size_t points) {
    std::vector<unsigned> uses(points);
    for (const auto& [id, player] : state.players) {
        if (player.identity.plays()) ++uses[state.seats.at(id).spawn_point];
    }
    return static_cast<std::size_t>(std::min_element(uses.begin(), uses.end()) - uses.begin());
}

/// `point`, or if another player's body is there, the nearest free place on a level grid round it.
DVec3 free_place(const State& state, PlayerId who, const BodyDef& body, const DVec3& point) {
    std::vector<DVec3> taken;
    for (const auto& [id, player] : state.players) {
        if (id == who || player.bodies.empty()) continue;
        taken.push_back(state.world.state(player.bodies[0])->position);
    }
    const Aabb bounds = shape_bounds(body.shape, body.rotation);
    const DVec3 size = widen(bounds.max - bounds.min);
    const auto is_free = [&](const DVec3& place) {
        return std::none_of(taken.begin(), taken.end(), [&](const DVec3& other) {
            const DVec3 d = other - place;
            return std::abs(d.x) < size.x && std::abs(d.y) < size.y && std::abs(d.z) < size.z;
        });
    };

    // Each body blocks at most four places, so the search ends.
    constexpr double spacing = 1.25;
    for (int ring = 0;; ++ring) {
        for (int x = -ring; x <= ring; ++x) {
            for (int z = -ring; z <= ring; z += std::abs(x) == ring ? 1 : 2 * ring) {
                const DVec3 place = point + DVec3{x * size.x, 0, z * size.z} * spacing;
                if (is_free(place)) return place;
            }
        }
    }
}

command::Spawn body_for(const State& state, const PlayerDef& def, PlayerId player) {
    command::Spawn spawn{def.body, player, def.controller};
    BodyDef& body = spawn.body.def;
    if (!def.spawn_points.empty()) {
        body.position = def.spawn_points[state.seats.at(player).spawn_point];
    }
    if (const std::optional<Pose> point = room::level_spawn_point(state, player)) {
        body.position = point->position;
        body.rotation = point->rotation * body.rotation;
    }
    body.position = free_place(state, player, body, body.position);
    body.important = true;
    return spawn;
}

/// A bot gives way to a person.
Status make_seat_free(Room& room, const Identity& identity) {
    const auto is_full = [&] {
        return std::ranges::count_if(room.players(), [&](const auto& other) {
                   return other.second.identity.plays() == identity.plays();
               }) >= room.scene().max_players;
    };
    if (identity.plays() && !identity.bot) {
        if (match_state(room).locked) return Error{"", "the room is locked"};
        if (is_full()) room::free_bots_seat(room);
    }
    if (!is_full()) return {};
    return Error{"",
                 "the room is full: max_players is " + std::to_string(room.scene().max_players)};
}

}  // namespace

Result<PlayerId> Room::join(const Identity& identity) {
    State& state = *state_;
    const Player* known = identity.bot ? nullptr : find_player(identity.subject);
    if (known && known->identity.plays() == identity.plays()) {
        Player& player = state.players.at(known->id);
        room::Seat& seat = state.seats.at(known->id);
        player.identity = identity;
        const bool replaced = std::exchange(player.connected, true);
        seat.inputs.restart();
        seat.views = {};
        player.receipt = seat.inputs.receipt();
        player.last_buttons_tick = seat.inputs.heard_before();
        const PlayerId id = player.id;
        for (RoomObserver* observer : state.observers) {
            if (const Player* back = this->player(id)) observer->on_reconnect(*back, replaced);
        }
        room::resume_spectating(*this, id);
        if (const Player* back = this->player(id); back && state.def.rules) {
            state.def.rules->on_reconnect(*this, *back, replaced);
        }
        return id;
    }

    if (const Status free = make_seat_free(*this, identity); !free) return free.error();
    if (known) known = find_player(identity.subject);  // A hook may have run.
    room::Seat seat{room::InputBuffer(state.world.def().tick_rate)};
    if (known) {
        // One who turns from watching to playing, or back, takes their waiting messages along.
        seat.inbox = std::exchange(state.seats.at(known->id).inbox, {});
        leave(known->id);
    }

    const std::optional<PlayerDef>& def = scene().player;
    const PlayerId id = ++state.last_player;
    if (def && !def->spawn_points.empty()) {
        seat.spawn_point = choose_spawn_point(state, def->spawn_points.size());
    }
    state.seats.emplace(id, std::move(seat));
    state.players.emplace(id, Player{id, identity});
    // If the world has no room for it, the refusal is counted and the player can still watch.
    if (def && identity.plays()) (void)apply(body_for(state, *def, id));

    for (RoomObserver* observer : state.observers) {
        if (const Player* joined = player(id)) observer->on_join(*joined);
    }
    if (state.def.rules && player(id)) state.def.rules->on_join(*this, *player(id));
    return id;
}

Result<BodyId> Room::respawn(PlayerId id, std::optional<DVec3> position,
                             std::optional<Quat> rotation) {
    if (!player(id)) return Error{"player", "is not in the room"};
    if (!scene().player) return Error{"", "the scene has no `player`"};
    if (player(id)->identity.plays()) (void)spectate(*this, id, {});
    command::Spawn spawn = body_for(*state_, *scene().player, id);
    BodyDef& def = spawn.body.def;
    def.position = position.value_or(def.position);
    def.rotation = rotation.value_or(def.rotation);
    const BodyId body = room::own_body(*state_, id);
    if (body == BodyId{}) {
        const Result<Made> made = apply(spawn);
        return made ? Result<BodyId>(made->body) : made.error();
    }
    const Pose pose{def.position, def.rotation};
    Status ready = room::stand_at(*this, body, pose);
    if (ready) ready = room::move_joined_parts(*this, body, pose);
    if (!ready) return ready.error();
    const Result<Made> moved = apply(command::Teleport{body, pose});
    if (!moved) return moved.error();
    if (const Control* own = control(body); own && own->report.status.stunned) {
        (void)apply(command::Stun{body, 0});
    }
    (void)apply(command::SetVelocity{body, def.velocity, def.angular_velocity});
    return body;
}

Status Room::give(BodyId body, PlayerId owner) {
    const Result<Made> lent = apply(command::SetOwner{body, owner});
    if (!lent) return lent.error();
    if (BodyInfo* info = state_->find(body)) info->made_for = owner;
    return {};
}

void Room::disconnect(PlayerId id) {
    Player* player = find_in(state_->players, id);
    if (!player || !player->connected || player->identity.bot) return;
    room::Seat& seat = state_->seats.at(id);
    player->connected = false;
    seat.inputs.restart();
    const double grace = double{scene().reconnect_grace} * world().def().tick_rate;
    seat.expires = tick() + static_cast<std::uint64_t>(std::clamp(grace, 0.0, 1e12));
}

void Room::leave(PlayerId id) {
    room::Seat* seat = find_in(state_->seats, id);
    if (!seat || seat->in_on_leave) return;
    Player& player = state_->players.at(id);
    // Handed over all at once, they would spend more than the player's allowance.
    if (!seat->inbox.messages().empty() && state_->def.rules && state_->def.rules->is_running()) {
        disconnect(id);
        seat->expires = 0;
        return;
    }
    seat->in_on_leave = true;
    if (state_->def.rules) state_->def.rules->on_leave(*this, player);
    for (RoomObserver* observer : state_->observers) observer->on_leave(player);
    for (const BodyId body : std::vector(player.bodies)) room::throw_off(*this, body);
    while (!player.bodies.empty()) {
        const BodyId body = player.bodies.back();
        const bool stays =
            scene().leavers_bodies == LeaversBodies::keep || this->body(body)->made_for != id;
        apply(stays ? Command(command::SetOwner{body}) : command::Remove{body}).value();
    }
    room::erase_properties(*state_, id);
    state_->players.erase(id);
    state_->seats.erase(id);
}

void Room::kick(PlayerId id, std::string_view reason) {
    const Player* kicked = player(id);
    if (!kicked) return;
    if (kicked->identity.token_id != 0) state_->revoked_tokens.insert(kicked->identity.token_id);
    for (RoomObserver* observer : state_->observers) {
        if (const Player* still = player(id)) observer->on_kick(*still, reason);
    }
    if (room::Seat* seat = find_in(state_->seats, id)) seat->inbox = {};
    leave(id);
}

void Room::dismiss_players() {
    state_->is_dismissing = true;
    // Only those who are here now, since `on_leave` may fill each seat with a bot.
    std::vector<PlayerId> present;
    for (auto& [id, seat] : state_->seats) {
        seat.inbox = {};
        present.push_back(id);
    }
    for (const PlayerId id : present) leave(id);
}

bool Room::is_dismissing() const {
    return state_->is_dismissing;
}

bool Room::is_revoked(std::uint64_t token_id) const {
    return state_->revoked_tokens.contains(token_id);
}

const std::map<PlayerId, Player>& Room::players() const {
    return state_->players;
}

const Player* Room::player(PlayerId id) const {
    return find_in(state_->players, id);
}

const Player* Room::find_player(std::string_view subject) const {
    for (const auto& [id, player] : state_->players) {
        if (player.identity.subject == subject && !player.identity.bot) return &player;
    }
    return nullptr;
}

}  // namespace fulcrum
