// Rows of a sparse product that one warp computes.
#pragma once

#include "cuda/sparse/bins.cuh"
#include "cuda/sparse/terms.cuh"

namespace sheaf::cuda {

inline constexpr int row_warps = 4;  ///< In a block.

template <class Work>
__device__ void for_rows_by_warp(RowList list, Work work) {
  const int size = *list.size;
  for (Index i = thread_index() / warp_size; i < size; i += gridDim.x * row_warps) work(list.rows[i]);
}

__device__ inline int next_power_of_two(int value) { return value <= 1 ? 1 : 1 << (32 - __clz(value - 1)); }

/// An open-addressed set of columns in shared memory, which a warp fills together.
class ColumnTable {
 public:
  __device__ ColumnTable(int* keys, int slots) : keys_(keys), mask_(slots - 1) {
    shift_ = __clz(slots) + 1;
    __syncwarp();
    for (int slot = lane_index(); slot < slots; slot += warp_size) keys_[slot] = vacant;
    __syncwarp();
  }

  /// Whether the column is new. There must be a vacant slot.
  __device__ bool insert(int column, int& slot) {
    for (slot = home(column);; slot = (slot + 1) & mask_) {
      const int found = atomicCAS(&keys_[slot], vacant, column);
      if (found == vacant || found == column) return found == vacant;
    }
  }

  __device__ int find(int column) const {
    int slot = home(column);
    while (keys_[slot] != column) slot = (slot + 1) & mask_;
    return slot;
  }

 private:
  static constexpr int vacant = -1;

  __device__ int home(int column) const {
    return static_cast<int>(static_cast<unsigned>(column) * 0x9e3779b1U >> shift_);
  }

  int* keys_;
  int mask_;
  int shift_;
};

/// A bitonic sort by one warp. The array has room up to the next power of two.
__device__ inline void sort_by_warp(int* values, int size) {
  const int padded = next_power_of_two(size);
  for (int i = size + lane_index(); i < padded; i += warp_size) values[i] = INT_MAX;
  __syncwarp();
  for (int span = 2; span <= padded; span *= 2) {
    for (int gap = span / 2; gap > 0; gap /= 2) {
      for (int pair = lane_index(); pair < padded / 2; pair += warp_size) {
        const int low = 2 * pair - (pair & (gap - 1));
        const int x = values[low];
        const int y = values[low + gap];
        if ((x > y) == ((low & span) == 0)) {
          values[low] = y;
          values[low + gap] = x;
        }
      }
      __syncwarp();
    }
  }
}

__device__ inline void add_to_total(Index* total, Index count) {
  if (count != 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(count));
}

/// With no `Slots`, for rows of at most 32 entries in A and 32 products. Otherwise for rows of fewer products than
/// slots, whose number binning has left in place of the count.
template <int Slots>
__global__ void __launch_bounds__(row_warps* warp_size) count_by_warps(CountProduct problem, RowList list) {
  extern __shared__ int4 shared_memory[];
  Index total = 0;
  for_rows_by_warp(list, [&](int row) {
    int count = 0;
    if constexpr (Slots == 0) {
      for_terms_by_warp(problem.a, problem.b, row, [&](Term term) { count = Peers(term.column).is_leader(); });
    } else {
      ColumnTable table(reinterpret_cast<int*>(shared_memory) + warp_index() * Slots,
                        min(Slots, next_power_of_two(2 * problem.row_starts[row])));
      for_terms_by_warp(problem.a, problem.b, row, [&](Term term) {
        int slot = 0;
        count += term.exists() && table.insert(term.column, slot);
      });
    }
    count = __reduce_add_sync(whole_warp, count);
    if (lane_index() == 0) problem.row_starts[row] = count;
    total += count;
  });
  if (lane_index() == 0) add_to_total(problem.total, total);
}

template <class T>
__global__ void __launch_bounds__(row_warps* warp_size) fill_in_registers(FillProduct<T> problem, RowList list) {
  for_rows_by_warp(list, [&](int row) {
    const int start = problem.row_starts[row] - problem.base;
    const int size = problem.row_starts[row + 1] - problem.row_starts[row];
    for_terms_by_warp(problem.a.pattern, problem.b.pattern, row, [&](Term term) {
      const T value = term.value(problem);
      const Peers peers(term.column);
      const T sum = peers.sum(value);
      int rank = 0;
      for (unsigned leaders = __ballot_sync(whole_warp, peers.is_leader()); leaders != 0; leaders &= leaders - 1) {
        rank += from_lane(term.column, __ffs(static_cast<int>(leaders)) - 1) < term.column;
      }
      if (peers.is_leader() && rank < size) {
        problem.column_indices[start + rank] = term.column + problem.base;
        problem.values[start + rank] = sum;
      }
    });
  });
}

/// A warp's shared memory for a row of at most `Entries` entries.
template <class T, int Entries>
struct RowTable {
  T sums[2 * Entries];
  int keys[2 * Entries];
  int columns[Entries];
};

template <class T, int Entries>
__global__ void __launch_bounds__(row_warps* warp_size) fill_by_table(FillProduct<T> problem, RowList list) {
  extern __shared__ int4 shared_memory[];
  RowTable<T, Entries>& mine = reinterpret_cast<RowTable<T, Entries>*>(shared_memory)[warp_index()];
  T* const sums = mine.sums;
  int* const columns = mine.columns;
  for_rows_by_warp(list, [&](int row) {
    const int start = problem.row_starts[row] - problem.base;
    const int size = problem.row_starts[row + 1] - problem.row_starts[row];
    ColumnTable table(mine.keys, 2 * next_power_of_two(max(size, warp_size)));
    int found = 0;
    for_terms_by_warp(problem.a.pattern, problem.b.pattern, row, [&](Term term) {
      if (found > size) return;  // The row starts are not this product's, and the table could fill up.
      const T value = term.value(problem);
      const Peers peers(term.column);
      const T sum = peers.sum(value);
      bool is_new = false;
      if (peers.is_leader()) {
        int slot = 0;
        is_new = table.insert(term.column, slot);
        sums[slot] = is_new ? sum : sums[slot] + sum;
      }
      const unsigned news = __ballot_sync(whole_warp, is_new);
      const int position = found + __popc(news & ((1U << lane_index()) - 1));
      if (is_new && position < size) columns[position] = term.column;
      found += __popc(news);
      __syncwarp();
    });
    found = min(found, size);
    sort_by_warp(columns, found);
    for (int i = lane_index(); i < found; i += warp_size) {
      problem.column_indices[start + i] = columns[i] + problem.base;
      problem.values[start + i] = sums[table.find(columns[i])];
    }
  });
}

}  // namespace sheaf::cuda
