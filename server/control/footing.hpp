// What is round a character: the places that it can stand on, and those that are in its way.
#pragma once

#include <fulcrum/control/character.hpp>

#include "control/rigid.hpp"

namespace fulcrum::control {

inline constexpr Vec3 up{0, 1, 0};

constexpr Vec3 level(Vec3 v) {
    return {v.x, 0, v.z};
}

/// A place on another body, within a step of the character.
struct Touch {
    enum class Kind : std::uint8_t {
        floor,  ///< Flat enough to stand on.
        step,   ///< Too steep, but with a floor on top that the character is walking up to.
        wall,
    };

    Kind kind = Kind::wall;
    Rigid body;
    DVec3 point{};
    Vec3 normal{};    ///< Towards the character.
    float gap = 0;    ///< m, never negative
    Vec3 velocity{};  ///< m/s, of the point
    float rise = 0;   ///< m from the feet to the top of a step
};

/// The place that bears a character.
struct Support {
    const Touch* touch = nullptr;
    float climb = 0;  ///< m/s upwards, relative to it, that keeps the feet on it through the tick
};

class Footing {
public:
    /// `heading` is the way that the character may step up in, or zero.
    Footing(const CharacterDef& def, const World& world, BodyId id, const BodyDef& body,
            Vec3 heading);

    [[nodiscard]] std::span<const Touch> touches() const { return touches_; }
    /// Of all the floors and steps, the one that is highest after a tick at this level velocity.
    [[nodiscard]] std::optional<Support> support(Vec3 velocity) const;
    /// Whether a floor lies within a step below the feet, once they have moved by `travel`.
    [[nodiscard]] bool has_floor_below(Vec3 travel) const;

private:
    [[nodiscard]] std::optional<float> step_rise(const Touch& touch) const;

    const CharacterDef& def_;
    const World& world_;
    BodyId id_;
    const BodyDef& body_;
    DVec3 feet_{};
    float radius_ = 0;
    float least_normal_y_ = 0;  ///< Of a floor.
    std::vector<Touch> touches_;
};

}  // namespace fulcrum::control
