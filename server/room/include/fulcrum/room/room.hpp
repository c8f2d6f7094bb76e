#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <fulcrum/room/observer.hpp>
#include <fulcrum/room/visibility.hpp>

namespace fulcrum {

class Rules;

namespace navigation {
class TileCache;
}

namespace room {
struct Access;
struct State;
}  // namespace room

struct RoomDef {
    std::string name = "default";
    std::shared_ptr<const Scene> scene;  ///< Rooms may share one.
    std::uint64_t first_tick = 0;
    std::shared_ptr<Rules> rules;  ///< For this room alone. If empty, the scene's script.
    std::uint64_t seed = 0;        ///< Of a script's random numbers, unless the scene has one.
    /// The CPU time of the calling thread. It stops a script whose few instructions are very slow.
    std::function<Duration()> cpu_clock;
    /// If the rules fail to start, this is given what they had reported, as no observer can be.
    std::function<void(const Report&)> on_failed_start;
    std::string params;  ///< For the rules, as a JSON object; may be empty.
    std::string game;    ///< The name by which a server's matchmaking finds it; may be empty.
    std::shared_ptr<navigation::TileCache> navigation_tiles;  ///< Rooms may share one.
};

/// What a room knows of a body, beyond its physics.
struct BodyInfo {
    BodyId id{};
    std::string name;
    std::string extras;
    PlayerId owner = no_player;
    bool always_relevant = false;
    PlayerId made_for = no_player;  ///< To any other owner it is only lent.
    SharedModel model{};
};

/// What a controller may change of its body, and gives back when it is taken off.
struct BodyTraits {
    float friction = 0;
    Combine friction_combine = Combine::unspecified;
    AxisLocks lock_rotation{};
};

/// A body's controller, and what it is being asked.
struct Control {
    Controller controller;
    Input input{};
    std::vector<Push> pushes;  ///< For the next step.
    ControlReport report{};    ///< Of the last step.
    std::optional<BodyTraits> own_traits;
};

using TimerId = std::uint64_t;

/// Plain data, so that it can be stored with its room.
struct Timer {
    std::string handler;  ///< This and `data` mean what the rules want them to.
    std::string data;
    bool repeats = false;
    // The room fills these in.
    TimerId id = 0;
    std::uint64_t delay = 0;  ///< ticks
    std::uint64_t due = 0;    ///< It fires before the step that starts from this tick.
};

/// How a room's rules are faring.
struct RulesHealth {
    enum class Status : std::uint8_t {
        ok,
        behind,   ///< Events or timers have been waiting for the rules for over a second.
        failing,  ///< A hook keeps failing.
        stopped,  ///< The script could not take up its restored match, and waits for a reload.
    };
    Status status = Status::ok;
    std::uint64_t errors = 0;    ///< Calls that have failed since the rules were loaded.
    std::uint64_t overruns = 0;  ///< Those of them that ran out of a quota.
    std::string last_error;
    std::size_t waiting = 0;  ///< Events and messages.
};

/// The enumerator's spelling.
[[nodiscard]] std::string_view to_string(RulesHealth::Status status);

enum class Refusal : std::uint8_t {
    not_owner,      ///< The body is someone else's, or no one's.
    stale_id,       ///< The body, joint or player is gone.
    not_finite,     ///< A number is infinite or not a number.
    not_permitted,  ///< The author may not ask for that.
    invalid,        ///< The world or the room cannot do it.
    malformed,      ///< The message could not be read.
    overflow,       ///< Too much was asked at once.
};
inline constexpr std::size_t refusal_kinds = 7;

/// The enumerator's spelling.
[[nodiscard]] std::string_view to_string(Refusal refusal);

/// Totals since the room opened.
struct RoomCounters {
    std::array<std::uint64_t, refusal_kinds> refusals{};  ///< By `Refusal`.
    std::uint64_t commands = 0;                           ///< That were carried out.
    std::uint64_t clamped = 0;        ///< Ticks on which a controller cut a request down.
    std::uint64_t late_inputs = 0;    ///< Ticks that were stepped before their input came.
    std::uint64_t rule_overruns = 0;  ///< Calls of a script that ran out of a quota.

    [[nodiscard]] std::uint64_t refused(Refusal why) const {
        return refusals[static_cast<std::size_t>(why)];
    }
};

/// One match: a world, its players, and the gate through which it is changed. It knows nothing of
/// networks and reads no clock. One thread at a time may use it.
class Room {
public:
    static Result<Room> create(RoomDef def);
    Room(Room&& other) noexcept;
    Room& operator=(Room&& other) noexcept;
    ~Room();

    /// Takes each player's input for the next tick, runs the controllers, and steps the world.
    void step(const StepOptions& options = {});
    /// While a room is paused its steps keep no time, so input acts at once and never lapses.
    void set_paused(bool paused);
    /// In place of a step while it is paused: hands the rules the players' messages that wait.
    void skip_step();
    /// For a room that is closing: makes the calls of its rules that wait, with no more steps. It
    /// is bounded, and reports those that are left.
    void finish_waiting_calls();
    /// After that, makes every player leave.
    void dismiss_players();
    /// The gate. It checks the author's right and the arguments, and then acts at once.
    /// A refusal is counted, and changes nothing else.
    Result<Made> apply(const Command& command, PlayerId author = no_player);

