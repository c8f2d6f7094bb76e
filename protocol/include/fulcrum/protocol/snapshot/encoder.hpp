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
    /// Of the datagrams up to `settled_tick`, each has been acknowledged or is in its pages'
    /// `lost`. `buffer` is working memory, which the result points into.
    PackedEncoder(CodeCache& codes, std::uint32_t settled_tick, std::vector<std::byte>& buffer,
                  std::size_t capacity);

    /// Appends some of a page's members, each against the best baselines that the client holds, and
    /// notes them as sent. Gives those that did not fit. Rising pages cost least.
    BodyMask add(DeliveryPage& page, BodyMask bodies);
    /// Empty if no body was added.
    std::span<const std::byte> finish();

private:
    /// For each body of a page, the codes against its baselines.
    using Codes = std::array<const PageCodes*, page_size>;

    /// Copies the groups of `bodies`, cut down to those, to `groups_`. Gives their number.
    std::size_t gather(const DeliveryPage& page, BodyMask bodies);
    [[nodiscard]] std::uint32_t end_of_rest(std::uint32_t index, std::uint32_t last_sent) const;
    /// It tells the client of any lost tick that is in the way, or gives none if that does not fit.
    HeldBaselines choose_baselines(const DeliveryGroup& group, std::uint64_t lost);
    /// Gives those that did not fit.
    BodyMask write(std::uint32_t page, BodyMask bodies, const Codes& codes);
    void write_earlier_parts(const BodyCode& code);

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
    std::array<DeliveryGroup, page_size> groups_;  ///< Of the page that is being added.
};

}  // namespace fulcrum::snapshot
