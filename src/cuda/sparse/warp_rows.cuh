// Rows of a sparse product that one warp computes.
#pragma once

#include "cuda/sparse/bins.cuh"
#include "cuda/sparse/column_table.cuh"
#include "cuda/sparse/terms.cuh"

namespace sheaf::cuda {

inline constexpr int row_warps = 4;  ///< In a block.

template <class Work>
__device__ void for_rows_by_warp(RowList list, Work work) {
  [[maybe_unused]] const Sibling sibling;
  const int size = *list.size;
  for (Index i = thread_index() / warp_size; i < size; i += gridDim.x * row_warps) work(list.rows[i]);
}

__device__ inline void add_to_total(Index* total, Index count) {
  if (count != 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(count));
}

/// With no `Slots`, for rows of at most 32 entries in A and 32 products. Otherwise for rows of fewer products than
/// slots, whose number binning has left in place of the count.
template <int Slots>
__global__ void __launch_bounds__(row_warps* warp_size) count_by_warps(CountProduct problem, RowList list) {
  extern __shared__ int4 shared_memory[];
  const Columns terms{problem.a, problem.b};
  const Indices counts = problem.row_starts.counts();
  Index total = 0;
  for_rows_by_warp(list, [&](int row) {
    int count = 0;
    if constexpr (Slots == 0) {
      for_terms_by_warp<1>(terms, row, [&](auto term) { count = Peers(term.column).is_leader(); });
    } else {
      ColumnTable table(reinterpret_cast<int*>(shared_memory) + warp_index() * Slots,
                        min(Slots, next_power_of_two(3 * static_cast<int>(counts[row]) + warp_size)));
      for_terms_by_warp<4>(terms, row,
                           [&](auto term) { count += term.column >= 0 && table.insert(term.column).is_new; });
    }
    count = __reduce_add_sync(whole_warp, count);
    if (lane_index() == 0) counts.set(row, count);
    total += count;
  });
  if (lane_index() == 0) add_to_total(problem.total, total);
}

template <class T>
__global__ void __launch_bounds__(row_warps* warp_size) fill_in_registers(FillProduct<T> problem, RowList list) {
  for_rows_by_warp(list, [&](int row) {
    const Index start = problem.row_starts[row];
    const auto size = static_cast<int>(problem.row_starts[row + 1] - start);
    for_terms_by_warp<1>(Products<T>(problem), row, [&](auto term) {
      const Peers peers(term.column);
      const T sum = peers.sum(term.value);
      const int key = peers.is_leader() ? term.column : INT_MAX;
      int rank = 0;
#pragma unroll
      for (int lane = 0; lane < warp_size; ++lane) rank += from_lane(key, lane) < key;
      if (peers.is_leader() && rank < size) {
        problem.column_indices.set(start + rank, term.column);
        problem.values[start + rank] = sum;
      }
    });
  });
}

/// A warp's shared memory for a row of at most `Entries` entries.
template <class T, int Slots, int Entries>
struct RowTable {
  static constexpr int slots = Slots;
  static constexpr int entries = Entries;
  static constexpr int sorted_per_lane = Entries <= 128 ? 4 : 16;

  T sums[Slots];
  int keys[Slots];
  int columns[Entries];
};

template <class T, class Table>
__global__ void __launch_bounds__(row_warps* warp_size) fill_by_table(FillProduct<T> problem, RowList list) {
  extern __shared__ int4 shared_memory[];
  Table& mine = reinterpret_cast<Table*>(shared_memory)[warp_index()];
  for_rows_by_warp(list, [&](int row) {
    const Index start = problem.row_starts[row];
    const auto size = static_cast<int>(problem.row_starts[row + 1] - start);
    const int slots = min(Table::slots, next_power_of_two(3 * size + warp_size));
    ColumnTable table(mine.keys, slots);
    for (int slot = lane_index(); slot < slots; slot += warp_size) mine.sums[slot] = T{};

    for_terms_by_warp<4>(Products<T>(problem), row, [&](auto term) {
      add_by_runs(term, mine.sums[term.column >= 0 ? table.insert(term.column).slot : 0]);
    });
    __syncwarp();

    const int found = table.list(mine.columns, size);
    sort_by_warp<Table::sorted_per_lane>(mine.columns, found);
    for (int i = lane_index(); i < found; i += warp_size) {
      problem.column_indices.set(start + i, mine.columns[i]);
      problem.values[start + i] = mine.sums[table.insert(mine.columns[i]).slot];
    }
  });
}

}  // namespace sheaf::cuda
