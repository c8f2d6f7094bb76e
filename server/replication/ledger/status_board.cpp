#include "replication/ledger/status_board.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/wire/statuses.hpp>

namespace fulcrum::replication {

void StatusBoard::describe(const Room& room, BodyId body) {
    const Control* control = room.control(body);
    if (!control || !(std::holds_alternative<CharacterDef>(control->controller.base()) ||
                      std::holds_alternative<CarDef>(control->controller.base()))) {
        postings_.erase(body);
        return;
    }
    const auto [place, is_new] = postings_.try_emplace(body, Posting{body});
    if (is_new) wire::append_status(place->second.record, body.index, control->report.status);
}

void StatusBoard::update(const Room& room) {
    const float period = room.world().def().tick_rate / wire::status_rate;
    if (!room.paused() && static_cast<float>(room.tick() - looked_at_) + 0.5f < period) return;
    looked_at_ = room.tick();

    const std::uint64_t next_edition = edition_ + 1;
    for (auto next = postings_.begin(); next != postings_.end();) {
        Posting& posting = next->second;
        const Control* control = room.control(posting.body);
        next = control ? std::next(next) : postings_.erase(next);
        if (!control) continue;
        scratch_.clear();
        wire::append_status(scratch_, posting.body.index, control->report.status);
        if (scratch_ == posting.record) continue;
        if (std::exchange(edition_, next_edition) != next_edition) newest_.clear();
        posting.record = scratch_;
        posting.edition = edition_;
        newest_.push_back(posting);
    }
}

const StatusBoard::Posting* StatusBoard::find(BodyId body) const {
    const auto found = postings_.find(body);
    return found == postings_.end() ? nullptr : &found->second;
}

}  // namespace fulcrum::replication
