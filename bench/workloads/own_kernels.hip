// Kernels as they are commonly written for a GPU, with no regard for the CPU.
#include <hip/hip_runtime.h>

#include "own_kernels.hpp"

namespace sheaf::bench {
namespace {

constexpr int block = 256;
constexpr int tile = 16;

int blocks_for(int threads, int size = block) { return (threads + size - 1) / size; }

__global__ void axpy_kernel(int n, float a, const float* x, const float* y, float* z) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) z[i] = a * x[i] + y[i];
}

void axpy(int n, float a, const float* x, const float* y, float* z) {
  axpy_kernel<<<blocks_for(n), block>>>(n, a, x, y, z);
}

void axpy_loop(int n, float a, const float* x, const float* y, float* z) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) z[i] = a * x[i] + y[i];
}

__host__ __device__ void laplacian(int n, const double* u, double* v, int i, int j, int k) {
  const int at = (k * n + j) * n + i;
  v[at] = u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n] - 6 * u[at];
}

__global__ void stencil_kernel(int n, const double* u, double* v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i > 0 && i < n - 1 && j > 0 && j < n - 1 && k > 0 && k < n - 1) laplacian(n, u, v, i, j, k);
}

void stencil(int n, const double* u, double* v) {
  stencil_kernel<<<dim3(blocks_for(n, 64), blocks_for(n, 4), n), dim3(64, 4)>>>(n, u, v);
}

void stencil_loop(int n, const double* u, double* v) {
#pragma omp parallel for
  for (int k = 1; k < n - 1; ++k) {
    for (int j = 1; j < n - 1; ++j) {
      for (int i = 1; i < n - 1; ++i) laplacian(n, u, v, i, j, k);
    }
  }
}

__host__ __device__ void fall(int columns, int levels, const double* vapour, double* rain, int column) {
  double falling = 0;
  for (int at = column; at < columns * levels; at += columns) rain[at] = falling = rain_below(falling, vapour[at]);
}

__global__ void column_kernel(int columns, int levels, const double* vapour, double* rain) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < columns) fall(columns, levels, vapour, rain, column);
}

void column_physics(int columns, int levels, const double* vapour, double* rain) {
  column_kernel<<<blocks_for(columns), block>>>(columns, levels, vapour, rain);
}

void column_loop(int columns, int levels, const double* vapour, double* rain) {
#pragma omp parallel for
  for (int column = 0; column < columns; ++column) fall(columns, levels, vapour, rain, column);
}

__global__ void transpose_kernel(int n, const float* in, float* out) {
  __shared__ float values[tile][tile + 1];
  values[threadIdx.y][threadIdx.x] = in[(blockIdx.y * tile + threadIdx.y) * n + blockIdx.x * tile + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * tile + threadIdx.y) * n + blockIdx.y * tile + threadIdx.x] = values[threadIdx.x][threadIdx.y];
}

void transpose(int n, const float* in, float* out) {
  hipLaunchKernelGGL(transpose_kernel, dim3(n / tile, n / tile), dim3(tile, tile), 0, nullptr, n, in, out);
}

__global__ void reduce_kernel(const float* in, float* out) {
  __shared__ float sums[block];
  const unsigned own = threadIdx.x;
  sums[own] = in[blockIdx.x * block + own];
  __syncthreads();
  for (unsigned half = block / 2; half > 0; half /= 2) {
    if (own < half) sums[own] += sums[own + half];
    __syncthreads();
  }
  if (own == 0) out[blockIdx.x] = sums[0];
}

void reduce(int sums, const float* in, float* out) {
  hipLaunchKernelGGL(reduce_kernel, sums, block, 0, nullptr, in, out);
}

constexpr OwnKernels all{{axpy, axpy_loop}, {stencil, stencil_loop}, {column_physics, column_loop}, transpose, reduce};

}  // namespace
}  // namespace sheaf::bench

const sheaf::bench::OwnKernels sheaf_own_kernels = sheaf::bench::all;
