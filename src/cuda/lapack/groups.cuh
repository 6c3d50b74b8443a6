// The threads that work on one member of a batch, and the memory that they share.
//
// The groups of a warp are *neighbours*. They keep to one path through every shuffle and barrier, so a member that is
// done, or is past the end of the batch, idles along with the others. What it computes never depends on them.
#pragma once

#include "cuda/device/copies.cuh"
#include "cuda/device/launch.cuh"
#include "cuda/lapack/arithmetic.cuh"
#include "cuda/tuning/small_choice.hpp"

namespace sheaf::cuda {

/// Adjacent lanes of a warp, whose number is a power of two.
struct LaneGroup {
  static constexpr bool is_block = false;

  __device__ explicit LaneGroup(int lanes)
      : size(lanes), rank(static_cast<int>(threadIdx.x) & (lanes - 1)), slot(static_cast<int>(threadIdx.x / lanes)) {}

  /// The group's lanes in the calling thread's warp.
  __device__ LaneGroup lanes() const { return *this; }
  __device__ bool is_in_warp_of(int /*rank*/) const { return true; }

  __device__ void sync() const { __syncwarp(); }

  /// Whether the condition holds in any thread of the group or of its neighbours. It is also a barrier.
  __device__ bool any_nearby(bool condition) const {
    sync();
    return __any_sync(whole_warp, condition);
  }

  __device__ bool any(bool condition) const { return largest(unsigned{condition}) != 0; }

  template <class T>
  __device__ T sum(T value) const {
    return sum_over_lanes(value, size);
  }

  template <class T>
  __device__ T largest(T value) const {
    if constexpr (std::is_same_v<T, unsigned>) {
      if (size == warp_size) return __reduce_max_sync(whole_warp, value);
    }
    for (int distance = size / 2; distance > 0; distance /= 2) {
      value = max(value, __shfl_xor_sync(whole_warp, value, distance));
    }
    return value;
  }

  int size;
  int rank;
  int slot;  ///< Among the block's groups.
};

struct BlockGroup {
  static constexpr bool is_block = true;
  static constexpr int slot = 0;

  __device__ explicit BlockGroup(int /*threads*/)
      : size(static_cast<int>(blockDim.x)), rank(static_cast<int>(threadIdx.x)) {}

  __device__ LaneGroup lanes() const { return LaneGroup(warp_size); }
  __device__ bool is_in_warp_of(int other) const { return other / warp_size == rank / warp_size; }
  __device__ void sync() const { __syncthreads(); }
  __device__ bool any_nearby(bool condition) const { return __syncthreads_or(condition) != 0; }
  __device__ bool any(bool condition) const { return any_nearby(condition); }

  int size;
  int rank;
};

/// Lines of elements, a pitch apart.
template <class T>
struct Tile {
  __device__ T* line(int index) const { return data + index * pitch; }
  __device__ T& operator()(int element, int index) const { return line(index)[element]; }
  __device__ Tile from(int element, int index) const { return {line(index) + element, pitch}; }

  T* data;
  int pitch;
};

/// A group's member, and its part of shared memory.
template <class T>
class Member {
 public:
  template <class Group>
  __device__ Member(const Group& group, const GroupShape& shape, Index count) : shape_(shape) {
    extern __shared__ int4 shared_memory[];
    memory_ = reinterpret_cast<char*>(shared_memory) + group.slot * shape.member_bytes;
    const Index place = Index{blockIdx.x} * (Group::is_block ? 1 : shape.members) + group.slot;
    exists = Group::is_block || place < count;
    index = exists ? place : count - 1;
  }

  __device__ Tile<T> tile() const { return {reinterpret_cast<T*>(memory_), shape_.pitch}; }
  __device__ Tile<T> tile_in(T* scratch) const { return {scratch + index * shape_.lines * shape_.pitch, shape_.pitch}; }

  /// The arrays are numbered from the end of the member's memory, which is aligned.
  template <class Entry>
  __device__ Entry* array(int number) const {
    return reinterpret_cast<Entry*>(memory_ + shape_.member_bytes - (number + 1) * shape_.array_bytes);
  }

  Index index;
  bool exists;  ///< Otherwise the index is the last member's, and nothing may be written.

 private:
  const GroupShape& shape_;
  char* memory_;
};

/// Starts to copy a matrix to a tile, with a line for each column. An element is zero unless `reads(row, column)`.
template <class T, class Group, class Reads>
__device__ void start_staging(const Group& group, Tile<T> tile, Matrix<const T> from, int rows, int columns,
                              Reads reads) {
  using R = Real<T>;
  for (int row = group.rank; row < rows; row += group.size) {
    const R* source = reinterpret_cast<const R*>(&from(row, 0));
    constexpr int parts = is_complex<T> ? 2 : 1;
    for (int column = 0; column < columns; ++column, source += parts * from.column_step) {
      for (int part = 0; part < parts; ++part) {
        copy_async<sizeof(R)>(reinterpret_cast<R*>(&tile(row, column)) + part, source + part, reads(row, column));
      }
    }
  }
}

template <class Group>
__device__ void finish_staging(const Group& group) {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  group.sync();
}

/// use(i, fetch(i)) for a range of i. A few fetches come before their uses, which the compiler cannot arrange if a use
/// writes to memory.
template <class Fetch, class Use>
__device__ __forceinline__ void pipelined(int begin, int end, int step, Fetch fetch, Use use) {
  constexpr int depth = 4;
  int i = begin;
#pragma unroll 1
  for (; i + (depth - 1) * step < end; i += depth * step) {
    decltype(fetch(i)) fetched[depth];
#pragma unroll
    for (int k = 0; k < depth; ++k) fetched[k] = fetch(i + k * step);
#pragma unroll
    for (int k = 0; k < depth; ++k) use(i + k * step, fetched[k]);
  }
#pragma unroll 1
  for (; i < end; i += step) use(i, fetch(i));
}

/// to(i, j) = element(i, j), with the threads along the columns.
template <class T, class Group, class Element>
__device__ void write_matrix(const Group& group, Matrix<T> to, int rows, int columns, Element element) {
  for (int i = group.rank; i < rows; i += group.size) {
    pipelined(
        0, columns, 1, [&](int j) { return element(i, j); }, [&](int j, T value) { to(i, j) = value; });
  }
}

inline Launch launch_shape(const GroupShape& shape, Index count, Stream stream) {
  return {ceil_div(count, shape.members), shape.block_threads(), stream,
          static_cast<std::size_t>(shape.shared_bytes())};
}

}  // namespace sheaf::cuda
