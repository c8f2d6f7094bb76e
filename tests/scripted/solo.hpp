// One player in a room with a `script` controller, and no network.
#pragma once

#include <fulcrum/room/scripts.hpp>

#include "tests/room/game.hpp"
#include "tests/scripted/games.hpp"

namespace fulcrum::test {

struct Solo : Game {
    explicit Solo(Scene scene, std::uint64_t seed = 0)
        : Game(std::move(scene), seed),
          player(join("solo")),
          body(room.player(player)->bodies.at(0)) {}
    explicit Solo(const BallGame& game) : Solo(game.load().value()) {}

    void hold(const Input& input, int ticks) {
        for (int i = 0; i < ticks; ++i) {
            const std::uint64_t next = room.tick() + 1;
            room.receive(player, InputBatch{++batches, next, {{next, {}, input}}});
            room.step();
        }
    }
    [[nodiscard]] std::string state() const {
        return fulcrum::scripted::to_json(fulcrum::room::script_of(room, body)->memory.state);
    }
    [[nodiscard]] BodyState motion() const { return room.world().state(body).value(); }

    PlayerId player;
    BodyId body;
    std::uint16_t batches = 0;
};

}  // namespace fulcrum::test
