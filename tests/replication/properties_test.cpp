// Properties reach their audience, and no one else.
#include <random>
#include <set>

#include <fulcrum/room/storage/checkpoint.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/match.hpp"

namespace fulcrum::test {
namespace {

/// The room's properties, kept apart from it. Each value is used once, so it shows where it went.
class PropertyModel {
public:
    explicit PropertyModel(Room& room) : room_(room) {}

    void set(const PropertyHolder& holder, const std::string& key, PropertyAudience audience,
             bool removes) {
        const std::string value = removes ? "" : std::to_string(++last_value_);
        const bool done(room_.apply(property_command(holder, {key, value, audience})));
        std::vector<PrivateProperty>& values = held_[{holder, key}];
        const PropertyScope old = values.empty() ? PropertyScope::all : values[0].audience.scope;
        const bool needs_owner =
            audience.scope == PropertyScope::owner || audience.scope == PropertyScope::team;
        const bool needs_team =
            audience.scope == PropertyScope::unchanged && old == PropertyScope::named_team;
        REQUIRE(done == !((needs_owner && holder == PropertyHolder{}) || (needs_team && !removes)));
        if (!done) return;
        if (audience.scope == PropertyScope::unchanged) audience.scope = old;
        std::erase_if(values, [&](const PrivateProperty& other) {
            return audience.team.empty() || other.audience.team.empty() ||
                   other.audience == audience;
        });
        if (!removes) values.push_back({key, value, audience});
    }

