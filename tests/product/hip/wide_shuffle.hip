// Shuffles that were written for 64 lanes. The argument says which one to run; the first is right for any warp.
#include <hip/hip_runtime.h>

__global__ void shuffle(int which, int* result) {
  int value = threadIdx.x;
  if (which == 0) value = __shfl(value, threadIdx.x ^ 1) + __shfl(value, threadIdx.x + 1, 8);
  if (which == 1) value = __shfl_down(value, 32);
  if (which == 2) value = __shfl_xor(value, 1, 64);
  if (which == 3) value = __shfl(value, 63);
  if (threadIdx.x == 39) *result = value;
}

int main(int, char** arguments) {
  int* result = nullptr;
  if (hipMallocManaged(&result, sizeof(int)) != hipSuccess) return 2;
  shuffle<<<1, 64>>>(atoi(arguments[1]), result);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  printf("%d\n", *result);
}
