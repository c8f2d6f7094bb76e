// Reading checks only the form. The gate checks the rest, as it did when the command was given.
#include "room/storage/command_tables.hpp"

#include <fulcrum/wire/tables.hpp>

namespace fulcrum::storage {
namespace {

template <class C>
auto write_kind(TableWriter& w, const C& command, const Made& /*made*/) {
    return wire::write_table<wire::TableFor<stored::What, C>>(w, command);
}

auto write_kind(TableWriter& w, const command::Spawn& command, const Made& made) {
    return wire::write_table<stored::Spawn>(
        w, command, wire::given<stored::Spawn::VT_MADE>(wire::field(made.body)));
}

auto write_kind(TableWriter& w, const command::AddJoint& command, const Made& made) {
    return wire::write_table<stored::AddJoint>(
        w, command, wire::given<stored::AddJoint::VT_MADE>(joint_field(made.joint)));
}

auto write_kind(TableWriter& w, const command::SetRoomProperty& command, const Made& made) {
    return write_kind(w, command::SetProperty{{}, command.key, command.value, command.audience},
                      made);
}

}  // namespace

Offset<stored::Entry> write_command(TableWriter& writer, const AppliedCommand& applied) {
    const auto write = [&](const auto& kind) {
        return as_entry(writer, write_kind(writer, kind, applied.made), applied.author);
    };
    return std::visit(write, applied.command);
}

RecordedCommand read_command(TableReader& reader, const stored::Entry& entry) {
    auto given = wire::read_union<Command>(reader, entry.what_type(), entry.what());
    require(given.has_value(), "", "has an entry that is unknown to this release");
    RecordedCommand recorded{.author = entry.author()};
    recorded.command = *std::move(given);
    if (const auto* spawn = entry.what_as_Spawn()) recorded.made.body = wire::read(spawn->made());
    if (const auto* join = entry.what_as_AddJoint()) recorded.made.joint = joint_id(join->made());
    if (const auto* set = entry.what_as_SetProperty(); set && !set->body()) {
        auto [body, key, value, audience] =
            std::get<command::SetProperty>(std::move(recorded.command));
        recorded.command =
            command::SetRoomProperty{std::move(key), std::move(value), std::move(audience)};
    }
    return recorded;
}

}  // namespace fulcrum::storage
