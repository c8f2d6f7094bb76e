#pragma once

#include <map>
#include <set>

#include "client-sample/sdk/core/prediction/blueprints.hpp"
#include "client-sample/sdk/core/prediction/simulation.hpp"
#include "client-sample/sdk/core/replica.hpp"

namespace fulcrum::client {

/// Keeps in a simulation the static bodies that its actors can reach, and their joints. A rollback
/// copies the world, so the rest of a level stays out of it.
class Scenery {
public:
    Scenery(const Blueprints& blueprints, const Replica& replica)
        : blueprints_(blueprints), replica_(replica) {}

    /// Whether it changed the world. `lead` is how far the simulation will be run on, in s.
    bool update(Simulation& simulation, float lead);
    /// False while the shape of a static body within reach has yet to arrive.
    [[nodiscard]] bool is_complete() const { return is_complete_; }

private:
    struct Region {
        DVec3 min{INFINITY, INFINITY, INFINITY}, max{-INFINITY, -INFINITY, -INFINITY};

        void add(const DVec3& centre, double radius);
        [[nodiscard]] bool contains(const Region& other) const;
        [[nodiscard]] bool meets(const Blueprints::Body& body) const;
    };
    template <class Id>
    struct Copy {
        Id local{};  ///< Names nothing if the world refused it.
        std::uint64_t revision = 0;
        bool wanted = false;
    };

    [[nodiscard]] Region reach_of(const Simulation& simulation, float lead) const;
    /// Whether they have changed.
    bool find_anchors(const Simulation& simulation);
    bool update_statics(Simulation& simulation, const Region& needed);
    bool add_static(World& world, const Blueprints::Body& blueprint);
    bool update_joints(Simulation& simulation);
    [[nodiscard]] std::optional<BodyId> local_id(const Simulation& simulation, BodyId id) const;

    const Blueprints& blueprints_;
    const Replica& replica_;
    std::map<BodyId, Copy<BodyId>> statics_;
    std::map<JointId, Copy<JointId>> joints_;
    std::set<BodyId> anchors_;  ///< Static bodies that an actor is joined to, however far off.
    Region covered_;
    std::uint64_t statics_revision_ = 0;
    bool is_complete_ = true;
    bool awaits_shapes_ = false;  ///< Anywhere in `covered_`.
};

}  // namespace fulcrum::client
