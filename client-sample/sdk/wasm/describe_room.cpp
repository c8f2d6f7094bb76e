#include "client-sample/sdk/wasm/describe.hpp"

namespace fulcrum::web {
namespace {

/// Writes each kind of event, with its tick.
struct EventDescriber {
    ValueWriter& out;
    std::uint64_t tick;

    template <class... T>
    void event(const char* type, const T&... fields) const {
        out.object("tick", tick, "type", type, fields...);
    }

    void operator()(const PlayerJoined& e) const {
        event("playerJoined", "player", [&] {
            out.object("id", e.player, "name", e.name, "role", to_string(e.role), "properties",
                       Properties{});
        });
    }
    void operator()(const PlayerLeft& e) const {
        event("playerLeft", "player", [&] { out.object("id", e.player); });
    }
    void operator()(const ContactEvent& e) const {
        event(e.began ? "contactBegan" : "contactEnded", "a", e.a, "b", e.b, "point", e.point,
              "normal", e.normal, "impulse", e.impulse, "childA", std::uint32_t{e.child_a},
              "childB", std::uint32_t{e.child_b}, "partA", e.part_a, "partB", e.part_b, "materialA",
              e.material_a, "materialB", e.material_b);
    }
    void operator()(const SensorEvent& e) const {
        event(e.entered ? "sensorEntered" : "sensorExited", "sensor", e.sensor, "visitor",
              e.visitor);
    }
    void operator()(const JointBreakEvent& e) const {
        event("jointBroke", "a", e.a, "b", e.b, "force", e.force, "torque", e.torque);
    }
    void operator()(const CustomMessage& e) const {
        event("message", "name", e.name, "data", e.data);
    }
    void operator()(const auto& e) const { describe_fields(out, e, "tick", tick); }
};

}  // namespace

std::string camel_case(std::string_view name) {
    std::string text;
    for (std::size_t i = 0; i < name.size(); ++i) {
        text += name[i] == '_' ? static_cast<char>(name[++i] - 'a' + 'A') : name[i];
    }
    return text;
}

void describe(ValueWriter& out, Vec3 vector) {
    out.tuple(vector.x, vector.y, vector.z);
}

void describe(ValueWriter& out, const DVec3& vector) {
    out.tuple(vector.x, vector.y, vector.z);
}

void describe(ValueWriter& out, Quat rotation) {
    out.tuple(rotation.x, rotation.y, rotation.z, rotation.w);
}

void describe(ValueWriter& out, BodyId id) {
    id == BodyId{} ? out.undefined() : out.object("id", id.index, "generation", id.generation);
}

void describe(ValueWriter& out, const Properties& properties) {
    out.begin(ValueWriter::Tag::dictionary, properties.size());
    for (const auto& [key, value] : properties) {
        out.put(key);
        out.put(Json{value});
    }
}

void describe(ValueWriter& out, const RoomInfo& room) {
    out.object("name", room.name, "player", room.player, "role", to_string(room.role), "tickRate",
               room.tick_rate, "gravity", room.gravity, "mayDebug", room.may_debug, "extras",
               Json{room.extras}, "properties", room.properties);
}

void describe(ValueWriter& out, const RoomEvent& event) {
    std::visit(EventDescriber{out, event.tick}, event.what);
}

void describe(ValueWriter& out, const PredictionStats& stats) {
    out.object("active", stats.active, "bodies", stats.bodies, "corrections", stats.corrections,
               "lastCorrection", stats.last_correction, "largestCorrection",
               stats.largest_correction, "totalCorrection", stats.total_correction, "replayedTicks",
               stats.replayed_ticks, "scriptError", stats.script_error);
}

}  // namespace fulcrum::web
