#include <fulcrum/wire/events.hpp>

namespace fulcrum::wire {
namespace {

auto write_what(Builder& out, const PlayerJoined& e) {
    return fb::CreatePlayerJoined(out, e.player, optional_text(out, e.name),
                                  static_cast<fb::PlayerRole>(e.role));
}
auto write_what(Builder& out, const PlayerLeft& e) {
    return fb::CreatePlayerLeft(out, e.player);
}
auto write_what(Builder& out, const OwnerChanged& e) {
    return fb::CreateOwnerChanged(out, field(e.body), e.owner);
}
auto write_what(Builder& out, const Teleported& e) {
    return fb::CreateTeleported(out, field(e.body));
}
auto write_what(Builder& out, const ContactEvent& e) {
    return fb::CreateContact(out, field(e.a), field(e.b), e.began, field(e.point), field(e.normal),
                             e.impulse);
}
auto write_what(Builder& out, const SensorEvent& e) {
    return fb::CreateSensorCrossed(out, field(e.sensor), field(e.visitor), e.entered);
}
auto write_what(Builder& out, const JointBreakEvent& e) {
    return fb::CreateJointBroke(out, optional_field(e.a), field(e.b), e.force, e.torque,
                                e.joint.index, e.joint.generation);
}
auto write_what(Builder& out, const CustomMessage& e) {
    return write(out, e);
}
auto write_what(Builder& out, const PropertyChanged& e) {
    const auto key = out.CreateString(e.key);
    return fb::CreatePropertyChanged(out, optional_field(e.body), key, optional_text(out, e.value));
}
auto write_what(Builder& out, const Draining& e) {
    return fb::CreateDraining(out, e.seconds);
}

template <class Table>
Offset<fb::Event> as_event(Builder& out, std::uint64_t tick, Offset<Table> what) {
    return fb::CreateEvent(out, wrap_tick(tick), fb::HappeningTraits<Table>::enum_value,
                           what.Union());
}

std::optional<Happening> read_what(const fb::Event& in) {
    if (const auto* e = in.what_as_PlayerJoined()) {
        return PlayerJoined{e->player(), read(e->name()), read(e->role())};
    }
    if (const auto* e = in.what_as_PlayerLeft()) return PlayerLeft{e->player()};
    if (const auto* e = in.what_as_OwnerChanged()) return OwnerChanged{read(e->body()), e->owner()};
    if (const auto* e = in.what_as_Teleported()) return Teleported{read(e->body())};
    if (const auto* e = in.what_as_Contact()) {
        return ContactEvent{read(e->a()),     read(e->b()),      e->began(),
                            read(e->point()), read(e->normal()), e->impulse()};
    }
    if (const auto* e = in.what_as_SensorCrossed()) {
        return SensorEvent{read(e->sensor()), read(e->visitor()), e->entered()};
    }
    if (const auto* e = in.what_as_JointBroke()) {
        return JointBreakEvent{{e->joint(), e->joint_generation()},
                               read(e->a()),
                               read(e->b()),
                               e->force(),
                               e->torque()};
    }
    if (const auto* e = in.what_as_Custom()) return read(*e);
    if (const auto* e = in.what_as_PropertyChanged()) {
        return PropertyChanged{read(e->body()), read(e->key()), read(e->value())};
    }
    if (const auto* e = in.what_as_Draining()) return Draining{e->seconds()};
    return std::nullopt;
}

}  // namespace

Offset<fb::Event> write(Builder& out, const RoomEvent& event) {
    return std::visit(
        [&](const auto& what) { return as_event(out, event.tick, write_what(out, what)); },
        event.what);
}

std::optional<RoomEvent> read(const fb::Event& in, std::uint64_t tick) {
    std::optional<Happening> what = read_what(in);
    if (!what) return std::nullopt;
    return RoomEvent{unwrap_tick(in.tick(), tick), std::move(*what)};
}

Offset<fb::Custom> write(Builder& out, const CustomMessage& message) {
    const auto name = out.CreateString(message.name);
    return fb::CreateCustom(out, name, optional_text(out, message.data));
}

CustomMessage read(const fb::Custom& in) {
    return {read(in.name()), read(in.data())};
}

Offset<PropertyList> write(Builder& out, const Properties& properties) {
    std::vector<Offset<fb::Property>> list;
    for (const auto& [key, value] : properties) {
        const auto name = out.CreateString(key);
        list.push_back(fb::CreateProperty(out, name, optional_text(out, value)));
    }
    return optional_list(out, list);
}

Properties read(const PropertyList* in) {
    Properties properties;
    for_each(in, [&](const fb::Property& p) { properties[read(p.key())] = read(p.value()); });
    return properties;
}

Role read(fb::PlayerRole role) {
    return role <= fb::PlayerRole::MAX ? static_cast<Role>(role) : Role::spectator;
}

}  // namespace fulcrum::wire
