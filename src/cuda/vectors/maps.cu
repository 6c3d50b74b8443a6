// Runs the maps of level 1. The batch is one row of elements, so that no lane idles whatever the members' length.
#include "cuda/kernels.hpp"
#include "cuda/launch.cuh"
#include "kernels/maps.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 256;

/// Elements of a thread: enough to have 32 bytes of loads in flight.
template <class T, class Map>
constexpr int in_flight = std::clamp<int>(32 / sizeof(T) /
                                              (kernels::Mapping<Map>::reads_x + kernels::Mapping<Map>::reads_y),
                                          2, 8);

/// `reciprocal` is 2^32 / n rounded up, which divides exactly within a block's share of short members.
template <class T, class Map>
__global__ void __launch_bounds__(threads)
    map_elements(const __grid_constant__ Pairwise<T, Map> problem, std::uint64_t reciprocal) {
  using M = kernels::Mapping<Map>;
  constexpr int size = in_flight<T, Map>;
  constexpr int share = threads * size;
  const auto [first_member, first] = divide(Index{blockIdx.x} * share, problem.n);
  const bool is_long = problem.n >= share;

  int further[size];  // Members beyond the block's first.
  T* x[size] = {};
  T* y[size] = {};
  T firsts[size] = {};
  T seconds[size] = {};
#pragma unroll
  for (int j = 0; j < size; ++j) {
    Index i = first + threadIdx.x + j * threads;
    further[j] = is_long ? i >= problem.n : static_cast<int>(static_cast<unsigned>(i) * reciprocal >> 32);
    i -= further[j] * problem.n;
    const Index member = first_member + further[j];
    if (member >= problem.count) continue;
    y[j] = &problem.y(member, i);
    if constexpr (M::reads_x) x[j] = &problem.x(member, i);
  }
#pragma unroll
  for (int j = 0; j < size; ++j) {
    if (M::reads_x && y[j] != nullptr) firsts[j] = *x[j];
    if (M::reads_y && y[j] != nullptr) seconds[j] = *y[j];
  }
#pragma unroll
  for (int j = 0; j < size; ++j) {
    if (y[j] == nullptr) continue;
    const M mapping(problem.map, first_member + further[j]);
    if (mapping.is_idle) continue;
    auto from_x = static_cast<Wide<T>>(firsts[j]);
    auto from_y = static_cast<Wide<T>>(seconds[j]);
    mapping(from_x, from_y);
    *y[j] = static_cast<T>(from_y);
    if constexpr (M::writes_x) *x[j] = static_cast<T>(from_x);
  }
}

template <class T, class Map>
__global__ void map_in_order(const __grid_constant__ Pairwise<T, Map> problem) {
  if (thread_index() < problem.count) kernels::map_range(problem, thread_index(), 0, problem.n);
}

}  // namespace

template <class T, class Map>
void run(const Pairwise<T, Map>& problem, Stream stream) {
  if (kernels::must_go_in_order(problem)) {
    return launch(map_in_order<T, Map>, {ceil_div(problem.count, threads), threads, stream}, problem);
  }
  launch(map_elements<T, Map>, {ceil_div(problem.n * problem.count, threads * in_flight<T, Map>), threads, stream},
         problem, static_cast<std::uint64_t>(ceil_div(Index{1} << 32, problem.n)));
}

#define INSTANTIATE(T, Map) template void run(const Pairwise<T, Map>&, Stream);
SHEAF_FOR_ALL_MAPS(INSTANTIATE)

}  // namespace sheaf::cuda
