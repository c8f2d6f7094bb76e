// The properties that a checkpoint lists apart: those of players, and any that are not for all.
#pragma once

#include "room/storage/tables.hpp"

namespace fulcrum::storage {

Offset<List<stored::HeldProperty>> write_held_properties(TableWriter& w, const room::State& state);
/// Call it once the state has its bodies, its players and its other properties.
void read_held_properties(TableReader& r, const List<stored::HeldProperty>* in, room::State& state);

}  // namespace fulcrum::storage
