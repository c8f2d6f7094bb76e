// A joint in an assembly: a row for each lock, limit, motor and spring. Its geometry is that of the
// iterated joints, in a batch of one lane.
#pragma once

#include "physics/solver/batches/joint_batch.hpp"
#include "physics/solver/direct/firmness.hpp"
#include "physics/solver/direct/transmission.hpp"

namespace fulcrum::physics {

class DirectJoint {
public:
    DirectJoint(const GroupView& group, const Equations& equations, const DirectSlot& slot);

    [[nodiscard]] const Coupling& coupling() const { return coupling_; }
    [[nodiscard]] const Vec3& arm(int side) const {
        return side == 0 ? joint_.jacobian.arm_a : joint_.jacobian.arm_b;
    }
    [[nodiscard]] bool locks_all_angles() const {
        return joint_.angular && joint_.locked[3] && joint_.locked[4] && joint_.locked[5];
    }
    /// N s, through its anchors in this sub-step.
    [[nodiscard]] float pull() const;

    /// m/s at which a slack rope will snap taut within `time`; 0 if it will not, or is no rope.
    [[nodiscard]] float snapping_speed(const GroupView& group, float time) const;
    /// m that its anchors are apart, beyond what it allows.
    [[nodiscard]] float gap() const;

    /// Sets a sub-step up, for bodies that move as they did in the last.
    void measure(const GroupView& group, bool first);

    void add_rows(const GroupView& group, const VelocityRow* velocities, Equations& equations,
                  const Firmness& firmness, Pass pass);
    void read_rows(std::span<const Row> rows);
    /// Counts the rows of a bounce in the force that the joint reports, and forgets them.
    void count_bounce(std::span<const Row> rows);
    /// m/s or rad/s: the most by which a row that acts was told to close an error or a gap.
    [[nodiscard]] float bias() const { return bias_; }

    /// Returns its load, as an iterated joint's is measured.
    float store(const GroupView& group);

private:
    enum Role : std::uint8_t { lock, lower, upper, motor, spring };
    struct Use {
        Role role;
        std::uint8_t axis;
        float bias;
    };
    class RowMaker;

    /// One that has borne a whole tick's rating is sure to break, so it lets go at once.
    void snap_if_overloaded();
    /// Puts a gear's or a pulley's coordinate in the place of the first.
    void measure_transmission(const GroupView& group, Transmission& transmission);
    [[nodiscard]] float& impulse_of(const Use& use);
    [[nodiscard]] lanes_1::JointBatch::Wrench held_wrench() const;

    lanes_1::JointBatch joint_;
    JointRows* record_;
    Coupling coupling_;
    std::optional<Transmission> transmission_;
    std::array<Use, std::size_t{4} * joint_axes> uses_;  ///< By row.
    Index first_row_ = 0, rows_ = 0;
    bool sprung_ = false, snapped_ = false;
    float bias_ = 0;
};

}  // namespace fulcrum::physics
