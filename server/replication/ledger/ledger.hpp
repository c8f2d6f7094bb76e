#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/room/room.hpp>

#include "replication/ledger/grid.hpp"
#include "replication/ledger/shape_catalogue.hpp"

namespace fulcrum::replication {

/// A body as of the last round. Ticks here are those of the wire, and wrap.
struct Entry {
    DVec3 position{};
    /// m, in the last round that touched it. Infinite if that did more than move it.
    double moved = INFINITY;
    std::uint32_t generation = 0;  ///< 0 while the index is free.
    PlayerId owner = no_player;
    float reach = 0;               ///< m that count towards being near; infinite if always relevant
    float speed = 0;               ///< m/s
    std::uint32_t changed_at = 0;  ///< The tick of the newest sample.
    std::uint32_t touched_at = 0;  ///< When anything last changed, however little.
    std::uint8_t teleports = 0;    ///< As on the wire.
    bool redescribed = false;      ///< In this round, in a way that only a new spawn can tell.
    bool on_slow_tier = false;
    bool asleep = false;
    bool is_dynamic = false;
    bool is_movable = false;  ///< Neither static nor a sensor.
    snapshot::History history;
    std::shared_ptr<const CataloguedShape> shape;
};

struct Notice {
    RoomEvent event;
    PlayerId recipient = no_player;  ///< Everyone, if no one.
};

/// How a player is shown to the others, who need not know that someone is debugging.
PlayerJoined arrival_of(const Player& player);

/// What all the clients of a room share: each body's quantised history, where it is, and the
/// events since the last round. A round is a tick on which clients are told what changed.
class Ledger final : public RoomObserver {
public:
    explicit Ledger(const Room& room);

    /// Catches up with the room, at a cost that follows what changed.
    void begin_round();
    /// A round that no client is there for needs only this.
    void end_round();

    [[nodiscard]] const Room& room() const { return room_; }
    [[nodiscard]] std::uint32_t tick() const { return tick_; }
    /// Rounds that have had this tick before, as those of a paused room do.
    [[nodiscard]] std::uint32_t repeats() const { return repeats_; }
    [[nodiscard]] const Entry& operator[](std::uint32_t index) const { return entries_[index]; }
    [[nodiscard]] const Grid& grid() const { return grid_; }
    [[nodiscard]] const std::vector<Notice>& notices() const { return notices_; }

    [[nodiscard]] snapshot::Precision precision() const { return precision_; }
    [[nodiscard]] const snapshot::PackedSettings& packed() const { return packed_; }
    /// Ticks from one round to the next.
    [[nodiscard]] std::uint16_t interval() const { return interval_; }
    [[nodiscard]] float tick_rate() const { return room_.world().def().tick_rate; }
    /// m; infinite if everyone is told everything.
    [[nodiscard]] double radius() const { return room_.scene().interest.radius; }

    void on_join(const Player& player) override;
    void on_leave(const Player& player) override;
    void after_step() override;
    void on_effect(const Effect& effect) override;
    void on_message_to(PlayerId recipient, const CustomMessage& message) override;

private:
    enum Mark : std::uint8_t { moved = 1, teleported = 2, redefined = 4 };

    void mark(BodyId body, Mark mark);

    void refresh(std::uint32_t index, unsigned marks);
    void describe(Entry& entry, BodyId id);
    void record(Entry& entry, const BodyState& state);

    const Room& room_;
    snapshot::Precision precision_;
    snapshot::PackedSettings packed_;
    std::uint16_t interval_;
    std::uint32_t tick_;
    std::uint32_t previous_tick_;  ///< Of the last round that had another.
    std::uint32_t repeats_ = 0;

    ShapeCatalogue shapes_;
    Grid grid_;
    std::vector<Entry> entries_;  ///< By index, as are the next two.
    std::vector<BodyId> latest_;  ///< The last body to have had each index.
    std::vector<std::uint8_t> marks_;
    std::vector<std::uint32_t> marked_;
    std::vector<std::uint32_t> redescribed_;
    /// The index and tick of each body that came to rest, until its history has been trimmed.
    std::deque<std::pair<std::uint32_t, std::uint32_t>> settling_;
    std::vector<Notice> notices_;
};

}  // namespace fulcrum::replication
