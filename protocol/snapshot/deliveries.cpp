#include <fulcrum/protocol/snapshot/deliveries.hpp>

#include <array>

namespace fulcrum::snapshot {

BodyMask DeliveryPage::last_sent_at(std::uint32_t tick) const {
    BodyMask bodies = 0;
    for (const DeliveryGroup& group : groups_) {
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
    std::size_t kept = 0;
    for (DeliveryGroup group : groups_) {
        group.bodies &= ~bodies;
        groups_[kept] = group;
        kept += group.bodies != 0 ? 1 : 0;
    }
    groups_.resize(kept);
}

void DeliveryPage::regroup(std::span<const DeliveryGroup> changed) {
    BodyMask moved = 0;
    for (const DeliveryGroup& group : changed) moved |= group.bodies;
    ungroup(moved);

    // Equal groups are found through a hash table of their places. A collision only leaves two
    // apart.
    constexpr int place_bits = 6;
    std::array<std::uint8_t, 1 << place_bits> places{};
    for (const DeliveryGroup& group : changed) {
        if (group.bodies == 0) continue;
        const std::uint64_t ages = group.sent.ages_at(group.sent.newest());
        std::uint8_t& place =
            places[(ages + group.rested_until) * fibonacci_hash >> (64 - place_bits)];
        DeliveryGroup* twin = place == 0 ? nullptr : &groups_[place - 1u];
        if (twin != nullptr && twin->sent == group.sent &&
            twin->rested_until == group.rested_until) {
            twin->bodies |= group.bodies;
        } else {
            groups_.push_back(group);
            place = static_cast<std::uint8_t>(groups_.size());
        }
    }
}

void DeliveryPage::note_sent(BodyMask bodies, std::uint32_t tick) {
    DeliveryGroup group{bodies, {}, tick - baseline_window};
    group.sent.append(tick);
    regroup({&group, 1});
}

}  // namespace fulcrum::snapshot
