#include "scene/gltf/vehicles.hpp"

#include <algorithm>

namespace fulcrum::scene::gltf {
namespace {

constexpr Quat half_turn{0, 1, 0, 0};
/// m from a seat's back and from its cushion to the middle of the hips.
constexpr float hip_radius = 0.12f;
/// m/s, for a vehicle that gives no limit.
constexpr float no_top_speed = 1000;
/// N m, for a ship that has none about an axis: its controller needs some.
constexpr float least_torque = 1e-3f;

std::optional<Value> extension_on(const Node& node, std::string_view name) {
    return find(node.json, {"extensions", name});
}

Affine into_body(const SceneBody& body, const Node& node) {
    return relative_to({body.def.position, body.def.rotation}, node.world);
}

/// A node names an entry of the file's `list` by `key`, or in earlier drafts has the settings
/// itself.
struct PartKind {
    std::string_view extension, key, list;
};

constexpr PartKind wheel_kind{"OMI_vehicle_wheel", "wheel", "wheels"};
constexpr PartKind thruster_kind{"OMI_vehicle_thruster", "thruster", "thrusters"};
constexpr PartKind hover_kind{"OMI_vehicle_hover_thruster", "hoverThruster", "hoverThrusters"};

std::vector<const Node*> vehicle_parts(const Node& vehicle, const PartKind& kind) {
    std::vector<const Node*> parts = vehicle.subtree();
    std::erase_if(parts, [&](const Node* node) {
        const Node* owner = node;
        while (!is_vehicle(*owner)) owner = owner->parent;
        return owner != &vehicle || !extension_on(*node, kind.extension);
    });
    return parts;
}

std::optional<Value> part_settings(File& file, const Node& part, const PartKind& kind) {
    const std::optional<Value> json = extension_on(part, kind.extension);
    const std::optional<Value> index = find(json, {kind.key});
    return index ? file.entry(*index, {"extensions", kind.extension, kind.list}) : json;
}

/// OMI's defaults.
struct WheelSettings {
    float radius = 0.25f, travel = 0.25f;  ///< m
    float stiffness = 20000;               ///< N/m
    float damping = 2000;                  ///< N s/m
    float propulsion = 0, braking = 0;     ///< N
    float steering = 0;                    ///< rad
};

WheelSettings settings_of(File& file, const Node& wheel) {
    const std::optional<Value> json = part_settings(file, wheel, wheel_kind);
    const auto number = [&](std::string_view key, float fallback) {
        return member_or(json, key, fallback, as_non_negative);
    };
    WheelSettings own;
    own.radius = number("radius", own.radius);
    own.travel = number("suspensionTravel", own.travel);
    own.stiffness = number("suspensionStiffness", own.stiffness);
    own.damping = (number("suspensionDampingCompression", own.damping) +
                   number("suspensionDampingRebound", own.damping)) /
                  2;
    // Earlier drafts call it maxForce.
    own.propulsion = number("maxPropulsionForce", number("maxForce", 0));
    own.braking = member_or(json, "brakingForce", -1.0f, as_float);
    if (own.braking < 0) own.braking = own.propulsion;
    own.steering = std::abs(member_or(json, "maxSteeringAngle", 0.0f, as_float));
    return own;
}

/// R = L / tan(angle), for the wheelbase L from the wheels that steer to those that do not.
float turn_radius_of(const CarDef& car, float angle) {
    std::array<float, 2> sum{}, count{};
    for (const Wheel& wheel : car.wheels) {
        sum.at(wheel.steers ? 1 : 0) += wheel.position.z;
        ++count.at(wheel.steers ? 1 : 0);
    }
    if (count[1] == 0) return car.turn_radius;
    const float wheelbase = std::abs(sum[1] / count[1] - sum[0] / std::max(count[0], 1.0f));
    const SinCos lock = sin_cos(std::clamp(angle, 1e-3f, 1.5f));
    return std::clamp(wheelbase * lock.cos / lock.sin, 0.01f, 1e4f);
}

CarDef car_from(File& file, std::span<const Node* const> wheels, const SceneBody& body) {
    CarDef car{.wheels = {}};
    std::vector<WheelSettings> each;
    WheelSettings sum{0, 0, 0, 0};
    for (const Node* wheel : wheels) {
        const WheelSettings& own =
            each.emplace_back(for_node(*wheel, [&] { return settings_of(file, *wheel); }));
        sum = {sum.radius + own.radius,
               sum.travel + own.travel,
               sum.stiffness + own.stiffness,
               sum.damping + own.damping,
               sum.propulsion + own.propulsion,
               sum.braking + own.braking,
               std::max(sum.steering, own.steering)};
    }
    const auto count = static_cast<float>(wheels.size());
    car.wheel_radius = sum.radius / count;
    car.suspension_travel = std::max(sum.travel / count, 0.001f);
    for (std::size_t i = 0; i < wheels.size(); ++i) {
        // The node is where the spring bears nothing. A larger wheel is set lower, to reach as far.
        Vec3 hub = narrow(into_body(body, *wheels[i]).translation);
        hub.y += car.suspension_travel + car.wheel_radius - each[i].radius;
        car.wheels.push_back({hub, each[i].steering > 0, each[i].propulsion > 0});
    }
    // For all the springs together, w = sqrt(k / m), and zeta = c / (2 m w).
    const float mass = body.def.mass;
    const float omega = std::clamp(std::sqrt(sum.stiffness / mass), 0.63f, 188.0f);
    car.suspension_frequency = omega / (2 * pi);
    car.suspension_damping = std::min(sum.damping / (2 * mass * omega), 10.0f);
    car.acceleration = std::min(sum.propulsion / mass, 1e4f);
    car.braking = std::min(sum.braking / mass, 1e4f);
    car.turn_radius = turn_radius_of(car, sum.steering);
    return car;
}

/// The most that thrusters give along or about each axis of the body, either way.
class Reach {
public:
    void add(Vec3 effect) {
        for (int axis = 0; axis < 3; ++axis) {
            (effect[axis] > 0 ? with_ : against_)[axis] += std::abs(effect[axis]);
        }
    }
    [[nodiscard]] float along(int axis) const { return std::max(with_[axis], against_[axis]); }

private:
    Vec3 with_{}, against_{};
};

/// A ship is as strong one way as the other, and its thrust does not turn it.
ShipDef ship_from(File& file, const Node& vehicle, const SceneBody& body) {
    const std::optional<Value> json = extension_on(vehicle, "OMI_vehicle_body");
    Reach force, torque;
    Vec3 steering = member_or(json, "gyroTorque", Vec3{}, as_vector);
    const auto add = [&](const Node& part, const PartKind& kind, std::string_view strength) {
        const std::optional<Value> settings = part_settings(file, part, kind);
        const float most = member_or(settings, strength, 0.0f, as_non_negative);
        const float gimbal = member_or(settings, "maxGimbal", 0.0f, as_non_negative);
        const Pose pose = rigid_part(into_body(body, part));
        const Vec3 arm = narrow(pose.position) - body.def.centre_of_mass.value_or(Vec3{});
        const Vec3 way = rotate(pose.rotation, Vec3{0, 0, 1});
        force.add(way * most);
        torque.add(cross(arm, way) * most);
        // A gimbal turns F sin(angle) to any side of the thrust.
        const float sideways = most * sin_cos(std::min(gimbal, pi / 2)).sin;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 about{};
            about[axis] = 1;
            steering[axis] += sideways * length(cross(way, cross(about, arm)));
        }
    };
    for (const Node* part : vehicle_parts(vehicle, thruster_kind)) {
        for_node(*part, [&] { add(*part, thruster_kind, "maxForce"); });
    }
    // The force is that energy over the height, here 1 m.
    const std::vector<const Node*> hovering = vehicle_parts(vehicle, hover_kind);
    for (const Node* part : hovering) {
        for_node(*part, [&] { add(*part, hover_kind, "maxHoverEnergy"); });
    }
    if (!hovering.empty()) file.warn(vehicle, "its hover thrusters are plain ones, so it flies");

