#pragma once

#include <array>
#include <span>
#include <vector>

#include <fulcrum/protocol/snapshot/code_cache.hpp>
#include <fulcrum/protocol/snapshot/framing.hpp>

namespace fulcrum::snapshot {

/// Fills one datagram's worth of `packed` bytes for one client, at the cache's tick.
class PackedEncoder {
public:
    /// Encoders may use it one after another.
    struct Memory {
        std::vector<std::byte> bytes;
        std::vector<DeliveryGroup> groups = std::vector<DeliveryGroup>(2 * page_size);
    };

    /// Of the datagrams up to `settled_tick`, each has been acknowledged or is in its pages'
    /// `lost`. The result points into `memory`.
    PackedEncoder(CodeCache& codes, std::uint32_t settled_tick, Memory& memory,
                  std::size_t capacity);

    /// Appends some of a page's members, each against the best baselines that the client holds, and
    /// notes them as sent. Gives those that did not fit. Rising pages cost least.
    BodyMask add(DeliveryPage& page, BodyMask bodies);
    /// Empty if no body was added.
    std::span<const std::byte> finish();

private:
    /// For each body of a page, its code against its baselines.
    using Codes = std::array<const BodyCode*, page_size>;

    BodyMask add_page(DeliveryPage& page, BodyMask bodies);
    /// Moves `bodies` from the page's groups to `groups_`. Gives the number of those.
    std::size_t gather(DeliveryPage& page, BodyMask bodies);
    [[nodiscard]] std::uint32_t end_of_rest(const PageHistory& history, std::uint32_t place,
                                            std::uint32_t last_sent) const;
    /// It tells the client of any lost tick that is in the way, or gives none if that does not fit.
    HeldBaselines choose_baselines(const DeliveryGroup& group, std::uint64_t lost);
    /// Gives those that did not fit.
    BodyMask write(std::uint32_t page, BodyMask bodies, const Codes& codes);
    /// False if it does not fit.
    bool write_body(std::uint32_t index, const BodyCode& code);
    /// Goes on from the last body, which is of the same page, until one is long or does not fit.
    BodyMask write_run(BodyMask bodies, const Codes& codes);

    CodeCache& codes_;
    std::size_t capacity_;
    std::uint32_t age_;  ///< From the tick back to the newest that may be a baseline.
    std::uint32_t gap_;
    std::uint64_t unsettled_;    ///< By age.
    std::uint64_t skipped_ = 0;  ///< Ages whose samples the client has been told to pass over.
    bool is_empty_ = true;
    RangeEncoder coder_;
    std::uint32_t index_ = max_body_index;  ///< Of the last body.
    StepContext steps_;
    /// Of the page that is being added, with room for a copy of those that do not fit.
    std::vector<DeliveryGroup>& groups_;
};

}  // namespace fulcrum::snapshot
