// One description of each record serves both writing and reading. Any change here needs a new
// `engine_revision`.
#include <bit>
#include <cstring>
#include <tuple>

#include "physics/image/caches.hpp"

namespace fulcrum::physics {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// clang-format off
auto fields(Is<Vec3> auto& v) { return std::tie(v.x, v.y, v.z); }
auto fields(Is<DVec3> auto& v) { return std::tie(v.x, v.y, v.z); }
auto fields(Is<Quat> auto& q) { return std::tie(q.x, q.y, q.z, q.w); }
auto fields(Is<Aabb> auto& box) { return std::tie(box.min, box.max); }
auto fields(Is<BodyId> auto& id) { return std::tie(id.index, id.generation); }
auto fields(Is<JointId> auto& id) { return std::tie(id.index, id.generation); }
auto fields(Is<Forecast> auto& f) { return std::tie(f.travel, f.spread); }
auto fields(Is<Proxy> auto& p) { return std::tie(p.box, p.paired, p.moved); }
auto fields(Is<Push> auto& p) { return std::tie(p.body, p.force, p.torque, p.allows_sleep); }
auto fields(Is<Stance> auto& s) { return std::tie(s.rider, s.ground); }
auto fields(Is<KinematicMove> auto& m) { return std::tie(m.body, m.target); }
auto fields(Is<SleepEvent> auto& e) { return std::tie(e.body, e.asleep); }
auto fields(Is<SensorEvent> auto& e) { return std::tie(e.sensor, e.visitor, e.entered); }
auto fields(Is<JointBreakEvent> auto& e) { return std::tie(e.joint, e.a, e.b, e.force, e.torque); }
auto fields(Is<Caches::Watched> auto& w) { return std::tie(w.pair, w.slack); }
auto fields(Is<Caches::Awake> auto& l) { return std::tie(l.contact, l.colour); }
// clang-format on

auto fields(Is<Motion> auto& m) {
    return std::tie(m.position, m.rotation, m.velocity, m.angular_velocity);
}
auto fields(Is<Activity> auto& p) {
    return std::tie(p.still_time, p.last_load, p.mean_load, p.load, p.rate, p.steps_direct,
                    p.direct, p.surprise, p.spin, p.box_room, p.ticks_behind, p.forecast_span,
                    p.tier, p.wanted_tier, p.awake, p.constrained, p.placed);
}
auto fields(Is<ContactNode> auto& n) {
    return std::tie(n.child_a, n.child_b, n.count, n.on_face_b, n.material);
}
auto fields(Is<Contact> auto& c) {
    return std::tie(c.normal, c.friction, c.arm_a, c.restitution, c.arm_b, c.separation_or_twist,
                    c.force, c.impulse, c.x, c.y, c.separation, c.normal_force);
}
auto fields(Is<ContactEvent> auto& e) {
    return std::tie(e.a, e.b, e.began, e.point, e.normal, e.impulse, e.child_a, e.child_b, e.part_a,
                    e.part_b, e.material_a, e.material_b);
}
auto fields(Is<Events> auto& e) {
    return std::tie(e.contacts, e.sensors, e.sleeps, e.joint_breaks);
}
auto fields(Is<Caches::OfBody> auto& b) {
    return std::tie(b.motion, b.activity, b.forecast, b.proxy);
}
auto fields(Is<Caches::OfJoint> auto& j) {
    return std::tie(j.lock_forces, j.force, j.torque, j.drive_forces);
}
auto fields(Is<Caches::OfContact> auto& c) {
    return std::tie(c.slot, c.node, c.contact, c.rolling_torque);
}
auto fields(Is<Caches::OfPair> auto& p) {
    return std::tie(p.slot, p.a, p.b, p.cache.words, p.reported, p.contacts);
}
auto fields(Is<Caches> auto& c) {
    return std::tie(c.bodies, c.joints, c.pairs, c.active, c.awake_contacts, c.free_bodies,
                    c.free_joints, c.free_pairs, c.free_contacts, c.touched, c.pushes,
                    c.kinematic_moves, c.stances, c.coming_stances, c.unsorted_contacts,
                    c.lagging_bodies, c.events, c.coming_events, c.changed);
}

class Writer {
public:
    std::vector<std::byte> bytes;

    template <class T>
    void write(const T& value) {
        if constexpr (std::is_scalar_v<T>) {
            const auto raw = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
            bytes.insert(bytes.end(), raw.begin(), raw.end());
        } else if constexpr (requires { value.begin(); }) {
            if constexpr (requires { value.capacity(); }) write(static_cast<Index>(value.size()));
            for (const auto& item : value) write(item);
        } else {
            std::apply([&](const auto&... field) { (write(field), ...); }, fields(value));
        }
    }
};

class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }

    template <class T>
    bool read(T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            if (rest_.size() < sizeof value) return false;
            std::memcpy(&value, rest_.data(), sizeof value);
            rest_ = rest_.subspan(sizeof value);
            if constexpr (std::is_floating_point_v<T>) return std::isfinite(value);
            return true;
        } else if constexpr (requires { value.begin(); }) {
            return std::all_of(value.begin(), value.end(), [&](auto& item) { return read(item); });
        } else {
            return std::apply([&](auto&... field) { return (read(field) && ...); }, fields(value));
        }
    }

    bool read(bool& flag) { return read_up_to(flag, true); }
    bool read(Tier& tier) { return read_up_to(tier, Tier::far); }

    bool read(std::string& text) {
        std::vector<char> letters;
        if (!read(letters)) return false;
        text.assign(letters.begin(), letters.end());
        return true;
    }

    /// It grows an item at a time, so a false count cannot claim memory.
    template <class T>
    bool read(std::vector<T>& list) {
        Index count = 0;
        if (!read(count)) return false;
        while (list.size() < count) {
            if (!read(list.emplace_back())) return false;
        }
        return true;
    }

private:
    template <class T>
    bool read_up_to(T& value, T last) {
        std::uint8_t byte = 0;
        if (!read(byte) || byte > static_cast<std::uint8_t>(last)) return false;
        value = static_cast<T>(byte);
        return true;
    }

    std::span<const std::byte> rest_;
};

}  // namespace

std::vector<std::byte> encode(const Caches& caches) {
    Writer writer;
    writer.write(caches);
    return std::move(writer.bytes);
}

std::optional<Caches> decode_caches(std::span<const std::byte> bytes) {
    Reader reader(bytes);
    Caches caches;
    if (!reader.read(caches) || !reader.at_end()) return std::nullopt;
    return caches;
}

}  // namespace fulcrum::physics
