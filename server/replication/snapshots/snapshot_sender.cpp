#include "replication/snapshots/snapshot_sender.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/wire/message.hpp>
#include <fulcrum/wire/poses.hpp>

namespace fulcrum::replication {
namespace {

using snapshot::ticks_after;
using Candidate = Workspace::Candidate;

/// Bytes that a snapshot takes at most besides its bodies, with a `Message` round it.
constexpr std::size_t framing = 96;
/// Room for one body of any kind, so that the rest do not starve when own bodies take everything.
constexpr std::size_t least_budget = 56;
/// Bytes of a packed body that has no baseline, roughly.
constexpr float absolute_size = 12;

/// How fast a waiting body's priority grows. It is bounded both ways, so that nothing starves.
float urgency(const Entry& entry, const DVec3& focus, PlayerId player) {
    constexpr float own = 1e6f;
    constexpr float half_distance = 10;  // m at which it has halved
    constexpr float double_speed = 4;    // m/s at which it has doubled
    if (entry.owner == player) return own;
    const auto distance = static_cast<float>(length(entry.position - focus));
    // A body that has come to rest is wrong until this one state arrives, and then costs nothing.
    const float motion = entry.asleep ? 2 : std::min(1 + entry.speed / double_speed, 4.0f);
    return motion / std::min(1 + distance / half_distance, 16.0f);
}

fb::Receipt write_receipt(const InputReceipt& receipt, std::uint16_t sequence) {
    const std::int64_t lead = receipt.lead
                                  ? std::clamp<std::int64_t>(*receipt.lead, -INT16_MAX, INT16_MAX)
                                  : wire::no_lead;
    return {receipt.batch, static_cast<std::int16_t>(lead), receipt.last_push, sequence};
}

}  // namespace

SnapshotSender::SnapshotSender(const Ledger& ledger, const Mechanics* mechanics,
                               protocol::Link& link, Interest& interest)
    : ledger_(ledger),
      link_(link),
      interest_(interest),
      is_packed_(link.admission()->codec == snapshot::packed_codec_id),
      is_stream_(link.transport() == protocol::Transport::stream),
      bytes_per_body_(is_packed_ ? absolute_size : sizeof(fb::PlainBody)) {
    if (mechanics)
        neighbours_ = std::make_unique<NeighbourSender>(ledger, *mechanics, link, interest);
}

void SnapshotSender::acknowledge(wire::SnapshotAcks acks) {
    in_flight_.acknowledge(acks, interest_.bodies());
    if (neighbours_) neighbours_->acknowledge(acks);
}

void SnapshotSender::send(Instant now, Workspace& work, RoomServerStats& stats) {
    const Player& player = *ledger_.room().player(interest_.player());
    const float earned = static_cast<float>(ledger_.room().scene().snapshots.bytes_per_second) *
                         static_cast<float>(ledger_.interval()) / ledger_.tick_rate();
    credit_ = std::clamp<float>(credit_ + earned, -earned, earned + protocol::max_unreliable_size);
    mark_exact(player);
    gather(work);

    const std::size_t allowance = link_.allowance(now);
    if (allowance == 0) {
        const auto waited = static_cast<float>(ledger_.tick() - sent_at_);
        if (is_stream_ || (waited + 0.5f) * min_snapshot_rate < ledger_.tick_rate()) return;
    }
    sent_at_ = ledger_.tick();
    std::size_t budget = std::max(
        std::min(allowance, static_cast<std::size_t>(std::max(credit_, 0.0f))), least_budget);
    const std::size_t whole_budget = budget;
    Head head = write_head(player, budget, work);
    const std::size_t for_neighbours = whole_budget - budget;

    // The most urgent that should fit, in the order that packs best. It aims a little short, since
    // those that do not fit are always the last in that order.
    std::vector<Candidate>& chosen = work.candidates;
    const auto fit = static_cast<std::size_t>(0.9f * static_cast<float>(budget) / bytes_per_body_);
    if (fit < chosen.size()) {
        const auto end = chosen.begin() + static_cast<std::ptrdiff_t>(fit);
        std::nth_element(
            chosen.begin(), end, chosen.end(),
            [](const Candidate& a, const Candidate& b) { return a.priority > b.priority; });
        chosen.erase(end, chosen.end());
    }
    std::sort(chosen.begin(), chosen.end(),
              [](const Candidate& a, const Candidate& b) { return a.index < b.index; });

    // Own bodies and one snapshot's framing go whatever the budget, and are paid for afterwards.
    Candidates left = chosen;
    std::size_t spent = 0;
    do {
        spent += send_one(player, std::exchange(head, {}), left, budget, work);
        budget = whole_budget - std::min(whole_budget, spent);
        ++stats.snapshots;
    } while (!left.empty() && budget > 2 * framing);

    const std::size_t states = chosen.size() - left.size();
    credit_ -= static_cast<float>(spent);
    stats.snapshot_bytes += spent;
    stats.body_states += states;
    if (!left.empty()) {
        bytes_per_body_ = std::min<float>(bytes_per_body_ * 1.25f, 2 * sizeof(fb::PlainBody));
    } else if (states >= 8) {
        bytes_per_body_ +=
            (static_cast<float>(spent - for_neighbours) / static_cast<float>(states) -
             bytes_per_body_) /
            4;
    }
}

void SnapshotSender::mark_exact(const Player& player) {
    KnownBodies& bodies = interest_.bodies();
    for (const KnownBodies::Slot slot : exact_) bodies[slot].exact = false;
    exact_.clear();
    for (std::size_t i = 0; i < std::min(player.bodies.size(), max_exact_bodies); ++i) {
        const KnownBodies::Slot slot = bodies.find(player.bodies[i].index);
        if (slot == KnownBodies::none || !bodies[slot].spawned) continue;
        bodies[slot].exact = true;
        exact_.push_back(slot);
    }
}

void SnapshotSender::gather(Workspace& work) {
    const LinkStats link = link_.stats();
    const float patience = std::chrono::duration<float>(link.round_trip + 2 * link.jitter).count();
    const auto resend_after =
        static_cast<std::int32_t>(std::min(patience, max_resend_time) * ledger_.tick_rate()) + 3;

    // In a paused room it is rounds that pass, and not ticks.
    const bool resends_all =
        ledger_.repeats() > 0 && ledger_.repeats() % static_cast<std::uint32_t>(resend_after) == 0;

    work.candidates.clear();
    std::erase_if(interest_.changed(), [&](KnownBodies::Slot slot) {
        Known& known = interest_.bodies()[slot];
        const Entry& entry = ledger_[known.index];
        known.listed = known.spawned && ticks_after(entry.changed_at, known.current_at) > 0;
        const bool due = resends_all || ticks_after(entry.changed_at, known.sent_at) > 0 ||
                         ticks_after(ledger_.tick(), known.sent_at) >= resend_after;
        if (known.listed && due && !known.exact) {
            known.priority += urgency(entry, interest_.focus(), interest_.player());
            work.candidates.push_back({known.priority, known.index, slot});
        }
        return !known.listed;
    });
}

template <class Add>
void SnapshotSender::fill(Candidates& bodies, Workspace& work, Add&& add) {
    for (; !bodies.empty(); bodies = bodies.subspan(1)) {
        const Entry& entry = ledger_[bodies[0].index];
        Known& known = interest_.bodies()[bodies[0].slot];
        // Between its steps, a body on a slow tier is not standing still but lagging.
        const std::uint32_t lag = ledger_.tick() - entry.changed_at;
        const bool lags = entry.on_slow_tier && lag < SentState::exact &&
                          ticks_after(entry.changed_at, known.sent_at) > 0;
        const auto behind = static_cast<std::uint8_t>(lags ? lag : 0);
        if (!add(entry, known, behind)) return;
        known.priority = 0;
        known.sent_at = ledger_.tick();
        work.states.push_back({bodies[0].slot & 0xffffffu, behind});
    }
}

std::size_t SnapshotSender::room_after(std::size_t used) const {
    // `paused` counts twice, for its padding and its place at the end of the vtable.
    constexpr std::size_t another_field = 8;
    const std::size_t most =
        is_stream_ ? max_stream_snapshot - framing : protocol::max_unreliable_size - framing / 2;
    const std::size_t optional_fields = (neighbours_ ? 1 : 0) + (ledger_.room().paused() ? 2 : 0);
    return most - std::min(most, used + optional_fields * another_field);
}

SnapshotSender::Head SnapshotSender::write_head(const Player& player, std::size_t& budget,
                                                Workspace& work) {
    wire::Builder& out = work.builder;
    out.Clear();
    work.states.clear();
    work.own.clear();
    if (neighbours_) neighbours_->begin(exact_, in_flight_.sequence());
    write_own(player, work);
    Head head{.own = wire::optional_list(out, work.own)};
    if (!neighbours_) return head;

    const std::size_t start = out.GetSize();
    const auto share =
        static_cast<std::size_t>(neighbour_share * static_cast<float>(budget - least_budget));
    head.neighbourhood = neighbours_->write(out, {share, room_after(start + least_budget)});
    budget -= std::min(share, out.GetSize() - start);
    return head;
}

std::size_t SnapshotSender::send_one(const Player& player, const Head& head, Candidates& bodies,
                                     std::size_t size, Workspace& work) {
    const std::uint32_t tick = ledger_.tick();
    wire::Builder& out = work.builder;
    work.plain.clear();
    const std::size_t space = std::min(size, room_after(out.GetSize()));
    wire::Offset<flatbuffers::Vector<std::uint8_t>> packed;
    if (is_packed_ && !bodies.empty()) {
        work.packed.resize(room_after(0));
        snapshot::PackedEncoder encoder(ledger_.packed(), tick, in_flight_.acknowledged_tick(),
                                        std::span(work.packed).first(space));
        fill(bodies, work, [&](const Entry& entry, Known& known, std::uint8_t behind) {
            return encoder.add(known.index, entry.history, known.deliveries, behind);
        });
        if (const std::span<const std::byte> bytes = encoder.finish(); !bytes.empty()) {
            packed =
                out.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
        }
    } else {
        fill(bodies, work, [&](const Entry& entry, const Known& known, std::uint8_t behind) {
            if ((work.plain.size() + 1) * sizeof(fb::PlainBody) > space) return false;
            work.plain.push_back(wire::write_plain(known.index, entry.history.newest(), behind));
            return true;
        });
    }

    const fb::Receipt receipt = write_receipt(player.receipt, in_flight_.sequence());
    const ByteView message =
        wire::finish_unreliable(out,
                                fb::CreateSnapshot(out, tick, &receipt, packed, head.own,
                                                   wire::optional_list(out, work.plain),
                                                   head.neighbourhood, ledger_.room().paused()),
                                link_.transport());
    link_.send_unreliable(message);
    if (is_stream_) {
        in_flight_.delivered(tick, work.states, interest_.bodies());
    } else {
        in_flight_.sent(tick, work.states);
    }
    const std::size_t sent = message.size();
    out.Clear();
    work.states.clear();
    return sent;
}

void SnapshotSender::write_own(const Player& player, Workspace& work) {
    constexpr std::uint32_t neutral = 255;
    const auto input_age =
        static_cast<std::uint8_t>(std::min(player.input_age.value_or(neutral), neutral));
    wire::Builder& out = work.builder;
    for (const KnownBodies::Slot slot : exact_) {
        Known& known = interest_.bodies()[slot];
        const Entry& entry = ledger_[known.index];
        const BodyId id{known.index, known.generation};
        const bool is_current =
            entry.asleep && ticks_after(entry.touched_at, known.current_at) <= 0;
        if (neighbours_ ? neighbours_->rests(id) : is_current) continue;

        const BodyState state = ledger_.room().world().state(id).value();
        const Control* control = ledger_.room().control(id);
        const std::span<const float> memory =
            control ? control->controller.state() : std::span<const float>();
        work.own.push_back(fb::CreateOwnBody(
            out, wire::field(id), wire::field(state.position), wire::field(state.rotation),
            wire::field(state.velocity), wire::field(state.angular_velocity), state.asleep,
            entry.teleports, memory.empty() ? 0 : out.CreateVector(memory.data(), memory.size()),
            input_age));
        work.states.push_back({slot & 0xffffffu, SentState::exact});
        known.sent_at = ledger_.tick();
    }
}

}  // namespace fulcrum::replication
