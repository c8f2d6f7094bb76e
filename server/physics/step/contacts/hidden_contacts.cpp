// A bullet's forecast meets everything along its path, but what it strikes first changes that path.
// So a `ccd` body keeps only its first coming hit. The sweeps find those that really follow.
#include "physics/state/contact_patch.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// When a contact will close, as a share of the step.
struct Closing {
    float time = unlimited;
    float doubt = 0;  ///< The time that the bodies take to cross their margin.
};

Closing closing_of(const State& state, const Pair& pair, Index index) {
    const auto [a, b] = pair.bodies;
    const Contact& contact = state.contacts[index];
    const float travel = dot(state.forecasts[a].travel - state.forecasts[b].travel, contact.normal);
    const float margin = std::min(state.collidables[a].margin, state.collidables[b].margin);
    if (travel <= margin) return {};
    return {least_separation(contact, state.contact_nodes[index].count) / travel, margin / travel};
}

void drop_later_hits(State& state, Index body) {
    float first = unlimited;
    state.for_each_pair(body, [&](Index pair) {
        state.for_each_contact(pair, [&](Index contact) {
            const Closing closing = closing_of(state, state.pairs[pair], contact);
            if (closing.time > closing.doubt) first = std::min(first, closing.time + closing.doubt);
        });
    });
    state.for_each_pair(body, [&](Index pair) {
        if (!state.is_dynamic(state.pairs[pair].other(body))) return;
        state.for_each_contact(pair, [&](Index contact) {
            const Closing closing = closing_of(state, state.pairs[pair], contact);
            if (closing.time == unlimited || closing.time - closing.doubt <= first) return;
            switch_off(state.contacts[contact], state.contact_nodes[contact].count);
            activate_pair(state, pair);
        });
    });
}

}  // namespace

void drop_hidden_contacts(const Step& step) {
    State& state = step.state;
    if (state.ccd_bodies == 0) return;
    std::vector<Index>& bullets = step.scratch.listed;
    bullets.clear();
    for (const Blow& blow : step.gathered(&ThreadScratch::blows)) {
        if (state.collidables[blow.body].ccd) bullets.push_back(blow.body);
    }
    std::ranges::sort(bullets);
    bullets.erase(std::unique(bullets.begin(), bullets.end()), bullets.end());
    for (const Index body : bullets) drop_later_hits(state, body);
}

}  // namespace fulcrum::physics
