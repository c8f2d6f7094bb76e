// Runs a controller script. A room and a predicting client both do so through this, and differ only
// in the `Surroundings` that they hand it.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/scripted/data.hpp>

namespace fulcrum::scripted {

/// The longest source, in bytes.
inline constexpr std::size_t max_source_bytes = std::size_t{64} << 10;
/// For one call.
inline constexpr std::int64_t max_instructions = 20'000;
/// Spawns, and likewise effects, in one call.
inline constexpr int max_events_per_call = 8;

/// How a script asks for a prefab.
struct SpawnRequest {
    std::string prefab;
    Pose pose{};
    Vec3 velocity{}, angular_velocity{};
    std::uint64_t last_tick = UINT64_MAX;  ///< It is removed after the step that leads to this.
    bool remove_on_contact = false;
    std::uint32_t serial = 0;  ///< Counts the spawns of the script's body.

    /// What it makes of a prefab's only body.
    [[nodiscard]] BodyDef place(const BodyDef& body) const;
};

/// How many of a body's last spawns its owner is told the fate of.
inline constexpr std::uint32_t followed_spawns = 32;

/// What a script looks at and acts through. Ids are the server's, unless they are called local.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    [[nodiscard]] virtual const World& world() const = 0;
    /// Its id in that world. Names nothing if the world lacks it.
    [[nodiscard]] virtual BodyId local_id(BodyId body) const = 0;
    [[nodiscard]] virtual BodyId server_id(BodyId local) const = 0;
    /// It may exist, and not be in this world.
    [[nodiscard]] virtual bool exists(BodyId body) const = 0;
    [[nodiscard]] virtual std::string_view name_of(BodyId body) const = 0;

    virtual Status push(BodyId body, const Push& push) = 0;
    virtual Status set_velocity(std::optional<Vec3> linear, std::optional<Vec3> angular) = 0;
    /// Runs the `base`, with other settings if there are any.
    virtual Result<ControlReport> drive(const Input& input, const ControllerDef* settings) = 0;
    virtual Status check_prefab(std::string_view /*name*/) const { return {}; }
    virtual Status spawn(const SpawnRequest& request) = 0;
    virtual void raise(const std::string& name, const Bytes& data) = 0;
    virtual void print(const std::string& /*line*/) {}
};

/// All that one call is given.
struct Tick {
    Surroundings& surroundings;
    std::uint64_t number = 0;  ///< That the coming step leads to.
    BodyId body{};
    const std::optional<BuiltInDef>& base;
    Input input{};
    ByteView params;
};

struct Outcome {
    std::optional<std::string> error;    ///< Starts with the file, and the line where there is one.
    std::optional<std::string> refusal;  ///< Of a spawn, after a call that succeeded.
    /// The error is only that a body exists which these surroundings do not simulate.
    bool lacked_body = false;
    bool overran = false;  ///< The error is that a budget ran out.
};

/// A script that has been loaded. Nothing in it changes from call to call, so any number of bodies
/// and simulations can share it. One thread at a time may use it.
class Program {
public:
    /// Stops a call whose few instructions are very slow. It may be empty.
    using Clock = std::function<std::chrono::nanoseconds()>;

    static Result<std::shared_ptr<Program>> load(const std::string& file, std::string_view source,
                                                 Clock clock);
    virtual ~Program() = default;

    /// A call that fails keeps the `state` that it had, spawns and raises nothing, and drives the
    /// base if it had not yet.
    virtual Outcome run(const Tick& tick, Memory& memory) = 0;
};

}  // namespace fulcrum::scripted
