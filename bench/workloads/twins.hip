// Kernels that are both HIP and CUDA, apart from the spelling of a shuffle.
#include "twins.hpp"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define SHUFFLE(name, ...) name(__VA_ARGS__)
#else
#define SHUFFLE(name, ...) name##_sync(~0U, __VA_ARGS__)
#endif

namespace {

constexpr int block = 256;
constexpr int tile = 16;
constexpr int lanes = 32;

__device__ int global_rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void scale_kernel(const float4* __restrict__ in, float4* __restrict__ out) {
  const float4 x = in[global_rank()];
  out[global_rank()] = make_float4(2 * x.x + 1, 2 * x.y + 1, 2 * x.z + 1, 2 * x.w + 1);
}

void scale(int n, const float* in, float* out) {
  scale_kernel<<<n / 4 / block, block>>>(reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out));
}

__global__ void transpose_kernel(int side, const float* in, float* out) {
  __shared__ float values[tile][tile + 1];
  values[threadIdx.y][threadIdx.x] = in[(blockIdx.y * tile + threadIdx.y) * side + blockIdx.x * tile + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * tile + threadIdx.y) * side + blockIdx.y * tile + threadIdx.x] = values[threadIdx.x][threadIdx.y];
}

void transpose(int n, const float* in, float* out) {
  const int side = static_cast<int>(sqrt(static_cast<double>(n)));
  transpose_kernel<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(side, in, out);
}

__global__ void prefix_sums(const float* in, float* out) {
  float sum = in[global_rank()];
  for (unsigned int step = 1; step < lanes; step *= 2) {
    const float before = SHUFFLE(__shfl_up, sum, step);
    if (threadIdx.x % lanes >= step) sum += before;
  }
  out[global_rank()] = sum;
}

__global__ void bitonic_sort(const float* in, float* out) {
  const int lane = threadIdx.x % lanes;
  float value = in[global_rank()];
  for (int run = 2; run <= lanes; run *= 2) {
    for (int step = run / 2; step > 0; step /= 2) {
      const float other = SHUFFLE(__shfl_xor, value, step);
      value = ((lane & run) == 0) == ((lane & step) == 0) ? fminf(value, other) : fmaxf(value, other);
    }
  }
  out[global_rank()] = value;
}

__global__ void distances(const float* in, float* out) {
  const float own = in[global_rank()];
  float sum = 0;
  for (int lane = 0; lane < lanes; ++lane) sum += fabsf(own - SHUFFLE(__shfl, own, lane));
  out[global_rank()] = sum;
}

template <void kernel(const float*, float*)>
void launch(int n, const float* in, float* out) {
  kernel<<<n / block, block>>>(in, out);
}

}  // namespace

const sheaf::bench::TwinKernels sheaf_twin_kernels{scale, transpose, launch<prefix_sums>, launch<bitonic_sort>,
                                                   launch<distances>};
