// What a replica holds for scripts: the states of the player's own, and their provisional bodies.
#include <algorithm>

#include <fulcrum/scripted/data.hpp>

#include "client-sample/sdk/core/replica/replica.hpp"

namespace fulcrum::client {

void Replica::receive_states(const fb::Snapshot& snapshot) {
    wire::for_each(snapshot.scripts(), [&](const fb::OwnScript& in) {
        const auto own = std::ranges::find(own_, in.id(), &BodyId::index);
        if (own == own_.end()) return;
        if (const auto known = states_.find(*own);
            known != states_.end() && known->second.predicted)
            return;
        const auto memory = scripted::unpack({in.memory()->data(), in.memory()->size()});
        if (memory) set_state(*own, memory->state);
    });
}

void Replica::predict_state(BodyId id, const Bytes& state) {
    if (OwnState* own = set_state(id, state)) own->predicted = true;
}

void Replica::release_states() {
    for (auto& [id, own] : states_) own.predicted = false;
}

Replica::OwnState* Replica::set_state(BodyId id, ByteView state) {
    const ClientBody* found = find(id);
    if (!found || found->owner != player_ || !found->controller ||
        !std::holds_alternative<ScriptDef>(*found->controller)) {
        return nullptr;
    }
    ClientBody& body = bodies_[slots_.at(id.index).body];
    OwnState& own = states_[id];
    if (body.state.empty() || !std::ranges::equal(own.data, state)) {
        own.data.assign(state.begin(), state.end());
        body.state = scripted::to_json(state);
        if (body.state.empty()) body.state = "{}";
    }
    return &own;
}

void Replica::forget_state(ClientBody& body) {
    states_.erase(body.id);
    body.state.clear();
}

std::vector<BodyId> Replica::scripted() const {
    std::vector<BodyId> ids;
    ids.reserve(states_.size());
    for (const auto& [id, own] : states_) ids.push_back(id);
    return ids;
}

bool Replica::add_provisional(ClientBody body) {
    Slot& slot = slots_[body.id.index];
    if (slot.body != no_body) return false;
    body.provisional = true;
    body.latest = {body.pose.position, body.pose.rotation};
    slot.latest = {0, body.latest, 0, StateSample::Source::spawn};
    slot.buffer.add(slot.latest, {});
    slot.body = bodies_.size();
    events_.push(BodySpawned{body.id});
    bodies_.push_back(std::move(body));
    return true;
}

void Replica::remove_provisional(BodyId id) {
    const ClientBody* body = find(id);
    if (body && body->provisional) remove(id.index, true, UINT64_MAX);
}

std::optional<ClientBody> Replica::take_provisional(const fb::Spawn& in) {
    if (!in.origin()) return std::nullopt;
    const auto found = slots_.find(provisional_index(in.origin()->by(), in.origin()->serial()));
    if (found == slots_.end() || found->second.body == no_body) return std::nullopt;
    ClientBody body = bodies_[found->second.body];
    if (!body.provisional) return std::nullopt;
    remove(body.id.index, false, UINT64_MAX);
    return body;
}

}  // namespace fulcrum::client
