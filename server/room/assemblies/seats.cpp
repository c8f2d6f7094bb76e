#include <algorithm>

#include "room/assemblies/consequences.hpp"
#include "room/assemblies/free_place.hpp"
#include "room/state/state.hpp"

namespace fulcrum::room {
namespace {

void return_vehicle(Room& room, PlayerId driver, const Ride& ride) {
    const BodyInfo* vehicle = room.body(ride.vehicle);
    if (vehicle && ride.seat == driving_seat && driver != no_player && vehicle->owner == driver &&
        vehicle->made_for != driver) {
        (void)room.apply(command::SetOwner{ride.vehicle});
    }
}

bool is_taken(const Room& room, BodyId rider, BodyId vehicle, std::uint32_t seat) {
    const PlayerId owner = room.body(vehicle)->owner;
    const bool is_anothers = owner != no_player && owner != room.body(rider)->owner;
    if (seat == driving_seat && room.control(vehicle) && is_anothers) return true;
    return std::ranges::any_of(riders_of(room, vehicle), [&](BodyId other) {
        return other != rider && ride_of(room, other)->seat == seat;
    });
}

struct WayOut {
    std::optional<Pose> free;
    Pose on_the_spot;
};

WayOut find_way_out(const Room& room, BodyId body, bool vehicle_stays) {
    const World& world = room.world();
    const Rider& rider = Access::state(room).assemblies.riders.at(body);
    const BodyId vehicle = rider.ride.vehicle;
    const BodyDef def = world.body_def(body).value();
    const BodyState carrier = world.state(vehicle).value();
    const float side = rider.ride.pose.position.x > 0 ? 1.0f : -1.0f;
    PlaceSearch search{.world = world,
                       .shape = def.shape,
                       .mask = rider.mask,
                       .from = {def.position, def.rotation},
                       .first_way = rotate(carrier.rotation, Vec3{side, 0, 0}),
                       .passing = riders_of(room, vehicle)};
    if (!vehicle_stays) search.passing.push_back(vehicle);
    if (vehicle_stays) search.vehicle = with_joined(world, vehicle);
    // The seats of a vehicle that lies on its roof may be under the ground.
    const Quat upright = search.upright().rotation;
    if (dot(rotate(upright, Vec3{0, 1, 0}), rotate(carrier.rotation, Vec3{0, 1, 0})) < 0.5f) {
        search.from.position = carrier.position;
    }

    const std::vector<SeatDef> seats = seats_of(room, vehicle);
    const std::size_t index = rider.ride.seat - 1;
    if (const auto door = index < seats.size() ? seats[index].exit : std::nullopt) {
        const Pose pose{carrier.position + widen(rotate(carrier.rotation, *door)), upright};
        std::vector<BodyId> open = search.passing;
        open.insert(open.end(), search.vehicle.begin(), search.vehicle.end());
        const Ray way{search.from.position, narrow(pose.position - search.from.position)};
        if (search.is_free(pose) && !world.cast_ray(way, {rider.mask, open})) return {pose, pose};
    }
    return {search.nearest(), search.upright()};
}

Status put_down(Room& room, BodyId rider, const Pose& pose) {
    unseat(room, rider);
    Result<Made> done = room.apply(command::Teleport{rider, pose});
    if (done) done = room.apply(command::SetVelocity{rider, {}, Vec3{}});
    return done ? Status() : done.error();
}

}  // namespace

std::vector<SeatDef> seats_of(const Room& room, BodyId vehicle) {
    if (const auto* own = find_in(Access::state(room).assemblies.seats, vehicle)) return *own;
    if (!room.control(vehicle)) return {};
    return {{.position = {0, shape_bounds(room.world().body_def(vehicle).value().shape).max.y, 0}}};
}

const Ride* ride_of(const Room& room, BodyId body) {
    const Rider* rider = find_in(Access::state(room).assemblies.riders, body);
    return rider ? &rider->ride : nullptr;
}

std::vector<BodyId> riders_of(const Room& room, BodyId vehicle) {
    std::vector<BodyId> found;
    for (const auto& [body, rider] : Access::state(room).assemblies.riders) {
        if (rider.ride.vehicle == vehicle) found.push_back(body);
    }
    std::ranges::stable_sort(found, {}, [&](BodyId body) { return ride_of(room, body)->seat; });
    return found;
}

Result<BodyId> body_to_seat(const Room& room, PlayerId player) {
    const Player* who = room.player(player);
    if (!who) return Error{"player", "is not in the room"};
    for (const BodyId body : who->bodies) {
        if (ride_of(room, body)) return body;
    }
    const BodyId own = own_body(Access::state(room), player);
    if (own == BodyId{}) return Error{"player", "has no body of their own to put in a seat"};
    return own;
}

BodyId steered_body(const Room& room, const Player& player) {
    if (!Access::state(room).assemblies.riders.empty()) {
        for (const BodyId body : player.bodies) {
            const Ride* ride = ride_of(room, body);
            if (ride && ride->seat == driving_seat &&
                room.body(ride->vehicle)->owner == player.id) {
                return ride->vehicle;
            }
        }
    }
    return player.bodies.empty() ? BodyId{} : player.bodies.front();
}

Result<bool> take_seat(Room& room, BodyId rider, BodyId vehicle,
                       std::optional<std::uint32_t> seat) {
    if (!room.body(rider)) return Error{"body", "does not exist"};
    if (!room.body(vehicle)) return Error{"vehicle", "does not exist"};
    if (is_ragdolled(room, rider)) return Error{"body", "is a ragdoll, and must get up first"};
    const std::vector<SeatDef> seats = seats_of(room, vehicle);
    if (seats.empty()) return Error{"vehicle", "has no seats"};
    if (seat && (*seat < 1 || *seat > seats.size())) {
        return Error{"seat", "must be from 1 to " + std::to_string(seats.size())};
    }
    const bool can_be_driven = room.control(vehicle) != nullptr;
    std::uint32_t chosen = seat.value_or(can_be_driven ? driving_seat + 1 : 1);
    while (!seat && chosen <= seats.size() && is_taken(room, rider, vehicle, chosen)) ++chosen;
    if (chosen > seats.size() || is_taken(room, rider, vehicle, chosen)) return false;

    const Ride* last = ride_of(room, rider);
    if (last && last->vehicle == vehicle && last->seat == chosen) return true;
    const Ride before = last ? *last : Ride{};
    const SeatDef& place = seats[chosen - 1];
    const Ride ride{vehicle, chosen, {widen(place.position), normalize(place.rotation)}};
    const PlayerId owner = room.body(rider)->owner;
    const bool lends =
        can_be_driven && chosen == driving_seat && room.body(vehicle)->owner != owner;
    Result<Made> done = Made{};
    if (lends) done = room.apply(command::SetOwner{vehicle, owner});
    if (!done) return done.error();
    done = room.apply(command::Attach{rider, ride});
    if (done) {
        return_vehicle(room, owner, before);
        return true;
    }
    if (lends) (void)room.apply(command::SetOwner{vehicle});
    return done.error();
}

Result<bool> drive(Room& room, BodyId rider, BodyId vehicle) {
    if (room.body(vehicle) && !room.control(vehicle)) {
        return Error{"vehicle", "has no controller, so it cannot be driven"};
    }
    return take_seat(room, rider, vehicle, driving_seat);
}

Result<bool> leave_seat(Room& room, BodyId rider) {
    if (!ride_of(room, rider)) return Error{"", "only a body that is in a seat can exit"};
    const std::optional<Pose> place = find_way_out(room, rider, true).free;
    if (!place) return false;
    const Status done = put_down(room, rider, *place);
    return done ? Result<bool>(true) : done.error();
}

void throw_off(Room& room, BodyId rider, bool vehicle_stays) {
    if (!ride_of(room, rider)) return;
    const WayOut way = find_way_out(room, rider, vehicle_stays);
    (void)put_down(room, rider, way.free.value_or(way.on_the_spot));
}

void unseat(Room& room, BodyId rider) {
    const Ride* now = ride_of(room, rider);
    if (!now) return;
    const Ride ride = *now;
    const PlayerId owner = room.body(rider)->owner;
    if (room.apply(command::Detach{rider})) return_vehicle(room, owner, ride);
}

}  // namespace fulcrum::room
