// Where a thread is in its block and its grid.
#pragma once

#include "../../cpu_kernels.h"
#include "qualifiers.h"

using sheaf::kernel::blockDim;
using sheaf::kernel::blockIdx;
using sheaf::kernel::gridDim;
using sheaf::kernel::threadIdx;

constexpr int warpSize = SHEAF_WARP_SIZE;

namespace sheaf {
namespace kernel {

struct PlainCoordinates {
  unsigned int x, y, z;
};

/// The rewriter turns threadIdx.x into read(threadIdx).x, whether or not the name is a program's own.
SHEAF_INTRINSIC PlainCoordinates read(Coordinates& built_in) { return {built_in.x, built_in.y, built_in.z}; }

template <class T>
SHEAF_INTRINSIC constexpr T& read(T& other) {
  return other;
}

/// Chooses between the two bodies of a function that serves the host and the device.
SHEAF_INTRINSIC constexpr bool is_in_kernel() {
  return __builtin_is_constant_evaluated() ? false : sheaf_kernel_state.scheduler != nullptr;
}

SHEAF_INTRINSIC unsigned int rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

}  // namespace kernel
}  // namespace sheaf

SHEAF_INTRINSIC unsigned int __lane_id() { return sheaf::kernel::rank_in_block() % warpSize; }
