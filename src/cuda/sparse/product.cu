// The stages of a sparse product. Each bins the rows and runs one kernel for each bin. The only workspace is the
// bins' lists: five integers for each row.
#include <algorithm>

#include "cuda/sparse/kernels.hpp"
#include "cuda/sparse/known_rows.cuh"

namespace sheaf::cuda {
namespace {

// Counting knows only the products, and lets a table get three quarters full. Filling knows the entries.
constexpr int small_slots = 1024;
constexpr int large_slots = 4096;
template <class T>
using SmallTable = RowTable<T, 256, 128>;
template <class T>
using MediumTable = RowTable<T, 512, 320>;
template <class T>
using LargeTable = RowTable<T, 1024, 512>;

// Unlike the windows, the tables do not shrink, so they must fit the GPUs that allow a block the least.
constexpr std::size_t least_shared_bytes = 99 << 10;
static_assert(row_warps * std::max(sizeof(LargeTable<Complex<double>>), large_slots * sizeof(int)) <=
              least_shared_bytes);

__device__ bool fits_registers(const CsrPattern& a, Index row, Index products) {
  return products <= warp_size && a.row(row).size() <= warp_size;
}

struct BinForCounting {
  CountProduct problem;

  __device__ int operator()(Index row, Index products) const {
    if (row == 0) *problem.total = 0;
    problem.row_starts.counts().set(row, min(products, most_warp_products));
    if (products == 0) return bin_count;
    if (fits_registers(problem.a, row, products)) return in_registers;
    if (products <= small_slots * 3 / 4) return small_table;
    const bool bitmap_is_short = problem.b.columns <= 64 * products;
    return products <= large_slots * 3 / 4 && !bitmap_is_short ? large_table : in_bitmap;
  }
};

struct BinForFilling {
  CsrPattern a;
  Indices row_starts;

  __device__ int operator()(Index row, Index products) const {
    const Index entries = row_starts[row + 1] - row_starts[row];
    if (entries <= 0) return bin_count;
    if (fits_registers(a, row, products)) return in_registers;
    if (products > most_warp_products || entries > LargeTable<float>::entries) return in_bitmap;
    if (entries > MediumTable<float>::entries) return large_table;
    return entries > SmallTable<float>::entries ? medium_table : small_table;
  }
};

constexpr int small_known_row = 128;
constexpr int large_known_row = 512;

struct BinForRefilling {
  Indices row_starts;

