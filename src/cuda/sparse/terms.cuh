// Hands out the products of one row to the lanes of a warp or a block, evenly, however long B's rows are.
//
// Products are numbered by A's entries and then by B's, and consecutive lanes get consecutive ones. Sums follow that
// numbering and never use atomics, so their bits are the same on every run.
#pragma once

#include <cub/block/block_scan.cuh>

#include "core/problems/sparse.hpp"
#include "cuda/launch.cuh"

namespace sheaf::cuda {

/// One product: the positions of its factors, and its column, which is -1 for a lane that has none.
struct Term {
  int in_a;
  int in_b;
  int column;

  __device__ bool exists() const { return column >= 0; }

  template <class T>
  __device__ T value(const FillProduct<T>& problem) const {
    return exists() ? problem.a.values[in_a] * problem.b.values[in_b] : T{};
  }
};

/// The whole warp calls `visit(term)` together. The row has at most most_warp_products.
template <class Visit>
__device__ void for_terms_by_warp(const CsrPattern& a, const CsrPattern& b, int row, Visit visit) {
  const int lane = lane_index();
  const EntryRange entries = a.row(row);
  for (int done = 0; done < entries.size(); done += warp_size) {
    const int first = entries.begin + done;
    const EntryRange mine = lane < entries.end - first ? b.row(a.column(first + lane)) : EntryRange{};
    int end = mine.size();
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const int before = __shfl_up_sync(whole_warp, end, distance);
      if (lane >= distance) end += before;
    }
    const int total = from_lane(end, warp_size - 1);
    for (int index = lane; index - lane < total; index += warp_size) {
      int owner = 0;
#pragma unroll
      for (int step = warp_size / 2; step > 0; step /= 2) {
        if (from_lane(end, owner + step - 1) <= index) owner += step;
      }
      const int offset = from_lane(mine.end - end, owner);
      visit(index < total ? Term{first + owner, offset + index, b.column(offset + index)} : Term{0, 0, -1});
    }
  }
}

/// The same for a block of `Threads`, and a row of any size. The object lives in shared memory.
template <int Threads>
class BlockTerms {
 public:
  template <class Visit>
  __device__ void for_each(const CsrPattern& a, const CsrPattern& b, int row, Visit visit) {
    const int thread = static_cast<int>(threadIdx.x);
    const EntryRange entries = a.row(row);
    for (Index first = entries.begin; first < entries.end; first += Threads) {
      const EntryRange mine = first + thread < entries.end ? b.row(a.column(first + thread)) : EntryRange{};
      Index end = 0;
      Index total = 0;
      Scan(scan_).InclusiveSum(Index{mine.size()}, end, total);
      ends_[thread] = end;
      ends_in_b_[thread] = mine.end;
      __syncthreads();
      int owner = 0;
      for (Index index = thread; index - thread < total; index += Threads) {
        Term term{0, 0, -1};
        if (index < total) {
          if (ends_[owner] <= index) owner = owner_of(index);
          const auto in_b = static_cast<int>(ends_in_b_[owner] - (ends_[owner] - index));
          term = {static_cast<int>(first) + owner, in_b, b.column(in_b)};
        }
        visit(term);
      }
      __syncthreads();
    }
  }

 private:
  using Scan = cub::BlockScan<Index, Threads, cub::BLOCK_SCAN_WARP_SCANS>;

  __device__ int owner_of(Index index) const {
    int owner = 0;
#pragma unroll
    for (int step = Threads / 2; step > 0; step /= 2) {
      if (ends_[owner + step - 1] <= index) owner += step;
    }
    return owner;
  }

  typename Scan::TempStorage scan_;
  Index ends_[Threads];
  int ends_in_b_[Threads];
};

/// The lanes of a warp that hold the same key. A negative key means none.
class Peers {
 public:
  __device__ explicit Peers(int key) : mask_(__match_any_sync(whole_warp, key)) {
    if (key < 0) mask_ = 0;
  }

  __device__ bool is_leader() const { return __ffs(static_cast<int>(mask_)) - 1 == lane_index(); }

  /// In the leader, the sum of the peers' values, in the order of their lanes.
  template <class T>
  __device__ T sum(T value) const {
    T total = value;
    for (unsigned left = is_leader() ? mask_ & (mask_ - 1) : 0; __any_sync(whole_warp, left != 0); left &= left - 1) {
      const T next = from_lane(value, __ffs(static_cast<int>(left)) - 1);
      if (left != 0) total += next;
    }
    return total;
  }

 private:
  unsigned mask_;
};

}  // namespace sheaf::cuda
