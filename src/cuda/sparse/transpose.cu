// Transposes a pattern with CUB's stable sort of the entries by column.
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/sparse/kernels.hpp"

namespace sheaf::cuda {
namespace {

constexpr int threads = 256;

__global__ void number_entries(int* numbers, Index entries) {
  if (thread_index() < entries) numbers[thread_index()] = static_cast<int>(thread_index());
}

/// How many of the sorted `values` are below `limit`.
__device__ int count_below(const int* values, Index size, Index limit) {
  Index low = 0;
  for (Index high = size; low < high;) {
    const Index middle = (low + high) / 2;
    if (values[middle] < limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return static_cast<int>(low);
}

__global__ void describe_transpose(TransposePattern problem, const int* sorted_columns) {
  const CsrPattern& source = problem.source;
  const Index i = thread_index();
  if (i <= source.columns) problem.row_starts[i] = count_below(sorted_columns, source.entries, i + source.base);
  if (i < source.entries) {
    problem.column_indices[i] =
        count_below(source.row_starts + 1, source.rows, Index{problem.origins[i]} + source.base + 1);
  }
}

}  // namespace

void run(const TransposePattern& problem, Stream stream) {
  const CsrPattern& source = problem.source;
  int* numbers = problem.column_indices;  // Not needed until after the sort.
  launch(number_entries, {ceil_div(source.entries, threads), threads, stream}, numbers, source.entries);

  const auto sorted = scratch<int>(stream, source.entries);
  const auto bits = static_cast<int>(std::bit_width(static_cast<unsigned>(source.columns)));
  std::size_t bytes = 0;
  const auto sort = [&](void* storage) {
    check(cub::DeviceRadixSort::SortPairs(storage, bytes, source.column_indices, sorted.data(), numbers,
                                          problem.origins, static_cast<int>(source.entries), 0, bits, native(stream)));
  };
  sort(nullptr);
  sort(scratch<std::byte>(stream, static_cast<Index>(bytes)).data());

  const Index size = std::max(source.columns + 1, source.entries);
  launch(describe_transpose, {ceil_div(size, threads), threads, stream}, problem, sorted.data());
}

}  // namespace sheaf::cuda
