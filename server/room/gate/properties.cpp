#include "room/gate/properties.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/document.hpp>

#include "room/limits.hpp"

namespace fulcrum::room {
namespace {

using Readers = std::vector<PlayerId>;  ///< In order.

/// A player as far as audiences go. No one has the id `no_player`.
struct Membership {
    PlayerId id = no_player;
    std::string_view team;
};

Membership membership_of(const State& state, PlayerId id) {
    const Player* player = find_in(state.players, id);
    return player ? Membership{id, player->team} : Membership{};
}

Membership owner_of(const State& state, const PropertyHolder& holder) {
    if (const auto* player = std::get_if<PlayerId>(&holder)) return membership_of(state, *player);
    const BodyId body = std::get<BodyId>(holder);
    return body == BodyId{} ? Membership{} : membership_of(state, state.bodies[body.index].owner);
}

bool may_read(const PropertyAudience& audience, Membership owner, Membership reader) {
    if (audience.scope == PropertyScope::all) return true;
    if (audience.scope == PropertyScope::named_team) return reader.team == audience.team;
    return reader.id == owner.id || (audience.scope == PropertyScope::team && !owner.team.empty() &&
                                     reader.team == owner.team);
}

Readers readers_of(const State& state, const PropertyAudience& audience, Membership owner) {
    if (audience.scope == PropertyScope::owner) {
        return owner.id == no_player ? Readers{} : Readers{owner.id};
    }
    Readers readers;
    for (const auto& [id, player] : state.players) {
        if (may_read(audience, owner, {id, player.team})) readers.push_back(id);
    }
    return readers;
}

Readers without(const Readers& these, const Readers& those) {
    Readers rest;
    std::ranges::set_difference(these, those, std::back_inserter(rest));
    return rest;
}

void tell(State& state, const PropertyHolder& holder, const std::string& key,
          const std::string& value, std::optional<Readers> readers) {
    const auto* player = std::get_if<PlayerId>(&holder);
    state.publish(
        effect::Announced{player ? Happening(PlayerPropertyChanged{*player, key, value})
                                 : Happening(PropertyChanged{std::get<BodyId>(holder), key, value}),
                          std::move(readers)});
}

void tell_gains_and_losses(State& state, const PropertyHolder& holder,
                           const PrivateProperty& property, const Readers& before,
                           const Readers& after) {
    if (Readers lost = without(before, after); !lost.empty()) {
        tell(state, holder, property.key, {}, std::move(lost));
    }
    if (Readers gained = without(after, before); !gained.empty()) {
        tell(state, holder, property.key, property.value, std::move(gained));
    }
}

/// Settles an `unchanged` scope.
Status resolve_scope(std::span<const PrivateProperty> held, PrivateProperty& wanted) {
    PropertyScope& scope = wanted.audience.scope;
    if (scope != PropertyScope::unchanged) return {};
    const auto old = std::ranges::find(held, wanted.key, &PrivateProperty::key);
    scope = old == held.end() ? PropertyScope::all : old->audience.scope;
    if (scope != PropertyScope::named_team) return {};
    // Removing it without naming a team takes it from them all.
    scope = PropertyScope::all;
    if (wanted.value.empty()) return {};
    return Error{"audience", "must be given, since " + in_quotes(wanted.key) +
                                 " has a value for the team " + in_quotes(old->audience.team)};
}

bool replaces(const PrivateProperty& wanted, const PrivateProperty& old) {
    const bool are_for_teams = wanted.audience.scope == PropertyScope::named_team &&
                               old.audience.scope == PropertyScope::named_team;
    return old.key == wanted.key && (!are_for_teams || old.audience == wanted.audience);
}

/// Writes the value out again, since the reader forgives what a client's would not.
Status check_value_fits(const Properties& shown, std::span<const PrivateProperty> held,
                        PrivateProperty& wanted) {
    Result<std::string> json =
        as_result([&] { return json::Value(json::parse_json(wanted.value, "value"), 0).dump(); });
    if (!json) return json.error();
    std::size_t count = 1, bytes = wanted.key.size() + std::max(wanted.value.size(), json->size());
    const auto add = [&](const std::string& key, const std::string& value) {
        ++count;
        bytes += key.size() + value.size();
    };
    for (const auto& [key, value] : shown) {
        if (key != wanted.key) add(key, value);
    }
    for (const PrivateProperty& other : held) {
        if (!replaces(wanted, other)) add(other.key, other.value);
    }
    if (count > max_properties || bytes > max_property_bytes) {
        return Error{"", "the room, one body or one player may have at most " +
                             std::to_string(max_properties) + " properties, of " +
                             std::to_string(max_property_bytes) + " bytes in all"};
    }
    wanted.value = std::move(json).value();
    return {};
}

std::span<const PrivateProperty> private_of(const State& state, const PropertyHolder& holder) {
    const auto* found = find_in(state.private_properties, holder);
    return found ? *found : std::span<const PrivateProperty>();
}

/// Whether the key has that value already, for the same audience.
bool is_held(const State& state, const PropertyHolder& holder, const PrivateProperty& wanted) {
    if (wanted.audience.scope != PropertyScope::all) {
        return std::ranges::any_of(private_of(state, holder), [&](const PrivateProperty& old) {
            return old.key == wanted.key && old.value == wanted.value &&
                   old.audience == wanted.audience;
        });
    }
    const Properties* shown = find_in(state.properties, holder);
    const std::string* value = shown ? find_in(*shown, wanted.key) : nullptr;
    return value && *value == wanted.value;
}

/// Takes out what `wanted` replaces, and gives the audiences that those had.
std::vector<PropertyAudience> take_replaced(State& state, const PropertyHolder& holder,
                                            const PrivateProperty& wanted) {
    std::vector<PropertyAudience> audiences;
    if (state.properties[holder].erase(wanted.key) > 0) audiences.push_back({PropertyScope::all});
    if (auto* held = find_in(state.private_properties, holder)) {
        for (const PrivateProperty& old : *held) {
            if (replaces(wanted, old)) audiences.push_back(old.audience);
        }
        std::erase_if(*held, [&](const PrivateProperty& old) { return replaces(wanted, old); });
        if (held->empty()) state.private_properties.erase(holder);
    }
    return audiences;
}

}  // namespace

Status check_audience(const PropertyHolder& holder, const PropertyAudience& audience) {
    const auto& [scope, team] = audience;
    if (holder == PropertyHolder{} &&
        (scope == PropertyScope::owner || scope == PropertyScope::team)) {
        return Error{"audience", "must be all or a named team, since the room has no owner"};
    }
    if (scope != PropertyScope::named_team) {
        return team.empty() ? Status{} : Error{"team", "is only for the scope named_team"};
    }
    if (!team.empty() && team.size() <= max_team_name_bytes) return {};
    return Error{"team", "must have 1 to " + std::to_string(max_team_name_bytes) + " bytes"};
}

Status set_property(State& state, const PropertyHolder& holder, PrivateProperty wanted) {
    if (wanted.key.empty()) return Error{"key", "must not be empty"};
    const std::span<const PrivateProperty> held = private_of(state, holder);
    Status status = check_audience(holder, wanted.audience);
    if (status) status = resolve_scope(held, wanted);
    if (status && !wanted.value.empty()) {
        status = check_value_fits(state.properties[holder], held, wanted);
    }
    if (!status || is_held(state, holder, wanted)) return status;

    const std::vector<PropertyAudience> replaced = take_replaced(state, holder, wanted);
    const auto& [key, value, audience] = wanted;
    if (audience.scope == PropertyScope::all && !value.empty()) {
        state.properties[holder][key] = value;
        tell(state, holder, key, value, {});
        return {};
    }

    // Even the name of a key goes only to those who have had it.
    const Membership owner = owner_of(state, holder);
    Readers readers = value.empty() ? Readers{} : readers_of(state, audience, owner);
    for (const PropertyAudience& old : replaced) {
        if (old == audience && !value.empty()) continue;
        if (old.scope == PropertyScope::all && value.empty()) {
            tell(state, holder, key, {}, {});
        } else {
            tell(state, holder, key, {}, without(readers_of(state, old, owner), readers));
        }
    }
    if (value.empty()) return {};
    std::vector<PrivateProperty>& list = state.private_properties[holder];
    const auto order = [](const PrivateProperty& one) {
        return std::tie(one.key, one.audience.team);
    };
    list.insert(std::ranges::lower_bound(list, order(wanted), {}, order), wanted);
    tell(state, holder, key, value, std::move(readers));
    return {};
}

void erase_properties(State& state, const PropertyHolder& holder) {
    state.properties.erase(holder);
    state.private_properties.erase(holder);
}

void announce_new_owner(State& state, BodyId body, PlayerId old_owner) {
    const PropertyHolder holder = body;
    for (const PrivateProperty& property : private_of(state, holder)) {
        if (property.audience.scope == PropertyScope::named_team) continue;
        tell_gains_and_losses(state, body, property,
                              readers_of(state, property.audience, membership_of(state, old_owner)),
                              readers_of(state, property.audience, owner_of(state, body)));
    }
}

void announce_new_team(State& state, const Player& player, const std::string& old_team) {
    const Membership before{player.id, old_team}, after{player.id, player.team};
    for (const auto& [holder, held] : state.private_properties) {
        const Membership owner = owner_of(state, holder);
        const auto is_read_by = [&](Membership reader) {
            return
                [=](const PrivateProperty& one) { return may_read(one.audience, owner, reader); };
        };
        for (const PrivateProperty& property : held) {
            const bool had = is_read_by(before)(property), has = is_read_by(after)(property);
            if (owner.id == player.id && property.audience.scope == PropertyScope::team) {
                tell_gains_and_losses(state, holder, property,
                                      readers_of(state, property.audience, before),
                                      readers_of(state, property.audience, after));
            } else if (has && !had) {
                tell(state, holder, property.key, property.value, Readers{player.id});
            } else if (had && !has && std::ranges::none_of(held, [&](const PrivateProperty& other) {
                           return other.key == property.key && is_read_by(after)(other);
                       })) {
                tell(state, holder, property.key, {}, Readers{player.id});
            }
        }
    }
}

}  // namespace fulcrum::room

namespace fulcrum {

const Properties& Room::properties(const PropertyHolder& holder) const {
    static const Properties none;
    const Properties* found = room::find_in(state_->properties, holder);
    return found ? *found : none;
}

std::span<const PrivateProperty> Room::private_properties(const PropertyHolder& holder) const {
    return room::private_of(*state_, holder);
}

Properties Room::properties_for(const PropertyHolder& holder, const Player& reader) const {
    Properties readable = properties(holder);
    for (const auto& [key, value, audience] : private_properties(holder)) {
        if (room::may_read(audience, room::owner_of(*state_, holder), {reader.id, reader.team})) {
            readable[key] = value;
        }
    }
    return readable;
}

}  // namespace fulcrum
