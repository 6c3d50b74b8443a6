// The kernel for batches of modest members whose columns lie end to end. They are whole in shared memory, and warps
// multiply them with the matrix instruction.
#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "cuda/gemm/whole_members.cuh"

namespace sheaf::cuda {

inline constexpr int most_whole_warps = 8;

/// A warp computes the `Down` fragments from the given element on, of a member that is in shared memory.
template <int Down, class T>
__device__ void multiply_in_shared(const Tile<T>& member, Op op_a, Op op_b, int top, int left) {
  const Matrix<const T> a = column_major(member.a, member.lda, op_a);
  const Matrix<const T> b = column_major(member.b, member.ldb, op_b);
  const auto along_a = static_cast<int>(a.column_step);
  const auto along_b = static_cast<int>(b.row_step);
  // Rows and columns past the edge repeat the last one, and their results are dropped.
  const T* rows[Down];
  const T* columns[2];
#pragma unroll
  for (int i = 0; i < Down; ++i) rows[i] = &a(min(top + 8 * i + Fragment::g(), member.output.rows - 1), Fragment::t());
#pragma unroll
  for (int j = 0; j < 2; ++j) {
    columns[j] = &b(Fragment::t(), min(left + 8 * j + Fragment::g(), member.output.columns - 1));
  }

  Fragment fragments[1][Down];
  const auto add = [&](int done, bool is_inside) {
    double from_a[Down];
#pragma unroll
    for (int i = 0; i < Down; ++i) from_a[i] = is_inside ? rows[i][done * along_a] : 0;
    const double pair[2] = {is_inside ? columns[0][done * along_b] : 0, is_inside ? columns[1][done * along_b] : 0};
#pragma unroll
    for (int i = 0; i < Down; ++i) add_step(fragments[0][i], from_a[i], pair);
  };
  constexpr int unrolled = Down == 5 ? 1 : 2;  // There the second step's registers would cost a resident block.
  int done = 0;
#pragma unroll unrolled
  for (; done + Fragment::depth <= member.k; done += Fragment::depth) add(done, true);
  if (done < member.k) add(done, done + Fragment::t() < member.k);
  member.output.store(fragments, top, left, 0);
}

/// By the fragments in a tile. Left alone, the compiler takes a few more, which costs resident warps. With fewer it
/// spills.
inline constexpr int whole_registers[] = {0, 64, 64, 72, 80, 96, 0, 120};

template <class T, int Down>
__global__ void __maxnreg__(whole_registers[Down])
    multiply_whole(const __grid_constant__ Gemm<T> problem, const __grid_constant__ WholePlan<T> plan) {
  const int warps = static_cast<int>(blockDim.x) / warp_size;
  for_tiles_in_shared<false>(problem, plan, warp_index(), warps, [&](const Tile<T>& member, int down, int across) {
    multiply_in_shared<Down>(member, problem.op_a, problem.op_b, down * Down * Fragment::rows,
                             across * Fragment::columns);
  });
}

/// Warps hold registers, which leaves room for fewer members on their way from memory. So each should have operands in
/// proportion to its registers, as far as that shares the tiles evenly. A few blocks have the registers to themselves.
inline int warps_for_whole(Index blocks, Index tiles, int down, Index bytes) {
  if (blocks <= 4 * Gpu::current().processors) return static_cast<int>(std::min<Index>(tiles, most_whole_warps));
  const double wanted = static_cast<double>(bytes) / std::max(7 << 10, down * (2 << 10));
  const auto penalty = [&](int warps) {
    const double uneven = static_cast<double>(round_up(tiles, warps)) / static_cast<double>(tiles);
    return 3 * std::log(uneven) + std::abs(std::log(warps / wanted));
  };
  return std::ranges::min(std::views::iota(1, most_whole_warps + 1), {}, penalty);
}

/// Whether the bytes of a member hide the fixed cost of its tiles, and that of a block if it is alone there. For
/// members that share a block, the rival is the patch kernel.
template <class T>
bool repays_whole(const WholePlan<T>& plan, Index bytes, int down) {
  constexpr bool is_float = std::is_same_v<T, float>;
  const int tiles = plan.tiles.value;
  if (plan.members == 1) return bytes >= std::max(2300, tiles * std::max(700, (is_float ? 300 : 600) * down));
  return bytes >= std::max(1600, tiles * (700 + 150 * down));
}

/// Sizes that fill the tile kernel's tiles, or nearly. Just below 64, whole columns also put a fragment's lanes on few
/// banks.
template <class T>
bool suits_tiles(Index m, Index n, Index k) {
  if (n <= 48) return false;
  if (m % 64 == 0 && k % 32 == 0) return true;
  if (m > 64 || k > 64) return false;
  if (std::is_same_v<T, float> && ((m == 64 && k > 48) || (m > 60 && n > 60 && k > 56))) return true;
  const bool is_wide = n > 56;
  return (m == 64 && k > 56) || (m >= 62 && k > (is_wide ? 60 : 62)) || (m > 56 && is_wide && k == 64);
}

/// Returns the one of `Downs` that needs the fewest instructions, with its kernel.
template <class T, int... Downs>
auto cheapest_whole(Index rows) {
  return std::ranges::min({std::pair{Downs, &multiply_whole<T, Downs>}...}, {}, [&](auto each) {
    return ceil_div(rows, each.first * Fragment::rows) * (3 * each.first + 2);
  });
}

/// Declines members with gaps, those too small to repay a block or too large for several to be resident, and those
/// that suit the tile kernel better.
template <class T>
bool try_whole(const Gemm<T>& problem, Stream stream) {
  const auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  if (!moves_whole(problem) || suits_tiles<T>(m, n, k)) return false;
  const auto [down, kernel] = cheapest_whole<T, 1, 2, 3, 4, 5, 7>(m);
  // Gaps take the copy from the engine. They pay if much is read twice, or if A's columns are deep, which is the worst
  // case for banks.
  const bool wants_gaps = std::min(m, n) > 16 || op_a != Op::none;
  const WholePlan<T> plan(problem, down * Fragment::rows, Fragment::columns, wants_gaps);
  const Index bytes = member_bytes(problem);
  if (!repays_whole(plan, bytes, down) || bytes > 90 << 10) return false;
  const int warps =
      warps_for_whole(ceil_div(count, plan.members), plan.members * plan.tiles.value, down, plan.members * bytes);
  launch(kernel, plan.shape(problem, warps * warp_size, stream), problem, plan);
  return true;
}

}  // namespace sheaf::cuda
