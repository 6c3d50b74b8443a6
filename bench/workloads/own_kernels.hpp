// A program's own kernels for the CPU, and the same loops under OpenMP. One file holds both, so they have the same
// flags.
#pragma once

namespace sheaf::bench {

template <class Function>
struct Twins {
  Function* kernel;
  Function* openmp;
};

struct OwnKernels {
  /// z = a x + y.
  Twins<void(int n, float a, const float* x, const float* y, float* z)> axpy;
  /// The 7-point Laplacian at the inner points of a cube of side n.
  Twins<void(int n, const double* u, double* v)> stencil;
  /// Rain forms in each column and falls through it. A level's columns are adjacent.
  Twins<void(int columns, int levels, const double* vapour, double* rain)> column_physics;
  /// Through tiles in shared memory. n is a multiple of 16.
  void (*transpose)(int n, const float* in, float* out);
  /// The sum of each 256 elements, with nine barriers.
  void (*reduce)(int sums, const float* in, float* out);
};

/// One level of the column physics: returns the rain that leaves it.
constexpr double rain_below(double rain, double vapour) {
  const double excess = vapour - 0.25;
  const double formed = excess > 0 ? excess / (1 + 0.1 * excess * excess) : 0;
  const double evaporated = excess < 0 ? -0.2 * excess * rain / (1 + rain) : 0;
  return rain + formed - evaporated;
}

}  // namespace sheaf::bench

extern "C" const sheaf::bench::OwnKernels sheaf_own_kernels;
