// HIP's shuffles name no mask, so lanes that have gone different ways must be together again when they reach one.
#include <hip/hip_runtime.h>

constexpr int threads = 128 * 256;

__device__ __attribute__((noinline)) int collatz_steps(int n) {
  int steps = 0;
  for (; n > 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  return steps;
}

template <int kind>
__device__ __forceinline__ void diverge(int rank, int* words, double* reals) {
  const int lane = rank % warpSize;
  if (kind == 0) {
    for (int i = rank; i < threads; i += 1000 + 300 * lane) reals[rank] += sin(1e9 * words[i] * lane) / (1 + i);
  } else if (kind == 1) {
    if (lane % 3 == 0) words[rank] = collatz_steps(rank);
  } else if (kind == 2) {
    int* counter = words + rank / warpSize;
    for (int seen = 0, expected = -1; seen != expected;) expected = seen, seen = atomicCAS(counter, seen, seen + 1);
  } else if (kind == 3) {
    for (int i = 0; i < 20 * lane; ++i) static_cast<volatile int*>(words)[rank] = static_cast<volatile int*>(words)[i];
  } else if (kind == 4) {
    for (int i = 0; i < lane; ++i) {
      if (words[i + rank / 2] != 0) break;
      if (i % 3 != lane % 3) continue;
      atomicMax(reals + i, 1.0 * rank);
    }
  } else if (kind == 5) {
    if (lane < 7) atomicAdd(reals + lane, 1.0);
    if (lane % 2 == 0) __threadfence();
  } else {
    __shared__ double sums[4];
    if (threadIdx.x < 4) sums[threadIdx.x] = 0;
    __syncthreads();
    for (int i = 0; i < lane % 5; ++i) reals[rank] = atomicAdd(sums + i, 1.0);
  }
}

template <int kind>
__global__ void count_lanes(int* words, double* reals, int* wrong) {
  for (int round = 0; round < 3; ++round) {
    diverge<kind>(blockIdx.x * blockDim.x + threadIdx.x, words, reals);
    int count = 1;
    for (int step = warpSize / 2; step > 0; step /= 2) count += __shfl_xor(count, step);
    if (count != warpSize) atomicAdd(wrong, 1);
  }
}

/// Lanes that have returned, or that a branch keeps out, give zero.
__global__ void count_some_lanes(int*, double*, int* wrong) {
  const int lane = threadIdx.x % warpSize;
  int count = 1;
  if (lane >= 21) return;
  if (lane < 13) {
    for (int step = warpSize / 2; step > 0; step /= 2) count += __shfl_down(count, step);
  }
  if (__shfl(count, 0) != 13 || __shfl(count, 25) != 0) atomicAdd(wrong, 1);
}

int main() {
  int *words, *wrong;
  double* reals;
  if (hipMalloc(&words, 4 * threads) || hipMalloc(&reals, 8 * threads) || hipMallocManaged(&wrong, 4)) return 1;
  for (auto kernel : {count_lanes<0>, count_lanes<1>, count_lanes<2>, count_lanes<3>, count_lanes<4>, count_lanes<5>,
                      count_lanes<6>, count_some_lanes}) {
    *wrong = 0;
    if (hipMemset(words, 0, 4 * threads) || hipMemset(reals, 0, 8 * threads)) return 2;
    kernel<<<threads / 256, 256>>>(words, reals, wrong);
    if (hipGetLastError() || hipDeviceSynchronize()) return 3;
    printf("%d ", *wrong);
  }
}
