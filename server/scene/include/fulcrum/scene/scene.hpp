// What a scene file says, as plain values, and the way from those to a running world.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

struct SceneBody {
    std::string name;  ///< Unique within its assembly, unless empty.
    BodyDef def;
    std::string extras;      ///< The game's own data, as the text of a JSON value; may be empty.
    std::uint32_t line = 0;  ///< Where the file defines it; 0 if unknown.
    bool always_relevant = false;  ///< Every client is told of it, however far away.
};

struct SceneJoint {
    std::string name;
    /// Its bodies and frames are filled in from the members below, as the joint is made.
    JointDef def;
    std::optional<std::uint32_t> a;  ///< An index into the assembly's bodies; empty for the world.
    std::uint32_t b = 0;
    Pose frame_a{};  ///< In the assembly's frame, like the bodies' poses.
    Pose frame_b{};
    std::uint32_t line = 0;
};

/// A level's node that is not a body: a place for the game to use, such as a spawn point.
struct Marker {
    std::string name;
    Pose pose;
    std::string extras;
};

/// Bodies and the joints between them: the contents of a scene, or a prefab.
struct Assembly {
    std::vector<SceneBody> bodies;
    std::vector<SceneJoint> joints;
    std::vector<Marker> markers;
};

/// What each player who joins is given.
struct PlayerDef {
    SceneBody body;
    std::vector<DVec3> spawn_points;  ///< m. Never empty: the body's position, if none is given.
    ControllerDef controller;
};

/// How finely, how often and how much clients are told.
struct SnapshotDef {
    float position_precision = 1.0f / 512;    ///< m
    std::uint8_t rotation_bits = 9;           ///< For each of a quaternion's three smallest parts.
    float rate = 0;                           ///< Hz; 0 sends one every tick.
    std::uint32_t bytes_per_second = 500000;  ///< The most for one client.
};

/// Which bodies a client is told of.
struct InterestDef {
    float radius = unlimited;  ///< m, from the client's first body
};

/// The game's script.
struct RulesFile {
    std::filesystem::path path;  ///< As it was opened.
    std::string source;
};

/// What one room may use.
struct Quotas {
    std::uint32_t bodies = 10'000;  ///< Beyond as many as the scene starts with.
    std::uint32_t joints = 10'000;  ///< Likewise.
    std::uint32_t bodies_per_player = 1000;
    std::uint32_t instructions = 1'000'000;  ///< For one call of a script's hook.
    std::uint32_t memory = 16 << 20;         ///< bytes, for the script
};

/// What becomes of the bodies that a player still owns on leaving.
enum class LeaversBodies : std::uint8_t { remove, keep };

struct Scene {
    std::string origin;  ///< The file or game that it came from, for messages.
    WorldDef world;
    Assembly contents;
    std::optional<PlayerDef> player;
    std::uint32_t max_players = 256;  ///< Spectators have as many seats again.
    float reconnect_grace = 10;       ///< s for which a lost player's seat and bodies are kept
    float max_rewind = 0.4f;          ///< s by which lag compensation may look back
    std::map<std::string, Assembly, std::less<>> prefabs;
    SnapshotDef snapshots;
    InterestDef interest;
    std::optional<RulesFile> rules;
    std::optional<std::uint32_t> seed;  ///< Of the script's random numbers.
    Quotas quotas;
    LeaversBodies leavers_bodies = LeaversBodies::remove;
    std::optional<double> kill_plane;  ///< m: the y below which a dynamic body is lost.
    std::string extras;  ///< The game's own data, as the text of a JSON value; may be empty.
    /// What the loader left out or approximated, for the user to read.
    std::vector<std::string> warnings;
    std::size_t hull_triangles = 0;  ///< How many triangles of files became hulls, not meshes.
};

/// The ids that an assembly's bodies and joints were given, in its order.
struct Spawned {
    std::vector<BodyId> bodies;
    std::vector<JointId> joints;
};

/// Adds an assembly to a world, with its origin at `pose`. On failure nothing is added.
Result<Spawned> spawn(World& world, const Assembly& assembly, const Pose& pose = {});

struct SceneWorld {
    World world;
    Spawned ids;  ///< Of `Scene::contents`.
};

/// The world as the scene starts it. An error's field names the file, the line and the place.
Result<SceneWorld> build_world(const Scene& scene);

}  // namespace fulcrum
