#include "replication/prediction/neighbour_sender.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/room/scripts.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

/// s by which a client's present is ahead of its interpolated view, besides the round trip.
constexpr float usual_buffering = 0.07f;
/// The first few neighbours are the ones that the player touches, and so wait less for their turn.
constexpr std::size_t closest = 4;
constexpr float closest_weight = 4;
constexpr float budget_averaging = 1.0f / 16;
/// s for which a body is not predicted after it has touched a hidden one. It outlasts a jump.
constexpr float blind_time = 1.5f;
/// The buttons that controllers read. What a game does with the others is not for all to see.
constexpr std::uint32_t controller_buttons = 0xffff0000;

std::uint64_t shifted_up(std::uint64_t bits, unsigned places) {
    return places < 64 ? bits << places : 0;
}

template <class T>
std::size_t bytes_of(const std::vector<T>& list) {
    return list.size() * sizeof(T);
}

auto optional_ids(wire::Builder& out, const std::vector<std::uint32_t>& ids) {
    return ids.empty() ? 0 : out.CreateVector(ids);
}

}  // namespace

std::size_t NeighbourSender::Lists::size() const {
    return bytes_of(bodies) + bytes_of(waiting) + bytes_of(resting) + bytes_of(drivers) +
           bytes_of(forces) + bytes_of(blasts) + bytes_of(exact) + bytes_of(undrawn);
}

void NeighbourSender::Lists::clear() {
    bodies.clear(), waiting.clear(), resting.clear();
    drivers.clear(), forces.clear(), blasts.clear(), exact.clear(), undrawn.clear();
}

NeighbourSender::NeighbourSender(const Ledger& ledger, const Mechanics& mechanics,
                                 const protocol::Link& link, const Interest& interest)
    : ledger_(ledger),
      mechanics_(mechanics),
      link_(link),
      interest_(interest),
      search_(ledger, mechanics, interest),
      round_(interest.player()) {}

void NeighbourSender::acknowledge(wire::SnapshotAcks acks) {
    const auto behind = static_cast<std::int16_t>(sequence_ - acks.newest);
    decoded_ |= behind >= 0    ? shifted_up(acks.bits, unsigned(behind))
                : behind > -64 ? acks.bits >> -behind
                               : 0;
}

void NeighbourSender::prefetch() const {
    for (const std::vector<Member>* members : {&own_, &neighbours_}) {
        fulcrum::prefetch(std::span(*members));
    }
}

void NeighbourSender::begin(std::span<const BodyId> own, std::uint16_t sequence) {
    std::swap(own_, scratch_);
    own_.clear();
    std::uint8_t teleports = 0;
    std::uint32_t spawns = 0;
    for (const BodyId body : own) {
        const auto found = std::ranges::find(scratch_, body, &Member::body);
        own_.push_back(found == scratch_.end() ? Member{body} : *found);
        if (found == scratch_.end()) searched_at_.reset();
        teleports += ledger_[body.index].teleports;
        if (const room::ScriptedBody* script = room::script_of(ledger_.room(), body))
            spawns += script->memory.spawns;
    }
    if (std::exchange(spawns_, spawns) != spawns) searched_at_.reset();
    if (std::exchange(teleports_, teleports) != teleports || own_.size() != scratch_.size()) {
        searched_at_.reset();
    }
    std::erase_if(neighbours_, [&](const Member& member) {
        return !interest_.holds(member.body) || !ledger_[member.body.index].is_movable;
    });

    turn_to(sequence);
    for (std::vector<Member>* members : {&own_, &neighbours_}) {
        for (Member& member : *members) refresh(member);
    }
}

void NeighbourSender::turn_to(std::uint16_t sequence) {
    const auto passed = static_cast<std::uint16_t>(sequence - std::exchange(sequence_, sequence));
    for (std::vector<Member>* members : {&own_, &neighbours_}) {
        for (Member& member : *members) {
            member.rests |= (member.told & decoded_) != 0;
            member.told = shifted_up(member.told, passed);
        }
    }
    decoded_ = 0;
}

void NeighbourSender::refresh(Member& member) const {
    const Entry& entry = ledger_[member.body.index];
    if (std::exchange(member.touched_at, entry.touched_at) != entry.touched_at || !entry.asleep) {
        member.rests = false;
        member.told = 0;
    }
}

void NeighbourSender::note_told(Member& member) const {
    member.priority = 0;
    if (!ledger_[member.body.index].asleep) return;
    member.told |= 1;
    member.rests = link_.transport() == protocol::Transport::stream;
}

bool NeighbourSender::rests(BodyId own) const {
    return std::ranges::find(own_, own, &Member::body)->rests;
}

bool NeighbourSender::is_crowd() const {
    return ledger_.room().players().size() > crowd_size;
}

