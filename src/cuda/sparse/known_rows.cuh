// Rows of a sparse product whose columns are known already. Each term only has to find its position, so there is
// nothing to hash or to sort.
#pragma once

#include "cuda/sparse/block_rows.cuh"

namespace sheaf::cuda {

/// The position of `column` among `size` sorted ones. All lanes take the same number of steps.
template <class Array>
__device__ int position_of(int column, const Array& columns, int size) {
  int position = 0;
  for (int left = size; left > 1; left -= left / 2) {
    if (columns[position + left / 2] <= column) position += left / 2;
  }
  return position;
}

/// A warp's shared memory for a row of at most `Entries` entries.
template <class T, int Entries>
struct KnownRow {
  T sums[Entries];
  int columns[Entries];
};

template <class T, int Entries>
__global__ void __launch_bounds__(row_warps* warp_size) refill_by_warps(RefillProduct<T> problem, RowList list) {
  extern __shared__ int4 shared_memory[];
  auto& mine = reinterpret_cast<KnownRow<T, Entries>*>(shared_memory)[warp_index()];
  const FillProduct<T>& product = problem.product;
  for_rows_by_warp(list, [&](int row) {
    const Index start = product.row_starts[row];
    const auto size = static_cast<int>(product.row_starts[row + 1] - start);
    for (int i = lane_index(); i < size; i += warp_size) {
      mine.columns[i] = static_cast<int>(product.column_indices[start + i]);
      mine.sums[i] = T{};
    }
    __syncwarp();
    for_terms_by_warp<Entries <= 128 ? 2 : 4>(Products<T>(product), row, [&](auto term) {
      add_by_runs(term, mine.sums[position_of(term.column, mine.columns, size)]);
    });
    __syncwarp();
    for (int i = lane_index(); i < size; i += warp_size) {
      update(product.values[start + i], scaled(problem.alpha.get(), mine.sums[i]), problem.beta.get());
    }
    __syncwarp();
  });
}

/// A bitmap of the row's columns, with the position of each word's first, answers in one step. A matrix too wide for
/// that has no `words`, and is searched. A row with too many entries for shared memory is summed in C itself.
template <class T>
__global__ void __launch_bounds__(row_threads)
    refill_by_blocks(RefillProduct<T> problem, RowList list, int* cursor, int words) {
  extern __shared__ int4 shared_memory[];
  __shared__ BlockTerms<row_threads> terms;
  __shared__ OrderedAdder adder;
  __shared__ int taken;
  [[maybe_unused]] const Sibling sibling;
  unsigned* const bitmap = reinterpret_cast<unsigned*>(shared_memory) + shared_sum_bytes / sizeof(unsigned);
  int* const ranks = reinterpret_cast<int*>(bitmap + words);
  const FillProduct<T>& product = problem.product;
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  const int thread = static_cast<int>(threadIdx.x);
  for (const int rows = *list.size; rows > 0;) {
    if (thread == 0) taken = atomicAdd(cursor, 1);
    for (int word = thread; word < words; word += row_threads) bitmap[word] = 0;
    __syncthreads();
    if (taken >= rows) return;
    const int row = list.rows[taken];
    const Index start = product.row_starts[row];
    const auto size = static_cast<int>(product.row_starts[row + 1] - start);
    const Indices columns = product.column_indices.from(start);
    T* const values = product.values + start;
    const bool fits = size <= shared_sum_bytes / int{sizeof(T)};
    T* const sums = fits ? reinterpret_cast<T*>(shared_memory) : values;
#pragma unroll 4
    for (int i = thread; i < size; i += row_threads) {
      sums[i] = beta == T{} ? T{} : beta * values[i];
      if (words == 0) continue;
      const auto column = static_cast<int>(columns[i]);
      if (i == 0 || columns[i - 1] < column / 32 * 32) ranks[column / 32] = i;
      atomicOr(&bitmap[column / 32], 1U << column % 32);
    }
    terms.for_each(Products<T>(product), row, [&](auto term) {
      const int word = term.column / 32;
      int position = -1;
      if (term.column >= 0) {
        position = words == 0 ? position_of(term.column, columns, size)
                              : ranks[word] + __popc(bitmap[word] & ((1U << term.column % 32) - 1));
      }
      adder.add(term.column, scaled(alpha, term.value), sums, position < size ? position : -1);
    });
    __syncthreads();
    for (int i = thread; fits && i < size; i += row_threads) values[i] = sums[i];
  }
}

}  // namespace sheaf::cuda
