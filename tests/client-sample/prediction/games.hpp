// The bundled games, played by a predicting client on the simulated network.
#pragma once

#include "tests/client-sample/prediction/drives.hpp"

namespace fulcrum::test {

/// Both are of the player's body.
struct Play {
    Outcome start;  ///< The first second.
    Outcome rest;   ///< The three after it.
};

Scene bundled(const std::string& game);

/// Holds forward, or `force`, from the first snapshot on.
Play play_game(const Scene& scene, const Peer& peer, Vec3 force = {0, 0, -100});

}  // namespace fulcrum::test
