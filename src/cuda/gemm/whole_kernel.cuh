// The kernel for batches of modest members whose columns lie end to end. A block copies each operand to shared memory
// as one run, and C back in the same way, so that odd sizes move as cheaply as round ones.
#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>

#include "cuda/gemm/run_copy.cuh"
#include "cuda/gemm/tiles.cuh"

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

/// How A or B lies in shared memory.
template <class T>
struct SharedFactor {
  /// Columns of a round length put a fragment's lanes on the same few banks. The gap that parts them is as
  /// long as what one access to shared memory takes from a column.
  SharedFactor(Index side, Index k, int members, bool columns_are_deep, bool wants_gaps)
      : rows(columns_are_deep ? k : side), columns(static_cast<int>(columns_are_deep ? side : k)) {
    if (wants_gaps && rows.value % 16 == 0) gap = columns_are_deep ? Fragment::depth : 32 / sizeof(T);
    room = RunCopy<T>::room_for((rows.value + gap) * columns * members);
  }

  Divisor rows;
  int columns;  ///< Of one member.
  int gap = 0;
  int room;
};

/// What a block does.
template <class T>
struct WholePlan {
  int members;    ///< The last block may have fewer.
  Divisor tiles;  ///< Of one member.
  Divisor down;   ///< The tiles of a column.
  SharedFactor<T> a;
  SharedFactor<T> b;
};

/// By the fragments in a tile. Left alone, the compiler takes a few more, which costs resident warps. With fewer it
/// spills.
inline constexpr int whole_registers[] = {0, 64, 64, 72, 80, 96, 0, 120};

/// A block has neighbouring members, and its warps take turns at their tiles.
template <class T, int Down>
__global__ void __maxnreg__(whole_registers[Down])
    multiply_whole(const __grid_constant__ Tiles<T> grid, const __grid_constant__ WholePlan<T> plan) {
  extern __shared__ __align__(128) int4 shared_memory[];
  const Index start = Index{blockIdx.x} * plan.members;
  const auto members = static_cast<int>(min(Index{plan.members}, grid.problem.count - start));
  const Tile<T> first = grid.whole(start);
  const int size_c = first.output.rows * first.output.columns;
  T* const room = reinterpret_cast<T*>(shared_memory);
  const RunCopy a(first.a, members * first.output.rows * first.k, room);
  const RunCopy b(first.b, members * first.k * first.output.columns, room + plan.a.room);
  const RunCopy c(first.output.c, members * size_c, room + plan.a.room + plan.b.room);
  const Courier courier;
  const int lda = a.fetch_apart(courier, plan.a.rows, plan.a.gap);
  const int ldb = b.fetch_apart(courier, plan.b.rows, plan.b.gap);
  if (first.output.beta != 0) c.fetch(courier);
  courier.await();

#pragma unroll 1
  for (int turn = warp_index(); turn < members * plan.tiles.value; turn += static_cast<int>(blockDim.x) / warp_size) {
    const int which = plan.tiles.quotient(turn);
    const int tile = turn - which * plan.tiles.value;
    const int across = plan.down.quotient(tile);
    Tile<T> member{a.data() + which * lda * plan.a.columns,
                   lda,
                   b.data() + which * ldb * plan.b.columns,
                   ldb,
                   first.k,
                   first.output};
    member.output.c = c.data() + which * size_c;
    multiply_in_shared<Down>(member, grid.problem.op_a, grid.problem.op_b,
                             (tile - across * plan.down.value) * Down * Fragment::rows, across * Fragment::columns);
  }
  c.write_back(courier);
}

/// Whether each member starts where the one before it ends, so that several are one run.
template <class T>
bool lies_end_to_end(const Gemm<T>& p) {
  const auto follows = [](const auto& x, Index size) { return x.batch.pointers == nullptr && x.batch.stride == size; };
  return follows(p.a, p.m * p.k) && follows(p.b, p.k * p.n) && follows(p.c, p.m * p.n);
}

/// Blocks that have less than about this much each leave too few bytes on their way from memory.
inline int members_for_whole(Index bytes) {
  constexpr Index wanted = 19 << 10;
  return static_cast<int>(std::max<Index>(1, (wanted + bytes / 2) / bytes));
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

/// Whether the bytes of a member hide the fixed cost of its tiles, and that of a block if it is alone there. In float,
/// the element kernel is a closer rival for a few columns, if it has room for A and B.
template <class T>
bool repays_whole(const Gemm<T>& p, Index bytes, Index tiles, int down, int members) {
  constexpr bool is_float = std::is_same_v<T, float>;
  if (members == 1) return bytes >= std::max<Index>(2300, tiles * std::max(700, (is_float ? 300 : 600) * down));
  const bool has_rival = p.n <= 3 && (p.m + p.n) * p.k < 1000;
  const int in_float = has_rival ? 680 * down : std::clamp(300 * down, 600, 1500);
  const int per_tile = is_float ? in_float : std::max(900, 400 * down);
  return bytes >= std::max<Index>(1150, tiles * per_tile);
}

/// Sizes that fill the tile kernel's tiles. Just below 64, whole columns also put a fragment's lanes on few banks.
inline bool suits_tiles(Index m, Index n, Index k) {
  return n > 48 && ((m % 64 == 0 && k % 32 == 0) || (m >= 62 && m <= 64 && k > 56 && k <= 64));
}

/// Takes the one of `Downs` that needs the fewest instructions. Declines members with gaps, those too small to repay a
/// block or too large for several to be resident, and those that suit the tile kernel better.
template <int... Downs, class T>
bool try_whole(const Gemm<T>& problem, Stream stream) {
  const auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  if (std::max({m, n, k}) > 256 || a.ld != stored_rows(op_a, m, k) || b.ld != stored_rows(op_b, k, n) || c.ld != m ||
      suits_tiles(m, n, k)) {
    return false;
  }
  struct Choice {
    int down;
    void (*kernel)(Tiles<T>, WholePlan<T>);
  };
  const Choice chosen = std::ranges::min({Choice{Downs, multiply_whole<T, Downs>}...}, {}, [rows = m](Choice each) {
    return ceil_div(rows, each.down * Fragment::rows) * (3 * each.down + 2);
  });
  const auto grid = Tiles<T>::grid(problem, chosen.down * Fragment::rows, Fragment::columns);
  const Index tiles = grid.down * grid.across;
  const Index bytes = (m * k + k * n + m * n) * Index{sizeof(T)};
  const int members = lies_end_to_end(problem) ? members_for_whole(bytes) : 1;
  if (!repays_whole(problem, bytes, tiles, chosen.down, members) || bytes > 90 << 10) return false;
  // Gaps take the copy from the engine. They pay if much is read twice, or if A's columns are deep, which is the worst
  // case for banks.
  const bool wants_gaps = std::min(m, n) > 16 || op_a != Op::none;
  const WholePlan<T> plan{members,
                          Divisor(tiles),
                          Divisor(grid.down),
                          {m, k, members, op_a != Op::none, wants_gaps},
                          {n, k, members, op_b == Op::none, wants_gaps}};
  const int room = plan.a.room + plan.b.room + RunCopy<T>::room_for(static_cast<int>(members * m * n));
  const Index blocks = ceil_div(count, members);
  const int warps = warps_for_whole(blocks, members * tiles, chosen.down, members * bytes);
  launch(chosen.kernel, {blocks, warps * warp_size, stream, room * sizeof(T)}, grid, plan);
  return true;
}

}  // namespace sheaf::cuda
