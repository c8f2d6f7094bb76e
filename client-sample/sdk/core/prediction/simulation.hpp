#pragma once

#include <vector>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/wire/neighbours.hpp>

#include "client-sample/sdk/core/input/input_log.hpp"

namespace fulcrum::client {

/// Bodies that are listed together may be told of over several snapshots. The first of them fall or
/// swing for want of the rest, so none is drawn until each has been put right among all the others.
enum class Arrival : std::uint8_t { pending, put_right, complete };

/// A moving body of the room, as the client simulates it.
struct SimulatedBody {
    BodyId id{};                 ///< The server's.
    BodyId local{};              ///< In the client's world.
    std::uint64_t revision = 0;  ///< Of the definition that it was made from.
    std::uint8_t teleports = 0;  ///< As on the wire.
    bool pinned = false;
    bool listed = true;    ///< False once the server has ceased to tell of it.
    bool undrawn = false;  ///< It is simulated only for its effect on others.
    bool mine = false;     ///< It answers to the player's input, and not to `input`.
    bool rounded = true;   ///< It was last set from a state that had lost bits.
    Arrival arrival = Arrival::pending;
    std::uint64_t made_at = 0;  ///< Tick
    std::optional<Controller> controller;
    std::optional<ControlStatus> status;  ///< What that said in the last step, if it has had one.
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
