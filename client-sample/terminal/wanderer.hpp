#pragma once

#include <optional>
#include <random>

#include "client-sample/terminal/steering.hpp"

namespace fulcrum::terminal {

struct WanderDef {
    float range = 12;  ///< m from its start, along each axis
    float speed = 4;   ///< m/s
};

/// Drives to one random place near its start after another, so that a load test's load is steady.
class Wanderer {
public:
    Wanderer(const WanderDef& def, unsigned seed) : def_(def), random_(seed) {}

    template <class Player>
    void play(Player& client) {
        const ClientBody* body = tick_ == client.server_tick() ? nullptr : client.own_body();
        if (!body) return;
        tick_ = client.server_tick();
        if (!home_) home_ = body->latest.position;

        Vec3 way = narrow(goal_ - body->latest.position);
        way.y = 0;
        if (tick_ >= give_up_at_ || length(way) < 1) {
            std::uniform_real_distribution<double> offset(-def_.range, def_.range);
            goal_ = *home_ + DVec3{offset(random_), 0, offset(random_)};
            const float patience = 1 + def_.range / def_.speed;  // s
            give_up_at_ = tick_ + static_cast<std::uint64_t>(patience * client.room().tick_rate);
            return;
        }
        Vec3 lack = (normalize(way) * def_.speed - body->latest.velocity) / def_.speed;
        lack.y = 0;
        client.set_input(steer(*body, lack / std::max(length(lack), 1.0f), 0));
    }

private:
    WanderDef def_;
    std::mt19937 random_;
    std::optional<DVec3> home_;
    DVec3 goal_{};
    std::uint64_t tick_ = 0;
    std::uint64_t give_up_at_ = 0;
};

}  // namespace fulcrum::terminal
