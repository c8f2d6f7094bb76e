// Who is told of which bodies. Replication acts on it.
#include <algorithm>
#include <utility>

#include <fulcrum/room/assemblies.hpp>

#include "room/gate/properties.hpp"
#include "room/limits.hpp"
#include "room/match/lifecycle.hpp"
#include "room/state/state.hpp"

namespace fulcrum {
namespace {

using Rule = VisibilityRules::Rule;

Status check_team(const std::string& team) {
    if (team.size() <= room::max_team_name_bytes) return {};
    return Error{"team",
                 "must have at most " + std::to_string(room::max_team_name_bytes) + " bytes"};
}

Status check_audience(const Room& room, const Audience& audience) {
    if (const auto* player = std::get_if<PlayerId>(&audience); player && !room.player(*player)) {
        return Error{"player", "is not in the room"};
    }
    const auto* team = std::get_if<std::string>(&audience);
    if (team && team->empty()) return Error{"team", "must not be empty"};
    return team ? check_team(*team) : Status{};
}

/// Of a character that is a ragdoll. They have no owner, but the character's is to see them.
void set_for_limbs(Room& room, BodyId character, std::optional<Visibility> visibility,
                   const Audience& audience) {
    const PlayerId owner = room.body(character)->owner;
    for (const auto& limb : room::parts_of(room, character)) {
        if (limb.id == character) continue;
        if (audience != Audience(owner)) (void)room.set_visibility(limb.id, visibility, audience);
        if (owner != no_player) (void)room.set_visibility(limb.id, Visibility::always, owner);
    }
}

/// They are told of the body only while they may see it.
void retell_spectators(Room& room, BodyId body, const Audience& audience) {
    const auto retell = [&](const Player* player) {
        if (player && player->spectated == body) room::resume_spectating(room, player->id);
    };
    if (const auto* one = std::get_if<PlayerId>(&audience)) return retell(room.player(*one));
    for (const auto& [id, player] : room.players()) retell(&player);
}

/// An owner sees their body whatever its rules say, so a new one changes who sees it and its limbs.
void review_new_owner(Room& room, BodyId body, PlayerId old_owner) {
    const std::shared_ptr<const VisibilityRules> rules = room.visibility_rules(body);
    const PlayerId owner = room.body(body)->owner;
    if (owner == old_owner) return;
    if (room::is_ragdolled(room, body)) {
        for (const auto& limb : room::parts_of(room, body)) {
            if (limb.id == body || !room.visibility_rules(limb.id)) continue;
            // Each of these is refused for no player.
            (void)room.set_visibility(limb.id, Visibility::always, owner);
            (void)room.set_visibility(limb.id, rules ? rules->find(old_owner) : std::nullopt,
                                      old_owner);
        }
    }
    if (!rules) return;
    for (const PlayerId player : {old_owner, owner}) retell_spectators(room, body, player);
}

}  // namespace

void Room::review_who_sees(const Command& command, PlayerId old_owner) {
    if (const auto* removal = std::get_if<command::Remove>(&command)) {
        room::stop_watching(*this, removal->body);
    } else if (const auto* handover = std::get_if<command::SetOwner>(&command)) {
        review_new_owner(*this, handover->body, old_owner);
    }
}

std::optional<Visibility> VisibilityRules::find(const Audience& audience) const {
    const auto found = std::ranges::lower_bound(rules, audience, {}, &Rule::first);
    if (found == rules.end() || found->first != audience) return {};
    return found->second;
}

std::optional<Visibility> VisibilityRules::for_player(const Player& player) const {
    if (const auto own = find(player.id)) return own;
    if (const auto teams = player.team.empty() ? std::nullopt : find(player.team)) return teams;
    return find({});
}

Status Room::set_visibility(BodyId body, std::optional<Visibility> visibility,
                            const Audience& audience) {
    if (!this->body(body)) return Error{"body", "does not exist"};
    if (Status known = check_audience(*this, audience); !known) return known;
    const std::shared_ptr<const VisibilityRules> old = visibility_rules(body);
    if (visibility == (old ? old->find(audience) : std::nullopt)) return {};

    VisibilityRules next = old ? *old : VisibilityRules{};
    // Ids are not used again, so the rules of players who have left would only pile up.
    const bool prunes = next.rules.size() > 2 * players().size();
    std::erase_if(next.rules, [&](const Rule& rule) {
        const auto* id = std::get_if<PlayerId>(&rule.first);
        return rule.first == audience || (prunes && id && !player(*id));
    });
    if (visibility) {
        next.rules.emplace(std::ranges::lower_bound(next.rules, audience, {}, &Rule::first),
                           audience, *visibility);
    }
    const auto teams =
        std::ranges::lower_bound(next.rules, Audience(std::string()), {}, &Rule::first);
    if (static_cast<std::size_t>(next.rules.end() - teams) > room::max_teams_per_body) {
        return Error{"team", "is one too many: a body's visibility may name " +
                                 std::to_string(room::max_teams_per_body)};
    }

    state_->visibility.erase(body);
    if (!next.rules.empty())
        state_->visibility[body] = std::make_shared<VisibilityRules>(std::move(next));
    for (RoomObserver* observer : state_->observers) observer->on_visibility_changed(body);
    retell_spectators(*this, body, audience);
    if (room::is_ragdolled(*this, body)) set_for_limbs(*this, body, visibility, audience);
    return {};
}

Status Room::set_team(PlayerId id, std::string team) {
    Player* member = room::find_in(state_->players, id);
    if (!member) return Error{"player", "is not in the room"};
    if (Status fits = check_team(team); !fits) return fits;
    if (team == member->team) return {};
    const std::string old_team = std::exchange(member->team, std::move(team));
    room::announce_new_team(*state_, *member, old_team);
    if (visibility_rules(member->spectated)) room::resume_spectating(*this, id);
    return {};
}

Status Room::set_interest(PlayerId id, const PlayerInterest& interest) {
    Player* watcher = room::find_in(state_->players, id);
    if (!watcher) return Error{"player", "is not in the room"};
    if (Status valid = validate(interest); !valid) return valid;
    if (const auto* followed = std::get_if<BodyId>(&interest.focus); followed && !body(*followed)) {
        return Error{"focus", "does not exist"};
    }
    watcher->interest = interest;
    return {};
}

Status validate(const PlayerInterest& interest) {
    if (interest.radius && !(*interest.radius > 0)) return Error{"radius", "must be positive"};
    const auto* point = std::get_if<DVec3>(&interest.focus);
    if (point && !is_finite(*point)) return Error{"focus", "must be finite"};
    return {};
}

std::shared_ptr<const VisibilityRules> Room::visibility_rules(BodyId body) const {
    const auto* rules = room::find_in(state_->visibility, body);
    return rules ? *rules : nullptr;
}

Visibility Room::visibility(BodyId body, const Player& player) const {
    const BodyInfo* info = this->body(body);
    if (!info) return Visibility::hidden;
    if (info->owner == player.id) return Visibility::always;
    const Visibility usual = info->always_relevant ? Visibility::always : Visibility::nearby;
    const auto* rules = room::find_in(state_->visibility, body);
    return rules ? (*rules)->for_player(player).value_or(usual) : usual;
}

}  // namespace fulcrum
