#pragma once

#include <span>
#include <vector>

#include <fulcrum/room/room.hpp>
#include <fulcrum/wire/neighbours.hpp>

namespace fulcrum::replication {

/// What the rules keep doing to bodies, which a predicting client takes to go on. Only what they
/// did in both of the last two steps counts: a single kick already shows in the velocity, and would
/// be repeated on every tick of a replay.
class Influences final : public RoomObserver {
public:
    struct Force {
        BodyId body{};
        wire::SteadyForce sum{};
        BodyId by{};  ///< The body whose script applies it, if one does.
    };

    explicit Influences(const World& world) : world_(world) {}

    [[nodiscard]] std::span<const Force> forces_on(BodyId body) const;
    [[nodiscard]] std::span<const RadialImpulse> blasts() const { return steady_.blasts; }
    /// The world's, but a kinematic body that is moved from target to target keeps its velocity.
    [[nodiscard]] BodyState state_of(BodyId body) const;

    void after_step() override;
    void on_effect(const Effect& effect) override;

private:
    struct Move {
        BodyId body{};
        Vec3 velocity{}, spin{};
    };
    /// Of one step. Once that is over, forces and moves are in order, and each is there once.
    struct Record {
        std::vector<Force> forces;
        std::vector<Move> moves;
        std::vector<RadialImpulse> blasts;

        void sum_up();
        void clear();
    };

    void note(const effect::Pushed& pushed);

    const World& world_;
    Record coming_, last_, steady_;
};

}  // namespace fulcrum::replication
