// Scans and sorts of indices, by CUB.
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/kernels.hpp"
#include "cuda/sparse/kernels.hpp"

namespace sheaf::cuda {
namespace {

/// CUB's routines are called twice: to learn the size of their workspace, and with it.
template <class Routine>
void call_cub(Stream stream, Routine routine) {
  std::size_t bytes = 0;
  check(routine(nullptr, bytes));
  check(routine(scratch<std::byte>(stream, static_cast<Index>(bytes)).data(), bytes));
}

/// The arithmetic is unsigned, since the total may overflow.
template <class Unsigned>
void scan(const ScanCounts& problem, Stream stream) {
  auto* counts = static_cast<Unsigned*>(problem.row_starts.data);
  call_cub(stream, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, counts, counts, ::cuda::std::plus<Unsigned>{},
                                          static_cast<Unsigned>(problem.row_starts.base), problem.rows + 1,
                                          native(stream));
  });
}

}  // namespace

void run(const ScanCounts& problem, Stream stream) {
  (problem.row_starts.wide ? scan<std::uint64_t> : scan<std::uint32_t>)(problem, stream);
}

void run(const SortByKey& problem, Stream stream) {
  const auto positions = scratch<int>(stream, problem.n);
  const auto sorted = scratch<int>(stream, problem.n);
  run(Sequence{problem.n, 1, indices(positions.data())}, stream);
  const int bits = std::min(31, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(problem.limit))));
  call_cub(stream, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, problem.keys, sorted.data(), positions.data(), problem.order,
                                           static_cast<int>(problem.n), 0, bits, native(stream));
  });
  if (problem.starts == nullptr) return;
  run(FindStarts{problem.limit, problem.n, indices(sorted.data(), problem.base), indices(problem.starts)}, stream);
}

}  // namespace sheaf::cuda
