#pragma once

#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fulcrum/protocol/snapshot/packed.hpp>

#include "client-sample/sdk/core/replica/event_queue.hpp"
#include "client-sample/sdk/core/replica/interpolation_buffer.hpp"
#include "client-sample/sdk/core/replica/shape_store.hpp"
#include "client-sample/sdk/core/replica/status_buffer.hpp"

namespace fulcrum::client {

/// The index of the provisional body for a script's spawn. No server has so many bodies.
constexpr std::uint32_t provisional_index(std::uint32_t by, std::uint32_t serial) {
    return 1U << 29 | (by & 0x1fff) << 16 | (serial & 0xffff);
}

/// The client's copy of the bodies in its interest. Spawns and removals come in order, but states
/// come in any order, and before or after those.
class Replica {
public:
    /// `follow_world` is as in `JoinDef`.
    Replica(EventQueue& events, bool follow_world);

    /// Removes every body. Fails if the precision is not valid.
    Status start_session(const fb::Welcome& welcome);
    void forget_unused_shapes() { shapes_.forget_unused(); }
    void forget_shape(std::uint64_t hash) { shapes_.forget(hash); }
    Status receive_shape(const fb::ShapePart& part);
    /// Applies its removals, spawns and statuses. `tick` is the update's.
    Status receive(const fb::Update& update, std::uint64_t tick, const ViewTime& view);
    void receive(const OwnerChanged& change);
    void receive(const PropertyChanged& change);
    /// False if it cannot be decoded, and then nothing has changed.
    bool receive(const fb::Snapshot& snapshot, std::uint64_t tick, const ViewTime& view);
    /// Sets how each moving body is drawn.
    void advance(const ViewTime& view);

    struct Interpolated {
        BodyState state{};
        std::uint8_t teleports = 0;  ///< Of the states that it lies between.
    };
    /// Where `advance` puts a body.
    [[nodiscard]] Interpolated interpolate(BodyId id, const ViewTime& view);
    /// Overrules that.
    void draw(BodyId id, const BodyState& state, bool predicted);
    /// After that, for a body that is predicted.
    void draw_status(BodyId id, const ControlStatus& status);
    /// Then puts each rider in its seat, wherever its vehicle is drawn.
    void draw_riders();
    /// Those bodies that have a `ride`.
    [[nodiscard]] std::span<const BodyId> riders() const { return riders_; }
    /// The bodies that those have set, since `advance` last began.
    [[nodiscard]] std::span<const BodyId> drawn() const { return drawn_; }

    /// Takes the `state` of each own script, unless a predicted one stands for it.
    void receive_states(const fb::Snapshot& snapshot);
    /// That holds until `release_states`.
    void predict_state(BodyId id, const Bytes& state);
    void release_states();
    [[nodiscard]] std::vector<BodyId> scripted() const;
    /// False if its index is taken.
    bool add_provisional(ClientBody body);
    void remove_provisional(BodyId id);

    [[nodiscard]] std::span<const ClientBody> bodies() const { return bodies_; }
    [[nodiscard]] const ClientBody* find(BodyId id) const;
    /// Whichever body has that index now.
    [[nodiscard]] const ClientBody* find_by_index(std::uint32_t index) const;
    /// The vehicle that the player drives, or else their first.
    [[nodiscard]] const ClientBody* own_body() const;
    [[nodiscard]] bool owns(BodyId id) const;
    [[nodiscard]] std::size_t footprint() const;

private:
    static constexpr std::size_t no_body = ~std::size_t{0};

    /// All that is known of one index, whichever bodies have had it.
    struct Slot {
        std::size_t body = no_body;  ///< In `bodies_`.
        snapshot::History baselines;
        InterpolationBuffer buffer;
        std::unique_ptr<StatusBuffer> status;  ///< Null until the server has given one.
        StateSample latest;                    ///< Of that body.
        std::vector<StateSample> held;         ///< Those that have overtaken their spawn.
        bool moving = false;                   ///< It is in `moving_`.
    };

    struct OwnState {
        Bytes data;
        bool predicted = false;
    };

    Status spawn(const fb::Spawn& in, std::uint64_t tick, const ViewTime& view);
    Status receive_statuses(ByteView records, std::uint64_t tick);
    void remove(std::uint32_t index, bool destroyed, std::uint64_t tick);
    [[nodiscard]] StateSample sample_of(const snapshot::Sample& sample, std::uint64_t tick) const;
    void add_sample(Slot& slot, StateSample sample, const ViewTime& view);
    void set_owner(ClientBody& body, PlayerId owner);
    void set_ride(ClientBody& body, const fb::Ride* in);
    Slot& slot_for(std::uint32_t index);
    void forget_unspawned(std::uint64_t tick);
    /// Null unless the body is the player's own, and has a script.
    OwnState* set_state(BodyId id, ByteView state);
    void forget_state(ClientBody& body);
    /// Removes and gives the provisional body that a spawn takes the place of.
    std::optional<ClientBody> take_provisional(const fb::Spawn& in);

    EventQueue& events_;
    bool follow_world_;
    PlayerId player_ = no_player;
    snapshot::Precision precision_;
    snapshot::PackedSettings packed_;
    ShapeStore shapes_;
    std::unordered_set<std::uint64_t> awaited_shapes_;

    std::vector<ClientBody> bodies_;
    std::unordered_map<std::uint32_t, Slot> slots_;
    std::vector<Slot*> moving_;
    std::vector<std::uint32_t> unspawned_;  ///< Indices whose slot may have no body.
    std::vector<BodyId> own_;
    std::vector<BodyId> riders_;
    std::vector<BodyId> drawn_;
    std::map<BodyId, OwnState> states_;
    std::vector<snapshot::BodySample> decoded_;
};

}  // namespace fulcrum::client