void NeighbourSender::search(float period) {
    // Clients that join together must not go on searching on the same ticks.
    const auto ticks = static_cast<std::uint32_t>(std::ceil(period * ledger_.tick_rate()));
    searched_at_ = ledger_.tick() - (searched_at_ ? 0 : interest_.player() % ticks);
    // A body must be told of before the client's present gets there, and in time to be eased in.
    const float lead = std::chrono::duration<float>(link_.stats().round_trip).count() +
                       usual_buffering + ledger_.interval() / ledger_.tick_rate();
    const auto count = std::min<std::size_t>(link_.admission()->neighbours, max_neighbours);
    const NeighbourSearch::Bounds bounds{count, is_crowd() ? 0 : undrawn_factor * count,
                                         usual_budget_, lead, period};
    own_ids_.clear();
    for (const Member& member : own_) own_ids_.push_back(member.body);

    std::swap(neighbours_, scratch_);
    neighbours_.clear();
    for (const auto& [body, pinned, drawn] : search_.choose(own_ids_, bounds)) {
        const auto found = std::ranges::find(scratch_, body, &Member::body);
        if (found != scratch_.end() && found->pinned == pinned) {
            neighbours_.push_back(*found);
        } else {
            neighbours_.push_back({.body = body, .pinned = pinned, .priority = closest_weight});
            refresh(neighbours_.back());
        }
        neighbours_.back().drawn = drawn;
    }

    if (search_.touches_hidden()) {
        blinded_at_ = ledger_.tick();
    } else if (blinded_at_ && static_cast<float>(ledger_.tick() - *blinded_at_) >
                                  blind_time * ledger_.tick_rate()) {
        blinded_at_.reset();
    }
}

wire::Offset<fb::Neighbourhood> NeighbourSender::write(wire::Builder& out, Space space) {
    const std::size_t most = space.most - std::min(space.most, neighbour_framing);
    lists_.clear();
    for (Member& member : own_) {
        member.rests ? lists_.resting.push_back(member.body.index) : note_told(member);
    }
    const bool is_exact_round = ++round_ % exact_state_period == 0;
    for (Member& member : own_) {
        add_forces(member.body, most);
        if (is_exact_round && !wire::is_principal_frame(
                                  ledger_.room().world().mass_properties(member.body).value())) {
            add_exact_state(member, most);
        }
    }

    const std::size_t end = std::min(lists_.size() + space.budget, most);
    const std::size_t budget = end - std::min(end, lists_.size());
    const std::size_t spare = is_crowd() ? 0 : space.budget - budget;
    usual_budget_ += (static_cast<float>(budget + spare) - usual_budget_) * budget_averaging;
    const float rate = is_crowd() ? neighbour_search_rate / 2 : neighbour_search_rate;
    if (!searched_at_ ||
        static_cast<float>(ledger_.tick() - *searched_at_) * rate >= ledger_.tick_rate()) {
        search(1 / rate);
    }
    constexpr std::size_t listing = 2 * sizeof(std::uint32_t);  // Bytes, at most
    if (neighbours_.size() * listing > budget) {
        neighbours_.resize(budget / listing);
        searched_at_.reset();
    }
    const std::size_t start = out.GetSize();
    add_blasts(out, end - std::min(end, neighbours_.size() * listing));

    queue_.clear();
    for (std::size_t rank = 0; rank < neighbours_.size(); ++rank) {
        Member& member = neighbours_[rank];
        member.priority += rank < closest ? closest_weight : 1;
        if (!member.drawn && !member.pinned) lists_.undrawn.push_back(member.body.index);
        member.rests ? lists_.resting.push_back(member.body.index) : queue_.push_back(&member);
    }

    overflow_ = 0;
    if (is_crowd() && round_ % 2 != 0) {
        for (const Member* member : queue_) lists_.waiting.push_back(member->body.index);
    } else {
        add_queue(out, start, end, spare);
    }
    return finish(out, ledger_.room().world().def().gravity);
}

wire::Offset<fb::Neighbourhood> NeighbourSender::write_more(wire::Builder& out,
                                                            std::uint16_t sequence,
                                                            std::size_t most) {
    const std::size_t room = most - std::min(most, neighbour_framing), start = out.GetSize();
    turn_to(sequence);
    lists_.clear();
    for (; !queue_.empty(); queue_.pop_back()) {
        Member& member = *queue_.back();
        const Control* control = driver_of(member);
        const std::size_t size = state_size(control), taken = out.GetSize() - start;
        if (taken + lists_.size() + size > room) break;
        add_state(out, member, control);
        add_forces(member.body, room - (taken + size - sizeof(fb::Neighbour)));
        note_told(member);
        overflow_ -= size;
    }
    if (!lists_.bodies.empty()) return finish(out, {});
    overflow_ = 0;
    return {};
}

const Control* NeighbourSender::driver_of(const Member& member) const {
    return member.pinned ? nullptr : ledger_.room().control(member.body);
}

