#include "cuda/tuning/small_choice.hpp"

#include <algorithm>
#include <bit>

#include "core/problems/factors.hpp"

namespace sheaf::cuda {
namespace {

/// What a kernel may declare beside the members' memory.
constexpr Index static_shared_bytes = 128;

/// Small blocks leave little of a multiprocessor's shared memory unused. It runs 32 of these, or all its threads.
constexpr Index threads_of_lane_groups = 64;

struct Needs {
  Index threads;
  Index lines;
  Index pitch;
  Index arrays;
  bool is_block;
  Index entry_bytes = 2 * sizeof(int);
};

/// Things that lie an odd number of packs apart start in different banks.
Index odd_packs(Index bytes) { return (ceil_div(bytes, pack_bytes) | 1) * pack_bytes; }

GroupShape shape_for(const Needs& needs, Index element_bytes, const GpuLimits& gpu) {
  const Index threads = needs.is_block ? round_up(needs.threads, warp_size)
                                       : larger(std::bit_ceil(static_cast<unsigned>(needs.threads)), line_widths[0]);
  const Index members = needs.is_block ? 1 : threads_of_lane_groups / threads;
  const Index array_bytes = threads * larger(element_bytes, needs.entry_bytes);
  const auto member_bytes = [&](Index tile) { return odd_packs(needs.arrays * array_bytes + tile); };
  Index tile_bytes = needs.lines * needs.pitch * element_bytes;
  if (members * member_bytes(tile_bytes) + static_shared_bytes > gpu.shared_bytes_per_block) tile_bytes = 0;
  const auto narrow = [](Index value) { return static_cast<int>(value); };
  return {narrow(threads),
          narrow(members),
          narrow(needs.lines),
          narrow(needs.pitch),
          narrow(array_bytes),
          narrow(tile_bytes),
          narrow(member_bytes(tile_bytes)),
          needs.is_block};
}

}  // namespace

std::optional<LineChoice> choose_lines(Index lines, Index length, Index element_bytes, const GpuLimits& gpu) {
  const bool is_block = larger(lines, length) > warp_size;
  const Index least_width = is_block ? larger(length, warp_size + 1) : larger(lines, length);
  const auto width = std::ranges::lower_bound(line_widths, least_width);
  if (lines > small_block_threads || width == line_widths.end() || *width * element_bytes > most_line_bytes) return {};
  constexpr Index run_bytes = Index{packs_per_run} * pack_bytes;
  const Index margin = *width * element_bytes > run_bytes ? run_bytes - pack_bytes : 0;
  const Index pitch = odd_packs(length * element_bytes + margin) / element_bytes;
  const GroupShape shape =
      shape_for({is_block ? lines : *width, lines, pitch, factorisation_arrays, is_block}, element_bytes, gpu);
  if (shape.tile_bytes == 0) return {};
  return LineChoice{*width, shape};
}

// With an odd pitch, threads meet different banks both along a line and across the lines.

GroupShape choose_solve(Index n, Index element_bytes, const GpuLimits& gpu) {
  const bool is_block = n > warp_size;
  return shape_for({is_block ? small_block_threads : n, n, n | 1, solve_arrays, is_block}, element_bytes, gpu);
}

GroupShape choose_eigen(Index n, Index element_bytes, const GpuLimits& gpu) {
  return shape_for({n, n + 1, n | 1, eigen_arrays, n > warp_size, pack_bytes}, element_bytes, gpu);
}

GroupShape choose_svd(Index rows, Index columns, Index element_bytes, const GpuLimits& gpu) {
  // Two threads take alternate rows of each pair of columns, so here the pitch is twice an odd number.
  return shape_for({rows, columns, 2 * (ceil_div(rows, 2) | 1), svd_arrays, rows > warp_size}, element_bytes, gpu);
}

Index widest_small(const SmallQuery& query, const GpuLimits& gpu) {
  const auto takes = [&](Index columns) {
    const Index bytes = query.element_bytes;
    if (query.kernel == SmallKernel::solve) return choose_solve(columns, bytes, gpu).tile_bytes > 0;
    if (query.kernel == SmallKernel::qr) return choose_lines(columns, query.rows, bytes, gpu).has_value();
    return choose_lines(query.kernel == SmallKernel::lu ? query.rows : columns, columns, bytes, gpu).has_value();
  };
  // The kernel that all back ends share takes a panel of any height.
  Index columns = largest_small_order;
  while (columns > panel_width && !takes(columns)) columns -= 8;
  return columns;
}

}  // namespace sheaf::cuda
