#include <fulcrum/wire/events.hpp>

#include <fulcrum/wire/tables.hpp>

namespace fulcrum::wire {
namespace {

// A joint's id takes two slots.

struct EventWriter : Writer {
    Offset<fb::JointBroke> write(const JointBreakEvent& event) {
        using Table = fb::JointBroke;
        return write_table<Table>(*this, event, given<Table::VT_JOINT>(event.joint.index),
                                  given<Table::VT_JOINT_GENERATION>(event.joint.generation));
    }
};

struct EventReader : Reader {
    JointBreakEvent read(const fb::JointBroke& in) {
        auto event = read_table<JointBreakEvent>(*this, in);
        event.joint = {in.joint(), in.joint_generation()};
        return event;
    }
};

}  // namespace

Offset<fb::Event> write(Builder& out, const RoomEvent& event) {
    EventWriter writer{{out}};
    const auto [type, what] = write_union<fb::Happening>(writer, event.what);
    return fb::CreateEvent(out, wrap_tick(event.tick), type, what);
}

std::optional<RoomEvent> read(const fb::Event& in, std::uint64_t tick) {
    EventReader reader;
    auto what = read_union<Happening>(reader, in.what_type(), in.what());
    if (!what || !reader.status) return std::nullopt;
    return RoomEvent{unwrap_tick(in.tick(), tick), std::move(*what)};
}

Offset<fb::Custom> write(Builder& out, const CustomMessage& message) {
    EventWriter writer{{out}};
    return write_table<fb::Custom>(writer, message);
}

CustomMessage read(const fb::Custom& in) {
    EventReader reader;
    return read_table<CustomMessage>(reader, in);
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

}  // namespace fulcrum::wire
