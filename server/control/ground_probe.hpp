// What is round a character: the places that it can stand on, and those that are in its way.
#pragma once

#include <fulcrum/control/character.hpp>

#include "control/rigid_body.hpp"

namespace fulcrum::control {

inline constexpr Vec3 up{0, 1, 0};
inline constexpr float touching = 0.02f;  // m

constexpr Vec3 level(Vec3 v) {
    return {v.x, 0, v.z};
}

/// A place on another body, within a step of the character.
struct NearContact {
    enum class Kind : std::uint8_t {
        floor,    ///< Flat enough to stand on.
        step,     ///< Too steep, but with a floor on top that the character is walking up to.
        crevice,  ///< Walls that together are a floor.
        wall,
    };

    Kind kind = Kind::wall;
    RigidBody body;
    DVec3 point{};
    Vec3 normal{};    ///< Towards the character.
    Vec3 out{};       ///< The level part of that, which a wall bars the way against.
    float gap = 0;    ///< m, never negative
    Vec3 velocity{};  ///< m/s, of the point: its mean over the tick
    float rise = 0;   ///< m from the feet to the top of a step
};

/// The place that bears a character.
struct Support {
    const NearContact* touch = nullptr;
    float climb = 0;  ///< m/s upwards, relative to it, that keeps the feet on it through the tick
    /// The same, but not so fast downwards that a wall or an edge would fling it aside.
    float drop = 0;
};

/// The floor that the walls among `touches` make, if any. Those that `heading` leads away from
/// are left out.
std::optional<NearContact> find_crevice(std::span<NearContact> touches, float least_normal_y,
                                        Vec3 heading);

class GroundProbe {
public:
    /// `heading` is the way that the character may step up in, or zero. `speed` is how fast it may
    /// go over the ground in this tick.
    GroundProbe(const CharacterDef& def, const World& world, const RigidBody& self,
                const BodyDef& body, Vec3 heading, float speed);

    [[nodiscard]] std::span<const NearContact> touches() const { return touches_; }
    /// Of all the floors and steps, the one that is highest after a tick at this level velocity.
    [[nodiscard]] std::optional<Support> support(Vec3 velocity) const;
    /// Whether the floor goes on under the feet, in drops of at most a step, as they move by
    /// `travel`.
    [[nodiscard]] bool has_floor_below(Vec3 travel) const;

private:
    [[nodiscard]] std::optional<float> step_rise(const NearContact& touch) const;
    [[nodiscard]] float climb_to_meet(const NearContact& touch, Vec3 velocity) const;
    /// Empty for a step that is still too far off.
    [[nodiscard]] std::optional<float> climb_for(const NearContact& touch, Vec3 velocity) const;
    /// m from the feet up to the highest floor that the toes come to, step by step, on this way.
    [[nodiscard]] std::optional<float> floor_ahead(Vec3 travel) const;
    /// The height of the feet on the floor that lies within `drop` below `place`.
    [[nodiscard]] std::optional<double> floor_under(const DVec3& place, float drop) const;

    const CharacterDef& def_;
    const World& world_;
    BodyId id_;
    const BodyDef& body_;
    float dt_;
    DVec3 feet_{};
    float radius_ = 0;
    float least_normal_y_ = 0;  ///< Of a floor.
    std::vector<NearContact> touches_;
};

}  // namespace fulcrum::control
