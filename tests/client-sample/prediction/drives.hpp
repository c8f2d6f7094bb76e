// Scenes in which a player drives something, shared by the prediction tests and the benchmark.
#pragma once

#include "tests/support/match.hpp"

namespace fulcrum::test {

enum class Vehicle { ship, character, car };

Peer predicting(Duration round_trip = 100ms, double loss = 0);

/// A ship in empty space, a character among steps and ramps, or a car of 1,200 kg on a plain.
Scene scene_for(Vehicle vehicle);
/// The car's, with a ball of 30 kg at rest ahead, which it reaches at its top speed of 20 m/s.
/// `aside` is how far the ball is from the car's line, in m.
Scene kick_off(double aside = 0);

/// What a client's prediction came to over some time.
struct Outcome {
    std::uint64_t corrections = 0;
    double largest_correction = 0;  ///< m
    /// m from where a predicted body was drawn to where the server then had it in that tick. It
    /// owes nothing to the client's own statistics.
    double largest_miss = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t ticks = 0;
    std::uint64_t ticks_predicted = 0;  ///< Those in which the body was.
    double path = 0;                    ///< m that it covered
};

/// Runs a match and follows one body in it.
Outcome follow(Match& match, Match::Seat& seat, BodyId body, Duration time,
               const std::function<void()>& after_each_tick = {});

/// Plays for `time`, with sticks and buttons changing about four times a second.
Outcome play_alone(Vehicle vehicle, const Peer& peer, std::uint64_t seed, Duration time);

struct Kick {
    Outcome outcome;       ///< Of the ball.
    float car_speed = 0;   ///< m/s, just before
    float ball_speed = 0;  ///< m/s, just after
    /// Ticks from the one in which the server moved the ball to the client's when it drew that.
    std::int64_t delay = 0;
};

/// Drives into the ball of `kick_off`, and on for a second.
Kick hit_ball(const Peer& peer, std::uint64_t seed, double aside = 0);

}  // namespace fulcrum::test
