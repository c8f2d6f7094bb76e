#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/deliveries.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/room/room.hpp>

#include "replication/ledger/grid.hpp"
#include "replication/ledger/shape_catalogue.hpp"
#include "replication/ledger/status_board.hpp"

namespace fulcrum::replication {

/// A body as of the last round. Ticks here are those of the wire, and wrap.
struct Entry {
    DVec3 position{};
    float speed = 0;  ///< m/s
    float pace = 0;   ///< m/s: its highest speed of late, which a bounce does not change
    PlayerId owner = no_player;
    std::uint32_t generation = 0;  ///< 0 while the index is free.
    std::uint32_t replaced = 0;    ///< The generation that had the index until this round, or 0.
    std::uint32_t changed_at = 0;  ///< The tick of the newest sample.
    std::uint32_t touched_at = 0;  ///< When anything last changed, however little.
    std::uint8_t lag = 0;          ///< Ticks by which that sample's pose was older, on a slow tier.
    std::uint8_t teleports = 0;    ///< As on the wire.
    bool always_relevant = false;  ///< To someone, at least.
    bool has_visibility_rules = false;
    bool redescribed = false;  ///< In this round, in a way that only a new spawn can tell.
    bool lags = false;         ///< It is on a slow tier.
    bool asleep = false;
    bool is_dynamic = false;
    bool is_movable = false;  ///< Neither static, nor a sensor that only reports.
    std::shared_ptr<const CataloguedShape> shape;
};

struct Notice {
    RoomEvent event;
    std::optional<std::vector<PlayerId>> recipients{};  ///< In order. Without it, everyone.
    /// Of the bodies that it names, those that had rules when it happened.
    std::vector<std::pair<BodyId, std::shared_ptr<const VisibilityRules>>> visibility{};

    /// Only the latest value of such a property matters, and there may be very many.
    [[nodiscard]] const PlayerPropertyChanged* as_public_setting() const {
        const auto* change = std::get_if<PlayerPropertyChanged>(&event.what);
        return change && !recipients && !change->value.empty() ? change : nullptr;
    }
    [[nodiscard]] bool is_for(PlayerId player) const {
        return !recipients || std::ranges::binary_search(*recipients, player);
    }
};

/// How a player is shown to the others, who need not know that someone is debugging.
PlayerJoined arrival_of(const Player& player);

/// What all the clients of a room share: each body's quantised history, where it is, and the
/// events since the last round. A round is a tick on which clients are told what changed.
class Ledger final : public RoomObserver {
public:
    explicit Ledger(const Room& room);

    /// Catches up with the room, at a cost that follows what changed. `least_radius` is that of
    /// the client whose interest is smallest, in m.
    void begin_round(double least_radius);
    /// A round that no client is there for needs only this.
    void end_round();

    [[nodiscard]] const Room& room() const { return room_; }
    [[nodiscard]] std::uint32_t tick() const { return tick_; }
    /// Rounds that have had this tick before, as those of a paused room do.
    [[nodiscard]] std::uint32_t repeats() const { return repeats_; }
    /// The percentage by which the room falls short of its tick rate.
    [[nodiscard]] std::uint8_t slowdown() const { return slowdown_; }
    void set_slowdown(std::uint8_t percentage) { slowdown_ = percentage; }
    /// The last round, before this one, in which each player had a public property set.
    [[nodiscard]] const std::map<PlayerId, std::uint32_t>& publicly_set() const {
        return publicly_set_;
    }
    [[nodiscard]] const Entry& operator[](std::uint32_t index) const { return entries_[index]; }
    /// Counts rounds, and wraps.
    [[nodiscard]] std::uint32_t round() const { return round_; }
    /// Every index is below this.
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
    [[nodiscard]] std::size_t page_count() const { return changed_.size(); }
    /// The bodies of a page that got a new sample in this round.
    [[nodiscard]] snapshot::BodyMask changed(std::uint32_t page) const { return changed_[page]; }
    /// Those that came, went or changed in more than their motion, in this round.
    [[nodiscard]] std::span<const std::uint32_t> revised() const { return revised_; }
    [[nodiscard]] const snapshot::SharedHistory& history() const { return history_; }
    /// Kept only while some client's radius is finite.
    [[nodiscard]] const Grid& grid() const { return grid_; }
    /// Every body has been filed afresh in this round.
    [[nodiscard]] bool grid_is_new() const { return grid_is_new_; }
    [[nodiscard]] const std::vector<Notice>& notices() const { return notices_; }
    [[nodiscard]] const StatusBoard& statuses() const { return statuses_; }

    [[nodiscard]] snapshot::Precision precision() const { return precision_; }
    [[nodiscard]] const snapshot::PackedSettings& packed() const { return packed_; }
    /// Ticks from one round to the next.
    [[nodiscard]] std::uint16_t interval() const { return interval_; }
    [[nodiscard]] float tick_rate() const { return room_.world().def().tick_rate; }
    /// m, unless the rules give a player another. Infinite if it takes in everything.
    [[nodiscard]] double radius() const { return room_.scene().interest.radius; }

    void on_join(const Player& player) override;
    void on_leave(const Player& player) override;
    void after_step() override;
    void on_effect(const Effect& effect) override;
    void on_visibility_changed(BodyId body) override;
    void on_message_to(PlayerId recipient, const CustomMessage& message) override;

private:
    enum Mark : std::uint8_t { moved = 1, teleported = 2, redefined = 4, reassigned = 8 };

    void mark(BodyId body, Mark mark);

    void announce(const Happening& what,
                  const std::optional<std::vector<PlayerId>>& recipients = {});
    void refresh(std::uint32_t index, unsigned marks);
    void describe(Entry& entry, BodyId id);
    void note_audience(Entry& entry, BodyId id) const;
    void record(std::uint32_t index, const BodyState& state);
    void fit_grid(double least_radius);
    void file(std::uint32_t index);

    const Room& room_;
    snapshot::Precision precision_;
    snapshot::PackedSettings packed_;
    std::uint16_t interval_;
    float pace_kept_;  ///< The share of it, from one round to the next.
    std::uint32_t tick_;
    std::uint32_t previous_tick_;  ///< Of the last round that had another.
    std::uint32_t repeats_ = 0;
    std::uint32_t round_ = 0;
    std::uint8_t slowdown_ = 0;

    ShapeCatalogue shapes_;
    snapshot::SharedHistory history_;
    Grid grid_;
    double grid_radius_ = INFINITY;  ///< The least radius that it serves.
    bool grid_is_new_ = false;
    std::vector<Entry> entries_;  ///< By index, as are the next two.
    std::vector<BodyId> latest_;  ///< The last body to have had each index.
    std::vector<std::uint8_t> marks_;
    std::vector<std::uint32_t> marked_;
    std::vector<std::uint32_t> revised_;
    std::vector<snapshot::BodyMask> changed_;  ///< By page.
    std::vector<std::uint32_t> changed_pages_;
    std::vector<Notice> notices_;
    std::map<PlayerId, std::uint32_t> publicly_set_;
    StatusBoard statuses_;
};

}  // namespace fulcrum::replication
