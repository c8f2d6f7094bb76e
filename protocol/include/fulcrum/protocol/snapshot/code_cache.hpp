#pragma once

#include <array>
#include <memory>
#include <vector>

#include <fulcrum/protocol/snapshot/deliveries.hpp>
#include <fulcrum/protocol/snapshot/packed.hpp>
#include <fulcrum/protocol/snapshot/range_coder.hpp>

namespace fulcrum::snapshot {

/// One body's state against one set of baselines, ready to be put in any datagram.
struct BodyCode {
    static constexpr std::uint32_t max_raw_bits = 32;
    /// The `size` of a long code, which fits in no datagram as it stands.
    static constexpr std::uint16_t in_parts = UINT16_MAX;

    Interval interval;      ///< Of no width in a part that has only raw bits.
    std::uint32_t raw = 0;  ///< For a long code, where the cache keeps its parts.
    std::uint8_t raw_count = 0;
    std::uint8_t parts = 0;  ///< Of a long code.
    std::uint16_t size = 0;  ///< Bytes at most.
};

using PageCodes = std::array<BodyCode, page_size>;

/// Which of a body's earlier samples a client holds, in ticks back. 0 stands for none.
class HeldBaselines {
public:
    HeldBaselines() = default;
    /// `age` is from the snapshot to the newer one, and the gaps from there. Each is under 64.
    explicit HeldBaselines(std::uint32_t age, std::uint32_t gap = 0, std::uint32_t wide_gap = 0)
        : bits_(age | gap << 8 | wide_gap << 16) {}
    /// Of a body that has only just begun to move, so that it has no sample as old as the usual
    /// gap.
    static HeldBaselines adjacent(std::uint32_t age, std::uint32_t gap) {
        return HeldBaselines(age, gap, baseline_window);
    }

    [[nodiscard]] std::uint32_t age() const { return bits_ & 0xff; }
    [[nodiscard]] std::uint32_t gap() const { return bits_ >> 8 & 0xff; }
    [[nodiscard]] std::uint32_t wide_gap() const { return bits_ >> 16; }
    [[nodiscard]] bool is_adjacent() const { return wide_gap() == baseline_window; }
    [[nodiscard]] std::uint32_t bits() const { return bits_; }

private:
    std::uint32_t bits_ = 0;
};

/// Codes each body once in a tick for all the clients that hold the same baselines. One thread at a
/// time may use it.
class CodeCache {
public:
    /// Each body's newest sample is what is sent.
    CodeCache(const PackedSettings& settings, const SharedHistory& history);

    /// Forgets all codes. Call it whenever the tick or a body has changed.
    void reset(std::uint32_t tick);

    /// A page's codes, of which at least those of `bodies` are there. They last until `reset`.
    const PageCodes& find(std::uint32_t page, BodyMask bodies, HeldBaselines held) {
        const std::uint64_t key = std::uint64_t{page + 1} << 32 | held.bits();
        Slot* slot = &slots_[home(key)];
        if (slot->key != key) slot = &find_slot(key);
        if ((bodies & ~slot->filled) != 0) encode(page, bodies & ~slot->filled, held, *slot);
        return *slot->codes;
    }
    [[nodiscard]] std::span<const BodyCode> parts_of(const BodyCode& code) const {
        return code.parts == 0 ? std::span(&code, 1)
                               : std::span(overflow_).subspan(code.raw, code.parts);
    }

    [[nodiscard]] std::uint32_t tick() const { return tick_; }
    [[nodiscard]] const SharedHistory& history() const { return history_; }
    /// Codes that have been worked out since `reset`.
    [[nodiscard]] std::uint64_t encoded() const { return encoded_; }

private:
    static constexpr std::size_t min_slots = 64;

    /// A page's codes against one set of baselines, in the order in which clients read them.
    struct Slot {
        std::uint64_t key = 0;
        BodyMask filled = 0;
        PageCodes* codes = nullptr;
    };

    [[nodiscard]] std::size_t home(std::uint64_t key) const {
        return static_cast<std::size_t>(key * fibonacci_hash >> 40) & (slots_.size() - 1);
    }
    /// The slot that has the key, or the empty one that would.
    Slot& probe(std::uint64_t key);
    Slot& find_slot(std::uint64_t key);
    void encode(std::uint32_t page, BodyMask bodies, HeldBaselines held, Slot& slot);

    PackedSettings settings_;
    const SharedHistory& history_;
    std::uint32_t tick_ = 0;
    std::vector<Slot> slots_;  ///< A power of two of them, at most a quarter in use.
    std::vector<std::unique_ptr<PageCodes>> blocks_;
    std::size_t used_blocks_ = 0;
    std::vector<BodyCode> overflow_;
    std::uint64_t encoded_ = 0;
};

}  // namespace fulcrum::snapshot