    ShipDef ship;
    for (int axis = 0; axis < 3; ++axis) {
        ship.max_force[axis] = std::min(force.along(axis), 1e12f);
        ship.max_torque[axis] =
            std::clamp(steering[axis] + torque.along(axis), least_torque, 1e12f);
    }
    ship.stabiliser = member_or(json, "angularDampeners", true, as_bool);
    return ship;
}

}  // namespace

bool is_vehicle(const Node& node) {
    return extension_on(node, "OMI_vehicle_body").has_value();
}

bool is_seat(const Node& node) {
    return extension_on(node, "OMI_seat").has_value();
}

void turn_round(BodyDef& def) {
    def.rotation = def.rotation * half_turn;
    if (def.centre_of_mass) def.centre_of_mass = rotate(half_turn, *def.centre_of_mass);
    if (def.inertia) def.inertia->rotation = half_turn * def.inertia->rotation;
}

void add_controller(File& file, const Node& vehicle, SceneBody& body) {
    if (body.def.type != BodyType::dynamic) {
        return file.warn(vehicle, "it is not dynamic, so it is given no controller");
    }
    const float top =
        member_or(extension_on(vehicle, "OMI_vehicle_body"), "maxSpeed", -1.0f, as_float);
    const auto give = [&](auto def) {
        def.max_speed = top < 0 ? no_top_speed : std::clamp(top, 0.01f, 1e4f);
        if (const Status valid = validate(ControllerDef(def)); !valid) {
            vehicle.json.refuse("its controller's " + valid.error().message());
        }
        body.controller = std::move(def);
    };
    const std::vector<const Node*> wheels = vehicle_parts(vehicle, wheel_kind);
    if (wheels.empty()) return give(ship_from(file, vehicle, body));
    give(car_from(file, wheels, body));
    if (!vehicle_parts(vehicle, thruster_kind).empty() ||
        !vehicle_parts(vehicle, hover_kind).empty()) {
        file.warn(vehicle, "it is a car, so its thrusters are left out");
    }
}

void add_seat(File& file, const Node& seat, const Node& vehicle, SceneBody& body) {
    const Value json = extension_on(seat, "OMI_seat").value();
    const Affine frame = into_body(body, seat);
    const auto point = [&](std::string_view key) { return narrow(frame(as_point(json.at(key)))); };
    const Vec3 back = point("back"), knee = point("knee"), foot = point("foot");
    const Vec3 across = cross(foot - knee, knee - back);
    if (!(length(across) > 1e-6f) || !std::isfinite(length(across))) {
        json.refuse("its back, knee and foot must not lie on one line");
    }
    const Vec3 forward = normalize(knee - back), right = normalize(across);
    const Vec3 up = cross(right, forward);
    // The spine leans back by what its angle to the thighs has over a right angle.
    const float lean = member_or(json, "angle", pi / 2, within(0, 2 * pi)) - pi / 2;
    const SeatDef def{back + (forward + up) * hip_radius,
                      normalize(from_axis_angle(right, lean) * from_matrix({right, up, -forward}))};
    const auto pilot = find(extension_on(vehicle, "OMI_vehicle_body"), {"pilotSeat"});
    const bool drives = pilot && pilot->number() >= 0 && &file.node(*pilot) == &seat;
    body.seats.insert(drives ? body.seats.begin() : body.seats.end(), def);
}

}  // namespace fulcrum::scene::gltf
