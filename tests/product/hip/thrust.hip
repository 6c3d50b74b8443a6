// Thrust as programs for rocThrust use it, beside a kernel and a library call on the same stream.
#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#ifndef OWN
#define OWN(value) value
#endif

__global__ void count_down(float* x) { x[threadIdx.x] = OWN(blockDim.x - threadIdx.x); }

int main() {
  hipStream_t stream;
  rocblas_handle handle;
  if (hipStreamCreate(&stream) || rocblas_create_handle(&handle) || rocblas_set_stream(handle, stream)) return 1;

  thrust::device_vector<float> x(100);
  float* data = thrust::raw_pointer_cast(x.data());
  const float factor = 3;
  count_down<<<1, 100, 0, stream>>>(data);
  if (rocblas_sscal(handle, 100, &factor, data, 1)) return 2;
  thrust::sort(thrust::hip::par.on(stream), x.begin(), x.end());
  printf("%g %g\n", static_cast<float>(x[1]), thrust::reduce(thrust::hip::par, data, data + 100));
  return rocblas_destroy_handle(handle) || hipStreamDestroy(stream);
}
