// The boundary between the step and the vector kernels, which are compiled once per instruction
// set. A lane's result never depends on its neighbours, so every width gives the same bits.
#pragma once

#include <cstddef>
#include <span>

#include <fulcrum/physics/joint.hpp>

#include "physics/solver/blocks.hpp"
#include "physics/solver/records.hpp"
#include "physics/solver/softness.hpp"

namespace fulcrum::physics {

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
    float inertia_noted;  ///< 1 if the last drift has changed its `noted_inertias`, else 0.
    Vec3 turned;          ///< The sum of the sub-steps' rotation vectors.
    float padding;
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

/// A constraint that is solved directly, and so is in no batch.
struct DirectSlot : Slot {
    ConstraintKind kind = point_contact;
};

/// The constraints of one assembly.
using AssemblyView = std::span<const DirectSlot>;

/// Islands that are solved together, and the memory to do it in.
struct GroupView {
    Vec3 gravity;
    float h = 0;  ///< s, the length of a sub-step
    int substeps = 0;
    bool ballistic = false;  ///< It has no constraints.
    bool bouncy = false;     ///< Some contact has restitution.
    bool thorough = false;   ///< Its islands are small, and being struck.
    bool strained = false;   ///< It may bear a load, which a quick recovery would throw.
    bool last_substep = false, first_pass = false, last_pass = false;
    bool needs_rotations = false;  ///< Whether `rotations` must be kept up to date just now.

    const BlockKernels* block_kernels = nullptr;
    const Motion* motions = nullptr;
    const Dynamics* dynamics = nullptr;
    Contact* contacts = nullptr;
    SurfaceEffect* surface_effects = nullptr;  ///< By contact, if the world has any.
    JointRows* joints = nullptr;
    JointDrives* drives = nullptr;     ///< Only for joints with `driven_axes`.
    const JointKind* kinds = nullptr;  ///< Only for joints that transmit.

    const Index* bodies = nullptr;  ///< By row; `none` for the static row and for padding.
    Index own_rows = 0;             ///< Rows from here on are only read, so lanes may share them.
    VelocityRow* velocities = nullptr;
    VelocityRow* before_kick = nullptr;  ///< Kept only if it is bouncy or has assemblies.
    ShiftRow* shifts = nullptr;
    InertiaRow* inertias = nullptr;
    /// Contacts find their masses from these, which follow `inertias` only in coarse steps.
    InertiaRow* noted_inertias = nullptr;
    Quat* rotations = nullptr;
    void* body_batches = nullptr;

    // Plain arrays, so that no library code is compiled for a wider target than the processor's.
    const Slot* slots[constraint_kinds]{};
    void* batches[constraint_kinds]{};
    float* loads[constraint_kinds]{};  ///< By slot: m/s^2, its force over its effective mass.
    float* bends =
        nullptr;  ///< By joint slot: rad, that its worst angle is past a lock or a limit.

    /// The same group, with the velocities that its bodies brought into this sub-step.
    [[nodiscard]] GroupView before_last_kick() const {
        GroupView before = *this;
        before.velocities = before_kick;
        return before;
    }
};

/// Works on the batches from `begin` up to `end`.
using Kernel = void (*)(const GroupView& group, Index begin, Index end);

struct ConstraintKernels {
    std::size_t batch_size;
    Kernel prepare;  ///< Loads the batch, and applies the last step's impulses.
    Kernel renew;    ///< Corrects the impulses that the bodies carried into a new sub-step.
    Kernel bounce;   ///< The part of each bounce that comes before the drift.
    Kernel solve;
    Kernel rebound;  ///< The rest of it.
    Kernel relax;    ///< Takes back the speed that `solve` added to close errors.
    Kernel store;
};

struct Kernels {
    Index width;
    std::size_t body_batch_size;
    Kernel load_bodies;  ///< Also gives the first kick.
    Kernel kick;         ///< Forces change velocities.
    Kernel drift;        ///< Velocities change poses.
    ConstraintKernels constraints[constraint_kinds];
    BlockKernels blocks;
};

/// The widest that this processor runs, of at most `max_lanes` unless that is 0.
const Kernels& choose_kernels(unsigned max_lanes);

}  // namespace fulcrum::physics
