#pragma once

#include <optional>
#include <span>
#include <vector>

#include "replication/interest/known_bodies.hpp"
#include "replication/ledger/ledger.hpp"

namespace fulcrum::replication {

/// Which bodies one client should know of, and which of them it has yet to be told about.
class Interest {
public:
    using Slot = KnownBodies::Slot;

    struct Departure {
        BodyId body{};
        bool destroyed = false;
    };

    Interest(const Ledger& ledger, PlayerId player);

    /// Call it once in every round. It looks at what changed nearby, and now and then, if the focus
    /// has moved, at all that is nearby.
    void update(const DVec3& focus);

    /// The bodies that the client knew and that left in this round, by id.
    [[nodiscard]] std::span<const Departure> departures() const { return departures_; }
    /// The nearest body that awaits its spawn, which is then taken as sent.
    [[nodiscard]] std::optional<std::uint32_t> next_arrival();
    /// Whether the client has been told of a body that is still in its interest.
    [[nodiscard]] bool holds(BodyId body) const;
    /// The same, but counting this round's departures.
    [[nodiscard]] bool knows(BodyId body) const;

    /// Holds every slot whose body has changed since the client was last known to have it.
    [[nodiscard]] std::vector<Slot>& changed() { return changed_; }
    [[nodiscard]] const std::vector<Slot>& changed() const { return changed_; }
    [[nodiscard]] KnownBodies& bodies() { return bodies_; }
    [[nodiscard]] const KnownBodies& bodies() const { return bodies_; }
    [[nodiscard]] const DVec3& focus() const { return focus_; }
    [[nodiscard]] PlayerId player() const { return player_; }

private:
    struct Arrival {
        float nearness = 0;
        Slot slot = 0;
        friend auto operator<=>(const Arrival&, const Arrival&) = default;
    };

    void consider(std::uint32_t index);
    [[nodiscard]] bool within(const Entry& entry, const DVec3& centre, double distance) const;
    void queue_spawn(Slot slot, const Entry& entry);

    const Ledger& ledger_;
    PlayerId player_;
    double radius_;
    DVec3 focus_{};
    /// The focus at the last full scan. Every known body is in a cell near it.
    std::optional<DVec3> anchor_;
    std::uint32_t scanned_at_ = 0;
    KnownBodies bodies_;
    std::vector<Slot> changed_;
    std::vector<Arrival> arrivals_;  ///< A heap.
    std::vector<Departure> departures_;
};

}  // namespace fulcrum::replication
