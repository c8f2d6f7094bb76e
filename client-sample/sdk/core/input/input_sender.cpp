#include "client-sample/sdk/core/input/input_sender.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fulcrum/wire/message.hpp>
#include <fulcrum/wire/packed_inputs.hpp>

namespace fulcrum::client {
namespace {

/// Changes that are repeated. Older ones would be too late to matter, but for those of buttons.
constexpr std::size_t max_changes = 8;
constexpr std::size_t max_older_button_changes = 32;
/// Presses and releases that may wait for a tick of their own. Later ones are merged.
constexpr std::size_t max_earlier_buttons = 16;
constexpr std::size_t max_unacknowledged_pushes = 1024;
constexpr std::size_t max_pushes_per_message = wire::max_packed_items;
static_assert(max_changes + max_older_button_changes <= wire::max_packed_items);
/// An input that changes again within this many ticks is a stream, as from a stick.
constexpr std::uint64_t stream_gap = 4;
/// The longest lead is that of the last one to two runs of this many receipts.
constexpr unsigned receipts_per_run = 64;
/// Hz. In a room that ticks faster a message covers several ticks, to stay within the server's
/// limit.
constexpr double max_message_rate = 250;
/// s. A longer time between updates is a stall, which the input buffer does not allow for.
constexpr double longest_frame = 0.07;
constexpr float notable_loss = 0.005f;

bool is_after(std::uint16_t a, std::uint16_t b) {
    return static_cast<std::int16_t>(a - b) > 0;
}

}  // namespace

void InputSender::hold(const Input& input, BodyId body, std::uint32_t ticks) {
    const std::uint32_t before = std::exchange(buttons_, input.buttons);
    // The frame of a press counts for more than that of a release which follows it.
    if (before != buttons_ && (flipped_ & before) == 0 && earlier_buttons_.empty()) {
        pressed_ = true;
        aim_at_press_ = input.aim;
    }
    if ((flipped_ & (before ^ buttons_)) != 0 && earlier_buttons_.size() < max_earlier_buttons) {
        earlier_buttons_.push_back(before);
        flipped_ = 0;
    }
    flipped_ |= before ^ buttons_;
    pending_ = {input, body, ticks};
}

Status InputSender::push(const Push& push, std::uint32_t ticks, BodyId body) {
    if (!is_finite(push)) return Error{"push", "must be finite"};
    if (pushes_.size() + new_pushes_.size() >= max_unacknowledged_pushes) {
        return Error{"push", "too many are waiting for the server"};
    }
    new_pushes_.push_back({.ticks = ticks, .body = body, .push = push});
    return {};
}

void InputSender::restart_clock(double local, double server_tick) {
    clock_ = SteeredClock(SteeredClock::Keep::ahead, static_cast<float>(tick_rate_));
    clock_.observe(local, server_tick - local);
    stopped_at_.reset();
    has_receipt_ = false;
    receipts_ = 0;
    last_update_ = local;
    for (Sent& sent : sent_) sent.unanswered = false;
}

void InputSender::start_session(const Start& start) {
    tick_rate_ = start.tick_rate;
    restart_clock(start.local, start.server_tick);
    log_ = start.log;
    applied_tick_ = 0;
    aimed_.reset();
    sent_ = {};
    heard_acks_ = {};
    acknowledged_buttons_ = changes_.empty() ? 0 : UINT32_MAX;  // What the server holds is unknown.

    // What the old session could not deliver goes first, if it is still the same player's.
    std::erase_if(pushes_, [&](const ScheduledPush& push) {
        return !start.same_seat || !is_after(push.number, start.last_push);
    });
    new_pushes_.insert(new_pushes_.begin(), pushes_.begin(), pushes_.end());
    pushes_.clear();
    pushes_sent_reliably_ = 0;
    last_push_ = start.last_push;
    if (start.same_seat && start.last_buttons_tick) repeat_buttons_after(*start.last_buttons_tick);

    if (!pending_ && is_rounded_) pending_ = {last_set_->input, last_set_->body};
    last_set_.reset();
    is_rounded_ = false;
    if (!pending_ && !changes_.empty()) pending_ = {changes_.back().input, changes_.back().body};
    changes_.clear();
    batch_ = {.tick = static_cast<std::uint64_t>(start.server_tick) - 1};
}

void InputSender::repeat_buttons_after(std::uint64_t tick) {
    for (auto change = changes_.rbegin(); change != changes_.rend() && change->tick > tick;
         ++change) {
        const std::uint32_t next = earlier_buttons_.empty() ? buttons_ : earlier_buttons_.front();
        if (change->input.buttons != next) earlier_buttons_.push_front(change->input.buttons);
    }
}

void InputSender::receive(const fb::Receipt& receipt, std::uint64_t tick, double local) {
    while (!pushes_.empty() && !is_after(pushes_.front().number, receipt.last_push())) {
        pushes_.pop_front();
        pushes_sent_reliably_ -= std::min<std::size_t>(pushes_sent_reliably_, 1);
    }

    Sent& sent = sent_[receipt.inputs() % sent_.size()];
    if (receipt.lead() == wire::no_lead || sent.number != receipt.inputs()) return;
    applied_tick_ = std::max(applied_tick_, std::min(sent.tick, tick));
    if (log_) log_->note_heard(applied_tick_);
    if (!std::exchange(sent.unanswered, false)) return;
    note_lead(receipt.lead());
    heard_acks_ = sent.acks;
    if (!std::exchange(has_receipt_, true)) {
        // Until now the clock was a guess. One that is behind jumps. One that is ahead only slows,
        // since setting it back would stamp anew the input that the server has begun to act on.
        if (lead_ < 0)
            clock_ = SteeredClock(SteeredClock::Keep::ahead, static_cast<float>(tick_rate_));
        clock_.reset();
    }
    // This is when that message arrived, whatever the clock has done since, so steering by it
    // cannot overshoot.
    clock_.observe(local, static_cast<double>(sent.tick) - lead_ - sent.local);

    const std::uint64_t known = sent.is_current ? sent.tick : 0;
    while (changes_.size() > 1 && changes_[1].tick <= known) changes_.pop_front();
    if (!changes_.empty() && changes_[0].tick <= known)
        acknowledged_buttons_ = changes_[0].input.buttons;
    if (changes_.size() == 1 && changes_[0].tick <= known && changes_[0].input == Input{} &&
        changes_[0].body == BodyId{}) {
        changes_.clear();
    }
}

void InputSender::note_lead(int lead) {
    lead_ = lead;
    if (receipts_++ % receipts_per_run == 0) longest_leads_ = {longest_leads_[1], 0};
    longest_leads_[1] = std::max(longest_leads_[1], lead);
}

double InputSender::stride() const {
    return std::ceil(tick_rate_ / max_message_rate);
}

void InputSender::update(double local, const DrawnFrame& seen, wire::SnapshotAcks acks,
                         protocol::Link& link) {
    if (std::exchange(pressed_, false)) aimed_ = seen;
    if (!(stopped_at_ ? hold_clock(local) : advance_clock(local, link))) return;
    claim(aimed_ ? *aimed_ : seen);
    aimed_.reset();
    ++batch_.number;
    sent_[batch_.number % sent_.size()] = {batch_.number, true, batch_.tick, local, true, acks};
    transmit(unheard(acks), link);
}

bool InputSender::advance_clock(double local, const protocol::Link& link) {
    const double stride = this->stride();
    const double frame = std::max(longest_frame * tick_rate_, 2.0);
    // A tick is more likely to begin in a long gap than in a short one.
    const double gap = std::min(local - last_update_, frame);
    frame_time_ += (gap - frame_time_) * std::min(gap, 1.0) / 16;
    last_update_ = local;

    // A tick is sent on the first update after its stride begins, and with the next if that is
    // lost.
    const double strides = link.stats().loss > notable_loss ? 2 : 1;
    const double margin = frame_time_ + strides * stride - 0.75;
    time_ = std::max(clock_.advance(local, margin), 1.0);
    const auto tick = static_cast<std::uint64_t>(time_);
    const double ahead = static_cast<double>(tick) - static_cast<double>(batch_.tick);
    if (ahead >= 0 && ahead < stride) return false;
    if (ahead < 0) set_clock_back(batch_.tick + 1 - tick);

    // After a stall, the ticks that were skipped are past helping.
    stamp(ahead < 0 || ahead > frame + stride ? tick : batch_.tick + 1);
    batch_.tick = tick;
    return true;
}

bool InputSender::hold_clock(double local) {
    const std::uint64_t tick = *stopped_at_;
    time_ = static_cast<double>(tick);
    if (tick == batch_.tick &&
        std::floor(local / stride()) == std::floor(last_update_ / stride())) {
        return false;
    }
    last_update_ = local;
    if (tick < batch_.tick) set_clock_back(batch_.tick - tick);
    stamp(tick);
    batch_.tick = tick;
    return true;
}

void InputSender::set_clock_back(std::uint64_t shift) {
    const auto move = [&](std::uint64_t& stamped) { stamped -= std::min(stamped, shift); };
    for (InputChange& change : changes_) move(change.tick);
    for (ScheduledPush& push : pushes_) move(push.tick);
    if (last_set_) move(last_set_->tick);
    for (Sent& sent : sent_) sent.is_current = false;
    if (log_) log_->set_back(shift);
}

void InputSender::change(const InputChange& next) {
    while (!changes_.empty() && changes_.back().tick >= next.tick) changes_.pop_back();
    const InputChange last = changes_.empty() ? InputChange{} : changes_.back();
    // No change at all means neutral, but not once another follows it.
    const bool must_be_said = changes_.empty() && !earlier_buttons_.empty();
    if (next.input != last.input || next.body != last.body || must_be_said)
        changes_.push_back(next);
    if (changes_.size() > max_changes) drop_old_change();
    if (log_) log_->hold(next);
}

void InputSender::drop_old_change() {
    const auto old = changes_.end() - (max_changes + 1);
    if (old->input.buttons == old[1].input.buttons) {
        changes_.erase(old);
    } else {
        // Its tick is past, so only its buttons are worth the bytes.
        *old = {.tick = old->tick, .input = {.buttons = old->input.buttons}};
    }
    if (changes_.size() > max_changes + max_older_button_changes) changes_.pop_front();
}

void InputSender::stamp(std::uint64_t first_tick) {
    if (!pending_ && is_rounded_) pending_ = {last_set_->input, last_set_->body};
    const std::optional<Aim> aim_at_press = std::exchange(aim_at_press_, std::nullopt);
    if (!earlier_buttons_.empty()) {
        // However quickly a button went down and up, the rules see each of its states for a tick.
        Input input = pending_->input;
        for (std::size_t i = 0; i < 2; ++i) {
            input.buttons = i < earlier_buttons_.size() ? earlier_buttons_[i] : buttons_;
            input.aim = i == 0 && aim_at_press ? aim_at_press : pending_->input.aim;
            change({first_tick + i, pending_->body, input});
        }
        earlier_buttons_.pop_front();
    } else if (std::optional<PendingInput> pending = std::exchange(pending_, std::nullopt)) {
        flipped_ = 0;
        round_if_streaming(*pending, first_tick);
        // A shot goes where the frame of its press aimed. A later frame's aim waits a tick.
        Input first = pending->input;
        if (aim_at_press && !stopped_at_) first.aim = aim_at_press;
        change({first_tick, pending->body, first});
        if (first != pending->input) change({first_tick + 1, pending->body, pending->input});
        if (pending->ticks > 0) change({.tick = first_tick + pending->ticks});
    }
    for (ScheduledPush& push : new_pushes_) {
        push.number = ++last_push_;
        push.tick = first_tick;
        pushes_.push_back(push);
        if (log_) log_->push(push);
    }
    new_pushes_.clear();
}

void InputSender::round_if_streaming(PendingInput& next, std::uint64_t tick) {
    const bool is_recent =
        last_set_ && tick > last_set_->tick && tick - last_set_->tick <= stream_gap;
    const bool is_new = !last_set_ || next.input.force != last_set_->input.force ||
                        next.input.torque != last_set_->input.torque;
    // One that lasts a given time is exact, as is all input while the room is paused.
    is_rounded_ = is_recent && (is_new || is_rounded_) && next.ticks == 0 && !stopped_at_;
    last_set_ = {is_new ? tick : last_set_->tick, next.body, next.input};
    if (!is_rounded_) return;
    next.input.force = wire::round_for_packing(next.input.force);
    next.input.torque = wire::round_for_packing(next.input.torque);
}

void InputSender::claim(const DrawnFrame& seen) {
    const auto lag = [&](double shown) {
        return static_cast<float>(static_cast<double>(batch_.tick) - shown);
    };
    batch_.view_lag = lag(seen.tick);
    batch_.predicted.clear();
    for (const auto& [index, tick] : seen.predicted) batch_.predicted.push_back({index, lag(tick)});
}

void InputSender::choose_changes(const protocol::Link& link) {
    // A batch that comes with a lead of n finds all but its last n + 1 ticks stepped. Of the
    // changes that were over by then only presses and releases still count, so the rest are not
    // repeated.
    const bool knows_lead = receipts_ >= receipts_per_run / 4 && !stopped_at_;
    const auto reach = static_cast<std::uint64_t>(std::ranges::max(longest_leads_)) +
                       (link.stats().loss > notable_loss ? 1 : 0);
    batch_.held.clear();
    for (std::size_t i = 0; i < changes_.size(); ++i) {
        const InputChange& change = changes_[i];
        const bool is_over =
            knows_lead && i + 1 < changes_.size() && changes_[i + 1].tick + reach <= batch_.tick;
        const std::uint32_t before = i == 0 ? acknowledged_buttons_ : changes_[i - 1].input.buttons;
        const bool has_news = change.input.buttons != before;
        if (!is_over || has_news) batch_.held.push_back(change);
    }
}

wire::SnapshotAcks InputSender::unheard(wire::SnapshotAcks acks) const {
    const auto since = static_cast<std::uint16_t>(acks.newest - heard_acks_.newest);
    if (acks.bits == UINT64_MAX || since >= 64) return acks;
    const std::uint64_t news = (acks.bits & ~(heard_acks_.bits << since)) | 1;
    return {acks.newest, acks.bits & UINT64_MAX >> std::countl_zero(news)};
}

ByteView InputSender::write_batch(std::size_t pushes, wire::SnapshotAcks acks,
                                  const protocol::Link& link, bool is_bare) {
    const auto first = pushes_.begin() + static_cast<std::ptrdiff_t>(pushes_sent_reliably_);
    batch_.pushes.assign(first, first + static_cast<std::ptrdiff_t>(pushes));
    builder_.Clear();
    if (!link.admission()->packed_inputs) {
        const auto table = wire::write(builder_, batch_, acks);
        return is_bare ? wire::finish_unreliable(builder_, table, link.transport())
                       : wire::finish(builder_, table);
    }
    wire::pack_inputs(batch_, acks, packed_);
    if (is_bare) return packed_;
    const auto bytes = builder_.CreateVector(packed_);
    fb::InputsBuilder table(builder_);
    table.add_packed(bytes);
    return wire::finish(builder_, table.Finish());
}

void InputSender::transmit(wire::SnapshotAcks acks, protocol::Link& link) {
    choose_changes(link);
    const std::size_t waiting = pushes_.size() - pushes_sent_reliably_;

    if (link.transport() == protocol::Transport::datagram) {
        const auto send_if_it_fits = [&](std::size_t pushes) {
            const ByteView message = write_batch(pushes, acks, link, true);
            const bool fits = message.size() <= protocol::max_unreliable_size;
            if (fits) link.send_unreliable(message);
            return fits;
        };
        if (waiting <= max_pushes_per_message && send_if_it_fits(waiting)) return;
        send_if_it_fits(0);
    }
    // A stream needs no repeats, and it also takes what a datagram cannot hold.
    if (link.backlog(protocol::Stream::events) > protocol::max_message_to_server) return;
    const std::size_t count = std::min(waiting, max_pushes_per_message);
    link.send_reliable(protocol::Stream::events, write_batch(count, acks, link, false));
    pushes_sent_reliably_ += count;
}

}  // namespace fulcrum::client
