#pragma once

#include "client-sample/sdk/core/prediction/definition_store.hpp"
#include "client-sample/sdk/core/prediction/neighbourhood.hpp"
#include "client-sample/sdk/core/prediction/predicted_view.hpp"

namespace fulcrum::client {

/// The bodies that the player's scripts spawn ahead of the server. Both ends count a script's
/// spawns, so that count says which of the server's bodies a provisional one is to become.
class PredictedSpawns {
public:
    PredictedSpawns(const DefinitionStore& definitions, Replica& replica, PredictedView& view)
        : definitions_(definitions), replica_(replica), view_(view) {}

    /// Makes the body, unless the simulation is full.
    Status make(Simulation& simulation, BodyId by, const ScriptPrefab& prefab,
                const scripted::SpawnRequest& request) const;
    /// Gives provisional bodies the ids that the server's spawns show them to have.
    void receive(const fb::Update& update, Simulation& confirmed, Simulation& present);

    /// Call it before the reconciler. It withdraws what the server has not made, and gives the rest
    /// the server's definitions. Whether it changed the world.
    bool settle(const Neighbourhood& neighbourhood, Simulation& confirmed);
    /// Call it after the reconciler, to keep drawing those that the server cannot list.
    static void keep_listed(Simulation& confirmed);
    /// Gives the replica the provisional bodies of `present`, and no others. It may be null.
    void show(const Simulation* present);

private:
    /// A spawn of the server's that a replay may make again.
    struct Binding {
        std::uint32_t by = 0, serial = 0;
        BodyId id{};
        std::uint8_t teleports = 0;
    };

    bool adopt(SimulatedBody& body, World& world) const;

    const DefinitionStore& definitions_;
    Replica& replica_;
    PredictedView& view_;
    std::vector<Binding> bindings_;
    std::vector<BodyId> shown_;
};

/// Call it after each step.
void end_spawns(Simulation& simulation);

}  // namespace fulcrum::client
