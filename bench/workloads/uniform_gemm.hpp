// What the workloads of strided GEMM batches share.
#pragma once

#include <hipblas/hipblas.h>

#include "device.hpp"

namespace sheaf::bench {

/// The size of a batch's operands, which is well beyond the caches.
inline Index usual_mebibytes() { return on_gpu() ? 768 : 192; }

/// Returns when the products are finished.
template <class T>
void multiply(hipblasHandle_t handle, const Uniform<T>& problem) {
  const auto& [m, n, k, count, a, b, c] = problem;
  const T one = 1;
  const T zero = 0;
  const auto routine = pick<T>(hipblasSgemmStridedBatched, hipblasDgemmStridedBatched);
  ok(routine(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, m, n, k, &one, a, m, Index{m} * k, b, k, Index{k} * n, &zero, c, m,
             Index{m} * n, count));
  finish();
}

}  // namespace sheaf::bench
