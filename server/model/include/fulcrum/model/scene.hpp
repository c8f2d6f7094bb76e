// What a scene file says, as plain values.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fulcrum/control/controller.hpp>
#include <fulcrum/model/art.hpp>
#include <fulcrum/model/seats.hpp>
#include <fulcrum/physics/world.hpp>

namespace fulcrum {

inline constexpr std::size_t max_bodies = 2'000'000;

struct SceneBody {
    std::string name;  ///< Unique within its assembly, unless empty.
    BodyDef def;
    std::string extras;      ///< The game's own data, as the text of a JSON value; may be empty.
    std::uint32_t line = 0;  ///< Where the file defines it; 0 if unknown.
    bool always_relevant = false;
    std::optional<ControllerDef> controller;
    std::vector<SeatDef> seats;
    SharedModel model{};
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

/// A prefab that is placed in an assembly. Its bodies and joints follow these, in its own order.
struct PlacedPrefab {
    std::string prefab;
    std::uint32_t first_body = 0, first_joint = 0;
};

/// Bodies and the joints between them: the contents of a scene, or a prefab.
struct Assembly {
    std::vector<SceneBody> bodies;
    std::vector<SceneJoint> joints;
    std::vector<Marker> markers;
    std::vector<PlacedPrefab> instances;
};

/// What each player who joins is given.
struct PlayerDef {
    SceneBody body;
    std::vector<DVec3> spawn_points;  ///< m. Never empty: the body's position, if none is given.
    ControllerDef controller;
};

/// How finely, how often and how much clients are told.
struct SnapshotDef {
    float position_precision = 1.0f / 512;
    std::uint8_t rotation_bits = 9;
    float rate = 0;
    std::uint32_t bytes_per_second = 500000;
};

/// Which bodies a client is told of.
struct InterestDef {
    float radius = unlimited;
};

/// The game's script.
struct RulesFile {
    std::filesystem::path path;  ///< As it was opened.
    std::string source;
    std::filesystem::path folder;  ///< The game's, in which `require` looks.
    /// The sources that it may require, by their paths in that folder.
    std::map<std::string, std::string> modules;

    friend bool operator==(const RulesFile&, const RulesFile&) = default;
};

/// The source of a `script` controller.
struct ScriptFile {
    std::string file;            ///< As `ScriptDef` names it.
    std::filesystem::path path;  ///< As it was opened.
    std::string source;

