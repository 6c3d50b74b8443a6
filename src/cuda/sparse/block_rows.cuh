// Long rows of a sparse product, a block to each. A bitmap of the row's columns gives their number and their order at
// once. A matrix wider than the bitmap is done in windows, which skip its empty stretches.
#pragma once

#include "cuda/sparse/warp_rows.cuh"

namespace sheaf::cuda {

inline constexpr int row_threads = 256;
inline constexpr Index most_window_words = 8192;
inline constexpr int shared_sum_bytes = 32 << 10;  ///< A window with more entries is summed in C itself.

/// The state that a block shares while it works through its rows.
class RowWindows {
 public:
  /// Calls `finish(row)` after each row, and before that `use(row, low, found)` for each of its windows, whose bitmap
  /// starts at column `low`. This thread was the one to set `found` of its bits.
  template <class Use, class Finish>
  __device__ void for_each(const Columns& columns, RowList list, int* cursor, unsigned* bitmap, int words, Use use,
                           Finish finish) {
    [[maybe_unused]] const Sibling sibling;
    const int size = *list.size;
    while (true) {
      if (threadIdx.x == 0) taken_ = size == 0 ? 0 : atomicAdd(cursor, 1);
      __syncthreads();
      if (taken_ >= size) return;
      const int row = list.rows[taken_];
      for (int low = 0; low != INT_MAX;) {
        for (int word = static_cast<int>(threadIdx.x); word < words; word += row_threads) bitmap[word] = 0;
        if (threadIdx.x == 0) next_low_ = INT_MAX;
        __syncthreads();
        int found = 0;
        int beyond = INT_MAX;
        terms.for_each(columns, row, [&](auto term) {
          if (term.column < low) return;
          const int offset = term.column - low;
          const unsigned bit = 1U << offset % 32;
          if (offset / 32 >= words) {
            beyond = min(beyond, term.column);
          } else {
            found += (atomicOr(&bitmap[offset / 32], bit) & bit) == 0;
          }
        });
        if (beyond != INT_MAX) atomicMin(&next_low_, beyond);
        __syncthreads();
        const int next = next_low_;
        use(row, low, found);
        __syncthreads();
        low = next;
      }
      finish(row);
    }
  }

  BlockTerms<row_threads> terms;

 private:
  int taken_;
  int next_low_;
};

/// Adds one term from each thread of a block, in the order of the threads. The object lives in shared memory.
class OrderedAdder {
 public:
  /// A negative `index` means that the term is not wanted.
  template <class T>
  __device__ void add(int column, T value, T* sums, int index) {
    const int lane = lane_index();
    const int warp = warp_index();
    const Runs runs(column);
    if (lane == 0) edges_[warp].first = column, edges_[warp].inner_starts = runs.last();
    if (lane == warp_size - 1) edges_[warp].last = column;
    __syncthreads();
    // Lane w looks at warp w, whose first term may start a run too.
    const bool at_edge =
        lane > 0 && lane < warps && edges_[lane].first >= 0 && edges_[lane - 1].last >= edges_[lane].first;
    const int inner = lane < warps ? edges_[lane].inner_starts : 0;
    int last_turn = __reduce_add_sync(whole_warp, inner + at_edge);
    int turn = runs.mine() + __reduce_add_sync(whole_warp, (lane < warp ? inner : 0) + (lane <= warp && at_edge));

    if (last_turn >= most_runs) {
      // B's rows are short or unsorted: each warp adds up its own collisions, and the warps take turns.
      const Peers peers(index);
      value = peers.sum(value);
      last_turn = warps - 1;
      turn = peers.is_leader() ? warp : -1;
    }
    for (int now = 0; now <= last_turn; ++now) {
      if (now == turn && index >= 0) sums[index] += value;
      __syncthreads();
    }
  }

 private:
  static constexpr int warps = row_threads / warp_size;
  static constexpr int most_runs = 12;

  struct Edges {
    int first;
    int last;
    int inner_starts;
  };

  Edges edges_[warps];
};

using RowScan = cub::BlockScan<int, row_threads, cub::BLOCK_SCAN_WARP_SCANS>;

static __global__ void __launch_bounds__(row_threads)
    count_by_blocks(CountProduct problem, RowList list, int* cursor, int words) {
  extern __shared__ int4 shared_memory[];
  __shared__ RowWindows windows;
  __shared__ RowScan::TempStorage scan;
  int mine = 0;
  Index total = 0;
  windows.for_each(
      {problem.a, problem.b}, list, cursor, reinterpret_cast<unsigned*>(shared_memory), words,
      [&](int /*row*/, int /*low*/, int found) { mine += found; },
      [&](int row) {
        int count = 0;
        RowScan(scan).InclusiveSum(mine, mine, count);
        if (threadIdx.x == 0) problem.row_starts.counts().set(row, count);
        total += count;
        mine = 0;
      });
  if (threadIdx.x == 0) add_to_total(problem.total, total);
}

template <class T>
__global__ void __launch_bounds__(row_threads)
    fill_by_blocks(FillProduct<T> problem, RowList list, int* cursor, int words) {
  extern __shared__ int4 shared_memory[];
  __shared__ RowWindows windows;
  __shared__ RowScan::TempStorage scan;
  __shared__ OrderedAdder adder;
  T* const shared_sums = reinterpret_cast<T*>(shared_memory);
  unsigned* const bitmap = reinterpret_cast<unsigned*>(shared_memory) + shared_sum_bytes / sizeof(unsigned);
  int* const ranks = reinterpret_cast<int*>(bitmap + words);  // How many bits come before each word.
  const int thread = static_cast<int>(threadIdx.x);
  const Products<T> products(problem);
  int written = 0;

  const auto rank_words = [&] {
    const int each = (words + row_threads - 1) / row_threads | 1;  // Odd, to spread the threads over the banks.
    const int last = min(words, (thread + 1) * each);
    int rank = 0;
    for (int word = thread * each; word < last; ++word) rank += __popc(bitmap[word]);
    int size = 0;
    RowScan(scan).ExclusiveSum(rank, rank, size);
    for (int word = thread * each; word < last; ++word) {
      ranks[word] = rank;
      rank += __popc(bitmap[word]);
    }
    __syncthreads();
    return size;
  };

  const auto fill_window = [&](int row, int low, int /*found*/) {
    const int size = rank_words();
    const Index start = problem.row_starts[row] + written;
    if (size == 0 || size > problem.row_starts[row + 1] - start) return;
    const Indices columns = problem.column_indices.from(start);
    written += size;
    T* const values = problem.values + start;
    T* const sums = size <= shared_sum_bytes / int{sizeof(T)} ? shared_sums : values;
    for (int i = thread; i < size; i += row_threads) sums[i] = T{};
    windows.terms.for_each(products, row, [&](auto term) {
      const int offset = term.column - low;
      const bool inside = term.column >= low && offset / 32 < words;
      const int rank = inside ? ranks[offset / 32] + __popc(bitmap[offset / 32] & ((1U << offset % 32) - 1)) : -1;
      if (inside) columns.set(rank, term.column);
      adder.add(term.column, term.value, sums, rank);
    });
    if (sums != values) {
      for (int i = thread; i < size; i += row_threads) values[i] = sums[i];
    }
  };
  windows.for_each(products, list, cursor, bitmap, words, fill_window, [&](int /*row*/) { written = 0; });
}

}  // namespace sheaf::cuda
