// Compiled once for each vector width.
#if defined(__wasm__) && defined(__OPTIMIZE__)
// A module is compiled for size, and Clang's `flatten` goes only one call deep. Contacts are most
// of a rollback, so all that they call is inlined, the vector arithmetic included.
#include <wasm_simd128.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#include "physics/solver/batches/contact_kernels.hpp"
#pragma clang attribute pop
#endif

#include "physics/solver/batches/block_kernels.hpp"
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
    .blocks = BlockElimination::table(),
};

}  // namespace fulcrum::physics::FULCRUM_TARGET
