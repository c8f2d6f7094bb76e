#include "room/storage/held_properties.hpp"

#include <fulcrum/wire/tables.hpp>

#include "room/gate/properties.hpp"

namespace fulcrum::storage {

Offset<List<stored::HeldProperty>> write_held_properties(TableWriter& w, const room::State& state) {
    std::vector<Offset<stored::HeldProperty>> list;
    const auto add = [&](const PropertyHolder& holder, const PrivateProperty& property) {
        const auto* body = std::get_if<BodyId>(&holder);
        const auto key = w.text(property.key), value = w.text(property.value);
        list.push_back(stored::CreateHeldProperty(
            w.out, wire::optional_field(body ? *body : BodyId{}),
            body ? no_player : std::get<PlayerId>(holder), key, value,
            wire::write_table<stored::PropertyAudience>(w, property.audience)));
    };
    for (const auto& [holder, properties] : state.properties) {
        if (!std::holds_alternative<PlayerId>(holder)) continue;
        for (const auto& [key, value] : properties) add(holder, {key, value, {PropertyScope::all}});
    }
    for (const auto& [holder, properties] : state.private_properties) {
        for (const PrivateProperty& property : properties) add(holder, property);
    }
    return wire::optional_list(w.out, list);
}

void read_held_properties(TableReader& r, const List<stored::HeldProperty>* in,
                          room::State& state) {
    wire::for_each(in, [&](const stored::HeldProperty& held) {
        const BodyId body = wire::read(held.body());
        const bool is_players = held.player() != no_player;
        require(is_players ? state.players.contains(held.player())
                           : body == BodyId{} || state.find(body) != nullptr,
                "properties", "belong to a body or a player that is gone");
        or_refuse(room::set_property(state, is_players ? PropertyHolder(held.player()) : body,
                                     {r.text(held.key()), r.text(held.value()),
                                      wire::read_table<PropertyAudience>(r, *held.audience())}));
    });
}

}  // namespace fulcrum::storage
