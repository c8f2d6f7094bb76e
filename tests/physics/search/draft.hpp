// A scene in the making, and the choices that the families share. No expression holds two draws
// whose order the language leaves open, so that a seed gives one scene with any compiler.
#pragma once

#include "scene.hpp"
#include "tests/physics/collision/dice.hpp"

namespace fulcrum::search {

inline constexpr float gravity = 9.81f;
inline constexpr Vec3 along_x{1, 0, 0}, along_y{0, 1, 0}, along_z{0, 0, 1};

enum class Terrain : std::uint8_t { level, rough };

class Draft : public test::Dice {
public:
    /// Draws the tick rate and the variation.
    explicit Draft(int seed);

    Scene scene;

    bool one_in(int count) { return below(count) == 0; }
    /// Each factor of ten is as likely as any other.
    float spread(float low, float high);
    /// m. Also sets the scene's size, and draws the mass of its lightest body.
    float choose_size(float low, float high);
    /// Of the heaviest body to the lightest. Half of them are mild, and the rest reach 1000.
    float mass_ratio();
    /// kg, of the lightest body that the scene may have
    [[nodiscard]] float least_mass() const { return least_mass_; }
    /// kg, from `least_mass` to `ratio` times that
    float mass(float ratio) { return least_mass_ * spread(1, ratio); }
    /// m/s, after a fall of half the scene's size
    [[nodiscard]] float natural_speed() const { return std::sqrt(gravity * scene.size); }
    /// m, from a tenth of the scene's size to `most` times it, but no more than 20 m
    float drop_height(float most);

    /// Fits the box of these half extents, is flat above and below, and is its own image in x and
    /// z.
    Shape block(Vec3 half);
    /// A box, a capsule or a cylinder, along y.
    Shape bar(float half_length, float radius);
    /// Of any shape, turned any way, at the origin.
    BodyDef any_body(float ratio);

    int add(const BodyDef& body);
    /// A plane, a slab, a mesh or a height field, whose top is at y = 0 for `reach` metres round.
    void add_floor(Terrain terrain, float reach, float friction = 0.5f);
    /// Through the origin, and falling towards +x by `angle`.
    void add_slope(float angle, float friction = 0.5f);
    /// Of any kind, perhaps with limits, friction or a spring. `along` points from `a` to `b`.
    void add_any_joint(int a, int b, const DVec3& anchor, Vec3 along);

    void run_for(float seconds) { scene.ticks = scene.ticks_in(seconds); }
    /// For a scene in which all has stopped after `seconds`.
    void run_to_rest(float seconds);
    /// Runs for `seconds`, or else damps every body and runs until all should sleep.
    void run_or_damp(float seconds);

private:
    JointAxis any_axis(float range, float inertia, bool bounded);

    float least_mass_ = 1;
};

/// s, to fall this far from rest
inline float fall_time(float height) {
    return std::sqrt(2 * height / gravity);
}

}  // namespace fulcrum::search
