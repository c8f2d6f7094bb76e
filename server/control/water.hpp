// A capsule that weighs what a person does is a fifth as dense as one, and would bob like a cork.
// So a character is kept from the engine's buoyancy, and floats by its height alone.
#pragma once

#include <fulcrum/control/character.hpp>

#include "control/vertical.hpp"

namespace fulcrum::control {

/// The liquid round a character.
class Water {
public:
    static constexpr float least_density = 500;  ///< kg/m^3 of what can be swum in
    static constexpr float response = 0.2f;      ///< s: the time constant of a swimmer's velocity

    /// `centre` is the body's centre of mass.
    Water(const FluidSample& fluid, const Vertical& vertical, const BodyDef& body,
          const DVec3& centre);

    /// m from the feet up to the surface.
    [[nodiscard]] float depth() const { return depth_; }
    [[nodiscard]] Vec3 flow() const { return flow_; }
    /// From 0 with its feet wet, to 1 where it can stand no longer.
    [[nodiscard]] float wading() const;
    /// Whether it swims in this tick. `floor` is how far below its feet one is, in m.
    [[nodiscard]] bool bears(bool swam, std::optional<float> floor) const;
    /// The velocity that a swimmer tends to.
    [[nodiscard]] Vec3 course(const CharacterDef& def, const Input& input) const;
    /// Whether the input asks a swimmer to move.
    [[nodiscard]] bool is_stroked(const Input& input) const { return stroke(input) != Vec3{}; }

private:
    [[nodiscard]] Vec3 stroke(const Input& input) const;

    Vertical vertical_;
    float depth_ = 0;
    float height_ = 0;  ///< m, when it stands
    Vec3 flow_;
    bool surrounds_;  ///< It is in the water, and not just beside a wall of it.
};

}  // namespace fulcrum::control
