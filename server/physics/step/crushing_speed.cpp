#include "physics/step/crushing_speed.hpp"

#include "physics/state/contact_patch.hpp"

namespace fulcrum::physics {
namespace {

/// A contact as one of its bodies sees it.
struct Touch {
    Index other;
    Vec3 normal;  ///< Towards the other.
    Vec3 own_arm, other_arm;
};

template <class Visit>
void for_each_touch(const State& state, Index body, const Visit& visit) {
    state.for_each_pair(body, [&](Index index) {
        const Pair& pair = state.pairs[index];
        state.for_each_contact(index, [&](Index contact) {
            const Contact& c = state.contacts[contact];
            visit(pair.side_of(body) == 0 ? Touch{pair.bodies[1], c.normal, c.arm_a, c.arm_b}
                                          : Touch{pair.bodies[0], -c.normal, c.arm_b, c.arm_a});
        });
    });
}

bool is_light_beside(const State& state, Index body, Index heavy) {
    return state.is_dynamic(body) &&
           tuning::crush_ratio * state.bodies[body].mass < state.bodies[heavy].mass;
}

/// m/s: how fast the slowest thing that would stop a push is getting away from it. The push is
/// followed through light bodies, and a long row of them counts as standing still.
float retreat_behind(const State& state, Index heavy, const Touch& first) {
    std::array<Touch, 16> pushed{first};
    std::size_t count = 1;
    float slowest = unlimited;
    for (std::size_t i = 0; i < count; ++i) {
        for_each_touch(state, pushed[i].other, [&](const Touch& touch) {
            if (touch.other == heavy ||
                dot(touch.normal, pushed[i].normal) < tuning::backing_cosine)
                return;
            if (!is_light_beside(state, touch.other, heavy)) {
                const Vec3 velocity = velocity_at(state.motions[touch.other], touch.other_arm);
                slowest = std::min(slowest, dot(velocity, touch.normal));
            } else if (count == pushed.size()) {
                slowest = std::min(slowest, 0.0f);
            } else if (std::ranges::count(std::span(pushed).first(count), touch.other,
                                          &Touch::other) == 0) {
                pushed[count++] = touch;
            }
        });
    }
    return slowest;
}

}  // namespace

float crushing_speed(const State& state, Index heavy) {
    float fastest = 0;
    const Motion& motion = state.motions[heavy];
    for_each_touch(state, heavy, [&](const Touch& touch) {
        const float advance = dot(velocity_at(motion, touch.own_arm), touch.normal);
        if (is_light_beside(state, touch.other, heavy))
            fastest = std::max(fastest, advance - retreat_behind(state, heavy, touch));
    });
    return fastest > tuning::least_crush_share * length(motion.velocity) ? fastest : 0;
}

}  // namespace fulcrum::physics
