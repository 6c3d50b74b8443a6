// A library with one kernel.
#include <hip/hip_runtime.h>

#include "square.h"

__global__ void square_kernel(int* number) { *number = *number * *number + OFFSET; }

int square(int number) {
  int* copy = nullptr;
  if (hipMallocManaged(&copy, sizeof number) != hipSuccess) return -1;
  *copy = number;
  square_kernel<<<1, 1>>>(copy);
  if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess) return -2;
  number = *copy;
  return hipFree(copy) == hipSuccess ? number : -3;
}
