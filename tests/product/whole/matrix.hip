#include <hip/hip_runtime.h>

// 3 on the diagonal, and -1 for the two neighbours on a ring.
__global__ void ring(double* a) {
  const int distance = (threadIdx.x + blockDim.x - blockIdx.x) % blockDim.x;
  a[blockIdx.x * blockDim.x + threadIdx.x] = distance == 0 ? 3 : distance == 1 || distance == blockDim.x - 1 ? -1 : 0;
}

extern "C" int fill_matrix(int n, double* a) {
  ring<<<n, n>>>(a);
  return hipGetLastError();
}
