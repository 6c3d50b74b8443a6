// The sums of magnitudes of three vectors, found through an array of pointers.
#include <rocblas/rocblas.h>

#include "common.hpp"

int main() {
  rocblas_handle handle = nullptr;
  check(rocblas_create_handle(&handle));
  const std::vector<float*> vectors{on_device<float>({1, -2}), on_device<float>({3, -4}), on_device<float>({5, -6})};
  float** x = on_device(vectors);

  std::vector<float> sums(3);
  check(rocblas_sasum_batched(handle, 2, x, 1, 3, sums.data()));
  std::printf("sums: %4.1f %4.1f %4.1f\n", sums[0], sums[1], sums[2]);

  for (float* vector : vectors) check(hipFree(vector));
  check(hipFree(x));
  check(rocblas_destroy_handle(handle));
}
