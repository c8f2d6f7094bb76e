// A room that runs a script, and keeps what the script reports.
#pragma once

#include <ctime>

#include <fulcrum/room/rules.hpp>
#include <fulcrum/room/storage/checkpoint.hpp>
#include <fulcrum/scene/load.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::test {

/// `keys` are members of the scene's JSON.
inline Scene scripted(const std::string& script, const std::string& keys = {}) {
    Scene scene = parse_scene('{' + keys + '}').value();
    scene.rules = {"rules.lua", script};
    return scene;
}

inline Result<Room> open(Scene scene, std::uint64_t seed = 0) {
    return Room::create({.scene = std::make_shared<Scene>(std::move(scene)),
                         .seed = seed,
                         .cpu_clock = [] { return std::chrono::microseconds(std::clock()); }});
}

using Lines = std::vector<std::string>;

class Game : private RoomObserver {
public:
    explicit Game(const std::string& script, const std::string& keys = {}, std::uint64_t seed = 0)
        : Game(scripted(script, keys), seed) {}
    explicit Game(Scene scene, std::uint64_t seed = 0)
        : room(open(std::move(scene), seed).value()) {
        room.add_observer(*this);
    }

    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) room.step();
    }
    PlayerId join(const std::string& name) { return room.join({name, name}).value(); }
    Status reload(const std::string& script) {
        return room.replace_rules(lua_rules({"rules.lua", script}));
    }

    /// Through a checkpoint's file, after `edit` has had its way with what the file is to hold.
    void restart(const std::function<void(storage::Checkpoint&)>& edit = {}) {
        storage::Checkpoint saved = storage::take_checkpoint(room).value();
        if (edit) edit(saved);
        const Bytes file = storage::encode(saved).value();
        room = storage::restore_room(storage::decode_checkpoint(file).value()).value();
        room.add_observer(*this);
    }
    /// As the backend.
    void tell(const std::string& name) { room.receive(no_player, CustomMessage{name}); }
    [[nodiscard]] RulesHealth::Status status() const { return room.rules_health().status; }

    Room room;
    Lines lines;  ///< Prints, events and errors, in order.

private:
    void on_report(const Report& report) override {
        lines.push_back(report.name.empty() ? report.text : report.name + ' ' + report.text);
    }
};

/// All that a statement reports, as the second line of `on_tick`.
inline std::string outcome_of(const std::string& statement, const std::string& keys = {}) {
    Game game("function on_tick()\n" + statement + " end", keys);
    game.run(1);
    std::string all;
    for (const std::string& line : game.lines) all += (all.empty() ? "" : "\n") + line;
    return all;
}

}  // namespace fulcrum::test
