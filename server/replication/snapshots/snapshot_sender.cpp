#include "replication/snapshots/snapshot_sender.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/protocol/snapshot/encoder.hpp>
#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/wire/message.hpp>
#include <fulcrum/wire/poses.hpp>

#include "replication/prediction/script_sender.hpp"

namespace fulcrum::replication {
namespace {

using snapshot::bit_of;
using snapshot::page_size;

/// Bytes that a snapshot takes at most besides its bodies, with a `Message` round it.
constexpr std::size_t framing = 96;
/// Room for one body of any kind, so that the rest do not starve when own bodies take everything.
constexpr std::size_t least_budget = 64;
/// Bytes of a packed body that has no baseline, roughly.
constexpr float absolute_size = 12;
/// Snapshots' worth of bytes that a client may save up. Bodies come due a page at a time.
constexpr float saved_snapshots = 2.5f;

fb::Receipt write_receipt(const InputReceipt& receipt, std::uint16_t sequence) {
    const std::int64_t lead = receipt.lead
                                  ? std::clamp<std::int64_t>(*receipt.lead, -INT16_MAX, INT16_MAX)
                                  : wire::no_lead;
    return {receipt.batch, static_cast<std::int16_t>(lead), receipt.last_push, sequence};
}

/// The bytes to aim for, given those allowed now and those that each snapshot adds. It settles
/// with 5/3 of a snapshot's allowed, which leaves a reserve for the turns that have more due.
float sustained_bytes(float allowed, float earned) {
    return std::min(0.95f * allowed, 0.75f * earned + 0.15f * allowed);
}

/// Takes from the front of `chosen` for as long as `add`, which gives what it left, takes all.
template <class Add>
void fill(std::span<Scheduler::Choice>& chosen, Workspace& work, Add&& add) {
    constexpr std::size_t look_ahead = 3;
    for (const Scheduler::Choice& choice : chosen.first(std::min(chosen.size(), look_ahead))) {
        prefetch(choice.page->deliveries.groups());
    }
    for (; !chosen.empty(); chosen = chosen.subspan(1)) {
        if (chosen.size() > look_ahead) prefetch(chosen[look_ahead].page->deliveries.groups());
        auto& [page, bodies] = chosen.front();
        const BodyMask taken = bodies & ~add(chosen.front());
        if (taken != 0) work.sent.push_back({page->number(), taken});
        work.counts.body_states += static_cast<unsigned>(std::popcount(taken));
        page->unsent &= ~taken;
        page->due &= ~taken;
        bodies &= ~taken;
        if (bodies != 0) return;
    }
}

}  // namespace

SnapshotSender::SnapshotSender(const Ledger& ledger, const Mechanics* mechanics,
                               protocol::Link& link, const Interest& interest)
    : ledger_(ledger),
      link_(link),
      interest_(interest),
      is_packed_(link.admission()->codec == snapshot::packed_codec_id),
      is_stream_(link.transport() == protocol::Transport::stream),
      states_(ledger),
      scheduler_(ledger, interest),
      in_flight_(ledger, states_, is_stream_),
      bytes_per_body_(is_packed_ ? absolute_size : sizeof(fb::PlainBody)) {
    if (mechanics) neighbours_.emplace(ledger, *mechanics, link, interest);
}

void SnapshotSender::prefetch_states() const {
    // A long list is read in order, which the processor sees coming.
    constexpr std::size_t most_pages = 64;
    const std::span<const PendingStates::Page> pages = states_.pages();
    for (const PendingStates::Page& page : pages.first(std::min(pages.size(), most_pages))) {
        prefetch(&page, PendingStates::Page::header_size);
    }
    prefetch(std::span(exact_));
    prefetch(std::span(exact_ids_));
    in_flight_.prefetch();
    if (neighbours_) neighbours_->prefetch();
}

void SnapshotSender::acknowledge(wire::SnapshotAcks acks) {
    in_flight_.acknowledge(acks);
    if (neighbours_) neighbours_->acknowledge(acks);
}

void SnapshotSender::note_changes() {
    states_.update(interest_);
}

void SnapshotSender::send(Instant now, const LoadShedding& shedding, Workspace& work) {
    const Player& player = interest_.seat();
    const LinkStats link = link_.stats();
    const float interval = static_cast<float>(ledger_.interval()) / ledger_.tick_rate();
    float earned = static_cast<float>(ledger_.room().scene().snapshots.bytes_per_second) *
                   interval * shedding.byte_share;
    credit_ =
        std::clamp(credit_ + earned, -earned,
                   std::max(saved_snapshots * earned, earned + protocol::max_unreliable_size));
    if (!is_stream_) {
        earned = std::min(earned, link.send_limit * interval * static_cast<float>(shedding.stride));
    }
    in_flight_.time_out(patience(link));
    choose_exact(player);

    const std::size_t allowance = link_.allowance(now);
    if (allowance == 0) {
        const auto waited = static_cast<float>(ledger_.tick() - sent_at_);
        if (is_stream_ || (waited + 0.5f) * min_snapshot_rate < ledger_.tick_rate()) return;
    }
    sent_at_ = ledger_.tick();
    const std::size_t whole_budget = std::max(
        std::min(allowance, static_cast<std::size_t>(std::max(credit_, 0.0f))), least_budget);
    std::size_t budget = whole_budget;
    const Head head = write_head(player, budget, work);
    const auto overflow = [&] { return neighbours_ ? neighbours_->overflow() : 0; };
    const auto head_size = static_cast<float>(work.builder.GetSize() + overflow());

    const float aim = sustained_bytes(static_cast<float>(whole_budget), earned) - head_size;
    const std::uint32_t turn = ledger_.round() / shedding.stride;
    scheduler_.choose(states_, turn,
                      {static_cast<float>(budget) / bytes_per_body_,
                       std::max<float>(aim, least_budget) / bytes_per_body_},
                      work.chosen);

    // Own bodies and one snapshot's framing go whatever the budget, and are paid for afterwards.
    const std::uint64_t states_before = work.counts.body_states;
    Choices left = work.chosen;
    std::size_t spent = send_one(player, head, left, budget, work);
    while (overflow() > 0) {
        const Head more{.neighbourhood = neighbours_->write_more(
                            work.builder, in_flight_.sequence(), room_after(least_budget))};
        const std::size_t owed = spent + work.builder.GetSize() + overflow() + framing;
        spent += send_one(player, more, left, whole_budget - std::min(whole_budget, owed), work);
    }
    while (!left.empty() && spent + 2 * framing < whole_budget) {
        spent += send_one(player, {}, left, whole_budget - spent, work);
    }
    if (!left.empty()) {
        scheduler_.resume_at(left.front().page->number() * page_size +
                             static_cast<std::uint32_t>(std::countr_zero(left.front().bodies)));
    }

    credit_ -= static_cast<float>(spent);
    work.counts.bytes += spent;
    if (const auto states = static_cast<float>(work.counts.body_states - states_before);
        states > 0) {
        // A snapshot with few bodies is mostly framing, and says little.
        const float weight = std::min(states / 64, 0.25f);
        const float size = (static_cast<float>(spent) - head_size) / states;
        bytes_per_body_ +=
            weight * (std::min<float>(size, 2 * sizeof(fb::PlainBody)) - bytes_per_body_);
    }
}

std::uint32_t SnapshotSender::patience(const LinkStats& link) const {
    const float wait = std::chrono::duration<float>(link.round_trip + 2 * link.jitter).count();
    const auto ticks =
        static_cast<std::uint32_t>(std::min(wait, max_resend_time) * ledger_.tick_rate());
    return std::min(ticks + 3, snapshot::rest_ticks);
}

void SnapshotSender::choose_exact(const Player& player) {
    exact_ids_.clear();
    // A rider is drawn where its vehicle is, and a vehicle that is driven comes first.
    const BodyId steered = room::steered_body(ledger_.room(), player);
    const auto add = [&](BodyId body) {
        if (exact_ids_.size() < max_exact_bodies && interest_.holds(body) &&
            !room::ride_of(ledger_.room(), body)) {
            exact_ids_.push_back(body);
        }
    };
    if (steered != BodyId{}) add(steered);
    for (std::size_t i = 0; i < std::min(player.bodies.size(), max_exact_bodies); ++i) {
        if (player.bodies[i] != steered) add(player.bodies[i]);
    }
    std::erase_if(exact_, [&](const Exact& exact) {
        if (std::ranges::find(exact_ids_, exact.body) != exact_ids_.end()) return false;
        // Its last exact state may have been lost.
        if (interest_.holds(exact.body)) {
            states_.find(exact.body.index / page_size)->unsent |= bit_of(exact.body.index);
        }
        return true;
    });
    for (const BodyId body : exact_ids_) {
        const std::uint32_t touched_at = ledger_[body.index].touched_at;
        const Exact changed{body, touched_at, in_flight_.count()};
        if (const auto known = std::ranges::find(exact_, body, &Exact::body);
            known == exact_.end()) {
            exact_.push_back(changed);
        } else if (known->touched_at != touched_at) {
            *known = changed;
        }
        PendingStates::Page& page = *states_.find(body.index / page_size);
        page.unsent &= ~bit_of(body.index);
        page.due &= page.unsent;
    }
}

std::size_t SnapshotSender::room_after(std::size_t used) const {
    // A flag counts twice, for its padding and its place at the end of the vtable.
    constexpr std::size_t another_field = 8;
    const std::size_t most =
        is_stream_ ? max_stream_snapshot - framing : protocol::max_unreliable_size - framing / 2;
    const std::size_t optional_fields =
        (neighbours_ ? 1 : 0) + (ledger_.room().paused() || ledger_.slowdown() > 0 ? 2 : 0);
    return most - std::min(most, used + optional_fields * another_field);
}

SnapshotSender::Head SnapshotSender::write_head(const Player& player, std::size_t& budget,
                                                Workspace& work) {
    wire::Builder& out = work.builder;
    out.Clear();
    work.own.clear();
    if (neighbours_) neighbours_->begin(exact_ids_, in_flight_.sequence());
    write_own(player, work);
    Head head{.is_first = true, .own = wire::optional_list(out, work.own)};
    head.scripts = write_own_scripts(out, ledger_.room(), exact_ids_,
                                     room_after(out.GetSize() + least_budget + neighbour_framing));
    if (!neighbours_) return head;

    const std::size_t start = out.GetSize();
    const auto share =
        static_cast<std::size_t>(neighbour_share * static_cast<float>(budget - least_budget));
    head.neighbourhood = neighbours_->write(out, {share, room_after(start + least_budget)});
    budget -= std::min(share, out.GetSize() - start + neighbours_->overflow());
    return head;
}

BodyMask SnapshotSender::add_plain(const Scheduler::Choice& choice, std::size_t space,
                                   Workspace& work) const {
    BodyMask left = choice.bodies;
    const snapshot::PageHistory& history = ledger_.history().page(choice.page->number());
    snapshot::for_each_body(choice.page->number(), choice.bodies, [&](std::uint32_t index) {
        if ((work.plain.size() + 1) * sizeof(fb::PlainBody) > space) return;
        const std::uint32_t place = index % page_size;
        work.plain.push_back(
            wire::write_plain(index, history.newest(place), history.behind(place, ledger_.tick())));
        left &= ~bit_of(index);
    });
    choice.page->deliveries.note_sent(choice.bodies & ~left, ledger_.tick());
    return left;
}

std::size_t SnapshotSender::send_one(const Player& player, const Head& head, Choices& chosen,
                                     std::size_t size, Workspace& work) {
    wire::Builder& out = work.builder;
    work.plain.clear();
    work.sent.clear();
    const std::size_t space = std::min(size, room_after(out.GetSize()));
    wire::Offset<flatbuffers::Vector<std::uint8_t>> packed;
    if (is_packed_ && !chosen.empty()) {
        snapshot::PackedEncoder encoder(work.codes, in_flight_.settled_tick(), work.packed, space);
        fill(chosen, work, [&](const Scheduler::Choice& choice) {
            return encoder.add(choice.page->deliveries, choice.bodies);
        });
        if (const std::span<const std::byte> bytes = encoder.finish(); !bytes.empty()) {
            packed =
                out.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
        }
    } else {
        fill(chosen, work,
             [&](const Scheduler::Choice& choice) { return add_plain(choice, space, work); });
    }

    const fb::Receipt receipt = write_receipt(player.receipt, in_flight_.sequence());
    const ByteView message = wire::finish_unreliable(
        out,
        fb::CreateSnapshot(out, ledger_.tick(), &receipt, packed, head.own,
                           wire::optional_list(out, work.plain), head.neighbourhood,
                           ledger_.room().paused(), head.scripts, ledger_.slowdown()),
        link_.transport());
    link_.send_unreliable(message);
    in_flight_.sent(work.sent, head.is_first);
    ++work.counts.messages;
    const std::size_t sent = message.size();
    out.Clear();
    return sent;
}

void SnapshotSender::write_own(const Player& player, Workspace& work) {
    constexpr std::uint32_t neutral = 255;
    const auto input_age =
        static_cast<std::uint8_t>(std::min(player.input_age.value_or(neutral), neutral));
    wire::Builder& out = work.builder;
    for (const BodyId id : exact_ids_) {
        const Entry& entry = ledger_[id.index];
        const std::uint64_t since = std::ranges::find(exact_, id, &Exact::body)->since;
        const bool is_current = entry.asleep && since < in_flight_.acknowledged_heads();
        if (neighbours_ ? neighbours_->rests(id) : is_current) continue;

        const BodyState state = ledger_.room().world().state(id).value();
        const Control* control = ledger_.room().control(id);
        const std::span<const float> memory =
            control ? control->controller.brief_state() : std::span<const float>();
        work.own.push_back(fb::CreateOwnBody(
            out, wire::field(id), wire::field(state.position), wire::field(state.rotation),
            wire::field(state.velocity), wire::field(state.angular_velocity), state.asleep,
            entry.teleports, memory.empty() ? 0 : out.CreateVector(memory.data(), memory.size()),
            input_age));
    }
}

}  // namespace fulcrum::replication
