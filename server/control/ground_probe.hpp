// What is round a character: the places that it can stand on, and those that are in its way.
#pragma once

#include <fulcrum/control/character.hpp>

#include "control/rigid_body.hpp"
#include "control/vertical.hpp"

namespace fulcrum::control {

inline constexpr float touching = 0.02f;  // m
inline constexpr float step_speed = 3;    // m/s up or down a step, beyond what a slope needs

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
    Vec3 normal{};     ///< Towards the character.
    float upward = 0;  ///< The vertical part of that.
    Vec3 out{};        ///< The level part, which a wall bars the way against.
    float gap = 0;     ///< m, never negative
    Vec3 velocity{};   ///< m/s, of the point: its mean over the tick
    float rise = 0;    ///< m from the feet to the top of a step
    float friction = 0;
    Vec3 belt{};  ///< m/s at which its surface slides along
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
std::optional<NearContact> find_crevice(std::span<NearContact> touches, const Vertical& vertical,
                                        float least_upward, Vec3 heading);

class GroundProbe {
public:
    /// `heading` is the way that the character may step up in, or zero. `speed` is how fast it may
    /// go over the ground in this tick.
    GroundProbe(const CharacterDef& def, const World& world, const RigidBody& self,
                const BodyDef& body, const Vertical& vertical, Vec3 heading, float speed);

    [[nodiscard]] std::span<const NearContact> touches() const { return touches_; }
    /// Of all the floors and steps, the one that is highest after a tick at this level velocity.
    [[nodiscard]] std::optional<Support> support(Vec3 velocity) const;
    /// Whether the floor goes on under the feet, in drops of at most a step, as they move by
    /// `travel`.
    [[nodiscard]] bool has_floor_below(Vec3 travel) const;
    /// Whether a turn would drive a corner of its foot into a slope.
    [[nodiscard]] bool is_cornered_on_slope() const;
    /// kg, of the characters that stand on its head.
    [[nodiscard]] float riders_mass() const;
    /// Whether it is only the edge of the next piece of a level floor, whose normal is no slope.
    [[nodiscard]] bool is_seam(const NearContact& touch) const;
    /// m from the feet up to the floor on top of a wall that `heading` pushes at, if that is within
    /// `reach`.
    [[nodiscard]] std::optional<float> ledge_ahead(Vec3 heading, float reach) const;

private:
    [[nodiscard]] NearContact touch_at(const ContactPoint& point, const BodyDef& other) const;
    /// The first floor on the way down between two heights over the feet, in line with `place`.
    [[nodiscard]] std::optional<Hit> floor_between(const DVec3& place, float from, float to) const;
    [[nodiscard]] float height_of(const DVec3& point) const { return vertical_.of(point - feet_); }
    [[nodiscard]] std::optional<float> step_rise(const NearContact& touch) const;
    [[nodiscard]] float climb_to_meet(const NearContact& touch, Vec3 velocity) const;
    /// Empty for a step that is still too far off.
    [[nodiscard]] std::optional<float> climb_for(const NearContact& touch, Vec3 velocity) const;
    /// m from the feet up to the highest floor that the toes come to, step by step, on this way.
    [[nodiscard]] std::optional<float> floor_ahead(Vec3 travel) const;
    /// m that the feet would be higher on the floor that lies within `drop` below them, once they
    /// had moved by the level `travel` and risen by `height`.
    [[nodiscard]] std::optional<float> floor_under(Vec3 travel, float height, float drop) const;

    const CharacterDef& def_;
    const World& world_;
    BodyId id_;
    const BodyDef& body_;
    Vertical vertical_;
    float dt_;
    DVec3 feet_{};
    float radius_ = 0;
    bool is_flat_footed_ = false;
    float notice_ = 0;        ///< s before it would meet a step, from which it climbs
    float clearance_ = 0;     ///< m by which the feet aim above a step
    float least_upward_ = 0;  ///< Of a floor's normal.
    std::vector<NearContact> touches_;
};

}  // namespace fulcrum::control
