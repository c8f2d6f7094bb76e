// A contact in an assembly: a row for each point, two for friction, and one for the twist.
// Rolling resistance has such rows of its own.
#pragma once

#include "physics/solver/direct/firmness.hpp"

namespace fulcrum::physics {

class DirectContact {
public:
    struct Point {
        Direction direction;
        float start_separation, separation;  ///< m
        float radius;                        ///< m, from the centre
        float impulse;
        float bounce;     ///< N s, of this sub-step's bounces
        float gap, kick;  ///< While bounces are sought: m, and m/s that the sub-step's forces add.
        Index row;        ///< `none` if this pass leaves it out.
    };

    DirectContact(const GroupView& group, const Equations& equations, const DirectSlot& slot);

    [[nodiscard]] std::span<Point> points() { return std::span(points_).first(count_); }
    [[nodiscard]] const Coupling& coupling() const { return coupling_; }
    [[nodiscard]] float restitution() const { return record_->restitution; }
    [[nodiscard]] float reach() const;

    /// Makes it give way before the others do.
    void weaken() { strength_ = tuning::kinematic_strength; }

    void add_rows(const GroupView& group, Equations& equations, const Firmness& firmness,
                  Pass pass);
    /// Adds the row of one point alone.
    void add_point(const VelocityRow* velocities, Equations& equations, Point& point, double target,
                   double stiffness) const;
    /// Takes the solved impulses, and bounds friction by them. True if that calls for a new solve.
    bool read_rows(std::span<Row> rows);
    /// m/s: the most by which a point that pushes was told to part.
    [[nodiscard]] float bias() const { return bias_; }
    /// Whether a point has only been slowed, to close its gap exactly.
    [[nodiscard]] bool is_landing() const { return landing_; }

    /// Follows the drift.
    void advance(const GroupView& group);
    void end_substep();
    [[nodiscard]] float pressure() const;
    /// Keeps a `share` of its forces. Returns its load, as an iterated contact's is measured.
    [[nodiscard]] float store(const GroupView& group, float share) const;

private:
    /// Impulses that the pressure bounds: two along or about the tangents, and one about the
    /// normal.
    struct Resistance {
        struct Limits {
            float across = 0, twist = 0;
        };

        std::array<float, 3> impulses{};
        Index row = none;
        bool twists = false;

        /// Bounds the two rows that were added last, and adds the twist's.
        void bound(const GroupView& group, Equations& equations, const Coupling& coupling,
                   const Vec3& normal, Limits limits, double twist_arm);
        /// True if the new limits call for a new solve.
        bool read(std::span<Row> rows, Limits limits);
    };

    [[nodiscard]] Resistance::Limits friction_limits() const;
    [[nodiscard]] Resistance::Limits rolling_limits() const;
    void add_rolling(const GroupView& group, Equations& equations, const Firmness& firmness);
    void add_friction(const GroupView& group, Equations& equations, const Firmness& firmness);

    Contact* record_;
    SurfaceEffect* effect_;  ///< Null if the world has none.
    Coupling coupling_;
    std::array<Point, 4> points_{};
    std::array<float, 4> targets_{};
    std::size_t count_ = 0;
    std::array<Vec3, 2> tangents_;
    Resistance friction_, rolling_;
    int substep_ = 0;
    bool patch_, landing_ = false;
    bool bouncing_ = false;  ///< Whether this pass's friction answers for the bounces too.
    float least_response_, inverse_mass_sum_;
    float strength_ = 1, bias_ = 0, total_impulse_ = 0;
};

}  // namespace fulcrum::physics
