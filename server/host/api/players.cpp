#include <map>

#include <fulcrum/base/text.hpp>

#include "host/api/properties.hpp"

namespace fulcrum::host::api {
namespace {

using RoundTrips = std::map<PlayerId, Duration>;

RoundTrips round_trips(const Visit& visit) {
    RoundTrips found;
    for (const ClientInfo& client : visit.server.clients()) {
        found[client.player] = client.link.round_trip;
    }
    return found;
}

JsonObject player_in_full(const Room& room, const Player& player, Duration round_trip) {
    const auto id_of = [](BodyId body) { return Json{std::to_string(body.index)}; };
    return with_properties(host::describe(player)
                               .add("connected", player.connected)
                               .add("bodies", json_list(player.bodies, id_of))
                               .add("round_trip_ms", protocol::in_seconds(round_trip) * 1000)
                               .add("team", player.team),
                           room, player.id);
}

const Player& player_at(const Room& room, const Call& call) {
    const std::string& text = call.parameter("player");
    const Player* player = room.player(whole_number(text).value_or(no_player));
    if (!player) throw Failure(404, "no player has the id " + in_quotes(text));
    return *player;
}

HttpResponse reply_with_player(const Visit& visit, const Call& call) {
    const Player& player = player_at(visit.room, call);
    return reply(player_in_full(visit.room, player, round_trips(visit)[player.id]));
}

Work list_players(const Call& call) {
    return [subject = call.query("subject")](const Visit& visit) {
        RoundTrips trips = round_trips(visit);
        std::vector<const Player*> players;
        for (const auto& [id, player] : visit.room.players()) {
            if (!subject || player.identity.subject == *subject) players.push_back(&player);
        }
        const auto entry = [&](const Player* player) {
            return player_in_full(visit.room, *player, trips[player->id]).json();
        };
        return reply(JsonObject().add("players", json_list(players, entry)));
    };
}

Work read_player(const Call& call) {
    return [&call](const Visit& visit) { return reply_with_player(visit, call); };
}

Work change_player(const Call& call) {
    Fields fields(call.json());
    const PropertyChanges properties(fields);
    fields.finish();
    return [&call, properties](const Visit& visit) {
        const PlayerId id = player_at(visit.room, call).id;
        Transaction changes(visit.room);
        properties.apply(id, changes);
        changes.keep();
        return reply_with_player(visit, call);
    };
}

Work kick(const Call& call) {
    return [&call](const Visit& visit) {
        visit.room.kick(player_at(visit.room, call).id,
                        call.query("reason").value_or("removed from the room"));
        return no_content();
    };
}

constexpr auto player_routes = std::to_array<Operation>({
    {"GET", "/players", list_players, Awaits::results},
    {"GET", "/players/{player}", read_player, Awaits::results},
    {"PATCH", "/players/{player}", change_player},
    {"DELETE", "/players/{player}", kick},
});

}  // namespace

std::span<const Operation> player_operations() {
    return player_routes;
}

}  // namespace fulcrum::host::api
