// Pieces of C in the matrix units.
#pragma once

#include "cuda/launch.cuh"

namespace sheaf::cuda {

/// A warp's share of an 8 by 16 piece of C.
///
/// The instructions' long side runs along C's columns. That lets m be as small as 8, and gives each lane neighbouring
/// rows. In a step of depth 4, lane 4 g + t holds: of A, row g at depth t; of B, columns g and g + 8 at depth t; of C,
/// rows 2 t and 2 t + 1 of columns g and g + 8.
template <class Sum>
struct FragmentOf {
  static constexpr int rows = 8;
  static constexpr int columns = 16;
  static constexpr int depth = 4;

  Sum sums[2][2] = {};  ///< By column, then by row.

  static __device__ int g() { return lane_index() / 4; }
  static __device__ int t() { return lane_index() % 4; }
};

/// A fragment in the double-precision unit. Float is widened on its way in, which makes every product exact and is
/// about as fast as the float units are.
using Fragment = FragmentOf<double>;

__device__ inline void add_step(Fragment& c, double a, const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(c.sums[0][0]), "+d"(c.sums[0][1]), "+d"(c.sums[1][0]), "+d"(c.sums[1][1])
      : "d"(b[0]), "d"(b[1]), "d"(a));
#else
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(c.sums[half][0]), "+d"(c.sums[half][1])
        : "d"(b[half]), "d"(a));
  }
#endif
}

__device__ inline void add_steps(Fragment& c, const double (&a)[1], const double (&b)[1][2]) {
  add_step(c, a[0], b[0]);
}

/// For Hopper, where it is a little faster than two single steps.
__device__ inline void add_steps(Fragment& c, const double (&a)[2], const double (&b)[2][2]) {
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(c.sums[0][0]), "+d"(c.sums[0][1]), "+d"(c.sums[1][0]), "+d"(c.sums[1][1])
      : "d"(b[0][0]), "d"(b[0][1]), "d"(b[1][0]), "d"(b[1][1]), "d"(a[0]), "d"(a[1]));
}

}  // namespace sheaf::cuda
