// The boundary between the step and the vector kernels, which are compiled once per instruction
// set. A lane's result never depends on its neighbours, so every width gives the same bits.
#pragma once

#include <cstddef>

#include "physics/solver/records.hpp"

namespace fulcrum::physics {

/// Soft constraints, after Catto, "Solver2D" (2024). A spring of angular frequency w and damping
/// ratio z, stepped implicitly by h, changes the impulse by
///   -mass_scale m (speed + bias_rate error) - leak impulse.
struct Softness {
    float bias_times_step, mass_scale, leak;

    /// 1/s, the fastest that an error may close, for sub-steps of length h. A rise in sub-steps
    /// stiffens springs that are already strained, and they would throw their load. So beyond
    /// 240 Hz this falls, as the stiffness rises.
    [[nodiscard]] constexpr float recovery_rate(float h) const {
        const float slowing = h < 1.0f / 1920 ? 0.125f : 240 * h;
        return bias_times_step * (slowing < 1 ? 240 * slowing : 1 / h);
    }

    /// `cycles` is the spring's frequency times the length of a sub-step.
    static constexpr Softness of(float cycles, float damping_ratio) {
        const float wh = 2 * pi * cycles;
        const float k = wh * (2 * damping_ratio + wh);
        return {wh / (2 * damping_ratio + wh), k / (1 + k), 1 / (1 + k)};
    }
};

/// Stiffness rises with the sub-step rate. Contacts any stiffer than this make large piles creep.
/// Both are damped heavily: under a heavy load, a lightly damped chain rings for ever.
inline constexpr float contact_cycles = 0.125f, joint_cycles = 0.25f;
inline constexpr Softness contact_softness = Softness::of(contact_cycles, 10);
inline constexpr Softness joint_softness = Softness::of(joint_cycles, 10);
/// What a joint's load counts for beside a contact's: it is stiffer, and may give twice as far.
inline constexpr float joint_load_scale =
    contact_cycles * contact_cycles / (2 * joint_cycles * joint_cycles);
inline constexpr float max_push_out_speed = 3;  ///< m/s
inline constexpr float min_bounce_speed = 1;    ///< m/s

// A group's bodies, as its constraints see them. They are apart so that a pass loads only its own.

struct alignas(32) VelocityRow {
    Vec3 velocity;
    float inverse_mass;
    Vec3 angular_velocity;
    float uniform_inertia;  ///< See `Dynamics`.
};

/// How far a body has come in this step.
struct alignas(32) ShiftRow {
    Vec3 moved;
    float padding_0;
    Vec3 turned;  ///< The sum of the sub-steps' rotation vectors.
    float padding_1;
};

/// Axis locks make the inverse mass differ by axis. That along x is in the `VelocityRow`.
struct alignas(32) InertiaRow {
    Vec3 diagonal;  ///< Of the inverse inertia, in world axes.
    float inverse_mass_y;
    Vec3 off_diagonal;  ///< xy, xz, yz
    float inverse_mass_z;
};

/// One lane of one batch of constraints.
struct Slot {
    Index record = none;  ///< `none` pads a batch.
    Index row_a = 0, row_b = 0;
};

enum ConstraintKind : std::uint8_t { point_contact, patch_contact, joint_rows, constraint_kinds };

/// Islands that are solved together, and the memory to do it in.
struct GroupView {
    Vec3 gravity;
    float h = 0;  ///< s, the length of a sub-step
    int substeps = 0;
    bool ballistic = false;  ///< It has no constraints.
    bool bouncy = false;     ///< Some contact has restitution.
    bool last_substep = false;
    bool needs_rotations = false;  ///< Whether `rotations` must be kept up to date just now.

    const Motion* motions = nullptr;
    const Dynamics* dynamics = nullptr;
    Contact* contacts = nullptr;
    JointRows* joints = nullptr;
    JointDrives* drives = nullptr;  ///< Only for joints with `driven_axes`.

    const Index* bodies = nullptr;  ///< By row; `none` for the static row and for padding.
    Index own_rows = 0;             ///< Rows from here on are only read, so lanes may share them.
    VelocityRow* velocities = nullptr;
    VelocityRow* unconstrained = nullptr;  ///< Before this sub-step's impulses, if bouncy.
    ShiftRow* shifts = nullptr;
    InertiaRow* inertias = nullptr;
    Quat* rotations = nullptr;
    void* body_batches = nullptr;

    // Plain arrays, so that no library code is compiled for a wider target than the processor's.
    const Slot* slots[constraint_kinds]{};
    void* batches[constraint_kinds]{};
    float* loads[constraint_kinds]{};  ///< By slot: m/s^2, its force over its effective mass.
};

/// Works on the batches from `begin` up to `end`.
using Kernel = void (*)(const GroupView& group, Index begin, Index end);

struct ConstraintKernels {
    std::size_t batch_size;
    Kernel prepare;  ///< Loads the batch, and applies the last step's impulses.
    Kernel renew;    ///< Corrects the impulses that the bodies carried into a new sub-step.
    Kernel solve;
    Kernel relax;  ///< Takes back the speed that `solve` added to close errors.
    Kernel store;
};

struct Kernels {
    Index width;
    std::size_t body_batch_size;
    Kernel load_bodies;  ///< Also gives the first kick.
    Kernel kick;         ///< Forces change velocities.
    Kernel drift;        ///< Velocities change poses.
    ConstraintKernels constraints[constraint_kinds];
};

/// The widest that this processor runs, of at most `max_lanes` unless that is 0.
const Kernels& choose_kernels(unsigned max_lanes);

}  // namespace fulcrum::physics
