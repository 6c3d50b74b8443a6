// A thread is a lane, or computes Philox's blocks, or walks through Sobol's points in strides. Neighbouring threads
// store neighbouring values.
#include "cuda/device/launch.cuh"
#include "cuda/random/kernels.hpp"
#include "kernels/sobol.hpp"

namespace sheaf::cuda {
namespace {

constexpr int block_threads = 256;
constexpr int blocks_per_thread = 4;  ///< Philox's. Its round keys are computed once for them.
constexpr int points_per_thread = 32;

/// Values that one instruction stores.
template <class T, int Count>
struct alignas(Count * sizeof(T)) Pack {
  T values[Count];

  __device__ void store_whole(T* out, Index index) const { reinterpret_cast<Pack*>(out)[index] = *this; }

  __device__ void store_up_to(T* out, Index index, Index count) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (index * Count + i < count) out[index * Count + i] = values[i];
    }
  }
};

template <class Lane>
__global__ void seed_kernel(const SeedLanes problem) {
  kernels::seed_lanes<Lane>(problem, thread_index(), thread_index() + 1);
}

template <class Lane, class Distribution>
__global__ void __launch_bounds__(block_threads) lanes_kernel(const Draws<Distribution> problem) {
  using Words = typename Lane::Words;
  const Index whole = problem.count / Distribution::values;
  Index draw = thread_index();
  if (draw * Distribution::values >= problem.count) return;
  const Index index = (problem.source.phase + draw) % RandomLanes::count;
  Lane lane = kernels::load_lane<Lane>(problem.source.lanes, index);
  const auto next = [&] {
    std::uint32_t words[kernels::words_per_draw<Words, Distribution>];
    rng::draw(lane, words);
    Pack<typename Distribution::Value, Distribution::values> pack;
    kernels::convert<Words>(problem.distribution, words, pack.values);
    return pack;
  };
  for (; draw < whole; draw += RandomLanes::count) next().store_whole(problem.out, draw);
  if (draw * Distribution::values < problem.count) next().store_up_to(problem.out, draw, problem.count);
  kernels::store_lane(lane, problem.source.lanes, index);
}

/// In every distribution, a block of words gives 16 bytes.
template <class Distribution>
inline constexpr int values_per_block = 16 / sizeof(typename Distribution::Value);

template <class Distribution>
__device__ auto values_of(const Distribution& distribution, const rng::PhiloxBlock& block) {
  Pack<typename Distribution::Value, values_per_block<Distribution>> pack;
#pragma unroll
  for (int draw = 0; draw < 4 / Distribution::words; ++draw) {
    kernels::convert<rng::WholeWords>(distribution, block.words + draw * Distribution::words,
                                      pack.values + draw * Distribution::values);
  }
  return pack;
}

template <class Distribution>
__global__ void __launch_bounds__(block_threads) philox_kernel(const Draws<Distribution> problem) {
  const auto block_at = [&](Index index) {
    return rng::philox(problem.source.seed, problem.source.counter + index, 0);
  };
  const auto phase = static_cast<unsigned>(problem.source.phase);
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(problem.out) % 16 == 0;
  const Index whole = is_aligned ? problem.count / values_per_block<Distribution> : 0;
  const Index first = Index{blockIdx.x} * (block_threads * blocks_per_thread) + threadIdx.x;
  const Index end = first + block_threads * blocks_per_thread;
  if (phase == 0 && end <= whole) {
#pragma unroll
    for (int turn = 0; turn < blocks_per_thread; ++turn) {
      const Index index = first + turn * block_threads;
      values_of(problem.distribution, block_at(index)).store_whole(problem.out, index);
    }
    return;
  }
#pragma unroll 1
  for (Index index = first; index < end; index += block_threads) {
    const rng::PhiloxBlock block = block_at(index);
    const auto pack =
        values_of(problem.distribution, phase == 0 ? block : rng::straddling(block, block_at(index + 1), phase));
    if (index < whole) {
      pack.store_whole(problem.out, index);
    } else {
      pack.store_up_to(problem.out, index, problem.count);
    }
  }
}

template <class Distribution>
__global__ void __launch_bounds__(block_threads)
    sobol_kernel(const Draws<Distribution> problem, Index points, Index parts) {
  constexpr Index part_size = block_threads * points_per_thread;
  const auto [dimension, part] = divide(blockIdx.x, parts);
  const Index first = part * part_size + threadIdx.x;
  kernels::SobolWalk walk(problem.source, dimension, first);
  for (Index point = first; point < smaller(points, first + part_size); point += block_threads) {
    problem.out[dimension * points + point] = walk.value(problem.distribution);
    walk.advance(block_threads);
  }
}

}  // namespace

void run(const SeedLanes& problem, Stream stream) {
  kernels::with_lane_engine(problem.engine, [&](auto lane) {
    launch(seed_kernel<decltype(lane)>, {RandomLanes::count / block_threads, block_threads, stream}, problem);
  });
}

template <class Distribution>
void run(const Draws<Distribution>& problem, Stream stream) {
  const auto shape = [&](Index threads) { return Launch{ceil_div(threads, block_threads), block_threads, stream}; };
  if (is_sobol(problem.source.engine)) {
    const Index points = problem.count / problem.source.dimensions;
    const Index parts = ceil_div(points, block_threads * points_per_thread);
    launch(sobol_kernel<Distribution>, {parts * problem.source.dimensions, block_threads, stream}, problem, points,
           parts);
  } else if constexpr (!std::is_same_v<Distribution, RandomBits<unsigned long long>>) {
    if (problem.source.engine == Engine::philox) {
      const Index threads = ceil_div(problem.count, values_per_block<Distribution> * blocks_per_thread);
      return launch(philox_kernel<Distribution>, shape(threads), problem);
    }
    const Index draws = ceil_div(problem.count, Distribution::values);
    kernels::with_lane_engine(problem.source.engine, [&](auto lane) {
      launch(lanes_kernel<decltype(lane), Distribution>, shape(smaller(draws, RandomLanes::count)), problem);
    });
  }
}

#define SHEAF_INSTANTIATE(Distribution) template void run(const Draws<Distribution>&, Stream);
SHEAF_EACH_DISTRIBUTION(SHEAF_INSTANTIATE)

}  // namespace sheaf::cuda