DVec3 NeighbourSender::origin() const {
    return own_.empty() ? DVec3{} : ledger_[own_.front().body.index].position;
}

wire::Offset<fb::Neighbourhood> NeighbourSender::finish(wire::Builder& out, Vec3 gravity) {
    return fb::CreateNeighbourhood(
        out, wire::optional_field(gravity),
        wire::Field(wire::write(origin()), !lists_.bodies.empty()),
        wire::optional_list(out, lists_.bodies), optional_ids(out, lists_.waiting),
        optional_ids(out, lists_.resting), wire::optional_list(out, lists_.drivers),
        wire::optional_list(out, lists_.forces), wire::optional_list(out, lists_.blasts),
        wire::optional_list(out, lists_.exact), optional_ids(out, lists_.undrawn),
        blinded_at_.has_value());
}

void NeighbourSender::add_queue(wire::Builder& out, std::size_t start, std::size_t room,
                                std::size_t spare) {
    std::ranges::sort(queue_, {}, [](const Member* m) { return std::pair(-m->priority, m); });
    std::size_t left = queue_.size(), kept = 0;
    Member* longest_rounded = nullptr;
    for (Member* member : queue_) {
        const std::size_t taken = out.GetSize() - start + --left * sizeof(std::uint32_t);
        const Control* control = driver_of(*member);
        const std::size_t size = state_size(control);
        if (taken + lists_.size() + size > room) {
            lists_.waiting.push_back(member->body.index);
            if (overflow_ + size <= spare) {
                overflow_ += size;
                queue_[kept++] = member;
            }
            continue;
        }
        add_state(out, *member, control);
        add_forces(member->body, room - (taken + size - sizeof(fb::Neighbour)));
        note_told(*member);
        const Entry& entry = ledger_[member->body.index];
        if (entry.is_dynamic && !entry.asleep && !member->pinned &&
            (!longest_rounded || member->exact_at < longest_rounded->exact_at)) {
            longest_rounded = member;
        }
    }
    queue_.resize(kept);
    if (round_ % exact_state_period == 0 && longest_rounded) {
        add_exact_state(*longest_rounded,
                        room - std::min<std::size_t>(room, out.GetSize() - start));
    }
}

/// `room` is what the lists may then hold in all, as for the next function.
void NeighbourSender::add_forces(BodyId body, std::size_t room) {
    for (const Influences::Force& force : mechanics_.influences.forces_on(body)) {
        // The client runs its own scripts.
        if (std::ranges::count(own_, force.by, &Member::body) > 0) continue;
        if (lists_.size() + sizeof(fb::SteadyForce) > room) return;
        lists_.forces.push_back(wire::write(force.sum, body.index));
    }
}

void NeighbourSender::add_blasts(wire::Builder& out, std::size_t room) {
    constexpr std::size_t blast_size = 72;
    for (const RadialImpulse& blast : mechanics_.influences.blasts()) {
        if (const std::size_t count = lists_.blasts.size() + 1;
            count > max_blasts || lists_.size() + count * blast_size > room) {
            return;
        }
        const auto is_reached = [&](const Member& member) {
            const Entry& entry = ledger_[member.body.index];
            return length(entry.position - blast.centre) < blast.radius + entry.shape->reach;
        };
        if (std::ranges::any_of(own_, is_reached) || std::ranges::any_of(neighbours_, is_reached)) {
            lists_.blasts.push_back(wire::write(out, blast));
        }
    }
}

void NeighbourSender::add_state(wire::Builder& out, const Member& member, const Control* control) {
    const std::uint32_t index = member.body.index;
    const std::uint8_t substeps = ledger_.room().world().last_substeps(member.body);
    lists_.bodies.push_back(
        wire::write(wire::Neighbour{index, mechanics_.influences.state_of(member.body),
                                    ledger_[index].teleports, member.pinned, substeps},
                    origin()));
    if (!control) return;
    const room::ScriptedBody* script = room::script_of(ledger_.room(), member.body);
    InputChange held{.input = script ? script->driven : control->input};
    held.input.buttons &= controller_buttons;
    const std::span<const float> memory = control->controller.brief_state();
    const auto input = held.input == Input{} ? 0 : wire::write(out, held);
    lists_.drivers.push_back(fb::CreateDriver(
        out, index, input, memory.empty() ? 0 : out.CreateVector(memory.data(), memory.size())));
}

void NeighbourSender::add_exact_state(Member& member, std::size_t room) {
    const Entry& entry = ledger_[member.body.index];
    if (entry.asleep || !entry.is_dynamic || lists_.size() + sizeof(fb::ExactState) > room) return;
    const World& world = ledger_.room().world();
    BodyState state = world.state(member.body).value();
    const Pose pose = world.principal_pose(member.body);
    state.position = pose.position, state.rotation = pose.rotation;
    lists_.exact.push_back(wire::write_exact(state, member.body.index));
    member.exact_at = round_;
}

}  // namespace fulcrum::replication