  __device__ int operator()(Index row, Index products) const {
    const Index entries = row_starts[row + 1] - row_starts[row];
    if (entries <= 0) return bin_count;
    if (products >= most_warp_products || entries > large_known_row) return in_bitmap;
    return entries > small_known_row ? large_table : small_table;
  }
};

/// What a block may ask for at its launch, beside the static shared memory of any kernel here.
Index dynamic_shared_bytes() {
  constexpr Index static_bytes = 7 << 10;
  static_assert(sizeof(RowWindows) + sizeof(RowScan::TempStorage) + sizeof(OrderedAdder) + 1024 <= static_bytes);
  return Gpu::current().shared_bytes_per_block - static_bytes;
}

/// As many blocks as can be resident at once, unless there are too few rows for them. With very many rows it is
/// several times that, so that a block which has to wait for room does not hold up the end.
Launch resident(Index rows_at_once, int threads, std::size_t shared_bytes, Index rows, Stream stream) {
  constexpr Index reserved_bytes = 1024;  // By CUDA, for each block.
  const Index by_threads = Gpu::current().threads_per_processor / threads;
  const Index by_memory = dynamic_shared_bytes() / (static_cast<Index>(shared_bytes) + reserved_bytes);
  const Index per_processor = std::clamp<Index>(by_memory, 1, by_threads);
  return {std::min(ceil_div(rows, rows_at_once), Gpu::current().processors * per_processor * (rows > 1 << 16 ? 4 : 1)),
          threads, stream, shared_bytes};
}

/// The bins are independent, and the bitmap kernel goes first.
Launch by_warps(std::size_t bytes_per_warp, Index rows, Stream stream) {
  Launch shape = resident(row_warps, row_warps * warp_size, row_warps * bytes_per_warp, rows, stream);
  shape.is_later_sibling = true;
  return shape;
}

template <class Table, class T>
void fill_bin(const FillProduct<T>& problem, RowList list, Stream stream) {
  launch(fill_by_table<T, Table>, by_warps(sizeof(Table), problem.a.pattern.rows, stream), problem, list);
}

/// Each word of a window comes with its rank, after the sums.
int window_words(const CsrPattern& b) {
  const Index fitting = (dynamic_shared_bytes() - shared_sum_bytes) / Index{2 * sizeof(int)};
  return static_cast<int>(std::min({most_window_words, fitting, ceil_div(b.columns, 32)}));
}

}  // namespace

void run(const CountProduct& problem, Stream stream) {
  const Index rows = problem.a.rows;
  const auto storage = scratch<int>(stream, Bins::ints_for(rows));
  const Bins bins{storage.data(), rows};
  sort_into_bins(problem.a, problem.b, bins, BinForCounting{problem}, stream);

  const int words = window_words(problem.b);
  launch(count_by_blocks, resident(1, row_threads, words * sizeof(int), rows, stream), problem, bins.list(in_bitmap),
         bins.cursor(), words);
  launch(count_by_warps<large_slots>, by_warps(large_slots * sizeof(int), rows, stream), problem,
         bins.list(large_table));
  launch(count_by_warps<small_slots>, by_warps(small_slots * sizeof(int), rows, stream), problem,
         bins.list(small_table));
  launch(count_by_warps<0>, by_warps(0, rows, stream), problem, bins.list(in_registers));
  run(ScanCounts{rows, problem.row_starts}, stream);
}

template <class T>
void run(const FillProduct<T>& problem, Stream stream) {
  const Index rows = problem.a.pattern.rows;
  const auto storage = scratch<int>(stream, Bins::ints_for(rows));
  const Bins bins{storage.data(), rows};
  sort_into_bins(problem.a.pattern, problem.b.pattern, bins, BinForFilling{problem.a.pattern, problem.row_starts},
                 stream);

  const int words = window_words(problem.b.pattern);
  launch(fill_by_blocks<T>, resident(1, row_threads, shared_sum_bytes + 2 * words * sizeof(int), rows, stream), problem,
         bins.list(in_bitmap), bins.cursor(), words);
  fill_bin<LargeTable<T>>(problem, bins.list(large_table), stream);
  fill_bin<MediumTable<T>>(problem, bins.list(medium_table), stream);
  fill_bin<SmallTable<T>>(problem, bins.list(small_table), stream);
  launch(fill_in_registers<T>, by_warps(0, rows, stream), problem, bins.list(in_registers));
}

template <class T>
void run(const RefillProduct<T>& problem, Stream stream) {
  static_assert(Bins::ints_for(0) <= refill_workspace(0) && Bins::ints_for(1000) <= refill_workspace(1000));
  if (problem.terms.entries > 0) return sum_terms(problem, stream);
  const FillProduct<T>& product = problem.product;
  const Index rows = product.a.pattern.rows;
  const Bins bins{problem.workspace, rows};
  sort_into_bins(product.a.pattern, product.b.pattern, bins, BinForRefilling{product.row_starts}, stream);

  const int window = window_words(product.b.pattern);
  const int words = product.b.pattern.columns <= 32 * window ? window : 0;
  launch(refill_by_blocks<T>, resident(1, row_threads, shared_sum_bytes + 2 * words * sizeof(int), rows, stream),
         problem, bins.list(in_bitmap), bins.cursor(), words);
  launch(refill_by_warps<T, large_known_row>, by_warps(sizeof(KnownRow<T, large_known_row>), rows, stream), problem,
         bins.list(large_table));
  launch(refill_by_warps<T, small_known_row>, by_warps(sizeof(KnownRow<T, small_known_row>), rows, stream), problem,
         bins.list(small_table));
}

SHEAF_SPARSE_RUNS(FillProduct);
SHEAF_SPARSE_RUNS(RefillProduct);

}  // namespace sheaf::cuda
