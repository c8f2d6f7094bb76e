#include <fulcrum/wire/definitions.hpp>

#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/tables.hpp>

namespace fulcrum::wire {
namespace {

template <class Table, class Zone>
Offset<Table> write_zone(Builder& out, const std::optional<Zone>& zone) {
    Writer writer{out};
    return zone ? write_table<Table>(writer, *zone) : 0;
}

template <class Zone, class Table>
std::optional<Zone> read_zone(const Table* in) {
    return in ? std::optional(read_table<Zone>(*in).value()) : std::nullopt;
}

struct ControllerWriter : Writer {
    Offset<fb::Controller> write(const BuiltInDef& def) {
        const auto [type, kind] = write_union<fb::ControllerKind>(*this, def);
        return fb::CreateController(out, type, kind);
    }
};

struct ControllerReader : Reader {
    BuiltInDef read(const fb::Controller& in) {
        const auto def = read_union<BuiltInDef>(*this, in.kind_type(), in.kind());
        if (!def) refuse({"base", "is unknown to this release"});
        return def.value_or(BuiltInDef());
    }
};

}  // namespace

Offset<fb::WorldDef> write(Builder& out, const WorldDef& def) {
    Writer writer{out};
    return write_table<fb::WorldDef>(writer, def, given<fb::WorldDef::VT_TIERS>(def.tiers.enabled));
}

WorldDef read(const fb::WorldDef& in) {
    WorldDef def = read_table<WorldDef>(in).value();
    def.tiers.enabled = in.tiers();
    return def;
}

Offset<fb::BodyDef> write(Builder& out, const BodyDef& def, std::uint64_t shape) {
    Writer writer{out};
    return write_table<fb::BodyDef>(writer, def, given<fb::BodyDef::VT_SHAPE>(shape));
}

Result<BodyDef> read(const fb::BodyDef& in, Shape shape) {
    Result<BodyDef> def = read_table<BodyDef>(in);
    if (def) def->shape = std::move(shape);
    return def;
}

Offset<fb::Fluid> write(Builder& out, const std::optional<Fluid>& fluid) {
    return write_zone<fb::Fluid>(out, fluid);
}

std::optional<Fluid> read(const fb::Fluid* in) {
    return read_zone<Fluid>(in);
}

Offset<fb::GravityZone> write(Builder& out, const std::optional<GravityZone>& gravity) {
    return write_zone<fb::GravityZone>(out, gravity);
}

std::optional<GravityZone> read(const fb::GravityZone* in) {
    return read_zone<GravityZone>(in);
}

Offset<fb::Wind> write(Builder& out, const std::optional<Wind>& wind) {
    return write_zone<fb::Wind>(out, wind);
}

std::optional<Wind> read(const fb::Wind* in) {
    return read_zone<Wind>(in);
}

Offset<fb::JointDef> write(Builder& out, const JointDef& def) {
    using Table = fb::JointDef;
    Writer writer{out};
    const auto [type, kind] = write_union<fb::JointKind>(writer, def.kind);
    const fb::Strength strength(def.break_force, def.break_torque), never(unlimited, unlimited);
    return write_table<Table>(writer, def, given<Table::VT_KIND_TYPE>(type),
                              given<Table::VT_KIND>(kind),
                              given<Table::VT_STRENGTH>(unless(strength, never)));
}

Result<JointDef> read(const fb::JointDef& in) {
    Reader reader;
    auto def = read_table<JointDef>(reader, in);
    const auto kind = read_union<JointKind>(reader, in.kind_type(), in.kind());
    if (!kind) return Error{"joint", "is of an unknown type"};
    if (!reader.status) return reader.status.error();
    def.kind = *kind;
    if (const fb::Strength* strength = in.strength()) {
        def.break_force = strength->force();
        def.break_torque = strength->torque();
    }
    return def;
}

Offset<fb::Model> write(Builder& out, const SharedModel& model) {
    Writer writer{out};
    return model ? write_table<fb::Model>(writer, *model) : 0;
}

SharedModel read(const fb::Model* in) {
    return in ? std::make_shared<const Model>(read_table<Model>(*in).value()) : nullptr;
}

Offset<fb::Controller> write(Builder& out, const ControllerDef& def) {
    ControllerWriter writer{{out}};
    const auto [type, kind] = write_union<fb::ControllerKind>(writer, def);
    return fb::CreateController(out, type, kind);
}

std::optional<ControllerDef> read(const fb::Controller* in) {
    if (!in) return std::nullopt;
    ControllerReader reader;
    const auto def = read_union<ControllerDef>(reader, in->kind_type(), in->kind());
    return def && reader.status && validate(*def) ? def : std::nullopt;
}

}  // namespace fulcrum::wire
