#include <fulcrum/room/storage/recorder.hpp>

#include "room/storage/command_tables.hpp"
#include "room/storage/limits.hpp"

namespace fulcrum::storage {
namespace {

/// No coarser than what the room's clients are sent.
PoseSteps steps_for(const Scene& scene) {
    const PoseSteps usual;
    const float wanted = std::min(std::ceil(1 / scene.snapshots.position_precision), 1e5f);
    return {std::max(usual.per_metre, static_cast<std::uint32_t>(wanted)), usual.per_rotation};
}

}  // namespace

class Recorder::Impl final : public RoomObserver {
public:
    Impl(Room& room, Sink sink)
        : room_(room),
          sink_(std::move(sink)),
          coder_(steps_for(room.scene())),
          start_(room.tick()),
          last_player_(room::Access::state(room).last_player) {
        // First, so that a command comes before those that other observers give in answer to it.
        std::vector<RoomObserver*>& observers = room::Access::state(room).observers;
        observers.insert(observers.begin(), this);
    }
    ~Impl() override { room_.remove_observer(*this); }
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    void flush() {
        if (!entries_.empty()) attempt([&] { end_stretch(0); });
    }

    void finish(std::string_view reason) {
        attempt([&] { end_stretch(w_.out.CreateString(reason.data(), reason.size())); });
        sink_ = nullptr;
    }

private:
    void on_join(const Player& /*player*/) override { note_newcomers(); }

    void on_leave(const Player& player) override {
        add([&] { return as_entry(w_, stored::CreateLeft(w_.out, player.id)); });
    }

    void on_command(const AppliedCommand& applied) override {
        // A player is given a body before anyone is told that they have joined.
        note_newcomers();
        add([&] { return write_command(w_, applied); });
    }

    void on_message_to(PlayerId recipient, const CustomMessage& message) override {
        if (recipient != no_player) return;
        add([&] {
            return as_entry(
                w_, stored::CreateAnnounced(w_.out, w_.text(message.name), w_.text(message.data)));
        });
    }

    void after_step() override {
        const World& world = room_.world();
        poses_.clear();
        for (const BodyId id : world.changed_bodies()) {
            const BodyState state = world.state(id).value();
            poses_.push_back({id.index, state.asleep, {state.position, state.rotation}});
        }
        coder_.write(poses_, pose_bytes_);
        add([&] {
            return as_entry(w_,
                            stored::CreateStep(w_.out, world.tick_hash(), w_.bytes(pose_bytes_)));
        });
        if (static_cast<float>(room_.tick() - start_) >= stretch_time * world.def().tick_rate ||
            w_.out.GetSize() >= stretch_bytes) {
            flush();
        }
    }

    void note_newcomers() {
        const std::map<PlayerId, Player>& players = room_.players();
        for (auto next = players.upper_bound(last_player_); next != players.end(); ++next) {
            last_player_ = next->first;
            const Identity& who = next->second.identity;
            const auto role = who.plays() ? fb::PlayerRole::Player : fb::PlayerRole::Spectator;
            add([&] {
                return as_entry(
                    w_, stored::CreateJoined(w_.out, last_player_, w_.text(who.name), role));
            });
        }
    }

    template <class Write>
    void add(const Write& write) {
        attempt([&] { entries_.push_back(write()); });
    }

    /// A recording that fails must not take its room with it.
    template <class Work>
    void attempt(const Work& work) {
        if (!sink_) return;
        try {
            work();
        } catch (const InputError& refusal) {
            std::exchange(sink_, nullptr)(refusal.error());
        }
    }

    void end_stretch(Offset<flatbuffers::String> ending) {
        const PoseSteps steps = coder_.steps();
        const auto shapes = w_.new_shapes();
        const auto stretch = stored::CreateStretch(
            w_.out, start_, steps.per_metre, steps.per_rotation, shapes,
            wire::optional_list(w_.out, entries_), ending, w_.forget_shapes_if_many());
        sink_(w_.finish(stretch, stored::StretchIdentifier()));
        entries_.clear();
        coder_ = PoseCoder(steps);
        start_ = room_.tick();
    }

    Room& room_;
    Sink sink_;  ///< Empty once the recording has ended.
    TableWriter w_;
    std::vector<Offset<stored::Entry>> entries_;
    PoseCoder coder_;
    std::uint64_t start_;   ///< Of the stretch.
    PlayerId last_player_;  ///< That the recording knows of.

    // Reused from step to step.
    std::vector<RecordedPose> poses_;
    Bytes pose_bytes_;
};

Recorder::Recorder(Room& room, Sink sink) : impl_(std::make_unique<Impl>(room, std::move(sink))) {}
Recorder::~Recorder() = default;

void Recorder::flush() {
    impl_->flush();
}

void Recorder::finish(std::string_view reason) {
    impl_->finish(reason);
}

Checkpoint opening_of(const Room& room) {
    Checkpoint opening = copy_room(room);
    room::State& state = *opening.state;
    state.def.seed = 0;
    state.def.params.clear();
    state.def.game.clear();
    state.timers = {};
    state.scripts.sources.clear();
    state.revoked_tokens.clear();
    for (auto& [id, seat] : state.seats) seat.inbox = {};
    for (auto& [id, player] : state.players) {
        player.identity.subject.clear();
        player.identity.token_id = 0;
        player.identity.claims.clear();
    }
    return opening;
}

}  // namespace fulcrum::storage
