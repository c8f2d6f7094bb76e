// The laws that one run can break.
#include "laws.hpp"

#include <algorithm>

#include "tolerances.hpp"

namespace fulcrum::search {
namespace {

bool has_running_motor(const Scene& scene) {
    bool running = false;
    for (const SceneJoint& joint : scene.joints) {
        for_each_axis(joint.kind, {}, [&](const JointAxis& axis, Motion, float) {
            running |= axis.motor.speed != 0 && axis.motor.max_force > 0;
        });
    }
    return running;
}

/// Whether nothing outside acts on the bodies.
bool is_free(const Scene& scene) {
    const auto is_loose = [](const BodyDef& body) {
        return is_dynamic(body) && body.linear_damping == 0 && body.angular_damping == 0;
    };
    return scene.world.gravity == Vec3{} && std::ranges::all_of(scene.bodies, is_loose) &&
           std::ranges::count(scene.joints, no_body, &SceneJoint::a) == 0;
}

Verdict check_energy(const Scene& scene, const Run& run) {
    if (has_running_motor(scene)) return {};
    const double lift = run.mass * length(scene.world.gravity) * tolerance::distance(scene.size);
    const double stir = run.mass * tolerance::still_speed * tolerance::still_speed / 2;
    double least = run.at(0).energy, most_kinetic = 0;
    Reading worst;
    for (int tick = 1; tick <= run.last_tick(); ++tick) {
        most_kinetic = std::max(most_kinetic, run.at(tick - 1).kinetic);
        least = std::min(least, run.at(tick).energy);
        const double limit = tolerance::energy * most_kinetic + lift + stir;
        worst.keep_worse({run.at(tick).energy - least, limit, "J gained", tick});
    }
    return worst;
}

Verdict check_momentum(const Scene& scene, const Run& run) {
    if (!is_free(scene)) return {};
    const Sample& start = run.at(0);
    const double stopped = run.mass * tolerance::still_speed;
    double scale = start.momentum_scale, angular_scale = start.angular_momentum_scale;
    bool capped = false;
    Reading worst;
    for (int tick = 1; tick <= run.last_tick(); ++tick) {
        const Sample& now = run.at(tick);
        scale = std::max(scale, now.momentum_scale);
        worst.keep_worse({length(now.momentum - start.momentum),
                          tolerance::momentum * scale + stopped, "N s of momentum changed", tick});

        // `max_angular_speed` is a brake from outside, and may act between two samples.
        for (int i = 0; i < scene.body_count(); ++i) {
            capped |=
                length(now.bodies[i].angular_velocity) > scene.bodies[i].max_angular_speed / 2;
        }
        if (capped) continue;
        angular_scale = std::max(angular_scale, now.angular_momentum_scale);
        // A system with no spin still has the moment of the error that its momentum may have.
        const double offset = tolerance::momentum * scale * scene.size;
        worst.keep_worse({length(now.angular_momentum - start.angular_momentum),
                          tolerance::angular_momentum * angular_scale + offset,
                          "N m s of angular momentum changed", tick});
    }
    return worst;
}

Verdict check_symmetry(const Scene& scene, const Run& run) {
    if (scene.promises.mirrors.empty()) return {};
    Reading worst;
    for (int tick = 1; tick <= run.last_tick(); ++tick) {
        for (int i = 0; i < scene.body_count(); ++i) {
            const BodySample &start = run.at(0).bodies[i], &now = run.at(tick).bodies[i];
            for (const Vec3 normal : scene.promises.mirrors) {
                const Vec3 carried = rotate(now.rotation, unrotate(start.rotation, normal));
                const double aside = std::abs(dot(now.centre - start.centre, widen(normal)));
                worst.keep_worse({aside + length(carried - normal) * run.radii[i],
                                  tolerance::distance(scene.size), "m out of its plane, body", tick,
                                  i});
            }
        }
    }
    return worst;
}

Verdict check_joints(const Scene& scene, const Run& run) {
    if (scene.joints.empty()) return {};
    Reading worst;
    const auto check = [&](JointError Sample::* error, double limit, const char* once,
                           const char* lasting) {
        const int window = scene.ticks_in(tolerance::glimpse);
        for (int tick = 0; tick <= run.last_tick(); ++tick) {
            const JointError now = run.at(tick).*error;
            worst.keep_worse(
                {now.amount, tolerance::glimpse_factor * limit, once, tick, now.joint});
            double least = now.amount;
            for (int before = std::max(tick - window, 0); before < tick; ++before) {
                least = std::min(least, (run.at(before).*error).amount);
            }
            worst.keep_worse({least, limit, lasting, tick, now.joint});
        }
    };
    check(&Sample::gap, tolerance::distance(scene.size), "m open, joint", "m kept open, joint");
    check(&Sample::bend, tolerance::angle, "rad bent, joint", "rad kept bent, joint");
    return worst;
}

/// m, by which a body has sunk into the static ones of `floors`, or lies beneath them
double depth_in(const World& floors, const Shape& shape, const BodyState& body, float size) {
    std::vector<ContactPoint> points;
    floors.collide(shape, {body.position, body.rotation}, 0, {}, points);
    double depth = 0;
    for (const ContactPoint& point : points) depth = std::max<double>(depth, -point.separation);

    // A compound's origin may lie outside it, and so in a bump of the terrain.
    const auto* compound = std::get_if<Compound>(&shape);
    const Vec3 offset = compound != nullptr ? compound->children().front().position : Vec3{};
    const DVec3 inside = body.position + widen(rotate(body.rotation, offset));
    if (!is_finite(inside)) return NAN;
    const double above = size / 2;
    const Ray down{{inside.x, above, inside.z}, {0, static_cast<float>(inside.y - above), 0}};
    const std::optional<Hit> hit = inside.y < 0 ? floors.cast_ray(down) : std::nullopt;
    return hit ? std::max(depth, hit->point.y - inside.y) : depth;
}

Verdict check_floor(const Scene& scene, const Run& run) {
    if (std::ranges::all_of(scene.bodies, is_dynamic)) return {};
    World floors;
    for (const BodyDef& body : scene.bodies) {
        if (!is_dynamic(body)) floors.create_body(body).value();
    }
    Reading worst;
    for (int i = 0; i < scene.body_count(); ++i) {
        if (!is_dynamic(scene.bodies[i])) continue;
        // A body that leaves the floor's reach is judged as it does so.
        const auto in_reach = [&](int tick) {
            return !(length(scale(run.at(tick).bodies[i].centre, {1, 0, 1})) > scene.floor_reach);
        };
        int tick = 0;
        while (tick < run.last_tick() && in_reach(tick + 1)) ++tick;
        const auto depth_at = [&](int when) {
            return depth_in(floors, scene.bodies[i].shape, run.at(when).bodies[i], scene.size);
        };
        const double depth = depth_at(tick), limit = tolerance::distance(scene.size);
        const double earlier = depth_at(std::max(tick - scene.ticks_in(tolerance::glimpse), 0));
        worst.keep_worse({depth, tolerance::glimpse_factor * limit, "m deep, body", tick, i});
        worst.keep_worse({std::min(depth, earlier), limit, "m kept deep, body", tick, i});
    }
    return worst;
}

/// Damping bounds no creep down a gentle slope, nor the fall that may follow it.
bool is_running_downhill(const Scene& scene, const Run& run) {
    const float damping = scene.bodies.back().linear_damping;
    const int first = std::max(run.last_tick() - scene.ticks_in(tolerance::descent_time), 0);
    // A body that has just landed first rises by the give of its contact.
    double taken = 0, fastest = 0, highest = run.at(first).energy;
    for (int tick = first + 1; tick <= run.last_tick(); ++tick) {
        // Speed decays at the rate of the damping, and so kinetic energy at twice that.
        taken += 2 * damping * run.at(tick).kinetic / scene.world.tick_rate;
        highest = std::max(highest, run.at(tick).energy);
        for (const BodySample& body : run.at(tick).bodies) fastest = std::max(fastest, body.speed);
    }
    const double lost = highest - run.samples.back().energy;
    return damping > 0 && fastest > tolerance::still_speed && lost > tolerance::descent * taken;
}

Verdict check_sleep(const Scene& scene, const Run& run) {
    const int awake = run.samples.back().awake;
    if (!scene.promises.rests || (awake > 0 && is_running_downhill(scene, run))) return {};
    return Reading{static_cast<double>(awake), 0, "awake", run.last_tick()};
}

}  // namespace

std::span<const Law> laws() {
    static constexpr std::array all{
        Law{"energy", false, check_energy},
        Law{"momentum", false, check_momentum},
        Law{"joints", false, check_joints},
        Law{"floor", false, check_floor},
        Law{"symmetry", true, check_symmetry},
        Law{"sleep", true, check_sleep},
        Law{"turned", true, nullptr, turned_twin},
        Law{"moved", true, nullptr, moved_twin},
        Law{"reordered", true, nullptr, reordered_twin},
        Law{"masses", true, nullptr, rescaled_twin},
        Law{"substeps", true, nullptr, finely_stepped_twin},
    };
    return all;
}

Verdict judge(const Law& law, const Scene& scene, const Run& run) {
    return law.check != nullptr ? law.check(scene, run) : compare(scene, run, law.twin(scene));
}

}  // namespace fulcrum::search
