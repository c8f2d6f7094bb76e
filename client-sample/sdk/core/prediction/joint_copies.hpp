#pragma once

#include <map>

#include "client-sample/sdk/core/prediction/static_bodies.hpp"

namespace fulcrum::client {

/// Keeps in a simulation each joint whose two bodies it has.
class JointCopies {
public:
    JointCopies(const DefinitionStore& definitions, const StaticBodies& statics)
        : definitions_(definitions), statics_(statics) {}

    /// Whether it changed the world.
    bool update(Simulation& simulation);

private:
    [[nodiscard]] std::optional<BodyId> local_id(const Simulation& simulation, BodyId id) const;

    const DefinitionStore& definitions_;
    const StaticBodies& statics_;
    std::map<JointId, LocalCopy<JointId>> joints_;
};

}  // namespace fulcrum::client