    [[nodiscard]] Properties seen_by(const Player& reader, const PropertyHolder& holder) const {
        const auto* body = std::get_if<BodyId>(&holder);
        const Player* owner = !body               ? room_.player(std::get<PlayerId>(holder))
                              : room_.body(*body) ? room_.player(room_.body(*body)->owner)
                                                  : nullptr;
        const bool is_mate = owner && !owner->team.empty() && owner->team == reader.team;
        Properties seen;
        for (const auto& [place, values] : held_) {
            for (const auto& [key, value, audience] : values) {
                const std::array may{false, true, owner == &reader, owner == &reader || is_mate,
                                     reader.team == audience.team};
                if (place.first == holder && may.at(static_cast<std::size_t>(audience.scope))) {
                    seen[key] = value;
                }
            }
        }
        return seen;
    }

private:
    Room& room_;
    std::map<std::pair<PropertyHolder, std::string>, std::vector<PrivateProperty>> held_;
    int last_value_ = 0;
};

Properties known_to(Match::Seat& seat, const PropertyHolder& holder) {
    if (const auto* player = std::get_if<PlayerId>(&holder))
        return seat->player_properties(*player);
    const BodyId id = std::get<BodyId>(holder);
    return id == BodyId{} ? seat->room().properties : seat->body(id)->properties;
}

TEST_CASE("each client has just the properties that are for it, and has never been sent another") {
    const auto seed = GENERATE(range<std::uint32_t>(1, 5));
    CAPTURE(seed);
    Scene scene = open_space();
    scene.snapshots.rate = seed % 2 == 0 ? 20 : 0;
    add_balls(scene, 2, 3, 9);
    Match match(scene, {.seed = seed});
    Room& room = match.room();
    const std::vector<BodyId> bodies = room.world().bodies();
    std::vector<PropertyHolder> holders{{}, bodies[0], bodies[1]};
    const auto join = [&](Transport transport) {
        holders.emplace_back(match.join({transport, path_with(60ms, 10ms, 0.05)})->room().player);
    };
    join(Transport::datagram), join(Transport::stream), join(Transport::datagram);

    PropertyModel model(room);
    std::map<PlayerId, std::set<std::string>> allowed;
    const auto note_allowed = [&] {
        for (const auto& [id, player] : room.players()) {
            for (const PropertyHolder& holder : holders) {
                for (const auto& [key, value] : model.seen_by(player, holder)) {
                    allowed[id].insert(value);
                }
            }
        }
    };
    std::mt19937 random(seed);
    const auto change_something = [&] {
        const PropertyHolder holder = holders[random() % holders.size()];
        const auto player = static_cast<PlayerId>(1 + random() % room.players().size());
        const std::string team = random() % 2 == 0 ? "red" : "blue";
        const std::string key = random() % 2 == 0 ? "a" : "b";
        const auto scope = static_cast<PropertyScope>(random() % 5);
        const BodyId body = bodies[random() % 2];
        const auto action = random() % 16;
        if (action < 10) {
            model.set(holder, key, {scope, scope == PropertyScope::named_team ? team : ""},
                      action == 0);
        } else if (action < 13) {
            room.set_team(player, action == 10 ? "" : team).value();
        } else if (action < 15) {
            room.apply(command::SetOwner{body, action == 13 ? player : no_player}).value();
        } else {
            room.set_visibility(body, Visibility::hidden).value();
            model.set(body, key, {PropertyScope::all}, false);
            note_allowed();
            room.set_visibility(body, {}).value();
        }
        note_allowed();
    };

    for (int round = 0; round < 8; ++round) {
        if (round == 3) join(Transport::datagram), note_allowed();
        if (round == 5) match.accepted[1]->close(CloseCode::too_slow, "cut");
        match.run(300ms, [&] { change_something(), change_something(); });
        match.run(1500ms);
        const Room restored =
            storage::restore_room(
                storage::decode_checkpoint(storage::encode(storage::copy_room(room)).value())
                    .value(),
                {})
                .value();
        for (Match::Seat& seat : match.seats) {
            const Player& player = *room.player(seat->room().player);
            for (const PropertyHolder& holder : holders) {
                CAPTURE(round, player.id, holder.index());
                REQUIRE(known_to(seat, holder) == model.seen_by(player, holder));
                REQUIRE(restored.properties_for(holder, player) == model.seen_by(player, holder));
            }
        }
    }
    CHECK(match.seats[1].all<Joined>().back().reconnected);
    for (Match::Seat& seat : match.seats) {
        std::set<std::string> told;
        for (const auto& change : seat.all<PropertyChanged>()) told.insert(change.value);
        for (const auto& change : seat.all<PlayerPropertyChanged>()) told.insert(change.value);
        told.erase("");
        CHECK(told.size() > 10);
        CHECK(std::ranges::includes(allowed[seat->room().player], told));
    }
}

TEST_CASE("what a body's property was while it was hidden is never told") {
    Scene scene = open_space();
    add_balls(scene, 1, 3, 9);
    Match match(scene);
    Room& room = match.room();
    const BodyId ball = room.world().bodies()[0];
    Match::Seat& seat = match.join();
    const bool was_known = GENERATE(true, false);
    if (!was_known) room.set_visibility(ball, Visibility::hidden).value();
    match.run(500ms);

    room.set_visibility(ball, {}).value();
    room.apply(command::SetProperty{ball, "mood", "1"}).value();
    room.set_visibility(ball, Visibility::hidden).value();
    room.apply(command::SetProperty{ball, "mood", "2"}).value();
    room.apply(command::SetProperty{ball, "mood", "3"}).value();
    room.set_visibility(ball, {}).value();
    match.run(500ms);
    CHECK(seat->body(ball)->properties == Properties{{"mood", "3"}});
    for (const PropertyChanged& change : seat.all<PropertyChanged>()) CHECK(change.value != "2");
}

TEST_CASE("a newcomer is told more of other players' properties than its link can queue") {
    Match match(open_space());
    Room& room = match.room();
    const std::string text = '"' + std::string(14000, 'x') + '"';
    constexpr PlayerId others = 60;
    for (PlayerId n = 1; n <= others; ++n) {
        room.join({.subject = std::to_string(n)}).value();
        room.apply(command::SetPlayerProperty{n, "story", text}).value();
    }
    Match::Seat& seat = match.join();
    room.leave(others - 1);
    REQUIRE(match.run_until([&] { return !seat->player_properties(others).empty(); }, 20s));
    CHECK(seat->player_properties(1).at("story") == text);
    CHECK(seat->player_properties(others - 1).empty());
    CHECK(seat.all<Disconnected>().empty());
}

}  // namespace
}  // namespace fulcrum::test
