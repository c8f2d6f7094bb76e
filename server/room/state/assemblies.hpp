// What a room knows of how its bodies belong together. It is empty in a room that has none such.
#pragma once

#include <map>

#include <fulcrum/scene/scene.hpp>

namespace fulcrum::room {

struct Rider {
    Ride ride;
    // What it gets back when it leaves its seat.
    BodyType type = BodyType::dynamic;
    std::uint32_t mask = 0;
};

/// Of a prefab that has several bodies.
struct Instance {
    std::string prefab;
    Spawned ids;  ///< Some may be gone.
    /// For a character that has become a ragdoll: what the first body is to be again.
    std::optional<SceneBody> character;
    std::size_t bodies_left = 0;
};

struct Assemblies {
    std::map<BodyId, Rider> riders;
    std::map<BodyId, std::vector<SeatDef>> seats;
    std::map<BodyId, Pose> homes;          ///< Where each got its seats, or was first lent.
    std::map<BodyId, Instance> instances;  ///< By the first body, even once that is gone.
    std::map<BodyId, BodyId> first_of;     ///< For each of their bodies that is left.

    /// For a body that has just been made.
    void add_seats(BodyId id, const SceneBody& body) {
        if (body.seats.empty()) return;
        seats[id] = body.seats;
        homes[id] = {body.def.position, normalize(body.def.rotation)};
    }

    /// `exists` tells which of its bodies do.
    template <class Exists>
    void add(Instance instance, const Exists& exists) {
        if (instance.ids.bodies.empty()) return;
        const BodyId first = instance.ids.bodies.front();
        if (instances.contains(first)) return;
        for (const BodyId body : instance.ids.bodies) {
            if (exists(body) && first_of.emplace(body, first).second) ++instance.bodies_left;
        }
        if (instance.bodies_left > 0) instances.emplace(first, std::move(instance));
    }

    /// Null if the body is in none.
    [[nodiscard]] const Instance* instance_of(BodyId body) const {
        const auto found = first_of.find(body);
        return found == first_of.end() ? nullptr : &instances.at(found->second);
    }

    void leave_instance(BodyId body) {
        const auto entry = first_of.extract(body);
        if (entry && --instances.at(entry.mapped()).bodies_left == 0) {
            instances.erase(entry.mapped());
        }
    }

    void forget(BodyId body) {
        riders.erase(body);
        seats.erase(body);
        homes.erase(body);
        leave_instance(body);
    }
};

}  // namespace fulcrum::room
