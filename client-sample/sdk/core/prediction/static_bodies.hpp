#pragma once

#include <map>
#include <set>

#include "client-sample/sdk/core/prediction/definition_store.hpp"
#include "client-sample/sdk/core/prediction/local_copy.hpp"
#include "client-sample/sdk/core/prediction/simulation.hpp"
#include "client-sample/sdk/core/replica/replica.hpp"

namespace fulcrum::client {

/// Keeps in a simulation the static bodies that its moving ones can reach or are joined to. A
/// rollback copies the world, so the rest of a level stays out of it. A script can look much
/// farther, and also finds the kinematic bodies that stand still there, such as doors.
class StaticBodies {
public:
    StaticBodies(const DefinitionStore& definitions, const Replica& replica)
        : definitions_(definitions), replica_(replica) {}

    /// Whether it changed the world. `lead` is how far the simulation will be run on, in s.
    bool update(Simulation& simulation, float lead);
    /// False while the shape of a static body within reach has yet to arrive.
    [[nodiscard]] bool is_complete() const { return is_complete_; }
    /// Empty unless the simulation has it.
    [[nodiscard]] std::optional<BodyId> local_id(BodyId id) const;
    /// The other way. It names nothing for any other body.
    [[nodiscard]] BodyId server_id(BodyId local) const;

private:
    struct Region {
        DVec3 min{INFINITY, INFINITY, INFINITY}, max{-INFINITY, -INFINITY, -INFINITY};

        void add(const DVec3& centre, double radius);
        [[nodiscard]] bool contains(const Region& other) const;
        [[nodiscard]] bool meets(const DefinitionStore::Body& body) const;
    };

    [[nodiscard]] Region reach_of(const Simulation& simulation, float lead) const;
    /// `needed`, and what scripts can see with that reach.
    [[nodiscard]] static Region with_scripts(Region needed, const Simulation& simulation,
                                             double reach);
    /// Sets `covered_`, and `script_reach_` to what the level's density allows.
    void cover(const Region& needed, const Simulation& simulation);
    /// Whether they have changed.
    bool find_anchors(const Simulation& simulation);
    /// Whether they have changed.
    bool find_parked(const Simulation& simulation);
    bool add_static(World& world, const DefinitionStore::Body& definition);

    const DefinitionStore& definitions_;
    const Replica& replica_;
    std::map<BodyId, LocalCopy<BodyId>> statics_;
    std::set<BodyId> anchors_;  ///< Static bodies that a moving one is joined to, however far off.
    /// Kinematic bodies that rest and are not simulated, with the tick of their last news.
    std::map<BodyId, std::uint64_t> parked_;
    Region covered_;
    double script_reach_ = 0;  ///< m
    bool has_scripts_ = false;
    std::vector<BodyId> server_ids_;  ///< By local index.
    std::uint64_t statics_revision_ = 0;
    bool is_complete_ = true;
    bool awaits_shapes_ = false;  ///< Anywhere in `covered_`.
};

}  // namespace fulcrum::client
