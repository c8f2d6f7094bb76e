#pragma once

#include <vector>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/wire/neighbours.hpp>

#include "client-sample/sdk/core/input/input_log.hpp"

namespace fulcrum::client {

/// A moving body of the room, as the client simulates it.
struct SimulatedBody {
    BodyId id{};                 ///< The server's.
    BodyId local{};              ///< In the client's world.
    std::uint64_t revision = 0;  ///< Of the definition that it was made from.
    std::uint8_t teleports = 0;  ///< As on the wire.
    bool pinned = false;
    bool listed = true;  ///< False once the server has ceased to tell of it.
    bool mine = false;   ///< It answers to the player's input, and not to `input`.
    std::optional<Controller> controller;
    Input input{};
    std::vector<wire::SteadyForce> forces;
    Pose before{};  ///< One tick ago.
};

/// The part of a room that a client runs. It is a value, as a world is.
struct Simulation {
    World world;
    std::uint64_t tick = 0;
    std::vector<SimulatedBody>
        bodies;  ///< By `id`, which is the order in which a room drives them.
    std::vector<RadialImpulse> blasts;
    BodyId first_body{};  ///< What input goes to if it names no body.

    /// Steps as the room does, until `tick` is `target`.
    void run_to(std::uint64_t target, const InputLog& inputs);

    /// Null if there is none.
    [[nodiscard]] const SimulatedBody* find(BodyId id) const;
    [[nodiscard]] SimulatedBody* find(BodyId id);
    [[nodiscard]] Pose pose_of(const SimulatedBody& body) const;
};

}  // namespace fulcrum::client