    /// Gives a new seat, or the one that this subject already has. Fails if the room is full.
    Result<PlayerId> join(const Identity& identity);
    /// Keeps the seat and its bodies for the scene's grace period. All input but buttons lapses.
    void disconnect(PlayerId id);
    /// A player whose messages wait for the rules is disconnected, and leaves after the last.
    void leave(PlayerId id);
    /// Makes the player leave at once, and revokes their token.
    void kick(PlayerId id, std::string_view reason);
    /// Buffers a player's newest batch. What it repeats of earlier ones acts only once.
    void receive(PlayerId id, const InputBatch& batch);
    /// The round trip, its jitter and the time between snapshots together, as the server measures
    /// them. A `PlayerView` goes back no further than this explains.
    void set_delay(PlayerId id, Duration delay);
    /// Hands it to the rules, at once unless the player has used up their allowance. `no_player`
    /// stands for the game's backend. A player's `number`, unless it is 0, tells a repeat.
    void receive(PlayerId sender, const CustomMessage& message, std::uint64_t number = 0);
    /// The number of the player's last message that no longer waits for the rules.
    [[nodiscard]] std::uint64_t last_handled_message(PlayerId sender) const;
    /// Reliably, in order with other events. Refuses one that is too large.
    Status send(const CustomMessage& message, PlayerId recipient = no_player);
    /// For what is refused before it can become a command.
    void count(Refusal refusal);

    /// Adds a prefab, as commands. On failure nothing of it is left.
    Result<Spawned> spawn(const Assembly& assembly, const SpawnOptions& options = {});
    /// Puts a player's own body back, or gives them the scene's anew. By default that is on their
    /// spawn point, and turned as the scene has it.
    Result<BodyId> respawn(PlayerId id, std::optional<DVec3> position = {},
                           std::optional<Quat> rotation = {});
    /// As `command::SetOwner`, which only lends a body, but makes it the player's own.
    Status give(BodyId body, PlayerId owner);
    /// Says who is told of a body; empty takes that audience's rule away. An owner always is. This
    /// and the next two do not touch the world, so they are no commands, and are not recorded.
    Status set_visibility(BodyId body, std::optional<Visibility> visibility,
                          const Audience& audience = {});
    Status set_team(PlayerId id, std::string team);
    Status set_interest(PlayerId id, const PlayerInterest& interest);
    /// `seconds` is rounded to whole ticks, and to at least one.
    Result<TimerId> start_timer(float seconds, Timer timer);
    void cancel_timer(TimerId id);
    /// False for an event that an observer has no room for. None is then given it.
    bool report(Report report);
    /// What the rules must remember. Neither this nor the next may be called from a hook.
    Result<std::string> save_rules();
    /// Goes on with the match under other rules. On failure the old ones stay.
    Status replace_rules(std::shared_ptr<Rules> rules);

    /// Observers are called in the order added. Neither of these may be called from a hook.
    void add_observer(RoomObserver& observer);
    void remove_observer(RoomObserver& observer);

    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] const Scene& scene() const;
    [[nodiscard]] const World& world() const;
    [[nodiscard]] std::uint64_t tick() const;
    [[nodiscard]] bool paused() const;
    [[nodiscard]] bool is_dismissing() const;
    [[nodiscard]] const RoomCounters& counters() const;
    [[nodiscard]] RulesHealth rules_health() const;
    [[nodiscard]] const std::map<PlayerId, Player>& players() const;
    [[nodiscard]] bool is_revoked(std::uint64_t token_id) const;
    [[nodiscard]] const RoomDef& def() const;
    [[nodiscard]] const std::map<TimerId, Timer>& timers() const;
    /// The scene's, and then those of each spawned prefab of which a body is left. They last until
    /// the room next changes.
    [[nodiscard]] std::vector<const Marker*> markers() const;
    /// Those that are for all. By default, of the room itself.
    [[nodiscard]] const Properties& properties(const PropertyHolder& holder = {}) const;
    /// The others, by key and then by team.
    [[nodiscard]] std::span<const PrivateProperty> private_properties(
        const PropertyHolder& holder = {}) const;
    /// Those of both kinds that this player may be told.
    [[nodiscard]] Properties properties_for(const PropertyHolder& holder,
                                            const Player& reader) const;
    /// Null if the body has none. They are never changed, only replaced.
    [[nodiscard]] std::shared_ptr<const VisibilityRules> visibility_rules(BodyId body) const;
    /// What comes of its owner, those rules and `always_relevant`. A body that is gone is hidden.
    [[nodiscard]] Visibility visibility(BodyId body, const Player& player) const;
    // Of several with one name, these find the lowest id. Of none, an id that names nothing.
    [[nodiscard]] BodyId find_body(std::string_view name) const;
    [[nodiscard]] JointId find_joint(std::string_view name) const;
    [[nodiscard]] std::string_view joint_name(JointId id) const;
    // These give null for what is not there, and otherwise last until the room next changes.
    [[nodiscard]] const Player* player(PlayerId id) const;
    [[nodiscard]] const Player* find_player(std::string_view subject) const;
    [[nodiscard]] const BodyInfo* body(BodyId id) const;
    [[nodiscard]] const Control* control(BodyId id) const;

private:
    friend struct room::Access;
    explicit Room(std::unique_ptr<room::State> state);

    /// After a command that removes a body, or gives it another owner.
    void review_who_sees(const Command& command, PlayerId old_owner);

    std::unique_ptr<room::State> state_;
};

}  // namespace fulcrum
