#include "tests/bench/snapshots/runs.hpp"

#include <algorithm>
#include <random>

#include <fulcrum/physics/world.hpp>

namespace fulcrum::bench {
namespace {

constexpr std::uint32_t ticks_per_second = 60;

/// The standard's distributions differ between libraries, and its engines do not.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::uint32_t limit) {
        return static_cast<std::uint32_t>(engine_() % limit);
    }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(below(1 << 20)) / (1 << 20);
    }
    Vec3 within(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }

private:
    std::mt19937 engine_;
};

BodyId add_ground(World& world) {
    return world.create_body({.type = BodyType::static_, .shape = Plane{}}).value();
}

/// The bundled `cubes` game, played as in Fiedler's article.
class CubesScript {
public:
    CubesScript(World& world, const RunDef& def)
        : world_(world), dice_(def.seed), blasts_(def.script == Script::blast) {
        add_ground(world);
        for (int row = 0; row < 30; ++row) {
            for (int column = 0; column < 30; ++column) {
                const BodyDef cube{.shape = Box{{0.2f, 0.2f, 0.2f}},
                                   .position = {column - 14.5, 0.2, row - 14.5},
                                   .mass = 0.2f,
                                   .asleep = true};
                cubes_.push_back(world.create_body(cube).value());
            }
        }
        const BodyDef player{.shape = Box{{0.75f, 0.75f, 0.75f}},
                             .position = {-1.5, 0.75, 17},
                             .mass = 10,
                             .linear_damping = 0.5f,
                             .angular_damping = 1};
        player_ = world.create_body(player).value();
    }

    void act(std::uint32_t tick) {
        if (tick >= next_change_) {
            next_change_ = tick + 2 * ticks_per_second + dice_.below(3 * ticks_per_second);
            activity_ = activities[turn_++ % activities.size()];
            goal_ = {dice_.between(-14, 14), 0, dice_.between(-14, 14)};
        }
        const BodyState player = world_.state(player_).value();
        const Vec3 here = narrow(player.position);
        const Vec3 to_goal{goal_.x - here.x, 0, goal_.z - here.z};
        const Vec3 heading = to_goal / std::max(length(to_goal), 2.0f);
        const Vec3 push = heading * 5.0f - Vec3{player.velocity.x, 0, player.velocity.z};
        accelerate(player_, push * 2.0f);
        if (activity_ == Activity::blow) {
            accelerate(player_, {0, 9.81f + 12 * (2.5f - here.y) - 4 * player.velocity.y, 0});
        } else {
            world_.add_torque(player_, cross(Vec3{0, 1, 0}, heading) * 80.0f).value();
        }
        if (activity_ != Activity::roll) blow_or_pull(here);
        if (blasts_ && tick % (4 * ticks_per_second) == ticks_per_second) explode();
    }

private:
    enum class Activity : std::uint8_t { roll, blow, pull };
    static constexpr std::array activities{Activity::roll, Activity::blow, Activity::roll,
                                           Activity::pull};

    void accelerate(BodyId body, Vec3 acceleration) {
        world_.add_force(body, acceleration, ForceMode::acceleration).value();
    }

    void blow_or_pull(Vec3 player) {
        constexpr float reach = 3;
        const bool blowing = activity_ == Activity::blow;
        const Vec3 centre = blowing ? Vec3{player.x, -0.5f, player.z} : player;
        for (const BodyId cube : cubes_) {
            const Vec3 away = narrow(world_.state(cube).value().position) - centre;
            const float distance = std::max(length(away), 0.1f);
            if (distance >= reach) continue;
            accelerate(cube,
                       away * ((blowing ? 50.0f : -60.0f) * (1 - distance / reach) / distance));
        }
    }

    /// It strikes each cube off its centre, so they tumble.
    void explode() {
        constexpr float reach = 40;
        const Vec3 centre{dice_.between(-8, 8), -3, dice_.between(-8, 8)};
        for (const BodyId cube : cubes_) {
            const DVec3 position = world_.state(cube).value().position;
            const Vec3 away = narrow(position) - centre;
            const float distance = length(away);
            if (distance >= reach) continue;
            const Vec3 kick =
                (away / distance * 0.5f + Vec3{0, 1, 0}) * (6 * (1 - distance / reach));
            world_
                .add_force_at(cube, kick, position + widen(dice_.within(0.05f)),
                              ForceMode::velocity_change)
                .value();
        }
    }

