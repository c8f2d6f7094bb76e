#pragma once

#include "client-sample/sdk/core/prediction/predicted_spawns.hpp"
#include "client-sample/sdk/core/prediction/static_bodies.hpp"

namespace fulcrum::client {

/// Runs the scripts of the player's bodies in a simulation, as the room runs them in its world.
/// They come from the server, so one that fails or is slow is put aside, for longer each time.
class ScriptRunner {
public:
    /// What a script's calls need of the rest of the client.
    struct Parts {
        const ScriptStore& store;
        const Replica& replica;
        const StaticBodies& statics;
        const PredictedSpawns& spawns;
    };

    /// `error` is kept saying why a script is not being run.
    ScriptRunner(const Parts& parts, scripted::Program::Clock clock, std::string& error)
        : parts_(parts), clock_(std::move(clock)), error_(error) {}

    /// Call it before each update. `now` is in s.
    void begin_update(double now);
    /// Gives a simulation the scripts that a snapshot tells of. Whether it will go on differently.
    bool reconcile(const Neighbourhood& neighbourhood, Simulation& simulation);
    /// Call it before each step.
    void run(Simulation& simulation, const InputLog& inputs);
    /// False while the body that the player steers has a script that is not being run.
    [[nodiscard]] bool can_predict(const Simulation& simulation) const;

private:
    [[nodiscard]] bool is_resting() const { return now_ < resume_at_; }
    [[nodiscard]] std::chrono::nanoseconds read_clock() const;
    /// False if it cannot be run.
    bool load(ScriptSource& source);
    void count_time(std::chrono::nanoseconds start, const ScriptSource& source);
    void rest(const std::string& error);

    Parts parts_;
    scripted::Program::Clock clock_;
    std::string& error_;
    double now_ = 0, resume_at_ = 0, last_rest_ = 0;  ///< s
    double debt_ = 0;  ///< s that scripts have taken beyond their share
};

}  // namespace fulcrum::client
