#include "room/storage/assembly_tables.hpp"

#include <fulcrum/wire/tables.hpp>

namespace fulcrum::storage {
namespace {

auto write_rider(TableWriter& w, BodyId body, const room::Rider& rider) {
    return stored::CreateRider(w.out, wire::field(body), wire::write_table<fb::Ride>(w, rider.ride),
                               static_cast<fb::BodyType>(rider.type), rider.mask);
}

auto write_vehicle(TableWriter& w, BodyId body, const std::vector<SeatDef>& seats) {
    const auto write = [&](const SeatDef& seat) {
        return wire::write_table<stored::Seat>(w, seat);
    };
    return stored::CreateVehicle(w.out, wire::field(body), w.list(seats, write));
}

auto write_instance(TableWriter& w, const room::Instance& instance) {
    const auto name = w.text(instance.prefab);
    const auto bodies = w.list(instance.ids.bodies, [](BodyId id) { return wire::write(id); });
    const auto joints =
        w.list(instance.ids.joints, [](JointId id) { return TableWriter::write(id); });
    return stored::CreateInstance(w.out, name, bodies, joints,
                                  instance.character ? w.write(*instance.character) : 0);
}

BodyId living_body(const room::State& state, const fb::BodyRef* in) {
    require(state.world.contains(wire::read(in)), "assemblies", "name a body that is gone");
    return wire::read(in);
}

void read_riders(TableReader& r, const stored::Assemblies& in, room::State& state) {
    auto& riders = state.assemblies.riders;
    wire::for_each(in.riders(), [&](const stored::Rider& rider) {
        (void)living_body(state, rider.ride()->vehicle());
        riders[living_body(state, rider.body())] = {wire::read_table<Ride>(r, *rider.ride()),
                                                    known<BodyType>(rider.type(), "riders.type"),
                                                    rider.mask()};
    });
    for (const auto& [body, rider] : riders) {
        require(!riders.contains(rider.ride.vehicle), "riders", "ride on one another");
        require(is_finite(rider.ride.pose.position) && is_finite(rider.ride.pose.rotation),
                "riders", "must have a finite pose");
    }
}

}  // namespace

Offset<stored::Assemblies> write_assemblies(TableWriter& w, const room::Assemblies& all) {
    const auto riders =
        w.list(all.riders, [&](const auto& one) { return write_rider(w, one.first, one.second); });
    const auto vehicles =
        w.list(all.seats, [&](const auto& one) { return write_vehicle(w, one.first, one.second); });
    const auto homes = w.list(all.homes, [&](const auto& one) {
        return stored::CreateHome(w.out, wire::field(one.first), wire::field(one.second));
    });
    const auto instances =
        w.list(all.instances, [&](const auto& one) { return write_instance(w, one.second); });
    return stored::CreateAssemblies(w.out, riders, vehicles, homes, instances);
}

void read_assemblies(TableReader& r, const stored::Assemblies* in, room::State& state) {
    if (!in) return;
    room::Assemblies& all = state.assemblies;
    read_riders(r, *in, state);
    wire::for_each(in->vehicles(), [&](const stored::Vehicle& vehicle) {
        all.seats[living_body(state, vehicle.body())] = r.list(
            vehicle.seats(), [&](const auto& seat) { return wire::read_table<SeatDef>(r, seat); });
    });
    wire::for_each(in->homes(), [&](const stored::Home& home) {
        all.homes[living_body(state, home.body())] = wire::read(home.pose());
    });
    wire::for_each(in->instances(), [&](const stored::Instance& one) {
        room::Instance instance{r.text(one.prefab())};
        instance.ids.bodies =
            r.list(one.bodies(), [](const fb::BodyRef& id) { return wire::read(&id); });
        instance.ids.joints =
            r.list(one.joints(), [](const stored::JointRef& id) { return joint_id(&id); });
        if (one.character()) instance.character = r.read(*one.character());
        for (const BodyId body : instance.ids.bodies) {
            require(!all.first_of.contains(body), "instances", "share a body");
        }
        all.add(std::move(instance), [&](BodyId body) { return state.world.contains(body); });
    });
}

}  // namespace fulcrum::storage
