#include <fulcrum/base/visit.hpp>
#include <fulcrum/physics/world_image.hpp>
#include <fulcrum/room/storage/replay.hpp>

#include "room/state/state.hpp"
#include "room/storage/recorded_players.hpp"

namespace fulcrum::storage {
namespace {

/// A body that looks the same, and stays where it is put.
BodyDef inert(BodyDef def) {
    if (const auto* compound = std::get_if<Compound>(&def.shape)) {
        std::vector<Collider> children(compound->children().begin(), compound->children().end());
        for (Collider& child : children) child.filter.reset();
        if (const Result<Compound> plain = Compound::create(std::move(children))) {
            def.shape = plain.value();
        }
    }
    def.filter = {0, 0};
    def.velocity = def.angular_velocity = def.force = def.torque = {};
    def.gravity_scale = 0;
    def.lock_position = def.lock_rotation = {true, true, true};
    def.tiering = Tiering::off;
    def.can_sleep = def.asleep;
    return def;
}

Status make_inert(room::State& state) {
    WorldImage image = save_world(state.world);
    image.caches.clear();
    image.joints.clear();
    for (auto& [id, def] : image.bodies) def = inert(std::move(def));
    Result<World> world = restore_world(image);
    if (!world) return world.error();
    state.world = std::move(world).value();
    state.assemblies = {};
    for (auto& [body, control] : state.controls) control = {Controller(control.controller.def())};
    return {};
}

class Playback final : public Rules, private RoomObserver {
public:
    Playback(Recording recording, PlaybackDef def)
        : recording_(std::move(recording)), def_(std::move(def)) {
        for (const BodyId id : recording_.opening().state.world().bodies()) bodies_[id.index] = id;
    }

    Status on_start(Room& room) override {
        state_ = &room::Access::state(room);
        state_->is_playback = true;
        room.add_observer(*this);
        return {};
    }

    void on_join(Room& /*room*/, const Player& /*player*/) override {
        if (def_.on_viewer) def_.on_viewer();
    }

    void on_tick(Room& room) override {
        while (const Entry* entry = recording_.next()) {
            if (const auto* step = std::get_if<RecordedStep>(entry)) return show(room, *step);
            if (const auto* recorded = std::get_if<RecordedCommand>(entry)) {
                std::visit([&](const auto& kind) { repeat(room, kind, recorded->made); },
                           recorded->command);
            }
            players_.follow(room, *entry);
        }
        if (def_.on_end) std::exchange(def_.on_end, nullptr)();
    }

private:
    /// As the first observer, so that no client lists a viewer as a player with a huge number.
    void on_join(const Player& player) override {
        if (player.identity.name.empty() && state_->seats.contains(player.id)) {
            state_->players.at(player.id).identity.name = "Viewer";
        }
    }

    [[nodiscard]] BodyId body_for(std::uint32_t recorded_index) const {
        const BodyId* id = room::find_in(bodies_, recorded_index);
        return id ? *id : BodyId{};
    }

    /// Only the commands that clients see. What the others did is in the poses.
    template <class C>
    void repeat(Room& room, C given, const Made& recorded) {
        if constexpr (OneOf<C, command::Spawn>) {
            given.body.def = inert(std::move(given.body.def));
            const Result<Made> made = room.apply(std::move(given));
            bodies_[recorded.body.index] = made ? made->body : BodyId{};
        } else if constexpr (OneOf<C, command::Remove, command::Redefine, command::SetOwner,
                                   command::SetController, command::Teleport,
                                   command::SetProperty>) {
            given.body = body_for(given.body.index);
            if constexpr (OneOf<C, command::Redefine>) given.def = inert(std::move(given.def));
            (void)room.apply(std::move(given));
        } else if constexpr (OneOf<C, command::SetRoomProperty, command::SetPlayerProperty,
                                   command::SetGravity>) {
            (void)room.apply(std::move(given));
        } else {
            static_assert(OneOf<C, command::Hold, command::Request, command::MoveKinematic,
                                command::SetVelocity, command::Attach, command::Detach,
                                command::Stun, command::Drive, command::Apply, command::Blast,
                                command::AddJoint, command::RedefineJoint, command::RemoveJoint>);
        }
    }

    // These go past the gate, since clients would take a teleport for a jump and not blend it.
    void show(Room& room, const RecordedStep& step) {
        players_.clear_leavers(room);
        World& world = room::Access::state(room).world;
        for (const auto& [index, asleep, pose] : step.poses) {
            const BodyId id = body_for(index);
            if (std::optional<BodyDef> def = world.body_def(id); def && def->can_sleep != asleep) {
                def->can_sleep = asleep;
                (void)world.redefine_body(id, *def);
            }
            (void)world.teleport(id, pose);
        }
    }

    Recording recording_;
    PlaybackDef def_;
    room::State* state_ = nullptr;  ///< It stays where it is when its room is moved.
    RecordedPlayers players_;
    /// By recorded index. Which free id comes next is in the engine's caches, so ids can differ.
    std::unordered_map<std::uint32_t, BodyId> bodies_;
};

}  // namespace

Result<Room> open_playback(Recording recording, PlaybackDef def) {
    Checkpoint opening = recording.opening();
    opening.state.rename(def.room);
    if (const Status made = make_inert(*opening.state); !made) return made.error();
    return open_replay_room(std::move(opening),
                            std::make_shared<Playback>(std::move(recording), std::move(def)));
}

}  // namespace fulcrum::storage
