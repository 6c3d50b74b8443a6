// The PTX that the GEMM kernels use.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

/// Starts a copy of `Bytes` to shared memory. Only the first `valid` are read, and the rest become zero.
template <int Bytes>
__device__ void copy_async(void* shared, const void* global, int valid) {
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global), "r"(valid));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global), "n"(Bytes), "r"(valid));
  }
}

__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;"); }

/// Waits until at most the last `Pending` of this thread's committed groups are unfinished.
template <int Pending>
__device__ void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

/// A warp's share of an 8 by 16 piece of C, in the double-precision matrix unit. Float is widened on its way in, which
/// makes every product exact and is about as fast as the float units are.
///
/// The instruction's long side runs along C's columns. That lets m be as small as 8, and gives each lane neighbouring
/// rows. Lane 4 g + t holds: of A, row g at depth t; of B, columns g and g + 8 at depth t; of C, rows 2 t and 2 t + 1
/// of columns g and g + 8.
struct Fragment {
  static constexpr int rows = 8;
  static constexpr int columns = 16;
  static constexpr int depth = 4;

  double sums[2][2] = {};  ///< By column, then by row.

  static __device__ int g() { return lane_index() / 4; }
  static __device__ int t() { return lane_index() % 4; }

  __device__ void add_product(double a, const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(sums[0][0]), "+d"(sums[0][1]), "+d"(sums[1][0]), "+d"(sums[1][1])
        : "d"(b[0]), "d"(b[1]), "d"(a));
#else
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(sums[half][0]), "+d"(sums[half][1])
          : "d"(b[half]), "d"(a));
    }
#endif
  }
};

}  // namespace sheaf::cuda
