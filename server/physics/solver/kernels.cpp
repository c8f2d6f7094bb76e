// Compiled once for each vector width.
#include "physics/solver/body_kernels.hpp"
#include "physics/solver/contact_kernels.hpp"
#include "physics/solver/joint_kernels.hpp"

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
