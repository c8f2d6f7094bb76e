#include "room/gate/riders.hpp"

#include <algorithm>

namespace fulcrum::room {
namespace {

/// What a body at `pose` would have for a velocity, if it were a part of the vehicle.
Vec3 velocity_on(const World& world, BodyId vehicle, const BodyState& carrier, const Pose& pose) {
    const Vec3 centre =
        rotate(carrier.rotation, world.mass_properties(vehicle).value().centre_of_mass);
    const Vec3 arm = narrow(pose.position - carrier.position) - centre;
    return carrier.velocity + cross(carrier.angular_velocity, arm);
}

void put_in_seat(World& world, BodyId body, const Ride& ride) {
    const BodyState carrier = world.state(ride.vehicle).value(), now = world.state(body).value();
    const Pose pose = ride.pose_on({carrier.position, carrier.rotation});
    const Vec3 velocity = velocity_on(world, ride.vehicle, carrier, pose);
    // One that is left alone can sleep, and then costs its clients nothing.
    constexpr float rounding = 1e-5f;  // m and rad
    const bool is_there = length(now.position - pose.position) < rounding &&
                          length((now.rotation * conjugate(pose.rotation)).vector()) < rounding;
    if (is_there && now.velocity == velocity && velocity == Vec3{}) return;
    (void)world.teleport(body, pose);
    (void)world.set_velocity(body, velocity);
    (void)world.set_angular_velocity(body, carrier.angular_velocity);
}

bool has_filtered_parts(const Shape& shape) {
    const auto* compound = std::get_if<Compound>(&shape);
    return compound && std::ranges::any_of(compound->children(), [](const Collider& child) {
               return child.filter.has_value();
           });
}

/// Makes `def` that of a rider.
Status make_passive(BodyDef& def) {
    if (def.type == BodyType::static_) return Error{"body", "is static, so it cannot ride"};
    if (has_filtered_parts(def.shape)) {
        return Error{"body", "has parts with their own layers or mask, so it cannot ride"};
    }
    def.type = BodyType::kinematic;
    def.filter.mask = 0;
    def.asleep = false;
    return {};
}

Status check_ride(const State& state, BodyId body, const Ride& ride) {
    const auto& riders = state.assemblies.riders;
    if (!state.world.contains(ride.vehicle)) return Error{"vehicle", "does not exist"};
    if (ride.vehicle == body) return Error{"vehicle", "cannot ride on itself"};
    if (riders.contains(ride.vehicle)) return Error{"vehicle", "is itself in a seat"};
    for (const auto& [other, rider] : riders) {
        if (rider.ride.vehicle == body) return Error{"body", "has riders of its own"};
    }
    if (!state.world.joints_of(body).empty()) return Error{"body", "has joints, so it cannot ride"};
    return {};
}

}  // namespace

Status attach(State& state, const command::Attach& command) {
    const auto& [body, ride] = command;
    if (Status valid = check_ride(state, body, ride); !valid) return valid;
    BodyDef def = state.world.body_def(body).value();
    const Rider own{ride, def.type, def.filter.mask};
    const BodyState carrier = state.world.state(ride.vehicle).value();
    const Pose pose = ride.pose_on({carrier.position, carrier.rotation});
    def.position = pose.position;
    def.rotation = pose.rotation;
    Status status = make_passive(def);
    if (status) status = state.world.redefine_body(body, def);
    if (!status) return status;
    state.assemblies.riders.try_emplace(body, own).first->second.ride = ride;
    put_in_seat(state.world, body, ride);
    state.publish(effect::BodyRedefined{body, def});
    state.publish(Teleported{body});
    return {};
}

Status detach(State& state, BodyId body) {
    const Rider* rider = find_in(state.assemblies.riders, body);
    if (!rider) return Error{"body", "is not in a seat"};
    BodyDef def = state.world.body_def(body).value();
    def.type = rider->type;
    def.filter.mask = rider->mask;
    def.asleep = false;
    if (Status status = state.world.redefine_body(body, def); !status) return status;
    state.assemblies.riders.erase(body);
    state.publish(effect::BodyRedefined{body, def});
    return {};
}

Status redefine_rider(State& state, const command::Redefine& command) {
    Rider& rider = state.assemblies.riders.at(command.body);
    BodyDef def = command.def;
    if (def.type == BodyType::kinematic) def.type = rider.type;
    if (def.filter.mask == 0) def.filter.mask = rider.mask;
    const Rider own{rider.ride, def.type, def.filter.mask};
    // What the body could not be on leaving its seat is refused now.
    if (const Result<BodyId> tried = World().create_body(def); !tried) return tried.error();
    Status status = make_passive(def);
    if (status) status = state.world.redefine_body(command.body, def);
    if (status) rider = own;
    return status;
}

void carry_riders(State& state) {
    for (const auto& [body, rider] : state.assemblies.riders) {
        put_in_seat(state.world, body, rider.ride);
    }
}

void bring_riders_along(State& state, BodyId vehicle) {
    for (const auto& [body, rider] : state.assemblies.riders) {
        if (rider.ride.vehicle != vehicle) continue;
        put_in_seat(state.world, body, rider.ride);
        state.publish(Teleported{body});
    }
}

void detach_riders(State& state, BodyId vehicle) {
    auto& riders = state.assemblies.riders;
    for (auto next = riders.begin(); next != riders.end();) {
        const auto [body, rider] = *next++;
        if (rider.ride.vehicle == vehicle && !detach(state, body)) riders.erase(body);
    }
}

}  // namespace fulcrum::room
