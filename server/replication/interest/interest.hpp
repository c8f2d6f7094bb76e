#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replication/ledger/ledger.hpp"

namespace fulcrum::replication {

/// Which bodies one client should know of, and which of them it has yet to be told about. A body
/// that merely moves costs it nothing until the grid files it again.
class Interest {
public:
    struct Departure {
        BodyId body{};
        bool destroyed = false;
    };

    enum class Concern : std::uint8_t {
        none,
        whole,
        /// It changed a body that was hidden then and is held now. The client needs how that
        /// stands.
        outcome,
    };

    Interest(const Ledger& ledger, PlayerId player);

    /// Call it once in every round. It looks at what has been filed nearby, and now and then, if
    /// the focus has moved, at all that is nearby. `radius` is in m, and may be infinite.
    /// What is close to `surrounded` is wanted as well.
    void update(const Player& seat, const DVec3& focus, double radius,
                const std::optional<DVec3>& surrounded);

    /// Starts to load what that will use.
    void prefetch() const;

    /// The bodies that the client knew and that left in this round, by id.
    [[nodiscard]] std::span<const Departure> departures() const { return departures_; }
    /// The nearest body that awaits its spawn, which is then taken as sent.
    [[nodiscard]] std::optional<std::uint32_t> next_arrival();
    /// Whether that may have more to give. It has for a client that has had no round.
    [[nodiscard]] bool is_loading() const { return !anchor_ || !queue_.empty(); }
    /// What it has given in this round.
    [[nodiscard]] std::span<const std::uint32_t> arrivals() const { return arrivals_; }

    /// Whether the client has been told of a body that is still in its interest.
    [[nodiscard]] bool holds(BodyId body) const {
        return body.index / snapshot::page_size < pages_.size() &&
               (page_of(body.index).held & snapshot::bit_of(body.index)) != 0 &&
               ledger_[body.index].generation == body.generation;
    }
    /// An event is for a client that knew each of its bodies in this round, and from whom none was
    /// hidden when it happened.
    [[nodiscard]] Concern concern(const Notice& notice) const;
    /// Calls `visit` with the index of each body that the client holds.
    template <class Visit>
    void for_each_held(Visit&& visit) const {
        for (std::uint32_t page = 0; page < pages_.size(); ++page) {
            snapshot::for_each_body(page, pages_[page].held, visit);
        }
    }

    /// Bodies in it, with those that await their spawn.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const DVec3& focus() const { return focus_; }
    [[nodiscard]] PlayerId player() const { return player_; }
    /// From `update` to the end of the round.
    [[nodiscard]] const Player& seat() const { return *seat_; }

private:
    struct Page {
        snapshot::BodyMask wanted = 0;
        snapshot::BodyMask held = 0;    ///< Those of them that the client has been told of.
        snapshot::BodyMask queued = 0;  ///< Those that await a spawn, which may not be their first.
    };
    struct QueuedSpawn {
        float nearness = 0;
        std::uint32_t index = 0;
        friend auto operator<=>(const QueuedSpawn&, const QueuedSpawn&) = default;
    };

    [[nodiscard]] const Page& page_of(std::uint32_t index) const {
        return pages_[index / snapshot::page_size];
    }
    [[nodiscard]] bool wants(std::uint32_t index) const {
        return (page_of(index).wanted & snapshot::bit_of(index)) != 0;
    }

    [[nodiscard]] bool needs_rescan(double radius) const;
    void rescan();
    /// Whether `second_anchor_` has come, gone or moved.
    bool follow_surrounded(const std::optional<DVec3>& surrounded);
    [[nodiscard]] double second_share() const;
    /// After a change of team, which may hide or show any body that has rules.
    void review_visibility();
    void revise(std::uint32_t index);
    /// Looks further only at those whose distance alone says that they enter or leave.
    void screen(std::span<const Grid::Member> bodies);
    void consider(std::uint32_t index);
    [[nodiscard]] bool is_relevant(std::uint32_t index, double distance) const;
    void drop(BodyId body, bool destroyed);
    void queue_spawn(std::uint32_t index);

    const Ledger& ledger_;
    PlayerId player_;
    const Player* seat_ = nullptr;  ///< During a round.
    std::string team_;              ///< As of the last full scan.
    DVec3 focus_{};
    double radius_ = 0;
    /// The focus at the last full scan, from which all distances are measured.
    std::optional<DVec3> anchor_;
    std::optional<DVec3> second_anchor_;  ///< The same, for what is surrounded.
    std::uint32_t scanned_at_ = 0;
    std::vector<Page> pages_;  ///< By number.
    std::size_t size_ = 0;
    std::vector<QueuedSpawn> queue_;  ///< A heap.
    std::vector<std::uint32_t> arrivals_;
    std::vector<Departure> departures_;
};

}  // namespace fulcrum::replication
