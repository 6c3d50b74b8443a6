// The two stages of a sparse product. Each bins the rows and runs one kernel for each bin. The only workspace is the
// bins' lists: five integers for each row.
#include <algorithm>
#include <cub/device/device_scan.cuh>

#include "cuda/sparse/block_rows.cuh"
#include "cuda/sparse/kernels.hpp"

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

__device__ bool fits_registers(const CsrPattern& a, Index row, Index products) {
  return products <= warp_size && a.row(row).size() <= warp_size;
}

struct BinForCounting {
  CountProduct problem;

  __device__ int operator()(Index row, Index products) const {
    if (row == 0) *problem.total = 0;
    problem.row_starts[row] = static_cast<int>(min(products, most_warp_products));
    if (products == 0) return bin_count;
    if (fits_registers(problem.a, row, products)) return in_registers;
    if (products <= small_slots * 3 / 4) return small_table;
    const bool bitmap_is_short = problem.b.columns <= 64 * products;
    return products <= large_slots * 3 / 4 && !bitmap_is_short ? large_table : in_bitmap;
  }
};

struct BinForFilling {
  CsrPattern a;
  const int* row_starts;

  __device__ int operator()(Index row, Index products) const {
    const int entries = row_starts[row + 1] - row_starts[row];
    if (entries <= 0) return bin_count;
    if (fits_registers(a, row, products)) return in_registers;
    if (products > most_warp_products || entries > LargeTable<float>::entries) return in_bitmap;
    if (entries > MediumTable<float>::entries) return large_table;
    return entries > SmallTable<float>::entries ? medium_table : small_table;
  }
};

/// As many blocks as can be resident at once, unless there are too few rows for them. With very many rows it is
/// several times that, so that a block which has to wait for room does not hold up the end.
Launch resident(Index rows_at_once, int threads, std::size_t shared_bytes, Index rows, Stream stream) {
  constexpr Index shared_per_processor = 220 << 10;
  const Index per_processor = std::min<Index>(2048 / threads, shared_per_processor / (shared_bytes + 1024));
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

int window_words(const CsrPattern& b) { return static_cast<int>(std::min(most_window_words, ceil_div(b.columns, 32))); }

/// Turns counts into row starts. The arithmetic is unsigned, since the total may overflow.
void scan_counts(const CountProduct& problem, Stream stream) {
  auto* counts = reinterpret_cast<unsigned*>(problem.row_starts);
  std::size_t bytes = 0;
  const auto scan = [&](void* storage) {
    check(cub::DeviceScan::ExclusiveScan(storage, bytes, counts, counts, ::cuda::std::plus<unsigned>{},
                                         static_cast<unsigned>(problem.base), problem.a.rows + 1, native(stream)));
  };
  scan(nullptr);
  scan(scratch<std::byte>(stream, static_cast<Index>(bytes)).data());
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
  scan_counts(problem, stream);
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

template void run(const FillProduct<float>&, Stream);
template void run(const FillProduct<double>&, Stream);
template void run(const FillProduct<Complex<float>>&, Stream);
template void run(const FillProduct<Complex<double>>&, Stream);

}  // namespace sheaf::cuda
