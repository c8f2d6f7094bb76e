#pragma once

#include "room/storage/tables.hpp"

namespace fulcrum::storage {

Offset<stored::Assemblies> write_assemblies(TableWriter& writer, const room::Assemblies& all);
/// Into a state that has its world.
void read_assemblies(TableReader& reader, const stored::Assemblies* in, room::State& state);

}  // namespace fulcrum::storage
