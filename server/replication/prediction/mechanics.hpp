#pragma once

#include "replication/prediction/influences.hpp"
#include "replication/prediction/linkage.hpp"

namespace fulcrum::replication {

/// What only predicting clients need to be told. A room keeps it only while it has one.
struct Mechanics {
    explicit Mechanics(Room& watched)
        : room(watched), joints(room.world()), influences(room.world()) {
        room.add_observer(joints);
        room.add_observer(influences);
    }
    ~Mechanics() {
        room.remove_observer(joints);
        room.remove_observer(influences);
    }
    Mechanics(const Mechanics&) = delete;
    Mechanics& operator=(const Mechanics&) = delete;

    Room& room;
    Linkage joints;
    Influences influences;
};

}  // namespace fulcrum::replication
