#include "scene/gltf/vehicles.hpp"

#include <algorithm>

namespace fulcrum::scene::gltf {
namespace {

constexpr Quat half_turn{0, 1, 0, 0};
/// m from a seat's back and from its cushion to the middle of the hips.
constexpr float hip_radius = 0.12f;
/// m/s, for a vehicle that gives no limit.
constexpr float no_top_speed = 1000;

std::optional<Value> extension_on(const Node& node, std::string_view name) {
    return find(node.json, {"extensions", name});
}

Affine into_body(const SceneBody& body, const Node& node) {
    return relative_to({body.def.position, body.def.rotation}, node.world);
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
    std::optional<Value> json = extension_on(wheel, "OMI_vehicle_wheel");
    if (const auto index = find(json, {"wheel"})) {
        json = file.entry(*index, {"extensions", "OMI_vehicle_wheel", "wheels"});
    }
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

void read_wheels(File& file, const Node& vehicle, SceneBody& body) {
    std::vector<const Node*> wheels = vehicle.subtree();
    std::erase_if(wheels, [&](const Node* node) {
        const Node* owner = node;
        while (!is_vehicle(*owner)) owner = owner->parent;
        return owner != &vehicle || !extension_on(*node, "OMI_vehicle_wheel");
    });
    if (wheels.empty() || body.def.type != BodyType::dynamic) {
        return file.warn(vehicle, "it is no dynamic body on wheels, so it is given no controller");
    }
    CarDef car = car_from(file, wheels, body);
    const float top =
        member_or(extension_on(vehicle, "OMI_vehicle_body"), "maxSpeed", -1.0f, as_float);
    car.max_speed = top < 0 ? no_top_speed : std::clamp(top, 0.01f, 1e4f);
    if (const Status valid = validate(ControllerDef(car)); !valid) {
        vehicle.json.refuse("as a car, its " + valid.error().message());
    }
    body.controller = std::move(car);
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
