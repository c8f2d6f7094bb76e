#pragma once

#include <fulcrum/client/core.hpp>

#include "client-sample/sdk/core/prediction/definition_store.hpp"
#include "client-sample/sdk/core/replica/replica.hpp"

namespace fulcrum::client {

/// Of each distance joint and pulley whose bodies are in view, where those are drawn.
std::vector<Rope> find_ropes(const DefinitionStore& definitions, const Replica& replica);

}  // namespace fulcrum::client
