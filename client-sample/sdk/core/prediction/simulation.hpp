#pragma once

#include <vector>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/wire/neighbours.hpp>

#include "client-sample/sdk/core/input/input_log.hpp"
#include "client-sample/sdk/core/prediction/effect_filter.hpp"
#include "client-sample/sdk/core/prediction/script_store.hpp"

namespace fulcrum::client {

/// Bodies that are listed together may be told of over several snapshots. The first of them fall or
/// swing for want of the rest, so none is drawn until each has been put right among all the others.
enum class Arrival : std::uint8_t { pending, put_right, complete };

class ScriptRunner;

/// Of a body that a script of the player's has made in the simulation.
struct SimulatedSpawn {
    BodyId by{};
    std::uint32_t serial = 0;
    const ScriptPrefab* prefab = nullptr;
    std::uint64_t last_tick = UINT64_MAX;
    bool remove_on_contact = false;
    bool provisional = true;  ///< The server's id for it is not yet known.
    bool ended = false;       ///< It stands still and touches nothing, until the server removes it.
};

/// The script of an own body, which the client runs.
struct SimulatedScript {
    std::shared_ptr<const BodyScript> given;
    scripted::Memory memory;

    friend bool operator==(const SimulatedScript&, const SimulatedScript&) = default;
};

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
    std::optional<SimulatedSpawn> spawn{};

    [[nodiscard]] bool is_provisional() const { return spawn && spawn->provisional; }
};

/// The part of a room that a client runs. It is a value, as a world is.
struct Simulation {
    World world;
    std::uint64_t tick = 0;
    std::vector<SimulatedBody>
        bodies;  ///< By `id`, which is the order in which a room drives them.
    std::vector<RadialImpulse> blasts;
    BodyId first_body{};                   ///< What input goes to if it names no body.
    std::vector<SimulatedScript> scripts;  ///< By body.
    std::vector<RaisedEffect> effects;     ///< Theirs, since the newest snapshot.
    ScriptRunner* script_runner = nullptr;

    /// Steps as the room does, until `tick` is `target`.
    void run_to(std::uint64_t target, const InputLog& inputs);
    /// What the player asks of a body of theirs in the step that leads to `tick`.
    [[nodiscard]] Input input_for(BodyId id, const InputLog& inputs,
                                  std::vector<Push>& pushes) const;
    /// In its place among `bodies`.
    SimulatedBody& add(SimulatedBody body);
    [[nodiscard]] bool runs_script_of(BodyId id) const;

    /// Null if there is none.
    [[nodiscard]] const SimulatedBody* find(BodyId id) const;
    [[nodiscard]] SimulatedBody* find(BodyId id);
    [[nodiscard]] Pose pose_of(const SimulatedBody& body) const;
};

}  // namespace fulcrum::client
