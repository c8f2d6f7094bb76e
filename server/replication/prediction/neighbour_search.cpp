#include "replication/prediction/neighbour_search.hpp"

#include <algorithm>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

/// m that a body may pass by and still count, for each m that the two cover until then. It allows
/// for steering.
constexpr float spread = 0.15f;
/// One that is chosen already counts as this much nearer, so that the choice does not flicker.
constexpr float loyalty = 1.5f;
/// A contact bears a body if its normal is within 60 degrees of gravity.
constexpr float least_bearing = 0.5f;

}  // namespace

std::size_t state_size(const Room& room, BodyId body) {
    constexpr std::size_t driver = 104;
    const Control* control = room.control(body);
    return sizeof(fb::Neighbour) +
           (control ? driver + control->controller.state().size_bytes() : 0);
}

NeighbourSearch::NeighbourSearch(const Ledger& ledger, const Mechanics& mechanics,
                                 const Interest& interest)
    : ledger_(ledger), mechanics_(mechanics), interest_(interest) {}

std::span<const NeighbourSearch::Choice> NeighbourSearch::choose(std::span<const BodyId> own,
                                                                 const Bounds& bounds) {
    own_ = own;
    previous_.clear();
    for (const Choice& choice : chosen_) {
        if (!choice.pinned) previous_.push_back(choice.body);
    }
    std::ranges::sort(previous_);
    chosen_.clear();
    candidates_.clear();
    if (bounds.bodies > 0) {
        gather_joined(bounds.bodies);
        for (const BodyId body : own) gather_near(body, bounds.horizon);
        std::ranges::sort(candidates_);
    }

    float bytes = bounds.bytes;
    for (const BodyId body : own) (void)take(body, bytes);
    std::size_t count = 0;
    for (const Candidate& candidate : candidates_) {
        const auto found = std::ranges::find(chosen_, candidate.body, &Choice::body);
        if (found != chosen_.end() && !found->pinned) continue;
        if (count++ == bounds.bodies || !take(candidate.body, bytes)) return chosen_;
    }
    complete_mechanisms(bounds.bodies - count, bytes);
    return chosen_;
}

/// A pinned link goes on at its last velocity whatever pulls it, and so whips the rest of a chain.
void NeighbourSearch::complete_mechanisms(std::size_t spare, float bytes) {
    const auto add = [&](BodyId body) {
        if (spare == 0 || !take(body, bytes)) return false;
        --spare;
        return true;
    };
    std::vector<ContactPoint> loads;
    // The list grows as it is walked, since each body that is taken pins the next.
    for (std::size_t i = 0; i < chosen_.size() && spare > 0; ++i) {
        const Choice choice = chosen_[i];
        bool joined = false;
        mechanics_.joints.for_each_edge(choice.body, [&](const Linkage::Edge&) { joined = true; });
        if (!joined || !ledger_[choice.body.index].is_dynamic) continue;
        if (choice.pinned && !add(choice.body)) return;

        loads.clear();
        ledger_.room().world().contacts(choice.body, loads);
        for (const ContactPoint& load : loads) {
            const bool is_new = std::ranges::find(chosen_, load.b, &Choice::body) == chosen_.end();
            if (is_new && may_be_neighbour(load.b) && !add(load.b)) return;
        }
    }
}

bool NeighbourSearch::may_be_neighbour(BodyId body) const {
    if (body == BodyId{} || !interest_.holds(body)) return false;
    return ledger_[body.index].is_movable && std::ranges::find(own_, body) == own_.end();
}

/// Breadth first, so that the near end of a long chain is what fits.
void NeighbourSearch::gather_joined(std::size_t most) {
    const auto add_links_of = [&](BodyId body) {
        mechanics_.joints.for_each_edge(body, [&](const Linkage::Edge& edge) {
            const BodyId other = edge.other(body);
            if (candidates_.size() < most && may_be_neighbour(other) &&
                std::ranges::find(candidates_, other, &Candidate::body) == candidates_.end()) {
                candidates_.push_back({-static_cast<float>(most - candidates_.size()), other});
            }
        });
    };
    for (const BodyId body : own_) add_links_of(body);
    for (std::size_t i = 0; i < candidates_.size(); ++i) add_links_of(candidates_[i].body);
}