    friend bool operator==(const ScriptFile&, const ScriptFile&) = default;
};

/// Who paths are found for, where that is not the scene's player.
struct NavigationDef {
    std::optional<float> radius, height, step_height, max_slope;
};

/// What one room may use.
struct Quotas {
    std::uint32_t bodies = 10'000;
    std::uint32_t joints = 10'000;
    std::uint32_t bodies_per_player = 1000;
    std::uint32_t instructions = 1'000'000;
    std::uint32_t memory = 16 << 20;
};

/// What becomes of the bodies that a player still owns on leaving.
enum class LeaversBodies : std::uint8_t { remove, keep };

struct Scene {
    std::string origin;  ///< The file or game that it came from, for messages.
    WorldDef world;
    Assembly contents;
    std::optional<PlayerDef> player;
    std::uint32_t max_players = 256;
    float reconnect_grace = 10;
    float max_rewind = 0.4f;
    std::map<std::string, Assembly, std::less<>> prefabs;
    SnapshotDef snapshots;
    InterestDef interest;
    std::optional<RulesFile> rules;
    std::optional<std::uint32_t> seed;
    Quotas quotas;
    LeaversBodies leavers_bodies = LeaversBodies::remove;
    std::optional<double> kill_plane;
    std::string extras;         ///< The game's own data, as the text of a JSON value; may be empty.
    std::vector<Asset> assets;  ///< Every file that a body's model may name.
    /// What the loader left out or approximated, for the user to read.
    std::vector<std::string> warnings;
    std::size_t hull_triangles = 0;  ///< How many triangles of files became hulls, not meshes.
    std::optional<NavigationDef> navigation;
    std::vector<ScriptFile> scripts;  ///< Every file that a controller may name.
};

/// Fails with the nearest name, if one is near.
Result<const Assembly*> find_prefab(const Scene& scene, std::string_view name);
/// Likewise.
Result<const Asset*> find_asset(const Scene& scene, std::string_view file);
/// A model that was read apart from the scene has only its file's name.
SharedModel with_url(const SharedModel& model, const Scene& scene);

namespace model {

template <>
inline constexpr auto words<LeaversBodies> = spelt("remove", "keep");

template <>
inline constexpr auto fields<SceneBody> = table(
    "scene_body", "",
    Field{"name", &SceneBody::name, by_hand, "no two bodies of a scene may share one"},
    Field{"def", &SceneBody::def, inlined},
    Field{"always_relevant", &SceneBody::always_relevant, any,
          "every client is told of it, however far away"},
    Field{"extras", &SceneBody::extras, json_text, "any JSON; clients receive it with the body"},
    Field{"controller", &SceneBody::controller, by_hand,
          "it has this from the start, as a parked car needs for its wheels"},
    Field{"seats", &SceneBody::seats, any, "the first is the driver's"},
    Field{"model", &SceneBody::model, by_hand,
          "a glTF file that clients draw in place of the shape, or an object that also places it"},
    Field{"line", &SceneBody::line, no_key | no_slot});

template <>
inline constexpr auto fields<SceneJoint> =
    table("scene_joint", "",
          Field{"name", &SceneJoint::name, any,
                "the rules find it by this; of several with one name, they find the first"},
          Field{"def", &SceneJoint::def, inlined}, Field{"a", &SceneJoint::a, no_key | no_slot},
          Field{"b", &SceneJoint::b, no_key}, Field{"frame_a", &SceneJoint::frame_a, no_key},
          Field{"frame_b", &SceneJoint::frame_b, no_key},
          Field{"line", &SceneJoint::line, no_key | no_slot});

template <>
inline constexpr auto fields<Marker> =
    table("marker", "", Field{"name", &Marker::name, no_key}, Field{"pose", &Marker::pose, no_key},
          Field{"extras", &Marker::extras, no_key});

template <>
inline constexpr auto fields<PlacedPrefab> =
    table("placed_prefab", "", Field{"prefab", &PlacedPrefab::prefab, no_key},
          Field{"first_body", &PlacedPrefab::first_body, no_key},
          Field{"first_joint", &PlacedPrefab::first_joint, no_key});

template <>
inline constexpr auto fields<Assembly> =
    table("assembly", "", Field{"bodies", &Assembly::bodies, no_key},
          Field{"joints", &Assembly::joints, no_key}, Field{"markers", &Assembly::markers, no_key},
          Field{"instances", &Assembly::instances, no_key});

template <>
inline constexpr auto fields<PlayerDef> =
    table("player", "",
          Field{"body", &PlayerDef::body, required | by_hand, "the body that each player is given"},
          Field{"spawn_points", &PlayerDef::spawn_points, by_hand,
                "positions, or the names of a level's markers. By default the body's position"},
          Field{"controller", &PlayerDef::controller, any, "turns the player's input into forces"});

template <>
inline constexpr auto fields<SnapshotDef> =
    table("snapshots", "",
          Field{"rate", &SnapshotDef::rate, non_negative,
                "Hz: snapshots a second; 0 sends one every tick"},
          Field{"position_precision", &SnapshotDef::position_precision, within(1e-5, 1), "m"},
          Field{"rotation_bits", &SnapshotDef::rotation_bits, within(4, 15),
                "for each of a quaternion's three smallest parts"},
          Field{"bytes_per_second", &SnapshotDef::bytes_per_second, within(1000, no_bound),
                "the most for one client"});

template <>
inline constexpr auto fields<InterestDef> =
    table("interest", "",
          Field{"radius", &InterestDef::radius, positive,
                "m: a client is told only of bodies this near to its own"});

template <>
inline constexpr auto fields<NavigationDef> =
    table("navigation", "",
          Field{"radius", &NavigationDef::radius, within(0.05, 20),
                "m that a path keeps from walls and edges. By default that of the player's body"},
          Field{"height", &NavigationDef::height, within(0.1, 50),
                "m of headroom that it needs. By default the height of the player's body"},
          Field{"step_height", &NavigationDef::step_height, within(0, 10),
                "m that it steps up or down. By default the player's character's, or 0.35"},
          Field{"max_slope", &NavigationDef::max_slope, within(0, 1.5),
                "rad: the steepest that it walks. By default the player's character's, or 0.8"});

template <>
inline constexpr auto fields<Quotas> = table(
    "quotas", "",
    Field{"bodies", &Quotas::bodies, within(0, max_bodies),
          "beyond as many as the scene starts with. A player with no body can always get one"},
    Field{"joints", &Quotas::joints, within(0, max_bodies),
          "beyond as many as the scene starts with"},
    Field{"bodies_per_player", &Quotas::bodies_per_player, within(1, max_bodies),
          "that one player may own"},
    Field{"instructions", &Quotas::instructions, within(10'000, 100'000'000),
          "for one call of a script's hook"},
    Field{"memory", &Quotas::memory, within(1 << 18, 1 << 30), "bytes, for the script"});

template <>
inline constexpr auto fields<Scene> = table(
    "scene", "", Field{"origin", &Scene::origin, no_key},
    Field{"world", &Scene::world, inlined | no_slot},
    Field{"contents", &Scene::contents, no_key | no_slot},
    Field{"prefabs", &Scene::prefabs, by_hand | no_slot,
          "what can be spawned later, by name: one body, an object with its own `bodies`, "
          "`joints`, `levels`, `instances` and `markers`, or the name of a level or of a JSON "
          "file with either"},
    Field{"player", &Scene::player, by_hand,
          "what each player is given; without it, everyone watches"},
    Field{"max_players", &Scene::max_players, within(0, 65535),
          "spectators have as many seats again"},
    Field{"reconnect_grace", &Scene::reconnect_grace, within(0, 86400),
          "s for which a player who drops out keeps their seat and bodies"},
    Field{"snapshots", &Scene::snapshots, any,
          "how finely, how often and how much clients are told"},
    Field{"interest", &Scene::interest, any, "which bodies a client is told of"},
    Field{"rules", &Scene::rules, by_hand | no_slot, "a Lua file, relative to the scene"},
    Field{"kill_plane", &Scene::kill_plane, any,
          "m: the y below which a dynamic body is respawned or removed, unless `on_fall` moves it"},
    Field{"leavers_bodies", &Scene::leavers_bodies, any,
          "what becomes of a player's own bodies after `on_leave`; those kept have no owner"},
    Field{"max_rewind", &Scene::max_rewind, within(0, 2),
          "s by which lag compensation may look back; 0 keeps no history"},
    Field{"quotas", &Scene::quotas, any, "what one room may use"},
    Field{
        "seed", &Scene::seed, any,
        "of `math.random`. By default it is fresh for each room, and 0 in `simulate` and `check`"},
    Field{"extras", &Scene::extras, json_text, "any JSON, for the game's own use"},
    Field{"navigation", &Scene::navigation, any, "the walker for whom `room.find_path` searches"},
    Field{"assets", &Scene::assets, by_hand,
          "glTF files that no body of the scene names, but one that the rules or the API make may"},
    Field{"scripts", &Scene::scripts, by_hand | no_slot,
          "Lua files that no controller of the scene names, but one that the rules or the API give "
          "may"},
    Field{"warnings", &Scene::warnings, no_key | no_slot},
    Field{"hull_triangles", &Scene::hull_triangles, no_key | no_slot});

}  // namespace model

}  // namespace fulcrum
