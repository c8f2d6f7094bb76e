#include "client-sample/sdk/core/prediction/neighbourhood.hpp"

#include <algorithm>
#include <utility>

#include <fulcrum/wire/inputs.hpp>

#include "client-sample/sdk/core/prediction/limits.hpp"

namespace fulcrum::client {
namespace {

using Member = Neighbourhood::Member;

/// One for each mode in each frame.
constexpr std::size_t forces_per_body = 8;

Member* find_member(Neighbourhood& neighbourhood, std::uint32_t index) {
    const auto found =
        std::partition_point(neighbourhood.members.begin(), neighbourhood.members.end(),
                             [&](const Member& m) { return m.index < index; });
    return found != neighbourhood.members.end() && found->index == index ? &*found : nullptr;
}

template <class T>
std::vector<T> values_of(const flatbuffers::Vector<T>* list) {
    return list ? std::vector<T>(list->begin(), list->end()) : std::vector<T>();
}

/// A tick's first table has the player's own bodies, awake or resting, if it has any body at all.
bool is_continuation(const fb::Snapshot& snapshot) {
    const fb::Neighbourhood& table = *snapshot.neighbourhood();
    return table.bodies() && !snapshot.own() && !table.resting();
}

}  // namespace

bool NeighbourhoodReader::read(const fb::Snapshot& snapshot, Neighbourhood& out) {
    const fb::Neighbourhood& in = *snapshot.neighbourhood();
    const auto size_of = [](const auto* list) -> std::size_t { return list ? list->size() : 0; };
    const std::size_t members = size_of(snapshot.own()) + size_of(in.bodies()) +
                                size_of(in.waiting()) + size_of(in.resting());
    if (std::max({members, size_of(in.drivers()), size_of(in.forces()) / forces_per_body,
                  size_of(in.blasts()), size_of(in.exact()), size_of(in.undrawn())}) > max_members)
        return false;

    bool valid = true;
    const auto memory_of = [&](const auto& table) {
        valid =
            valid && (!table.controller() || table.controller()->size() <= max_controller_state);
        return values_of(valid ? table.controller() : nullptr);
    };
    wire::for_each(snapshot.own(), [&](const fb::OwnBody& own) {
        const std::uint32_t index = own.body()->id();
        out.members.push_back({.index = index,
                               .told = wire::Neighbour{index, wire::read(own), own.teleports()},
                               .is_own = true,
                               .memory = memory_of(own)});
    });
    wire::for_each(in.bodies(), [&](const fb::Neighbour& body) {
        out.members.push_back({body.id(), wire::read(body, wire::read(in.origin()))});
        valid = valid && out.members.back().told;
    });
    for (const auto* ids : {in.waiting(), in.resting()}) {
        for (const std::uint32_t index : values_of(ids)) out.members.push_back({index});
    }
    std::sort(out.members.begin(), out.members.end(),
              [](const Member& a, const Member& b) { return a.index < b.index; });

    wire::for_each(in.drivers(), [&](const fb::Driver& driver) {
        Member* member = find_member(out, driver.id());
        if (!member) return;
        if (driver.input()) member->input = wire::read(*driver.input());
        member->memory = memory_of(driver);
        valid = valid && is_finite(member->input) && member->input.frame <= Frame::body;
    });
    for (const std::uint32_t index : values_of(in.undrawn())) {
        if (Member* member = find_member(out, index)) member->undrawn = true;
    }
    wire::for_each(in.exact(), [&](const fb::ExactState& state) {
        if (Member* member = find_member(out, state.id())) member->exact = wire::read(state);
    });
    wire::for_each(in.forces(), [&](const fb::SteadyForce& told) {
        const std::optional<wire::SteadyForce> force = wire::read(told);
        Member* member = find_member(out, told.id());
        if (member && force) member->forces.push_back(*force);
    });
    wire::for_each(in.blasts(), [&](const fb::SteadyBlast& told) {
        if (const std::optional<RadialImpulse> blast = wire::read(told))
            out.blasts.push_back(*blast);
    });
    wire::for_each(snapshot.scripts(), [&](const fb::OwnScript& told) {
        auto memory = scripted::unpack({told.memory()->data(), told.memory()->size()});
        valid = valid && memory && out.scripts.size() < max_own_scripts;
        if (valid) out.scripts.push_back({told.id(), *std::move(memory), told.spawns_left()});
    });
    out.last_push = snapshot.receipt()->last_push();
    out.is_blind = in.is_blind();
    out.gravity = wire::read(in.gravity());
    return valid;
}

bool NeighbourhoodReader::receive(const fb::Snapshot& snapshot, std::uint64_t tick) {
    if (!snapshot.neighbourhood()) return true;
    Neighbourhood neighbourhood{tick};
    if (!read(snapshot, neighbourhood)) return false;
    // One that was overtaken is acknowledged too, so later ones may refer to its sleepers.
    note_sleepers(neighbourhood);
    if (is_continuation(snapshot)) {
        add_states(std::move(neighbourhood));
        return true;
    }
    if (newest_ && tick <= newest_->tick) return true;

    for (const std::uint32_t index : values_of(snapshot.neighbourhood()->resting())) {
        const auto sleeper = sleepers_.find(index);
        if (sleeper == sleepers_.end()) continue;
        Member& member = *find_member(neighbourhood, index);
        member.told = sleeper->second.told;
        member.is_own = sleeper->second.is_own;
        member.input = sleeper->second.input;
    }
    std::erase_if(sleepers_,
                  [&](const auto& entry) { return !find_member(neighbourhood, entry.first); });
    newest_ = std::move(neighbourhood);
    is_fresh_ = true;
    return true;
}

void NeighbourhoodReader::add_states(Neighbourhood more) {
    if (!is_fresh_ || newest_->tick != more.tick) return;
    for (Member& told : more.members) {
        Member* waiting = find_member(*newest_, told.index);
        if (!waiting || waiting->told) continue;
        told.undrawn = waiting->undrawn;
        *waiting = std::move(told);
    }
}

void NeighbourhoodReader::note_sleepers(const Neighbourhood& neighbourhood) {
    for (const Member& member : neighbourhood.members) {
        if (!member.told || !member.told->state.asleep) continue;
        if (sleepers_.size() >= 4 * max_members && !sleepers_.contains(member.index)) continue;
        Sleeper& sleeper = sleepers_[member.index];
        if (neighbourhood.tick >= sleeper.tick)
            sleeper = {neighbourhood.tick, *member.told, member.is_own, member.input};
    }
}

const Neighbourhood* NeighbourhoodReader::take() {
    return std::exchange(is_fresh_, false) ? &*newest_ : nullptr;
}

}  // namespace fulcrum::client
