#include "host/api/properties.hpp"

#include <map>

namespace fulcrum::host::api {

PropertyChanges::PropertyChanges(Fields& fields) {
    if (const std::optional<Value> given = fields.find("private_properties")) {
        Fields scopes(*given);
        if (const auto own = scopes.find("owner")) add(*own, {PropertyScope::owner});
        if (const auto shared = scopes.find("team")) add(*shared, {PropertyScope::team});
        if (const auto teams = scopes.find("teams")) {
            for (const Value team : teams->members()) {
                add(team, {PropertyScope::named_team, std::string(team.key())});
            }
        }
        scopes.finish();
    }
    // Last, so that one request can remove a private key and then set it for all.
    if (const std::optional<Value> given = fields.find("properties")) add(*given, {});
}

void PropertyChanges::add(Value object, const PropertyAudience& audience) {
    for (const Value member : object.members()) {
        wanted_.push_back({std::string(member.key()),
                           member.kind() == json::Kind::null ? "" : member.dump(), audience});
    }
}

void PropertyChanges::apply(const PropertyHolder& holder, Transaction& changes) const {
    for (const PrivateProperty& wanted : wanted_) {
        // These run backwards: the key is cleared, and then given all that it had.
        for (const PrivateProperty& old : changes.room().private_properties(holder)) {
            if (old.key == wanted.key) changes.on_failure(property_command(holder, old));
        }
        const Properties& shown = changes.room().properties(holder);
        if (const auto old = shown.find(wanted.key); old != shown.end()) {
            changes.on_failure(
                property_command(holder, {old->first, old->second, {PropertyScope::all}}));
        }
        changes.apply(property_command(holder, wanted), property_command(holder, {wanted.key}));
    }
}

JsonObject with_properties(JsonObject object, const Room& room, const PropertyHolder& holder) {
    JsonObject own, shared, teams;
    std::map<std::string, JsonObject> by_team;
    for (const auto& [key, value, audience] : room.private_properties(holder)) {
        JsonObject& list = audience.scope == PropertyScope::owner  ? own
                           : audience.scope == PropertyScope::team ? shared
                                                                   : by_team[audience.team];
        list.add(key, Json{value});
    }
    for (const auto& [team, list] : by_team) teams.add(team, list);
    object.add("properties", JsonObject().add_all(room.properties(holder)))
        .add("private_properties",
             JsonObject().add("owner", own).add("team", shared).add("teams", teams));
    return object;
}

}  // namespace fulcrum::host::api
