// ROCm 6.2 lacks these two functions, so programs define them. The second relies on lock step.
#include <hip/hip_runtime.h>

template <class T>
static __device__ __forceinline__ T __shfl_xor_sync(unsigned long long, T value, int bits, int width = warpSize) {
  return __shfl_xor(value, bits, width);
}

static __device__ __forceinline__ void __syncwarp() {}

__global__ void pass_round(int* out) {
  __shared__ int values[32];
#ifndef __CUDACC__
  if (__shfl_xor_sync(0L, 1, 0) != 1) return;  // The program's own ignores the mask, whatever its type.
#endif
  values[threadIdx.x] = __shfl_xor_sync(~0ULL, 10 * static_cast<int>(threadIdx.x), 1);
  __syncwarp();
  out[threadIdx.x] = values[31 - threadIdx.x];
}

int main() {
  int* out = nullptr;
  if (hipMallocManaged(&out, 32 * sizeof(int)) != hipSuccess) return 1;
  pass_round<<<1, 32>>>(out);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  printf("%d %d\n", out[0], out[31]);
}
