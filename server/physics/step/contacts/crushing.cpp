// A kinematic body cannot be stopped, so a body that it presses against another obstacle has no
// place in which both contacts hold. The solver would share the overlap out, and in the end push
// the body through the floor. So it is the kinematic body that passes into it.
#include "physics/state/contact_patch.hpp"
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// Follows a push through the contacts that it bears on, to see whether it ends at obstacles.
class PushPath {
public:
    /// It looks behind at most `bodies` other dynamic bodies.
    PushPath(const State& state, Index pusher, int bodies)
        : state_(state), pusher_(pusher), bodies_left_(bodies) {}

    /// The part of a unit push that a body is free to follow.
    Vec3 free_part(Index body, Vec3 push) {  // NOLINT(misc-no-recursion): `bodies_left_` bounds it.
        std::array<Vec3, 8> stops;
        std::size_t count = 0;
        state_.for_each_pair(body, [&](Index index) {  // NOLINT(misc-no-recursion)
            const Pair& pair = state_.pairs[index];
            if (pair.other(body) == pusher_ || pair.yields) return;
            const float sign = pair.side_of(body) == 0 ? 1 : -1;
            state_.for_each_contact(index, [&](Index contact) {  // NOLINT(misc-no-recursion)
                const Vec3 normal = state_.contacts[contact].normal * sign;
                if (count < stops.size() && dot(normal, push) > tuning::bearing_cosine &&
                    holds(contact, pair.other(body), normal)) {
                    stops[count++] = normal;
                }
            });
        });
        return without(push, std::span(stops).first(count));
    }

    /// The contact with the last obstacle that was found in the way.
    [[nodiscard]] Index backing() const { return backing_; }

private:
    bool holds(Index index, Index other, Vec3 normal) {  // NOLINT(misc-no-recursion)
        const Contact& contact = state_.contacts[index];
        const auto [a, b] = state_.pairs[state_.contact_nodes[index].pair].bodies;
        const float margin = std::min(state_.collidables[a].margin, state_.collidables[b].margin);
        if (least_separation(contact, state_.contact_nodes[index].count) >
            tuning::crush_depth * margin)
            return false;
        if (state_.is_dynamic(other))
            return bodies_left_-- > 0 && length(free_part(other, normal)) < tuning::least_escape;
        backing_ = index;
        return true;
    }

    /// The nearest vector to `push` that goes into none of `stops`, by Gauss-Seidel.
    static Vec3 without(Vec3 push, std::span<const Vec3> stops) {
        std::array<float, 8> taken{};
        for (std::size_t pass = 0; pass < 4 * stops.size(); ++pass) {
            for (std::size_t i = 0; i < stops.size(); ++i) {
                const float more = std::max(dot(push, stops[i]), -taken[i]);
                taken[i] += more;
                push -= stops[i] * more;
            }
        }
        return push;
    }

    const State& state_;
    Index pusher_;
    int bodies_left_;
    Index backing_ = none;
};

void open_by(Contact& contact, int count, float distance) {
    if (count == 1) return void(contact.separation_or_twist += distance);
    for (float& separation : std::span(contact.separation).first(count)) separation += distance;
}

/// The body is squeezed out along `way`, as if by a smooth face.
void turn_aside(Contact& contact, int count, Vec3 way) {
    contact.normal = -way;
    contact.friction = 0;
    contact.force = {};
    if (count > 1)
        contact.x = contact.y = contact.normal_force = {}, contact.separation_or_twist = 0;
}

/// A contact between a dynamic body and an obstacle.
struct Press {
    Press(const Step& step, Index index)
        : pair_index(step.state.contact_nodes[index].pair),
          pair(step.state.pairs[pair_index]),
          contact(step.state.contacts[index]),
          count(step.state.contact_nodes[index].count),
          margin(std::min(step.state.collidables[pair.bodies[0]].margin,
                          step.state.collidables[pair.bodies[1]].margin)),
          time(static_cast<float>(step.scratch.spans[pair.bodies[0]]) * step.state.steps.length),
          surface(velocity_at(step.state.motions[pair.bodies[1]], contact.arm_b)) {}

    [[nodiscard]] float overlap() const { return -least_separation(contact, count); }
    /// m of overlap that it keeps with a body that it crushes, while it is at rest.
    [[nodiscard]] float grip() const { return tuning::crush_depth * margin; }
    /// m that the obstacle comes on in this step, relative to `velocity`.
    [[nodiscard]] float advance(Vec3 velocity = {}) const {
        return std::max(0.0f, dot(velocity - surface, contact.normal)) * time;
    }

    Index pair_index;
    Pair& pair;
    Contact& contact;
    int count;
    float margin;  ///< m
    float time;    ///< s
    Vec3 surface;  ///< m/s, of the obstacle
};

void mark_yielding(State& state, const Press& press) {
    press.contact.restitution = 0;
    press.pair.yields = true;
    activate_pair(state, press.pair_index);
}

/// While it comes on, it stops just short of the body, which still cannot fall through it. Any
/// overlap would hand its speed on to the body, so it keeps a grip only while it is at rest.
void hold_back(const Step& step, Index pair, Vec3 backing_velocity) {
    step.state.for_each_contact(pair, [&](Index contact) {
        const Press press(step, contact);
        const float advance = press.advance(backing_velocity);
        const float gap =
            advance > tuning::resting_advance * press.grip() ? press.grip() / 2 : -press.grip();
        open_by(press.contact, press.count, std::max(0.0f, press.overlap() + advance + gap));
        mark_yielding(step.state, press);
    });
}

void relieve(const Step& step, const Press& press) {
    // Most such contacts are only blows on a loose heap, which it would be costly to follow.
    const bool deep = press.overlap() > press.margin;
    if (!deep && step.state.bodies[press.pair.bodies[0]].obstacle_pairs == 1) return;
    PushPath path(step.state, press.pair.bodies[1], deep ? tuning::max_crushed_bodies : 0);
    const Vec3 push = -press.contact.normal, free = path.free_part(press.pair.bodies[0], push);
    if (free == push) return;

    // It is the one that comes on that yields, so a kinematic floor holds as a static one does.
    const Press backing(step, path.backing());
    const bool outpaced = backing.advance() > press.advance();
    if (length(free) < tuning::least_escape) {
        outpaced ? hold_back(step, backing.pair_index, press.surface)
                 : hold_back(step, press.pair_index, backing.surface);
    } else if (press.overlap() > press.margin && !outpaced) {
        turn_aside(press.contact, press.count, normalize(free));
        mark_yielding(step.state, press);
    }
}

}  // namespace

void relieve_crushed_bodies(const Step& step) {
    State& state = step.state;
    std::vector<Index>& pairs = step.gathered(&ThreadScratch::pushed_pairs);
    std::vector<std::pair<float, Index>>& pressed = step.scratch.pressed;
    for (const Index pair : pairs) {
        state.for_each_contact(pair, [&](Index contact) {
            const Press press(step, contact);
            const Vec3 own = velocity_at(state.motions[press.pair.bodies[0]], press.contact.arm_a);
            const float depth = press.overlap() + press.advance(own);
            if (depth > press.grip()) pressed.emplace_back(-depth, contact);
        });
    }
    std::sort(pressed.begin(), pressed.end());
    for (const auto& [depth, contact] : pressed) relieve(step, Press(step, contact));
    pairs.clear(), pressed.clear();
}

}  // namespace fulcrum::physics
