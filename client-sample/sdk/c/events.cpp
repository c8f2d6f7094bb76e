#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

/// Sets those fields of `out` that the header lists for an event. Text points into the event.
struct EventWriter {
    FulcrumEvent& out;

    void operator()(const Joined& event) const {
        out.type = FULCRUM_EVENT_JOINED;
        if (event.reconnected) out.flags = FULCRUM_FLAG_RECONNECTED;
    }

    void operator()(const Disconnected& event) const {
        out.type = FULCRUM_EVENT_DISCONNECTED;
        out.code = static_cast<std::uint32_t>(event.closure.code);
        set_text(to_string(event.closure.code).data(), event.closure.reason);
        if (event.retrying) out.flags = FULCRUM_FLAG_RETRYING;
    }

    void operator()(const BodySpawned& event) const {
        set_bodies(FULCRUM_EVENT_BODY_SPAWNED, event.body);
    }

    void operator()(const BodyChanged& event) const {
        set_bodies(FULCRUM_EVENT_BODY_CHANGED, event.body);
    }

    void operator()(const BodyRemoved& event) const {
        set_bodies(FULCRUM_EVENT_BODY_REMOVED, event.body);
        if (event.destroyed) out.flags = FULCRUM_FLAG_DESTROYED;
    }

    void operator()(const ShapeArrived& event) const {
        out.type = FULCRUM_EVENT_SHAPE_ARRIVED;
        out.shape_hash = event.shape_hash;
    }

    void operator()(const MessageUnconfirmed& event) const {
        out.type = FULCRUM_EVENT_MESSAGE_UNCONFIRMED;
        set_text(event.message.name.c_str(), event.message.data);
    }

    void operator()(const RoomEvent& event) const {
        out.tick = event.tick;
        std::visit(*this, event.what);
    }

    void operator()(const PlayerJoined& event) const {
        out.type = FULCRUM_EVENT_PLAYER_JOINED;
        out.player = event.player;
        out.name = event.name.c_str();
        out.code = static_cast<std::uint32_t>(event.role);
    }

    void operator()(const PlayerLeft& event) const { set_fields(FULCRUM_EVENT_PLAYER_LEFT, event); }
    void operator()(const OwnerChanged& event) const {
        set_fields(FULCRUM_EVENT_OWNER_CHANGED, event);
    }
    void operator()(const Teleported& event) const { set_fields(FULCRUM_EVENT_TELEPORTED, event); }
    void operator()(const Draining& event) const { set_fields(FULCRUM_EVENT_DRAINING, event); }

    void operator()(const ContactEvent& event) const {
        set_bodies(event.began ? FULCRUM_EVENT_CONTACT_BEGAN : FULCRUM_EVENT_CONTACT_ENDED, event.a,
                   event.b);
        out.point = to_c(event.point);
        out.normal = to_c(event.normal);
        out.impulse = event.impulse;
        out.child = event.child_a, out.other_child = event.child_b;
        out.part = event.part_a.c_str(), out.other_part = event.part_b.c_str();
        out.material = event.material_a.c_str(), out.other_material = event.material_b.c_str();
    }

    void operator()(const SensorEvent& event) const {
        set_bodies(event.entered ? FULCRUM_EVENT_SENSOR_ENTERED : FULCRUM_EVENT_SENSOR_EXITED,
                   event.sensor, event.visitor);
    }

    void operator()(const JointBreakEvent& event) const {
        set_bodies(FULCRUM_EVENT_JOINT_BROKE, event.a, event.b);
        out.force = event.force;
        out.torque = event.torque;
    }

    void operator()(const CustomMessage& event) const {
        out.type = FULCRUM_EVENT_MESSAGE;
        set_text(event.name.c_str(), event.data);
    }

    void operator()(const PropertyChanged& event) const {
        set_bodies(FULCRUM_EVENT_PROPERTY_CHANGED, event.body);
        set_text(event.key.c_str(), event.value);
    }

    void operator()(const PlayerPropertyChanged& event) const {
        out.type = FULCRUM_EVENT_PLAYER_PROPERTY_CHANGED;
        out.player = event.player;
        set_text(event.key.c_str(), event.value);
    }

    void operator()(const ScriptEffect& event) const {
        set_bodies(FULCRUM_EVENT_EFFECT, event.body);
        set_text(event.name.c_str(), event.data);
        if (event.predicted) out.flags = FULCRUM_FLAG_PREDICTED;
    }

    template <model::Described Event>
    void operator()(const Event& event) const {
        out.name = model::fields<Event>.name.data();
        set_fields(FULCRUM_EVENT_NAMED, event);
    }

    /// Puts each row of its table in the field of that name or kind.
    template <class Event>
    void set_fields(std::uint32_t type, const Event& event) const {
        out.type = type;
        [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            (set_field<Event, Index>(event), ...);
        }(std::make_index_sequence<model::row_count<Event>>{});
    }

    template <class Event, std::size_t Index>
    void set_field(const Event& event) const {
        constexpr auto row = model::row_at<Event, Index>;
        const auto& value = event.*row.member;
        if constexpr (std::is_same_v<decltype(value), const BodyId&>) {
            (row.name == "body" ? out.body : out.other) = to_c(value);
        } else if constexpr (row.is(model::player_id)) {
            out.player = value;
        } else if constexpr (row.name == "point") {
            out.point = to_c(value);
        } else {
            static_assert(row.name == "seconds", "give this event a case of its own");
            out.seconds = value;
        }
    }

    void set_bodies(std::uint32_t type, BodyId body, BodyId other = {}) const {
        out.type = type;
        out.body = to_c(body);
        out.other = to_c(other);
    }

    void set_text(const char* name, const std::string& data) const {
        out.name = name;
        out.data = data.c_str();
        out.data_size = static_cast<std::uint32_t>(data.size());
    }
};

}  // namespace

extern "C" FULCRUM_API FulcrumResult fulcrum_poll_event(FulcrumClient* client, FulcrumEvent* event,
                                                        size_t size) {
    return guarded(client, [&](Client& self) {
        require_struct(event, size, "event");
        client->event = self.poll_event();
        if (!client->event) return FULCRUM_NONE;
        FulcrumEvent out{.name = "", .data = ""};
        out.part = out.other_part = out.material = out.other_material = "";
        std::visit(EventWriter{out}, *client->event);
        copy_out(out, event, size);
        return FULCRUM_OK;
    });
}

}  // namespace fulcrum::c
