#include "room/rewind/view_claims.hpp"

#include <algorithm>
#include <utility>

#include "room/limits.hpp"

namespace fulcrum::room {

void ViewClaims::receive(const InputBatch& batch, std::uint64_t next, double explained) {
    if (!(batch.view_lag > 0)) {
        *this = {};
        return;
    }
    const auto believed = [&](std::uint64_t tick) {
        const double viewed = std::max(static_cast<double>(tick) - batch.view_lag,
                                       static_cast<double>(next) - explained);
        return View{tick, viewed, batch.predicted};
    };
    for (const InputChange& change : batch.held) {
        if (newest_ && change.tick > newest_->tick && change.tick < next && !late_) {
            late_ = believed(change.tick);
        }
    }

    const bool follows_loss = static_cast<std::uint16_t>(batch.number - number_) > 1;
    number_ = batch.number;
    newest_ = {believed(batch.tick), follows_loss};
    while (!waiting_.empty() && waiting_.back().tick >= batch.tick) waiting_.pop_back();
    if (waiting_.size() == max_waiting_views) waiting_.pop_front();
    waiting_.push_back(*newest_);
}

void ViewClaims::take(std::uint64_t tick) {
    while (!waiting_.empty() && waiting_.front().tick < tick) waiting_.pop_front();
    if (late_ || !newest_) {
        view_ = std::exchange(late_, std::nullopt);
        return;
    }
    // For a frame that was not heard of, the view is taken to have run at the clock's pace.
    const Claim& claim = waiting_.empty() ? *newest_ : waiting_.front();
    view_ = claim;
    if (!waiting_.empty() && !claim.follows_loss) return;
    view_->viewed += static_cast<double>(tick) - static_cast<double>(claim.tick);
    view_->tick = tick;
}

void ViewClaims::take_newest() {
    if (newest_) view_ = *newest_;
}

}  // namespace fulcrum::room
