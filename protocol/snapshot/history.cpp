#include <fulcrum/protocol/snapshot/history.hpp>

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
    const std::int32_t advance =
        empty() ? baseline_window : ticks_after(sample.tick, newest().tick);
    if (advance > 0) recent_ = advance < baseline_window ? recent_ << advance : 0;
    if (advance > -baseline_window) recent_ |= std::uint64_t{1} << std::max(-advance, 0);
    samples_.insert(place, sample);
    expire(newest().tick - slack);
}

void History::shrink(std::uint32_t tick) {
    expire(tick);
    erase_expired();
    samples_.shrink_to_fit();
}

const Sample* History::search(std::uint32_t tick) const {
    const std::span<const Sample> all = samples();
    const auto later = std::partition_point(all.begin(), all.end(), [&](const Sample& held) {
        return ticks_after(held.tick, tick) <= 0;
    });
    return later == all.begin() ? nullptr : &later[-1];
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

}  // namespace fulcrum::snapshot
