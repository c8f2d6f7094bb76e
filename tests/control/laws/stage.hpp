// Seeded scenes with controllers, each played in several ways that must not change its outcome.
#pragma once

#include <functional>
#include <random>

#include "tests/control/rig.hpp"

namespace fulcrum::laws {

inline constexpr float degree = pi / 180;
inline constexpr Vec3 up{0, 1, 0};

/// The standard's distributions differ between libraries, and a seed must mean the same anywhere.
/// Compilers order operands and arguments differently, so an expression may draw only once.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24f;
    }
    /// Each factor of ten is as likely as the next.
    float magnitude(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
    bool chance(float probability) { return between(0, 1) < probability; }
    Quat heading() { return from_axis_angle(up, between(-pi, pi)); }
    Vec3 direction() { return rotate(heading(), Vec3{1, 0, 0}); }
    /// By up to `most`, about any level axis.
    Quat tilt(float most) {
        const float angle = between(0, most);
        return from_axis_angle(direction(), angle);
    }
    /// Level, and with a length in this range.
    Vec3 offset(float low, float high) {
        const float size = between(low, high);
        return direction() * size;
    }

private:
    std::mt19937_64 engine_;
};

/// How a scene is put into a world.
struct Variant {
    float tick_rate = 60;
    float yaw = 0;
    DVec3 offset{};
    float mass_scale = 1;
    Quat tilt{};  ///< Of all the world, with its gravity.
};

/// A body that stands on the origin, with its controller.
struct Actor {
    BodyDef body;
    ControllerDef controller;
    Vec3 half{};  ///< m, of the box round its shape
};

/// From a child to a giant; mostly capsules.
Actor random_character(Dice& dice);
/// From a kart to a lorry, at rest on its springs.
Actor random_car(Dice& dice);
/// Turns a body about the origin, and then moves it.
BodyDef placed(BodyDef body, Vec3 place, Quat rotation = {});

/// A world that is spoken to, and answers, in the scene's own frame and masses.
class Stage {
public:
    explicit Stage(const Variant& variant);

    BodyId add(BodyDef body);
    BodyId add(const BodyDef& body, ControllerDef controller);
    BodyId add_plane(Vec3 normal = up, Vec3 point = {}, float friction = 0.5f);
    void join(const JointKind& kind, BodyId a, BodyId b, Vec3 anchor, Vec3 axis = up);

    /// A character walks this way; a car takes z as its throttle and x as its steering.
    void hold(BodyId body, Vec3 way, std::uint32_t buttons = 0);
    /// After `hold`.
    void aim(BodyId body, Vec3 way);
    void stun(BodyId body, float seconds);
    void set_velocity(BodyId body, Vec3 velocity, Vec3 spin = {});
    /// Calls `watch` after every tick.
    void run(float seconds, const std::function<void()>& watch = {});

    [[nodiscard]] BodyState state(BodyId body) const;
    [[nodiscard]] const ControlStatus& status(BodyId body) { return driven(body).status; }
    [[nodiscard]] Vec3 position(BodyId body) const { return narrow(state(body).position); }
    /// In the frame of `other`.
    [[nodiscard]] Vec3 position_on(BodyId body, BodyId other) const;
    [[nodiscard]] float mass(BodyId body) const;
    /// m by which it lies in anything that is not dynamic.
    [[nodiscard]] float depth(BodyId body) const;
    [[nodiscard]] bool all_asleep() const { return world.stats().awake_bodies == 0; }
    [[nodiscard]] float dt() const { return 1 / variant_.tick_rate; }

    World world;

private:
    struct Driven {
        BodyId body;
        Controller controller;
        Input input{};
        ControlStatus status{};
    };

    Driven& driven(BodyId body);

    Variant variant_;
    Quat turn_;
    std::vector<Driven> driven_;
};

/// A figure that a scene gives, and by how much it may differ between variants.
struct Figure {
    const char* name = "";
    Vec3 value{};
    float across_frames =
        0;  ///< When the scene is turned, tipped, moved, or has its masses scaled.
    float across_rates = 0;
};

using Scene = std::function<std::vector<Figure>(Dice&, Stage&)>;

/// Plays the scene for each seed: plainly, in other frames, and at other tick rates. The scene
/// checks its own laws. FULCRUM_SEEDS sets the count, and FULCRUM_FIRST_SEED where it starts.
void check_scene(const Scene& scene);

}  // namespace fulcrum::laws
