// The laws that compare a run with that of a changed scene.
#include <algorithm>
#include <numeric>

#include "draft.hpp"
#include "laws.hpp"
#include "tolerances.hpp"

namespace fulcrum::search {
namespace {

/// Unlike `std::shuffle`, it is the same with any standard library. It always changes the order.
template <class T>
void shuffle(std::vector<T>& items, test::Dice& dice) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; --i) {
        std::swap(items[i], items[dice.below(i)]);
    }
}

Twin transformed_twin(const Scene& scene, const Pose& by) {
    return {transformed(scene, by), by};
}

}  // namespace

Twin turned_twin(const Scene& scene) {
    return transformed_twin(scene, {.rotation = from_axis_angle(along_y, scene.variation.turn)});
}

Twin moved_twin(const Scene& scene) {
    return transformed_twin(scene, {.position = scene.variation.shift});
}

Twin reordered_twin(const Scene& scene) {
    test::Dice dice(scene.variation.order_seed);
    std::vector<int> order(scene.bodies.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, dice);
    Twin twin{.scene = with_bodies(scene, order), .order = order};
    shuffle(twin.scene.joints, dice);
    std::ranges::stable_partition(twin.scene.joints, [](const SceneJoint& joint) {
        return !std::holds_alternative<GearJoint>(joint.kind);
    });
    return twin;
}

Twin rescaled_twin(const Scene& scene) {
    Twin twin{scene};
    constexpr float most_mass = 5e11f;  // kg; the engine refuses over twice that
    const float heaviest = std::ranges::max(scene.bodies, {}, &BodyDef::mass).mass;
    constexpr float most_density = 5e4f;  // kg/m^3; likewise
    float factor = std::min(scene.variation.mass_factor, most_mass / heaviest);
    for (const BodyDef& body : scene.bodies) {
        if (body.fluid) factor = std::min(factor, most_density / body.fluid->density);
    }
    for (BodyDef& body : twin.scene.bodies) {
        body.mass *= factor;
        if (body.fluid) body.fluid->density *= factor;
        if (body.wind) body.wind->density *= factor;
    }
    for (SceneJoint& joint : twin.scene.joints) {
        for_each_axis(joint.kind, {}, [&](JointAxis& axis, Motion, float) {
            axis.motor.max_force *= factor;
            axis.spring.stiffness *= factor;
            axis.spring.damping *= factor;
        });
    }
    return twin;
}

Twin finely_stepped_twin(const Scene& scene) {
    Twin twin{scene};
    for (BodyDef& body : twin.scene.bodies) body.min_substeps = is_dynamic(body) ? 64 : 0;
    return twin;
}

Verdict compare(const Scene& scene, const Run& run, Twin twin) {
    const float tick_rate = scene.world.tick_rate;
    const int ticks =
        std::min(scene.ticks, static_cast<int>(scene.promises.repeatable_for * tick_rate));
    if (ticks == 0) return {};
    twin.scene.ticks = ticks;
    const Run other = run_scene(twin.scene);

    const Quat back = conjugate(twin.moved_by.rotation);
    Reading worst;
    for (int place = 0; place < scene.body_count(); ++place) {
        const int i = twin.order.empty() ? place : twin.order[place];
        if (!is_dynamic(scene.bodies[i])) continue;
        double path = 0;
        for (int tick = 1; tick <= ticks; ++tick) {
            const BodySample &own = run.at(tick).bodies[i], &its = other.at(tick).bodies[place];
            const Vec3 centre = rotate(back, narrow(its.centre - twin.moved_by.position));
            const Vec3 turn = rotation_vector(back * its.rotation * conjugate(own.rotation));
            const double apart = length(widen(centre) - own.centre) + length(turn) * run.radii[i];

            const double before = run.at(tick - 1).bodies[i].speed;
            path += std::max(own.speed, before) / tick_rate;
            const double travel = std::max({own.speed, before, its.speed}) / tick_rate;
            const double limit = tolerance::distance(scene.size) + tolerance::path * path +
                                 tolerance::timing * travel;
            worst.keep_worse({apart, limit, "m from its twin, body", tick, i});
        }
    }
    return worst;
}

}  // namespace fulcrum::search
