#pragma once

#include <array>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/deliveries.hpp>

#include "replication/interest/interest.hpp"

namespace fulcrum::replication {

using snapshot::BodyMask;

/// Some bodies of one page.
struct PageMask {
    std::uint32_t page = 0;
    BodyMask bodies = 0;
};

/// What one client still lacks of the bodies that it holds. All of it is bits, a page to a word, so
/// a body is touched only when it is sent.
class PendingStates {
public:
    struct alignas(64) Page {
        /// Bytes before the groups, which only a page that is sent needs.
        static constexpr std::size_t header_size = 128;

        explicit Page(std::uint32_t number) : deliveries(number) {}

        [[nodiscard]] std::uint32_t number() const { return deliveries.number(); }

        BodyMask unsent = 0;     ///< Changed since they last went, or that may have been lost.
        BodyMask due = 0;        ///< Those of them whose turn has come.
        BodyMask confirmed = 0;  ///< Their state was acknowledged after it had been given up on.
        // These two are for `Scheduler`.
        BodyMask ranked = 0;
        std::array<BodyMask, 3> rank_bits{};
        snapshot::DeliveryPage deliveries;
    };

    explicit PendingStates(const Ledger& ledger) : ledger_(ledger) {}

    /// Call it once in every round, after the spawns have gone.
    void update(const Interest& interest);

    /// A datagram of `tick` with these bodies has been overtaken by one that was acknowledged.
    void mark_lost(std::uint32_t page, std::uint32_t tick);
    void unmark_lost(std::uint32_t page, std::uint32_t tick);
    /// Their acknowledgement is overdue. Gives those that have had no later state, and will go
    /// again.
    BodyMask time_out(PageMask sent, std::uint32_t tick);
    /// It came after all.
    void confirm(PageMask sent, std::uint32_t tick);

    /// By number.
    [[nodiscard]] std::span<Page> pages() { return pages_; }
    [[nodiscard]] std::span<const Page> pages() const { return pages_; }
    /// Null if the client holds none of its bodies.
    [[nodiscard]] Page* find(std::uint32_t number);

private:
    std::vector<Page>::iterator place_of(std::uint32_t number);
    void add(std::uint32_t index);
    void remove(std::uint32_t index);

    const Ledger& ledger_;
    std::vector<Page> pages_;
};

}  // namespace fulcrum::replication
