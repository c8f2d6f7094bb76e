#pragma once

#include "room/storage/tables.hpp"

namespace fulcrum::storage {

Offset<stored::Scripts> write_scripts(TableWriter& writer, const room::Scripts& scripts);
/// Call it once the world has been read. `in` may be null.
void read_scripts(TableReader& reader, const stored::Scripts* in, room::State& state);

}  // namespace fulcrum::storage
