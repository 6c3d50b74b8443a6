// What the kernels for eigenvalues and for singular values share.
#pragma once

#include "cuda/lapack/groups.cuh"

namespace sheaf::cuda {

/// The largest of the threads' sizes. It uses an array with an entry for each thread.
template <class R, class Group>
__device__ R largest_of(const Group& group, R size, R* sizes) {
  const LaneGroup lanes = group.lanes();
  if constexpr (Group::is_block) {
    sizes[group.rank] = size;
    group.sync();
    for (int i = lanes.rank; i < group.size; i += warp_size) size = fmax(size, sizes[i]);
    group.sync();
  }
  return lanes.largest(size);
}

/// The place of value i in a stable sort. No value may be NaN.
template <class R>
__device__ int sorted_place(int i, int n, const R* values, bool is_rising) {
  const R own = values[i];
  int place = 0;
  for (int j = 0; j < n; ++j) {
    const R other = values[j];
    place += other == own ? j < i : (other < own) == is_rising;
  }
  return place;
}

/// A kernel's three forms: for a group of lanes, and for a block with its tile in shared or in scratch memory.
template <class T, class Problem>
using SpectrumKernel = void (*)(Problem, GroupShape, T*);

template <class T, class Problem>
void launch_spectrum(const Problem& problem, const GroupShape& shape, Stream stream,
                     SpectrumKernel<T, Problem> for_lanes, SpectrumKernel<T, Problem> in_shared,
                     SpectrumKernel<T, Problem> in_scratch) {
  const Launch grid = launch_shape(shape, problem.count, stream);
  if (shape.tile_bytes > 0) return launch(shape.is_block ? in_shared : for_lanes, grid, problem, shape, nullptr);
  const auto tiles = scratch<T>(stream, problem.count * shape.lines * shape.pitch);
  launch(in_scratch, grid, problem, shape, tiles.data());
}

}  // namespace sheaf::cuda
