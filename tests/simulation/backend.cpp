#include "tests/simulation/backend.hpp"

#include <fulcrum/json/document.hpp>

#include "tests/simulation/failure.hpp"

namespace fulcrum::simulation {
namespace {

unsigned number(json::Value object, std::string_view key) {
    const std::optional<json::Value> member = object.find(key);
    return member ? static_cast<unsigned>(std::stoul(member->dump())) : 0;
}

}  // namespace

unsigned goals_in(const Room& room) {
    const auto goals = room.properties().find("goals");
    return goals == room.properties().end() ? 0 : static_cast<unsigned>(std::stoul(goals->second));
}

void Backend::poll(const host::EventLog& log) {
    for (const auto& [cursor, json] : log.read(events_.size()).events) {
        require(cursor.number == events_.size() + 1 && !final_goals_, "events are out of order");
        take(events_.emplace_back(json.text));
    }
}

void Backend::take(const std::string& json) {
    const json::Document document = json::parse_json(json, "event");
    const json::Value event(document, 0);
    const std::string_view type = event.find("type").value().text();
    require(type != "lost" && !event.find("undone_after"), "events were lost or undone: " + json);

    if (type == "player_joined") {
        require(joined_.insert(number(event.find("player").value(), "id")).second,
                "two players were given one id");
    } else if (type == "player_kicked") {
        const PlayerId player = number(event.find("player").value(), "id");
        require(asked_kicks_.contains(player) && kicked_.insert(player).second,
                "a kick was invented");
    } else if (type == "room_closed" && event.find("code").value().text() != "shutting_down") {
        final_goals_ = number(event.find("properties").value(), "goals");
    } else if (type == "rules" && event.find("name").value().text() == "goal") {
        require(number(event, "data") == ++goals_, "a goal was lost or reported twice");
    } else if (type == "rules") {
        const json::Value data = event.find("data").value();
        const Edge edge{number(data, "bot"), number(data, "button"), number(data, "down") != 0};
        require(edges_.emplace(number(data, "player"), edge).second,
                "a press or a release came twice: " + json);
    }
}

void Backend::check(const host::EventLog& log) const {
    const std::vector<storage::Event> kept = log.between(0, events_.size());
    require(std::ranges::equal(kept, events_, {}, &storage::Event::json),
            "an event that the backend had read is gone, or has changed");
}

void Backend::check(const Room& room) const {
    require(!final_goals_, "a room that had closed has come back");
    require(goals_in(room) >= std::max(goals_, answered_goals_), "a goal was undone");
    for (const PlayerId player : kicked_) require(!room.player(player), "a kick was undone");
    for (const auto& [player, token] : answered_kicks_) {
        require(!room.player(player) && room.is_revoked(token), "an answered kick was undone");
    }
}

void Backend::check_result() const {
    require(final_goals_ == goals_ && goals_ >= answered_goals_, "the final score is wrong");
    for (const auto& [player, token] : answered_kicks_) {
        require(kicked_.contains(player), "a kick was never reported");
    }
}

}  // namespace fulcrum::simulation
