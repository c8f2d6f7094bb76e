#include <fulcrum/protocol/snapshot/deliveries.hpp>

#include <algorithm>

namespace fulcrum::snapshot {

BodyMask DeliveryPage::last_sent_at(std::uint32_t tick) const {
    BodyMask bodies = 0;
    for (const DeliveryGroup& group : groups()) {
        if (group.sent.newest() == tick) bodies |= group.bodies;
    }
    return bodies;
}

void DeliveryPage::erase(std::uint32_t index) {
    members_ &= ~bit_of(index);
    doubtful &= members_;
    ungroup(bit_of(index));
}

void DeliveryPage::ungroup(BodyMask bodies) {
    const std::span<DeliveryGroup> all(data(), count_);
    count_ = 0;
    for (DeliveryGroup group : all) {
        group.bodies &= ~bodies;
        if (group.bodies != 0) all[count_++] = group;
    }
}

void DeliveryPage::reserve(std::size_t count) {
    if (count <= few) {
        if (spilled_.empty() || count > few / 2) return;
        std::copy_n(spilled_.begin(), count_, few_.begin());
        spilled_ = std::vector<DeliveryGroup>();
    } else if (count > spilled_.size()) {
        std::vector<DeliveryGroup> larger(std::min<std::size_t>(count + few, page_size));
        std::ranges::copy(groups(), larger.begin());
        spilled_ = std::move(larger);
    }
}

void DeliveryPage::put(std::span<const DeliveryGroup> added) {
    reserve(std::min<std::size_t>(count_ + added.size(), page_size));
    DeliveryGroup* const all = data();
    // Equal groups are found through a hash table of their places. A collision only leaves two
    // apart.
    constexpr int place_bits = 6;
    std::array<std::uint8_t, 1 << place_bits> places{};
    for (const DeliveryGroup& group : added) {
        if (group.bodies == 0) continue;
        const std::uint64_t ages = group.sent.ages_at(group.sent.newest());
        std::uint8_t& place =
            places[(ages + group.rested_until) * fibonacci_hash >> (64 - place_bits)];
        DeliveryGroup* twin = place == 0 ? nullptr : &all[place - 1];
        if (twin != nullptr && twin->sent == group.sent &&
            twin->rested_until == group.rested_until) {
            twin->bodies |= group.bodies;
        } else {
            all[count_] = group;
            place = ++count_;
        }
    }
}

void DeliveryPage::join_rested(const PageHistory& history, std::uint32_t tick) {
    if (count_ < few || static_cast<std::uint16_t>(tick - joined_at_) < rest_ticks) return;
    joined_at_ = static_cast<std::uint16_t>(tick);
    BodyMask rested = 0;
    for (const DeliveryGroup& group : groups()) {
        const std::uint32_t sent_at = group.sent.newest();
        if (tick - sent_at < baseline_window || tick - sent_at > longest_rest) continue;
        for_each_body(0, group.bodies, [&](std::uint32_t place) {
            if (ticks_after(history.newest(place).tick, sent_at) <= 0) rested |= bit_of(place);
        });
    }
    // They were just the same at that tick, which is too old to be named as a baseline.
    if (rested != 0) note_sent(rested, tick - baseline_window);
}

void DeliveryPage::note_sent(BodyMask bodies, std::uint32_t tick) {
    DeliveryGroup group{bodies, {}, tick - baseline_window};
    group.sent.append(tick);
    ungroup(bodies);
    put({&group, 1});
}

}  // namespace fulcrum::snapshot