void NeighbourSearch::gather_near(BodyId own, float horizon) {
    const World& world = ledger_.room().world();
    const BodyState self = mechanics_.influences.state_of(own);
    const float own_reach = ledger_[own.index].shape->reach;

    const auto consider = [&](BodyId body) {
        if (!may_be_neighbour(body)) return;
        const BodyState other = mechanics_.influences.state_of(body);
        const Vec3 offset = narrow(other.position - self.position);
        const Vec3 velocity = other.velocity - self.velocity;
        const float reach = own_reach + ledger_[body.index].shape->reach;
        // The time at which |offset + t velocity| is least.
        const float nearest = std::clamp(
            -dot(offset, velocity) / std::max(length_squared(velocity), 1e-6f), 0.0f, horizon);
        const float miss = std::max(length(offset + velocity * nearest) - reach, 0.0f);
        const float travel = length(velocity) * nearest;
        const float favour = std::ranges::binary_search(previous_, body) ? loyalty : 1;
        if (miss > (neighbour_distance + spread * travel) * favour) return;
        candidates_.push_back({(miss + spread * length(offset)) / favour, body});
    };

    // Those at rest lie in a box round the path. One that moves may come from anywhere.
    const Vec3 path = self.velocity * horizon;
    const float width = own_reach + neighbour_distance + spread * length(path);
    const Pose middle = joint_frame(self.position + widen(path / 2.0f),
                                    length(path) > 1e-3f ? path : Vec3{1, 0, 0});
    for (const BodyId body : world.overlap(Box{{width + length(path) / 2, width, width}}, middle)) {
        consider(body);
    }
    for (const BodyId body : previous_) consider(body);
    for (const Interest::Slot slot : interest_.changed()) {
        const Known& known = interest_.bodies()[slot];
        if (known.generation == 0) continue;
        const Entry& entry = ledger_[known.index];
        const float closing = (1 + spread) * (length(path) + entry.speed * horizon);
        if (length(entry.position - self.position) < width + entry.shape->reach + closing) {
            consider({known.index, known.generation});
        }
    }
}

void NeighbourSearch::find_supports(BodyId body) {
    const World& world = ledger_.room().world();
    const auto need = [&](BodyId other) {
        if (may_be_neighbour(other) && std::ranges::find(needed_, other) == needed_.end() &&
            std::ranges::find(chosen_, other, &Choice::body) == chosen_.end()) {
            needed_.push_back(other);
        }
    };
    needed_.clear();
    if (!ledger_[body.index].is_dynamic) return;
    mechanics_.joints.for_each_edge(body,
                                    [&](const Linkage::Edge& edge) { need(edge.other(body)); });
    contacts_.clear();
    world.contacts(body, contacts_);
    const Vec3 gravity = world.def().gravity;
    for (const ContactPoint& contact : contacts_) {
        if (dot(contact.normal, gravity) > least_bearing * length(gravity)) need(contact.b);
    }
}

bool NeighbourSearch::take(BodyId body, float& bytes) {
    find_supports(body);
    const auto pinned = std::ranges::find(chosen_, body, &Choice::body);
    const bool is_new = pinned == chosen_.end() && may_be_neighbour(body);
    float cost = is_new ? cost_of(body) : 0;
    for (const BodyId support : needed_) cost += cost_of(support);
    const std::size_t count = chosen_.size() + needed_.size() + (is_new ? 1 : 0);
    if (cost > bytes || count > 2 * max_neighbours) return false;

    bytes -= cost;
    if (pinned != chosen_.end()) pinned->pinned = false;
    if (is_new) chosen_.push_back({body, false});
    for (const BodyId support : needed_) chosen_.push_back({support, true});
    return true;
}

/// Bytes in each round, on average.
float NeighbourSearch::cost_of(BodyId body) const {
    if (ledger_[body.index].asleep) return 2 * sizeof(std::uint32_t);
    return sizeof(std::uint32_t) +
           static_cast<float>(state_size(ledger_.room(), body)) / neighbour_turns;
}

}  // namespace fulcrum::replication
