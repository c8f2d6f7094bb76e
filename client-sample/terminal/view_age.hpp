#pragma once

#include <algorithm>
#include <span>

#include <fulcrum/client/types.hpp>

namespace fulcrum::terminal {

/// How old the newest states of the moving bodies are, in what some clients have been told.
class ViewAge {
public:
    /// `tick` is the server's at this moment.
    template <class Player>
    void sample(const Player& client, double tick) {
        constexpr double near_distance = 20;  // m
        constexpr float least_speed = 0.25f;  // m/s. One that creeps changes seldom.
        const ClientBody* own = client.own_body();
        if (!own) return;
        for (const ClientBody& body : client.bodies()) {
            if (body.latest.asleep || length(body.latest.velocity) < least_speed) continue;
            const double age = std::max(tick - static_cast<double>(body.latest_tick), 0.0) * 1000 /
                               client.room().tick_rate;
            all_.add(age);
            if (length(body.latest.position - own->latest.position) < near_distance) near_.add(age);
        }
    }

    /// Means, in ms.
    [[nodiscard]] double of_all() const { return all_.value(); }
    [[nodiscard]] double of_near() const { return near_.value(); }

private:
    struct Mean {
        double sum = 0, count = 0;

        void add(double value) { sum += value, ++count; }
        [[nodiscard]] double value() const { return sum / std::max(count, 1.0); }
    };

    Mean all_, near_;
};

}  // namespace fulcrum::terminal
