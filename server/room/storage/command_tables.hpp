#pragma once

#include <fulcrum/room/storage/recording.hpp>

#include "room/storage/tables.hpp"
#include "schemas/recording_generated.h"

namespace fulcrum::storage {

template <class Table>
Offset<stored::Entry> as_entry(TableWriter& writer, Offset<Table> what,
                               PlayerId author = no_player) {
    return stored::CreateEntry(writer.out, stored::WhatTraits<Table>::enum_value, what.Union(),
                               author);
}

Offset<stored::Entry> write_command(TableWriter& writer, const AppliedCommand& applied);
/// Refuses an entry of any other kind.
RecordedCommand read_command(TableReader& reader, const stored::Entry& entry);

}  // namespace fulcrum::storage
