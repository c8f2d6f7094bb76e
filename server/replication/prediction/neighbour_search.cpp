#include "replication/prediction/neighbour_search.hpp"

#include <algorithm>
#include <cmath>

#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/room/scripts.hpp>

namespace fulcrum::replication {
namespace {

/// m/s by which a player may stray from their course, besides this share of the closing speed.
constexpr float steering_speed = 3, steering_share = 0.15f;
/// The same for other bodies, which bounce and tumble.
constexpr float drift_speed = 1;
/// s that each step away from the player counts for, as each passes on only part of a blow.
constexpr float step_cost = 0.02f;
/// A moving body must be chosen this many leads ahead, to be eased in. A sleeper needs only one.
constexpr float easing_leads = 3;
/// One that is chosen already counts as this much sooner, so that the choice does not flicker.
constexpr float loyalty = 1.5f;
/// s for each m between centres, which orders the bodies whose spheres overlap the player's.
constexpr float tie_break = 0.01f;
/// A contact bears a body if its normal is within 60 degrees of gravity.
constexpr float least_bearing = 0.5f;
constexpr std::uint32_t all_layers = 0xffffffff;

/// When a sphere at `offset` with `velocity` first touches one at the origin, if their radii add up
/// to `radius` + `growth` t. Infinite if it never does.
float meeting_time(Vec3 offset, Vec3 velocity, float radius, float growth) {
    // |d + t v| = r + t g  gives  a t^2 + 2 b t + c = 0, whose least root is c / (sqrt(D) - b).
    const float a = length_squared(velocity) - growth * growth;
    const float b = dot(offset, velocity) - radius * growth;
    const float c = length_squared(offset) - radius * radius;
    if (c <= 0) return 0;
    const float discriminant = b * b - a * c;
    const float divisor = discriminant < 0 ? 0 : std::sqrt(discriminant) - b;
    return divisor > 0 ? c / divisor : INFINITY;
}

constexpr auto goes_later = [](const auto& a, const auto& b) {
    return a.rank != b.rank ? a.rank > b.rank : a.body > b.body;
};

}  // namespace

std::size_t state_size(const Control* control) {
    constexpr std::size_t driver = 104;
    return sizeof(fb::Neighbour) +
           (control ? driver + control->controller.brief_state().size_bytes() : 0);
}

NeighbourSearch::NeighbourSearch(const Ledger& ledger, const Mechanics& mechanics,
                                 const Interest& interest)
    : ledger_(ledger), mechanics_(mechanics), interest_(interest) {}

std::span<const NeighbourSearch::Choice> NeighbourSearch::choose(std::span<const BodyId> own,
                                                                 const Bounds& bounds) {
    own_ = own;
    lead_ = bounds.lead;
    window_ = std::min(lead_ + bounds.period, max_horizon);
    previous_.clear();
    for (const Choice& choice : chosen_) {
        if (choice.drawn) previous_.push_back(choice.body);
    }
    std::ranges::sort(previous_);
    chosen_.clear(), taken_.clear(), queue_.clear();

    float bytes = bounds.bytes;
    touches_hidden_ = false;
    for (const BodyId body : own) {
        contacts_.clear();
        (void)take(body, true, bytes);
        touches_hidden_ |= std::ranges::any_of(contacts_, [&](const ContactPoint& contact) {
            const Entry& other = ledger_[contact.b.index];
            return contact.force > 0 && other.has_visibility_rules && !other.is_dynamic &&
                   !interest_.holds(contact.b);
        });
    }
    if (bounds.bodies == 0) return chosen_;
    for (const BodyId body : own) {
        // Far below zero, so that all that hangs on the player comes first.
        offer_joined({.body = body}, -static_cast<float>(max_neighbours) * step_cost);
        offer_near_player(body);
        offer_scripted(body, bounds.bodies / 2);
    }

    float last_drawn = 0;
    while (!queue_.empty() &&
           taken_.size() < std::min(bounds.bodies + bounds.undrawn, max_neighbours)) {
        std::ranges::pop_heap(queue_, goes_later);
        const Candidate next = queue_.back();
        queue_.pop_back();
        if (std::ranges::find(taken_, next.body.index) != taken_.end() ||
            !may_be_neighbour(next.body))
            continue;
        const bool drawn = taken_.size() < bounds.bodies;
        if (drawn) last_drawn = next.time;
        const bool is_still = ledger_[next.body.index].asleep && next.push == Vec3{};
        if (!drawn && (next.time > window_ || is_still)) continue;
        if (!take(next.body, drawn, bytes)) break;
        taken_.push_back(next.body.index);
        if (!ledger_[next.body.index].is_dynamic) continue;
        offer_joined(next, next.rank + step_cost);
        offer_in_path(next);
    }

    constexpr float change = 1.3f;
    const bool is_crowded = taken_.size() >= bounds.bodies &&
                            std::max(last_drawn, window_) * steering_speed * change < margin_;
    margin_ = is_crowded ? margin_ / change : std::min(margin_ * change, neighbour_distance);
    return chosen_;
}

bool NeighbourSearch::may_be_neighbour(BodyId body) const {
    if (body == BodyId{} || !interest_.holds(body)) return false;
    // A rider touches nothing, and is drawn by its vehicle.
    if (room::ride_of(ledger_.room(), body)) return false;
    return ledger_[body.index].is_movable && std::ranges::find(own_, body) == own_.end();
}

NeighbourSearch::Sphere NeighbourSearch::sphere_of(BodyId body) const {
    const Entry& entry = ledger_[body.index];
    const Vec3 velocity = entry.asleep ? Vec3{} : mechanics_.influences.state_of(body).velocity;
    return {entry.position, velocity, entry.shape->reach};
}

float NeighbourSearch::favour_of(BodyId body) const {
    return std::ranges::binary_search(previous_, body) ? loyalty : 1;
}

void NeighbourSearch::offer(const Candidate& candidate) {
    queue_.push_back(candidate);
    std::ranges::push_heap(queue_, goes_later);
}

void NeighbourSearch::offer_joined(const Candidate& from, float rank) {
    mechanics_.joints.for_each_edge(from.body, [&](const Linkage::Edge& joint) {
        offer({rank, joint.other(from.body), from.time, from.push});
    });
}

/// What its script has in `state`, and the last that it has spawned, however far off they are.
void NeighbourSearch::offer_scripted(BodyId own, std::size_t most) {
    const room::ScriptedBody* script = room::script_of(ledger_.room(), own);
    if (!script) return;
    found_ = scripted::bodies_in(script->memory.state);
    found_.insert(found_.end(), script->spawned.rbegin(), script->spawned.rend());
    std::erase_if(found_, [&](BodyId body) { return !may_be_neighbour(body); });
    found_.resize(std::min(found_.size(), most));
    for (const BodyId body : found_) offer({-step_cost, body, 0, sphere_of(body).velocity});
}

void NeighbourSearch::offer_near_player(BodyId own) {
    const Sphere player = sphere_of(own);
    const float horizon = std::min(window_ + (easing_leads - 1) * lead_, max_horizon);
    const Vec3 path = player.velocity * horizon;
    found_.clear();
    ledger_.room().world().bodies_near(own, path, margin_ + steering_share * length(path),
                                       all_layers, found_);
    add_distant_movers(player, horizon);
    for (const BodyId body : previous_) {
        if (interest_.holds(body)) found_.push_back(body);
    }

    for (const BodyId body : found_) {
        const Sphere other = sphere_of(body);
        const Vec3 offset = narrow(other.centre - player.centre);
        const Vec3 velocity = other.velocity - player.velocity;
        const float radius = player.radius + other.radius, speed = length(velocity);
        const float favour = favour_of(body);
        const float reach = radius + neighbour_distance * favour;
        if (meeting_time(offset, velocity, reach, steering_share * speed * favour) > horizon)
            continue;

        // One that cannot be met goes by how far off it is, after all that can.
        const float distance = length(offset);
        const float time = std::min(
            meeting_time(offset, velocity, radius, steering_speed + steering_share * speed),
            horizon + (distance - radius) / steering_speed);
        const float leads = ledger_[body.index].asleep ? 1 : easing_leads;
        offer({(time / leads + tie_break * distance) / favour, body, time, player.velocity});
    }
}

/// One that moves may come from anywhere. Where very many do, each search looks at only some.
void NeighbourSearch::add_distant_movers(const Sphere& player, float horizon) {
    const std::span<const BodyId> movers = ledger_.room().world().changed_bodies();
    const float near = player.radius + neighbour_distance;
    for (std::size_t left = std::min(movers.size(), max_movers_scanned); left > 0; --left) {
        if (++next_mover_ >= movers.size()) next_mover_ = 0;
        const Entry& entry = ledger_[movers[next_mover_].index];
        // One that is slower is found near the player's path in time.
        if (entry.speed * horizon < margin_ / 2) continue;
        const float closing =
            (1 + steering_share) * (length(player.velocity) + entry.speed) * horizon;
        const double distance = length(entry.position - player.centre);
        if (entry.generation == movers[next_mover_].generation &&
            distance < near + entry.shape->reach + closing) {
            found_.push_back(movers[next_mover_]);
        }
    }
}

void NeighbourSearch::offer_in_path(const Candidate& from) {
    Sphere self = sphere_of(from.body);
    Vec3 path = self.velocity * window_;
    if (ledger_[from.body.index].asleep && from.time < window_) {
        // It stays until it is hit, and then goes on as the hitter would have.
        self.velocity = from.push;
        self.centre -= widen(from.push * from.time);
        path = from.push * (window_ - from.time);
    }
    const bool moves = !ledger_[from.body.index].asleep || path != Vec3{};
    found_.clear();
    ledger_.room().world().bodies_near(from.body, path, moves ? drift_speed * window_ : 0,
                                       all_layers, found_);
    for (const BodyId body : found_) {
        const bool asleep = ledger_[body.index].asleep;
        if ((asleep && !moves && from.time >= window_) ||
            std::ranges::find(taken_, body.index) != taken_.end())
            continue;
        const Sphere other = sphere_of(body);
        const float time =
            meeting_time(narrow(other.centre - self.centre), other.velocity - self.velocity,
                         self.radius + other.radius, drift_speed);
        if (time > window_) continue;
        const float rank =
            std::max(from.rank, time / (asleep ? 1 : easing_leads)) + step_cost / favour_of(body);
        offer({rank, body, std::max(time, from.time), self.velocity});
    }
}

void NeighbourSearch::find_supports(BodyId body) {
    const World& world = ledger_.room().world();
    const auto need = [&](BodyId other) {
        if (may_be_neighbour(other) && std::ranges::find(found_, other) == found_.end() &&
            std::ranges::find(chosen_, other, &Choice::body) == chosen_.end()) {
            found_.push_back(other);
        }
    };
    found_.clear();
    if (!ledger_[body.index].is_dynamic) return;
    mechanics_.joints.for_each_edge(body,
                                    [&](const Linkage::Edge& edge) { need(edge.other(body)); });
    contacts_.clear();
    world.contacts(body, contacts_);
    zones_.clear();
    world.zones_near(body, window_, zones_);
    for (const BodyId zone : zones_) need(zone);
    const Vec3 gravity = world.gravity_at(ledger_[body.index].position);
    for (const ContactPoint& contact : contacts_) {
        if (dot(contact.normal, gravity) > least_bearing * length(gravity)) need(contact.b);
    }
}

bool NeighbourSearch::take(BodyId body, bool drawn, float& bytes) {
    find_supports(body);
    const auto pinned = std::ranges::find(chosen_, body, &Choice::body);
    const bool is_new = pinned == chosen_.end() && may_be_neighbour(body);
    float cost = is_new ? cost_of(body) : 0;
    for (const BodyId support : found_) cost += cost_of(support);
    const std::size_t count = chosen_.size() + found_.size() + (is_new ? 1 : 0);
    if (cost > bytes || count > 2 * max_neighbours) return false;

    bytes -= cost;
    if (pinned != chosen_.end()) *pinned = {body, false, drawn};
    if (is_new) chosen_.push_back({body, false, drawn});
    for (const BodyId support : found_) chosen_.push_back({support, true});
    return true;
}

/// Bytes in each round, on average.
float NeighbourSearch::cost_of(BodyId body) const {
    if (ledger_[body.index].asleep) return 2 * sizeof(std::uint32_t);
    return sizeof(std::uint32_t) +
           static_cast<float>(state_size(ledger_.room().control(body))) / neighbour_turns;
}

}  // namespace fulcrum::replication
