// Kernels that exist twice, once from hipcc and once from nvcc.
#pragma once

namespace sheaf::bench {

/// Each launches on the null stream, with a thread for each of n elements. n is a power of 4, and at least 1024.
struct TwinKernels {
  using Launch = void(int n, const float* in, float* out);

  Launch* scale;        ///< out = 2 in + 1, with a thread for each four elements instead.
  Launch* transpose;    ///< Of a square matrix, through tiles in shared memory.
  Launch* prefix_sums;  ///< Of each 32 elements, with 5 shuffles.
  Launch* sort;         ///< Each 32 elements, with 15 shuffles.
  Launch* distances;    ///< The sum of an element's distances from all the 32 of its group, with 32 shuffles.
};

}  // namespace sheaf::bench

extern "C" __attribute__((visibility("default"))) const sheaf::bench::TwinKernels sheaf_twin_kernels;
