// Compiled once for each vector width.
#include "physics/solver/batches/body_kernels.hpp"
#include "physics/solver/batches/contact_kernels.hpp"
#include "physics/solver/batches/joint_kernels.hpp"

namespace fulcrum::physics::FULCRUM_TARGET {

extern const Kernels kernels;
constexpr Kernels kernels{
    .width = width,
    .body_batch_size = sizeof(BodyBatch),
    .load_bodies = load_bodies,
    .kick = kick,
    .drift = drift,
    .constraints = {ContactKernels<1>::table(), ContactKernels<4>::table(), JointKernels::table()},
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
