// Reading checks only the form. The gate checks the rest, as it did when the command was given.
#include "room/storage/command_tables.hpp"

namespace fulcrum::storage {
namespace {

using wire::field;

struct CommandWriter {
    TableWriter& w;
    wire::Builder& out;
    Made made;

    auto operator()(const command::Hold& c) const {
        return stored::CreateHold(out, field(c.body), w.write(c.input));
    }
    auto operator()(const command::Request& c) const {
        return stored::CreateRequest(out, field(c.body), w.write(c.push));
    }
    auto operator()(const command::Spawn& c) const {
        return stored::CreateSpawn(out, w.write(c.body), c.owner, w.write(c.controller),
                                   field(made.body));
    }
    auto operator()(const command::Remove& c) const {
        return stored::CreateRemove(out, field(c.body));
    }
    auto operator()(const command::Redefine& c) const {
        return stored::CreateRedefine(out, field(c.body), w.write(c.def));
    }
    auto operator()(const command::SetOwner& c) const {
        return stored::CreateSetOwner(out, field(c.body), c.owner);
    }
    auto operator()(const command::SetController& c) const {
        return stored::CreateSetController(out, field(c.body), w.write(c.controller));
    }
    auto operator()(const command::Teleport& c) const {
        const fb::Pose pose = wire::write(c.pose);
        return stored::CreateTeleport(out, field(c.body), &pose);
    }
    auto operator()(const command::MoveKinematic& c) const {
        const fb::Pose target = wire::write(c.target);
        return stored::CreateMoveKinematic(out, field(c.body), &target);
    }
    auto operator()(const command::SetVelocity& c) const {
        return stored::CreateSetVelocity(out, field(c.body), field_if(c.velocity),
                                         field_if(c.angular_velocity));
    }
    auto operator()(const command::Apply& c) const {
        return stored::CreateApply(out, field(c.body), w.write(c.push));
    }
    auto operator()(const command::Blast& c) const {
        const auto& [centre, radius, impulse, falloff, mode, mask] = c.impulse;
        return stored::CreateBlast(out, field(centre), radius, impulse, falloff,
                                   static_cast<fb::ForceMode>(mode), mask);
    }
    auto operator()(const command::AddJoint& c) const {
        return stored::CreateAddJoint(out, wire::write(out, c.def), w.text(c.name),
                                      joint_field(made.joint));
    }
    auto operator()(const command::RedefineJoint& c) const {
        return stored::CreateRedefineJoint(out, joint_field(c.joint), wire::write(out, c.def));
    }
    auto operator()(const command::RemoveJoint& c) const {
        return stored::CreateRemoveJoint(out, joint_field(c.joint));
    }
    auto operator()(const command::SetGravity& c) const {
        return stored::CreateSetGravity(out, field(c.gravity));
    }
    auto operator()(const command::SetProperty& c) const {
        return stored::CreateSetProperty(out, field(c.body), w.text(c.key), w.text(c.value));
    }
    auto operator()(const command::SetRoomProperty& c) const {
        return stored::CreateSetProperty(out, nullptr, w.text(c.key), w.text(c.value));
    }
};

std::optional<Vec3> vector_if(const fb::Vec3* in) {
    return in ? std::optional(wire::read(in)) : std::nullopt;
}

std::optional<Command> read_motion(const stored::Entry& in) {
    using wire::read;
    if (const auto* c = in.what_as_Hold()) {
        return command::Hold{read(c->body()), TableReader::read(c->input())};
    }
    if (const auto* c = in.what_as_Request()) {
        return command::Request{read(c->body()), TableReader::read(*c->push())};
    }
    if (const auto* c = in.what_as_Apply()) {
        return command::Apply{read(c->body()), TableReader::read(*c->push())};
    }
    if (const auto* c = in.what_as_Teleport()) {
        return command::Teleport{read(c->body()), read(c->pose())};
    }
    if (const auto* c = in.what_as_MoveKinematic()) {
        return command::MoveKinematic{read(c->body()), read(c->target())};
    }
    if (const auto* c = in.what_as_SetVelocity()) {
        return command::SetVelocity{read(c->body()), vector_if(c->velocity()),
                                    vector_if(c->angular_velocity())};
    }
    if (const auto* c = in.what_as_Blast()) {
        return command::Blast{{read(c->centre()), c->radius(), c->impulse(), c->falloff(),
                               known<ForceMode>(c->mode(), "blast.mode"), c->mask()}};
    }
    if (const auto* c = in.what_as_SetGravity()) return command::SetGravity{read(c->gravity())};
    return {};
}

Command read_change(TableReader& r, const stored::Entry& in, Made& made) {
    using wire::read;
    if (const auto* c = in.what_as_Spawn()) {
        made.body = read(c->made());
        return command::Spawn{r.read(*c->body()), c->owner(), r.read(c->controller())};
    }
    if (const auto* c = in.what_as_Remove()) return command::Remove{read(c->body())};
    if (const auto* c = in.what_as_Redefine()) {
        return command::Redefine{read(c->body()), r.read(*c->def())};
    }
    if (const auto* c = in.what_as_SetOwner())
        return command::SetOwner{read(c->body()), c->owner()};
    if (const auto* c = in.what_as_SetController()) {
        return command::SetController{read(c->body()), r.read(c->controller())};
    }
    if (const auto* c = in.what_as_AddJoint()) {
        made.joint = joint_id(c->made());
        return command::AddJoint{or_refuse(read(*c->def())), r.text(c->name())};
    }
    if (const auto* c = in.what_as_RedefineJoint()) {
        return command::RedefineJoint{joint_id(c->joint()), or_refuse(read(*c->def()))};
    }
    if (const auto* c = in.what_as_RemoveJoint()) return command::RemoveJoint{joint_id(c->joint())};
    if (const auto* c = in.what_as_SetProperty()) {
        if (!c->body()) return command::SetRoomProperty{r.text(c->key()), r.text(c->value())};
        return command::SetProperty{read(c->body()), r.text(c->key()), r.text(c->value())};
    }
    throw InputError("", "has an entry that is unknown to this release");
}

}  // namespace

Offset<stored::Entry> write_command(TableWriter& writer, const AppliedCommand& applied) {
    const CommandWriter write{writer, writer.out, applied.made};
    return std::visit([&](const auto& c) { return as_entry(writer, write(c), applied.author); },
                      applied.command);
}

RecordedCommand read_command(TableReader& reader, const stored::Entry& entry) {
    RecordedCommand recorded{.author = entry.author()};
    std::optional<Command> motion = read_motion(entry);
    recorded.command = motion ? *std::move(motion) : read_change(reader, entry, recorded.made);
    return recorded;
}

}  // namespace fulcrum::storage
