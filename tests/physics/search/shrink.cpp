#include "shrink.hpp"

#include <algorithm>

namespace fulcrum::search {
namespace {

Scene without_body(const Scene& scene, int dropped) {
    std::vector<int> kept;
    for (int i = 0; i < scene.body_count(); ++i) {
        if (i != dropped) kept.push_back(i);
    }
    return with_bodies(scene, kept);
}

/// Takes `smaller` if it is a valid scene that fails too.
bool adopt(const Law& law, Failure& failure, Scene smaller) {
    if (std::ranges::none_of(smaller.bodies, is_dynamic) || !starts_apart(smaller)) return false;
    const Verdict verdict = judge(law, smaller, run_scene(smaller));
    if (!verdict || !verdict->fails()) return false;
    failure = {std::move(smaller), *verdict};
    return true;
}

bool drop_a_part(const Law& law, Failure& failure) {
    const Scene scene = failure.scene;
    const int last = scene.body_count() - 1;
    if (law.needs_promise) {
        // A body that closes a loop holds the others to their course.
        const auto joints = std::ranges::count(scene.joints, last, &SceneJoint::b);
        return joints <= 1 && adopt(law, failure, without_body(scene, last));
    }
    for (int i = last; i >= 0; --i) {
        if (adopt(law, failure, without_body(scene, i))) return true;
    }
    const bool geared = std::ranges::any_of(scene.joints, [](const SceneJoint& joint) {
        return std::holds_alternative<GearJoint>(joint.kind);
    });
    for (int i = 0; i < std::ssize(scene.joints); ++i) {
        if (geared && std::holds_alternative<HingeJoint>(scene.joints[i].kind)) continue;
        Scene smaller = scene;
        smaller.joints.erase(smaller.joints.begin() + i);
        if (adopt(law, failure, smaller)) return true;
    }
    return false;
}

bool end_at(const Law& law, Failure& failure, int tick) {
    if (tick < 1 || tick >= failure.scene.ticks) return false;
    Scene shorter = failure.scene;
    shorter.ticks = tick;
    // Rest was promised only by the end of the whole run.
    shorter.promises.rests = false;
    return adopt(law, failure, shorter);
}

}  // namespace

Failure shrink(const Law& law, Failure failure) {
    while (end_at(law, failure, failure.reading.tick) || drop_a_part(law, failure) ||
           end_at(law, failure, failure.scene.ticks / 2)) {
    }
    return failure;
}

}  // namespace fulcrum::search