    World& world_;
    Dice dice_;
    bool blasts_;
    std::vector<BodyId> cubes_;
    BodyId player_;
    Activity activity_ = Activity::roll;
    Vec3 goal_;
    std::uint32_t turn_ = 0;
    std::uint32_t next_change_ = 0;
};

/// Keeps the priors from knowing nothing but cubes on a floor.
class MixedScript {
public:
    MixedScript(World& world, const RunDef& def)
        : world_(world), dice_(def.seed), floating_(def.script == Script::space) {
        if (floating_) {
            world.set_gravity({}).value();
        } else {
            add_ground(world);
        }
        for (int i = 0; i < 100; ++i) {
            const float size = dice_.between(0.2f, 0.7f);
            const std::array<Shape, 3> shapes{Sphere{size}, Capsule{size / 2, size},
                                              Box{{size, size / 2, dice_.between(0.2f, 0.7f)}}};
            const Vec3 scatter = dice_.within(floating_ ? 15.0f : 2.0f);
            const BodyDef body{
                .shape = shapes[dice_.below(3)],
                .position = {scatter.x, floating_ ? scatter.y : 3 + 0.5 * i, scatter.z},
                .velocity = dice_.within(2),
                .angular_velocity = dice_.within(3),
                .restitution = dice_.between(0, 0.6f),
                .angular_damping = floating_ ? 0.0f : 0.5f};
            bodies_.push_back(world.create_body(body).value());
        }
    }

    void act(std::uint32_t tick) {
        if (tick % 10 == 0) {
            const BodyId body = bodies_[dice_.below(static_cast<std::uint32_t>(bodies_.size()))];
            world_.add_force(body, dice_.within(8), ForceMode::velocity_change).value();
        }
        // One body in ten is driven, with controls that change every half second.
        for (std::size_t i = 0; i < controls_.size(); ++i) {
            if ((tick + 3 * i) % 30 == 0) controls_[i] = dice_.within(8);
            const BodyId body = bodies_[10 * i];
            world_.add_force(body, controls_[i], ForceMode::acceleration, Frame::body).value();
            world_.add_torque(body, controls_[i] * 0.3f, ForceMode::acceleration).value();
        }
    }

private:
    World& world_;
    Dice dice_;
    bool floating_;
    std::vector<BodyId> bodies_;
    std::array<Vec3, 10> controls_{};
};

template <class Director>
Run record(const RunDef& def) {
    World world;
    Director director(world, def);
    const std::vector<BodyId> bodies = world.bodies();
    const Vec3 gravity = world.def().gravity;
    Run run{snapshot::packed_settings(def.precision, {gravity.x, gravity.y, gravity.z},
                                      ticks_per_second),
            static_cast<std::uint32_t>(bodies.size()),
            {}};

    std::vector<snapshot::Sample> last(bodies.size());
    for (std::uint32_t tick = 0; tick <= def.ticks; ++tick) {
        auto& changes = run.changes.emplace_back();
        for (const BodyId body : bodies) {
            const BodyState state = world.state(body).value();
            const auto [x, y, z] = state.position;
            const Quat q = state.rotation;
            const auto pose = snapshot::quantise({x, y, z}, {q.x, q.y, q.z, q.w}, def.precision);
            snapshot::Sample& sample = last[body.index];
            if (tick != 0 && pose == sample.pose && state.asleep == sample.asleep) continue;
            sample = {tick, pose, state.asleep};
            changes.push_back({body.index, sample});
        }
        director.act(tick);
        world.step();
    }
    return run;
}

}  // namespace

Run record_run(const RunDef& def) {
    const bool cubes = def.script == Script::play || def.script == Script::blast;
    return cubes ? record<CubesScript>(def) : record<MixedScript>(def);
}

}  // namespace fulcrum::bench
