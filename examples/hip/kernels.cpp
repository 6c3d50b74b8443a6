// The kernel of main.f90, and the C function that launches it.
#include <hip/hip_runtime.h>

namespace {

constexpr int threads = 256;

/// y = A x, where A is the matrix of the second difference, with -1, 2, -1 in each row.
__global__ void second_difference(int n, const double* x, double* y) {
  __shared__ double tile[threads + 2];
  const int first = blockIdx.x * threads;
  for (int t = threadIdx.x; t < threads + 2; t += threads) {
    const int i = first + t - 1;
    tile[t] = i >= 0 && i < n ? x[i] : 0;
  }
  __syncthreads();

  const int t = threadIdx.x;
  if (first + t < n) y[first + t] = 2 * tile[t + 1] - tile[t] - tile[t + 2];
}

}  // namespace

extern "C" hipError_t apply_second_difference(int n, const double* x, double* y) {
  second_difference<<<(n + threads - 1) / threads, threads>>>(n, x, y);
  return hipGetLastError();
}
