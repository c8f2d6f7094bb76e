// `set` and `get`, of the room, a body or a player.
#include <fulcrum/base/text.hpp>

#include "room/lua/bindings/bindings.hpp"

namespace fulcrum::lua {
namespace {

PropertyAudience as_property_audience(const StackValue& value) {
    static constexpr std::array<std::string_view, 3> scopes{"all", "owner", "team"};
    static constexpr std::array<std::string_view, 1> keys{"team"};
    if (!value.given()) return {};
    if (lua_istable(value.lua, value.index)) {
        return {PropertyScope::named_team, utf8_text(Options(value, keys)["team"])};
    }
    const bool is_word = lua_type(value.lua, value.index) == LUA_TSTRING;
    const auto* found = is_word ? std::ranges::find(scopes, value.text()) : scopes.end();
    if (found == scopes.end()) value.refuse(R"("all", "owner", "team" or {team = NAME})");
    return {static_cast<PropertyScope>(1 + (found - scopes.begin()))};
}

/// The key's value for that audience, or for whichever it has but a named team. Null if none.
const std::string* find_property(const Room& room, const PropertyHolder& holder,
                                 std::string_view key, const PropertyAudience& audience) {
    const bool takes_any = audience.scope == PropertyScope::unchanged;
    for (const PrivateProperty& held : room.private_properties(holder)) {
        const bool fits = takes_any ? held.audience.team.empty() : held.audience == audience;
        if (fits && held.key == key) return &held.value;
    }
    const Properties& shown = room.properties(holder);
    const auto found =
        takes_any || audience.scope == PropertyScope::all ? shown.find(key) : shown.end();
    return found == shown.end() ? nullptr : &found->second;
}

}  // namespace

void set_property(const PropertyHolder& holder, const StackValue& key, const StackValue& value,
                  const PropertyAudience& audience) {
    const Room& room = room_of(key.lua);
    const PrivateProperty wanted{utf8_text(key), to_json(value), audience};
    const std::span<const PrivateProperty> held = room.private_properties(holder);
    charge(key.lua, std::ssize(held) / 4);
    const auto old_private = std::ranges::find(held, wanted.key, &PrivateProperty::key);
    const std::string* old = find_property(room, holder, wanted.key, audience);
    const bool is_new = old_private == held.end() && !room.properties(holder).contains(wanted.key);
    if (old ? *old == wanted.value : is_new && wanted.value.empty()) return;

    // A team's members are sought among all the players.
    const auto is_for_team = [](const PropertyAudience& one) {
        return one.scope >= PropertyScope::team;
    };
    if (is_for_team(audience) ||
        (old_private != held.end() && is_for_team(old_private->audience))) {
        charge(key.lua, std::ssize(room.players()));
    }
    charge(key.lua, 200 + std::ssize(wanted.key) + std::ssize(wanted.value));
    perform(key.lua, property_command(holder, wanted));
}

int set_property_from(lua_State* lua, const PropertyHolder& holder, int first) {
    lua_settop(lua, first + 2);
    set_property(holder, {lua, first, "the key"}, {lua, first + 1, "the value"},
                 as_property_audience({lua, first + 2, "the audience"}));
    return 0;
}

int push_property(lua_State* lua, const PropertyHolder& holder, int first) {
    lua_settop(lua, first + 1);
    const std::string key = StackValue{lua, first, "the key"}.text();
    const PropertyAudience audience = as_property_audience({lua, first + 1, "the audience"});
    charge(lua, std::ssize(room_of(lua).private_properties(holder)) / 4);
    const std::string* value = find_property(room_of(lua), holder, key, audience);
    return value ? push_json(lua, *value) : push_nil(lua);
}

}  // namespace fulcrum::lua
