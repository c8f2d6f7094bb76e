// The part of a world's state that its definitions do not give.
//
// Lists and counts are not kept. They are made again by the functions that made them first, so
// whatever the bytes say, a restored graph is one that the engine could have built.
#pragma once

#include <cstddef>

#include "physics/state/state.hpp"

namespace fulcrum::physics {

struct Caches {
    struct OfBody {
        Motion motion;
        Activity activity;
        Forecast forecast;
        Proxy proxy;
    };
    struct OfJoint {
        std::array<float, joint_axes> lock_forces{};
        Vec3 force, torque;
        std::vector<float> drive_forces;  ///< Four for each axis, if any is driven.
    };
    struct OfContact {
        Index slot = none;
        ContactNode node;
        Contact contact;
        Vec3 rolling_torque;
    };
    struct OfPair {
        Index slot = none, a = none, b = none;
        CollisionCache cache;
        bool reported = false;
        std::vector<OfContact> contacts;  ///< Oldest first.
    };
    struct Watched {
        Index pair = none;
        float slack = 0;
    };
    struct Awake {
        Index contact = none;
        std::uint8_t colour = 0;
    };

    std::vector<OfBody> bodies;   ///< The living, by index.
    std::vector<OfJoint> joints;  ///< Likewise.
    std::vector<OfPair> pairs;    ///< Oldest first.
    std::vector<Watched> active;
    std::vector<Awake> awake_contacts;
    std::vector<Index> free_bodies, free_joints, free_pairs, free_contacts, touched;
    std::vector<Push> pushes;
    std::vector<KinematicMove> kinematic_moves;
    std::vector<Stance> stances, coming_stances;
    Index unsorted_contacts = 0, lagging_bodies = 0;
    Events events, coming_events;
    std::vector<BodyId> changed;
};

Caches gather_caches(const State& state);
/// `state` has been made from its definitions and not stepped. On failure it is of no use.
Status apply_caches(const Caches& caches, State& state);

std::vector<std::byte> encode(const Caches& caches);
/// Empty unless the bytes are whole, and every number is finite.
std::optional<Caches> decode_caches(std::span<const std::byte> bytes);

/// An order in which to make pairs or joints again, so that each body lists them as it does now.
/// A body lists its newest first, and `next` leads to the older on each side.
template <class Record, class InUse>
std::vector<Index> oldest_first(const std::vector<Record>& records, const InUse& in_use) {
    std::vector<Index> order, newer(records.size());
    const auto for_each_older = [&](Index index, const auto& visit) {
        for (const Index next : records[index].next) {
            if (next != none) visit(next);
        }
    };
    for (Index index = 0; index < records.size(); ++index) {
        if (in_use(records[index])) for_each_older(index, [&](Index next) { ++newer[next]; });
    }
    for (Index index = size_of(records); index-- > 0;) {
        if (in_use(records[index]) && newer[index] == 0) order.push_back(index);
    }
    for (std::size_t done = 0; done < order.size(); ++done) {
        for_each_older(order[done], [&](Index next) {
            if (--newer[next] == 0) order.push_back(next);
        });
    }
    return {order.rbegin(), order.rend()};
}

}  // namespace fulcrum::physics
