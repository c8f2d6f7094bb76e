#include "protocol/snapshot/history.hpp"

#include <algorithm>
#include <bit>

namespace fulcrum::snapshot {

void History::record(const Sample& sample, std::uint32_t slack) {
    // A room has a history for every moving body, so a full one grows by little, if at all.
    constexpr std::size_t batch = 8;
    if (const std::size_t size = samples_.size(); size == samples_.capacity()) {
        first_ >= batch / 2 ? erase_expired()
                            : samples_.reserve(size + std::clamp<std::size_t>(size, 1, batch));
    }

    auto place = samples_.end();
    const auto oldest = samples_.begin() + static_cast<std::ptrdiff_t>(first_);
    while (place != oldest && ticks_after(place[-1].tick, sample.tick) > 0) --place;
    if (place != oldest && place[-1].tick == sample.tick) {
        place[-1] = sample;
        return;
    }
    // One from before samples that have expired would be taken for the last of them.
    if (place == oldest && !empty() &&
        ticks_after(newest().tick, oldest->tick) >= baseline_window) {
        return;
    }
    samples_.insert(place, sample);
    expire(newest().tick - slack);
}

void History::forget_before(std::uint32_t tick) {
    while (first_ < samples_.size() && ticks_after(tick, samples_[first_].tick) > 0) ++first_;
    erase_expired();
}

void History::shrink(std::uint32_t tick) {
    expire(tick);
    erase_expired();
    samples_.shrink_to_fit();
}

const Sample* History::at(std::uint32_t tick) const {
    if (empty()) return nullptr;
    const std::int32_t age = ticks_after(newest().tick, tick);
    if (age <= 0) return &newest();

    // Ticks are distinct, so the answer is at most `age` places back, and for a body that changes
    // on every tick it is exactly there.
    const std::span<const Sample> all = samples();
    const auto recent = all.last(std::min(all.size(), static_cast<std::size_t>(age) + 1));
    if (recent.front().tick == tick) return &recent.front();
    const auto later = std::partition_point(recent.begin(), recent.end(), [&](const Sample& held) {
        return ticks_after(held.tick, tick) <= 0;
    });
    return later == recent.begin() ? nullptr : &later[-1];
}

void History::expire(std::uint32_t tick) {
    while (first_ + 1 < samples_.size() &&
           ticks_after(tick, samples_[first_ + 1].tick) >= baseline_window) {
        ++first_;
    }
}

void History::erase_expired() {
    samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
}

void Deliveries::sent(std::uint32_t tick) {
    const std::uint32_t shift = tick - newest_;
    if (sent_ != 0 && shift != 0) {
        const std::uint32_t kept = shift < mask_bits ? mask_bits - shift : 0;
        if (const std::uint64_t leaving = sent_ >> kept; leaving != 0) {
            const std::uint32_t bit = kept + static_cast<std::uint32_t>(std::countr_zero(leaving));
            has_expired_ = true;
            expired_ = newest_ - bit;
            expired_acknowledged_ = (acknowledged_ >> bit & 1) != 0;
        }
        sent_ = kept == 0 ? 0 : sent_ << shift;
        acknowledged_ = kept == 0 ? 0 : acknowledged_ << shift;
    }
    newest_ = tick;
    sent_ |= 1;
}

void Deliveries::acknowledged(std::uint32_t tick) {
    const std::uint32_t bit = newest_ - tick;
    if (bit < mask_bits) acknowledged_ |= sent_ & std::uint64_t{1} << bit;
    if (has_expired_ && tick == expired_) expired_acknowledged_ = true;
}

bool Deliveries::acknowledged_since(std::uint32_t tick) const {
    const auto last = held(newest_);
    return last && ticks_after(last->tick, tick) >= 0;
}

std::optional<Deliveries::Held> Deliveries::held(std::uint32_t tick) const {
    const auto first = static_cast<std::uint32_t>(std::max(0, ticks_after(newest_, tick)));
    if (first >= mask_bits) return std::nullopt;

    const std::uint64_t not_later = ~std::uint64_t{0} << first;
    const std::uint64_t candidates = acknowledged_ & not_later;
    if (candidates == 0 && !expired_acknowledged_) return std::nullopt;
    const std::uint32_t found =
        candidates == 0 ? expired_
                        : newest_ - static_cast<std::uint32_t>(std::countr_zero(candidates));

    // The client may or may not hold what was sent after it, so a reference must stop short of
    // that.
    const std::uint64_t after = sent_ & not_later & (candidates - 1) & ~candidates;
    const auto until =
        after == 0 ? tick : newest_ - static_cast<std::uint32_t>(std::bit_width(after));
    return Held{found, until};
}

}  // namespace fulcrum::snapshot
