// What the server remembers of the states that it has sent to one client.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/shared_history.hpp>

namespace fulcrum::snapshot {

/// 2^64 over the golden ratio. The high bits of a product with it are well spread.
inline constexpr std::uint64_t fibonacci_hash = 0x9e3779b97f4a7c15;

/// A set of ticks within `baseline_window` of its newest.
class TickSet {
public:
    /// Bit n is set if it has the tick n before `tick`, which is no earlier than the newest.
    [[nodiscard]] std::uint64_t ages_at(std::uint32_t tick) const {
        return tick - newest_ < baseline_window ? ages_ << (tick - newest_) : 0;
    }
    [[nodiscard]] bool empty() const { return ages_ == 0; }
    [[nodiscard]] std::uint32_t newest() const { return newest_; }

    /// For a tick that is no earlier than the newest.
    void append(std::uint32_t tick) {
        ages_ = ages_at(tick) | 1;
        newest_ = tick;
    }
    void insert(std::uint32_t tick) {
        if (empty() || ticks_after(tick, newest_) >= 0 || newest_ - tick > max_lateness)
            return append(tick);
        ages_ |= bit(tick);
    }
    void erase(std::uint32_t tick) { ages_ &= ~bit(tick); }
    /// Keeps only the newest tick and the `count` - 1 before it.
    void truncate(std::uint32_t count) {
        if (count < baseline_window) ages_ &= (std::uint64_t{1} << count) - 1;
    }
    friend bool operator==(const TickSet&, const TickSet&) = default;

private:
    /// A tick that seems earlier than the newest by more than this has come round again.
    static constexpr std::uint32_t max_lateness = 1u << 24;

    [[nodiscard]] std::uint64_t bit(std::uint32_t tick) const {
        return newest_ - tick < baseline_window ? std::uint64_t{1} << (newest_ - tick) : 0;
    }

    std::uint64_t ages_ = 0;
    std::uint32_t newest_ = 0;
};

/// After this many ticks in which a body was not sent, it counts as having rested. By then
/// `DeliveryPage::doubtful` must say whether its last state may have been lost.
inline constexpr std::uint32_t rest_ticks = baseline_window / 2;
/// Ticks that are half their range apart can no longer be put in order.
inline constexpr std::uint32_t longest_rest = 1u << 30;

/// Bodies of one page that were sent on the same ticks, and so have the same baselines.
struct DeliveryGroup {
    BodyMask bodies = 0;
    [[no_unique_address]] TickSet sent;  ///< As far back as is of use.
    /// The last tick at which they were still as the client holds them from before a rest, or one
    /// that is long past.
    std::uint32_t rested_until = 0;
};

/// One page's. Bodies that go together share a record, and losses are kept for the page as a whole,
/// so neither sending nor an acknowledgement has anything to note for each body.
class DeliveryPage {
public:
    explicit DeliveryPage(std::uint32_t number) : number_(number) {}

    [[nodiscard]] std::uint32_t number() const { return number_; }
    [[nodiscard]] BodyMask members() const { return members_; }
    /// Its groups. A member that has never been sent is in none.
    [[nodiscard]] std::span<const DeliveryGroup> groups() const {
        return {spilled_.empty() ? few_.data() : spilled_.data(), count_};
    }
    /// The members whose latest state went on that tick.
    [[nodiscard]] BodyMask last_sent_at(std::uint32_t tick) const;

    void insert(std::uint32_t index) { members_ |= bit_of(index); }
    void erase(std::uint32_t index);
    /// Takes `bodies` out of their groups, and writes what each of those had of them to `parts`.
    /// Gives their number. `parts` needs one place more than a page has.
    std::size_t take(BodyMask bodies, DeliveryGroup* parts) {
        DeliveryGroup* const all = data();
        std::size_t kept = 0, taken = 0;
        for (std::size_t n = 0; n < count_; ++n) {
            const DeliveryGroup group = all[n];
            all[kept] = parts[taken] = group;
            taken += (parts[taken].bodies &= bodies) != 0 ? 1 : 0;
            kept += (all[kept].bodies &= ~bodies) != 0 ? 1 : 0;
        }
        count_ = static_cast<std::uint8_t>(kept);
        return taken;
    }
    /// Adds groups of bodies that are in none. Those that are alike become one.
    void put(std::span<const DeliveryGroup> added);
    /// Now and then, makes one group of the bodies that have not changed since they were last sent,
    /// long ago. Each would otherwise have its own.
    void join_rested(const PageHistory& history, std::uint32_t tick);
    /// For an encoding that needs no baselines.
    void note_sent(BodyMask bodies, std::uint32_t tick);

    /// Ticks on which a datagram with bodies of this page went, and has not been acknowledged
    /// though a later one has.
    TickSet lost;
    /// Bodies whose last datagram was not acknowledged in time.
    BodyMask doubtful = 0;

private:
    static constexpr std::size_t few = 6;

    DeliveryGroup* data() { return spilled_.empty() ? few_.data() : spilled_.data(); }
    void ungroup(BodyMask bodies);
    void reserve(std::size_t count);

    BodyMask members_ = 0;
    std::uint32_t number_;
    std::uint16_t joined_at_ = 0;  ///< The low bits of the tick.
    std::uint8_t count_ = 0;
    /// Most pages have few groups, and a thousand clients' allocations are never in the cache.
    std::vector<DeliveryGroup> spilled_;
    std::array<DeliveryGroup, few> few_{};
};

}  // namespace fulcrum::snapshot
