// What the threads of a block do together: barriers, shared memory, shuffles, votes and cooperative groups.
#include <hip/hip_cooperative_groups.h>

#include <thread>

#include "support.hpp"

namespace sheaf::test {
namespace {

namespace cg = cooperative_groups;

#ifdef __GFX9__
static_assert(warpSize == 64);
#else
static_assert(warpSize == 32);
#endif

__device__ int rank() { return static_cast<int>(threadIdx.x); }
__device__ int lane() { return rank() % warpSize; }

__global__ void reverse_in_odd_blocks(int* out) {
  if (blockIdx.x % 2 == 0) return;
  __shared__ int values[100];
  values[rank()] = global_rank();
  __syncthreads();
  out[global_rank()] = values[99 - rank()];
}

TEST(Barriers, InOnlySomeBlocks) {
  EXPECT_EQ(results_of(reverse_in_odd_blocks, 6, 100),
            tabulate(600, [](int i) { return i / 100 % 2 == 0 ? 0 : i / 100 * 100 + 99 - i % 100; }));
}

__global__ void leave_by_turns(int* out) {
  if (rank() < 70 || rank() >= 200) return;
  __shared__ int values[200];
  values[rank()] = rank();
  __syncthreads();
  const int partner = values[269 - rank()];
  if (rank() >= 128) return;
  __syncthreads();
  out[global_rank()] = partner;
}

TEST(Barriers, DoNotWaitForThreadsThatHaveReturned) {
  EXPECT_EQ(results_of(leave_by_turns, 3, 256),
            tabulate(768, [](int i) { return i % 256 >= 70 && i % 256 < 128 ? 269 - i % 256 : 0; }));
}

__global__ void count_at_barriers(int* out) {
  int result = __syncthreads_count(rank() % 3 == 0);
  result += 1000 * (__syncthreads_and(rank() < 100) != 0) + 2000 * (__syncthreads_and(rank() != 99) != 0);
  result += 10000 * (__syncthreads_or(rank() == 77) != 0) + 20000 * (__syncthreads_or(rank() > 100) != 0);
  out[global_rank()] = result;
}

TEST(Barriers, Count) { EXPECT_EQ(results_of(count_at_barriers, 2, 100), Ints(200, 11034)); }

__global__ void transpose_tile(int* out) {
  __shared__ struct { int values[3][5][7]; } tile;
  const auto at = [&](unsigned z, unsigned y, unsigned x) -> int& { return tile.values[z][y][x]; };
  const int own = static_cast<int>((threadIdx.z * 5 + threadIdx.y) * 7 + threadIdx.x);
  at(threadIdx.z, threadIdx.y, threadIdx.x) = own;
  __syncthreads();
  out[own] = at(2 - threadIdx.z, 4 - threadIdx.y, 6 - threadIdx.x);
}

TEST(Barriers, KeepEachThreadsIndices) {
  const Device<int> out(105);
  transpose_tile<<<1, dim3(7, 5, 3)>>>(out.data());
  EXPECT_EQ(out.read(), tabulate(105, [](int i) { return 104 - i; }));
}

__global__ void take_turns(int* __restrict__ out) {
  int* const count = out + blockIdx.x * blockDim.x;
  const int before = *count;
  __syncthreads();
  if (rank() == 70) *count = 5;
  __syncthreads();
  const int between = *count;
  __syncthreads();
  if (rank() == 0) return;
  out[global_rank()] = between - before;
}

__global__ void pass_on(int* __restrict__ out) {
  out[rank()] = 1;
  __syncthreads();
  out[(rank() + 1) % 100] += rank();
  __syncthreads();
  out[rank()] *= 2;
}

TEST(Barriers, OrderWhatARestrictedPointerReaches) {
  EXPECT_EQ(results_of(take_turns, 2, 100), Ints(200, 5));
  EXPECT_EQ(results_of(pass_on, 1, 100), tabulate(100, [](int t) { return t == 0 ? 200 : 2 * t; }));
}

__global__ void keep_private_array(int* out) {
  float own[4096];
  for (int i = 0; i < 4096; ++i) own[(i * 7 + rank()) % 4096] = static_cast<float>(rank() + i % 2);
  __syncthreads();
  float sum = 0;
  for (const float value : own) sum += value;
  out[global_rank()] = static_cast<int>(sum);
}

TEST(Barriers, KeepLargePrivateArrays) {
  EXPECT_EQ(results_of(keep_private_array, 2, 1024), tabulate(2048, [](int i) { return i % 1024 * 4096 + 2048; }));
}

template <class T>
__device__ T* dynamic_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

extern __shared__ int at_namespace_scope[];
extern __shared__ int at_namespace_scope[];

template <class T>
__global__ void reverse_beside_static_array(int* out) {
  static __shared__ T fixed[64];
  HIP_DYNAMIC_SHARED(int, same_memory)
  fixed[rank()] = static_cast<T>(rank());
  dynamic_memory<T>()[rank()] = static_cast<T>(global_rank());
  __syncthreads();
  // nvcc takes two names for two addresses, so only their contents can show that they are one.
  int word = 0;
  memcpy(&word, dynamic_memory<char>() + 4 * rank(), sizeof word);
  const bool is_one = same_memory[rank()] == word && at_namespace_scope[rank()] == word;
  const auto copied = [=] { return fixed[63 - rank()]; };
  out[global_rank()] = is_one && copied() == static_cast<T>(63 - rank()) ? dynamic_memory<T>()[63 - rank()] : -1;
}

TEST(SharedMemory, IsDynamicBesideStatic) {
  const Ints reversed = tabulate(6400, [](int i) { return i ^ 63; });
  EXPECT_EQ(results_of(reverse_beside_static_array<int>, 100, 64, 64 * sizeof(int)), reversed);
  EXPECT_EQ(results_of(reverse_beside_static_array<double>, 100, 64, 64 * sizeof(double)), reversed);
}

// With 1024 threads each, 20 blocks at once would need more stacks than the pool has.
__global__ void sum_block(int* out) {
  __shared__ int sums[1024];
  sums[rank()] = rank();
  for (int half = 512; half > 0; half /= 2) {
    __syncthreads();
    if (rank() < half) sums[rank()] += sums[rank() + half];
  }
  __syncthreads();
  out[global_rank()] = sums[0];
}

TEST(SharedMemory, IsApartForLaunchesFromManyThreads) {
  std::vector<std::thread> threads;
  for (int count = 0; count < 20; ++count) {
    threads.emplace_back([] { EXPECT_EQ(results_of(sum_block, 4, 1024), Ints(4096, 1023 * 512)); });
  }
  for (std::thread& thread : threads) thread.join();
}

__global__ void wait_for_last_thread(int* out) {
  __shared__ volatile int flag;
  __shared__ int turn;
  flag = turn = 0;
  __syncthreads();
  if (rank() == 255) flag = 1;
  while (flag == 0) {
  }
  if (lane() != 0) return;
  const int place = (255 - rank()) / warpSize;
  while (atomicCAS(&turn, place, place) != place) {
  }
  out[rank()] = atomicAdd(&turn, 1);
}

TEST(SharedMemory, CanBePolled) {
  EXPECT_EQ(results_of(wait_for_last_thread, 1, 256),
            tabulate(256, [](int t) { return t % warpSize == 0 ? (255 - t) / warpSize : 0; }));
}

template <int kind>
__global__ void shuffle(int* out) {
  const int v = rank();
  if (kind == 0) out[v] = __shfl(v, -1, 8);
  if (kind == 1) out[v] = __shfl_xor(v, 5, 8);
  if (kind == 2) out[v] = __shfl_down(v, 3, 8);
  if (kind == 3) out[v] = __shfl_up(v, 3, 8);
  if (kind == 4) out[v] = static_cast<int>(__shfl(v + 0x1p40, lane() ^ 1) - 0x1p40);
  if (kind == 5) out[v] = __shfl_xor(v, 8, 8);
}

TEST(Warps, ShuffleWithinAWidth) {
  EXPECT_EQ(results_of(shuffle<0>, 1, 128), tabulate(128, [](int t) { return t | 7; }));
  EXPECT_EQ(results_of(shuffle<1>, 1, 128), tabulate(128, [](int t) { return t ^ 5; }));
  EXPECT_EQ(results_of(shuffle<2>, 1, 128), tabulate(128, [](int t) { return t % 8 < 5 ? t + 3 : t; }));
  EXPECT_EQ(results_of(shuffle<3>, 1, 128), tabulate(128, [](int t) { return t % 8 >= 3 ? t - 3 : t; }));
  EXPECT_EQ(results_of(shuffle<4>, 1, 128), tabulate(128, [](int t) { return t ^ 1; }));
  EXPECT_EQ(results_of(shuffle<5>, 1, 128), tabulate(128, [](int t) { return t & ~8; }));
}

__device__ int warp_sum(int value) {
#pragma unroll
  for (int step = warpSize / 2; step > 0; step /= 2) value += __shfl_xor(value, step);
  return value;
}

__global__ void sum_by_warps(int* out) {
  __shared__ int sums[32];
  const int sum = warp_sum(rank());
  if (lane() == 0) sums[rank() / warpSize] = sum;
  __syncthreads();
  if (rank() < warpSize) out[global_rank()] = warp_sum(rank() < 512 / warpSize ? sums[rank()] : 0);
}

TEST(Warps, SumABlock) {
  EXPECT_EQ(results_of(sum_by_warps, 3, 512), tabulate(1536, [](int i) { return i % 512 < warpSize ? 511 * 256 : 0; }));
}

__global__ void vote(int* out) {
  int result = __popcll(__ballot(lane() % 4 == 1) & __lanemask_lt());
  result += 100 * __any(rank() == 70) + 1000 * __all(rank() < 70);
  out[rank()] = result + 10000 * __popcll(__activemask());
}

TEST(Warps, VoteAmongTheLanesThatExist) {
  EXPECT_EQ(results_of(vote, 1, 74), tabulate(74, [](int t) {
              return (t % warpSize + 2) / 4 + (t >= 64 ? 100 + 10000 * 10 : 1000 + 10000 * warpSize);
            }));
}

__global__ void shuffle_with_masks(int* out) {
  const unsigned long long low = 0xffff;
#ifdef SHEAF_TARGET_CPU  // On a GPU whose lanes keep in step, AMD's too, those of a mask must be in one branch.
  if (lane() < 8) {
    out[rank()] = __shfl_sync(low, rank(), 15);
  } else if (lane() < 16) {
    out[rank()] = __shfl_sync(low, rank(), 0) + 1;
  }
#else
  if (lane() < 16) out[rank()] = __shfl_sync(low, rank(), lane() < 8 ? 15 : 0) + lane() / 8;
#endif
  __syncwarp();
  if (lane() < 16) out[rank()] += 100 * __popcll(__match_any_sync(low, lane() / 5));
}

TEST(Warps, MeetByTheirMask) {
  EXPECT_EQ(results_of(shuffle_with_masks, 1, 32),
            tabulate(32, [](int t) { return t >= 16 ? 0 : (t < 8 ? 15 : 1) + (t < 15 ? 500 : 100); }));
}

// Each of these ends in a statement that always returns, and the compiler must still see that.
__device__ int count_lanes(int way) {
  switch (way) {
    case 0:
      if (lane() < 0) return 0;
      [[fallthrough]];
    case 1:
      return __popcll(__activemask());
    default:
      return __popcll(__ballot(1));
  }
}

__device__ int count_by_vote() {
  while (true) {
    if (__any(1)) return count_lanes(2);
  }
}

__device__ int active_lanes() {
  if (blockIdx.y != 0) {
    return 0;
  } else if (threadIdx.x < 64) {
    return count_lanes(0);
  } else {
    return count_by_vote();
  }
}

template <int kind>
__global__ void diverge(int* out) {
  int& result = out[rank()];
  if (kind == 0) {
    if (lane() < 5)
      result = 100 * active_lanes();
    else if (lane() < 12)
      result = 1000 * active_lanes();
    result += active_lanes();
  }
  for (int pass = 0; kind == 1 && pass < 3; ++pass) {
    result += active_lanes();
    if (lane() % 4 == pass) continue;
    result += 1000 * active_lanes();
  }
  if (kind == 2) {
    const auto count = [] { return __popcll(__ballot(1)); };
    for (int pass = 0; pass < lane() % 4; ++pass) result += 1000 * count();
    result += count();
  }
  if (kind == 3) {
    int left = lane() % 4;
    while (__any(left > 0))
      if (left > 0) result += active_lanes(), --left;
  }
  if (kind == 4) {
    switch (lane() % 4) {
      case 0:
        result = active_lanes();
        break;
      case 1:
        return;
      default:
        do result += active_lanes();
        while (false);
    }
    result += 1000 * active_lanes();
  }
}

TEST(Warps, MeetAgainAfterABranch) {
  constexpr int quarter = warpSize / 4;
  const auto by_lane = [](auto formula) { return tabulate(128, [=](int t) { return formula(t % warpSize); }); };
  const int in_passes[] = {0, 3 * quarter, 5 * quarter, 6 * quarter};
  EXPECT_EQ(results_of(diverge<0>, 1, 128), by_lane([](int l) {
              return warpSize + (l < 5 ? 500 : l < 12 ? 7000 : 0);
            }));
  EXPECT_EQ(results_of(diverge<1>, 1, 128),
            by_lane([](int l) { return 3 * warpSize + 3000 * quarter * (l % 4 == 3 ? 3 : 2); }));
  EXPECT_EQ(results_of(diverge<2>, 1, 128), by_lane([&](int l) { return warpSize + 1000 * in_passes[l % 4]; }));
  EXPECT_EQ(results_of(diverge<3>, 1, 128), by_lane([&](int l) { return in_passes[l % 4]; }));
  EXPECT_EQ(results_of(diverge<4>, 1, 128),
            by_lane([](int l) { return l % 4 == 1 ? 0 : quarter * (l % 4 == 0 ? 3001 : 3002); }));
}

__device__ void scan_in_step(volatile int* sums, int at) {
  for (int step = 1; step < warpSize; step *= 2) {
    if (at >= step) sums[at] += sums[at - step];
  }
}

__global__ void rely_on_lock_step(int* out) {
  __shared__ int memory[2 * warpSize];
  memory[rank()] = memory[warpSize + rank()] = 1;
  __syncthreads();
  scan_in_step(memory, rank());
  volatile int* shared = memory;
  int sum = shared[rank()];
  sum += shared[warpSize - 1 - rank()];
  shared[rank()] = sum;
  out[rank()] = shared[rank() ^ 1] + 1000 * shared[warpSize + rank()];
}

TEST(Warps, KeepInStepOnVolatileMemory) {
  EXPECT_EQ(results_of(rely_on_lock_step, 1, warpSize), Ints(warpSize, 1001 + warpSize));
}

__global__ void store_inside_a_declaration(int* out) {
  __shared__ volatile int values[warpSize];
  int own = values[rank()] = rank();
  own += values[warpSize - 1 - rank()];
  out[rank()] = own;
}

TEST(Warps, KeepInStepWhereverVolatileMemoryIsStored) {
  EXPECT_EQ(results_of(store_inside_a_declaration, 1, warpSize), Ints(warpSize, warpSize - 1));
}

#ifdef SHEAF_LOCK_STEP
__device__ void fill(int* values, int value) { *(values + rank()) = value; }

__global__ void rely_on_lock_step_unmarked(int* out) {
  __shared__ int sums[warpSize], total;
  fill(sums, 1);
  for (int step = 1; step < warpSize; step *= 2) {
    if (rank() >= step) sums[rank()] += sums[rank() - step];
  }
  if (rank() == warpSize - 1) total = sums[rank()];
  out[rank()] = 1000 * total + sums[warpSize - 1 - rank()];
}

TEST(Warps, KeepInStepEverywhereOnRequest) {
  EXPECT_EQ(results_of(rely_on_lock_step_unmarked, 1, warpSize),
            tabulate(warpSize, [](int t) { return 1001 * warpSize - t; }));
}
#endif

__global__ void exchange_across_fence(int* out) {
  __shared__ int values[128];
  values[rank()] = rank();
  if (lane() < 8) {
    __threadfence_block();
    const int other = values[rank() ^ 7];
    __threadfence_block();
    values[rank()] = other;
  }
  __threadfence_block();
  out[rank()] = values[rank() ^ (warpSize - 1)];
}

TEST(Warps, MeetAtABlocksFence) {
  EXPECT_EQ(results_of(exchange_across_fence, 1, 128), tabulate(128, [](int t) {
              const int from = t ^ (warpSize - 1);
              return from % warpSize < 8 ? from ^ 7 : from;
            }));
}

__host__ __device__ void sum_prefixes(volatile int* values, int size) {
  for (int at = 1; at < size; ++at) values[at] = values[at] + values[at - 1];
}

TEST(Warps, AreNothingToAFunctionOnTheHost) {
  Ints values(3000, 1);
  sum_prefixes(values.data(), 3000);
  EXPECT_EQ(values, tabulate(3000, [](int i) { return i + 1; }));
}

__device__ int group_sum(cg::thread_group group, int* memory, int value) {
  const auto own = static_cast<int>(group.thread_rank());
  for (auto half = static_cast<int>(group.size() / 2); half > 0; half /= 2) {
    memory[own] = value;
    group.sync();
    if (own < half) value += memory[own + half];
    group.sync();
  }
  return value;
}

__global__ void sum_by_groups(int* out) {
  __shared__ int memory[128];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  const int whole = group_sum(block, memory, 1);
  int result = block.thread_rank() == 0 ? 100000 * whole : 0;
  if (tile.meta_group_rank() % 2 == 1) {
    result += tile.shfl(group_sum(tile, memory + rank() / 16 * 16, rank()), 0);
  } else {
    result += static_cast<int>(tile.ballot(tile.thread_rank() < 3)) + 10 * tile.shfl_down(rank(), 1) * tile.all(1);
  }
  cg::sync(block);
  out[rank()] = result + group_sum(cg::tiled_partition(block, 1), memory, static_cast<int>(tile.meta_group_size()));
}

TEST(CooperativeGroups, OfABlockAndItsTiles) {
  EXPECT_EQ(results_of(sum_by_groups, 1, 128), tabulate(128, [](int t) {
              const int of_tile = t / 16 % 2 == 1 ? t / 16 * 256 + 120 : 7 + 10 * (t % 16 == 15 ? t : t + 1);
              return (t == 0 ? 12800000 : 0) + of_tile + 8;
            }));
}

}  // namespace
}  // namespace sheaf::test
