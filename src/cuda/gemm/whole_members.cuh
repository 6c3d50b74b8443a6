// Members whose columns lie end to end, in shared memory. A block copies each operand there as one run, and C back in
// the same way, so that odd sizes move as cheaply as round ones.
#pragma once

#include <algorithm>

#include "cuda/gemm/run_copy.cuh"
#include "cuda/gemm/tiles.cuh"

namespace sheaf::cuda {

/// Whether each operand of a member is one run, of a modest size.
template <class T>
bool moves_whole(const Gemm<T>& p) {
  return std::max({p.m, p.n, p.k}) <= 256 && p.a.ld == stored_rows(p.op_a, p.m, p.k) &&
         p.b.ld == stored_rows(p.op_b, p.k, p.n) && p.c.ld == p.m;
}

template <class T>
Index member_bytes(const Gemm<T>& p) {
  return (p.m * p.k + p.k * p.n + p.m * p.n) * Index{sizeof(T)};
}

/// The members that a block takes. Several are one run if each starts where the one before it ends. Blocks that have
/// less than about 19 KB each leave too few bytes on their way from memory.
template <class T>
int members_in_block(const Gemm<T>& p) {
  const auto follows = [](const auto& x, Index size) { return x.batch.pointers == nullptr && x.batch.stride == size; };
  if (!follows(p.a, p.m * p.k) || !follows(p.b, p.k * p.n) || !follows(p.c, p.m * p.n)) return 1;
  constexpr Index wanted = 19 << 10;
  const Index bytes = member_bytes(p);
  return static_cast<int>(std::max<Index>(1, (wanted + bytes / 2) / bytes));
}

/// How A or B lies in shared memory.
template <class T>
struct SharedFactor {
  /// Columns of a round length put a warp's lanes on the same few banks. The gap that parts them is as long as what a
  /// fragment takes from a column in one access.
  SharedFactor(Index side, Index k, int members, bool columns_are_deep, bool wants_gaps)
      : rows(columns_are_deep ? k : side), columns(static_cast<int>(columns_are_deep ? side : k)) {
    if (wants_gaps && rows.value % 16 == 0) gap = columns_are_deep ? Fragment::depth : 32 / sizeof(T);
    room = RunCopy<T>::room_for(ld() * columns * members);
  }

  int ld() const { return rows.value + gap; }

  Divisor rows;
  int columns;  ///< Of one member.
  int gap = 0;
  int room;
};

/// What a block does.
template <class T>
struct WholePlan {
  WholePlan(const Gemm<T>& p, int tile_rows, int tile_columns, bool wants_gaps)
      : members(members_in_block(p)),
        down(ceil_div(p.m, tile_rows)),
        across(static_cast<int>(ceil_div(p.n, tile_columns))),
        tiles(down.value * across),
        a(p.m, p.k, members, p.op_a != Op::none, wants_gaps),
        b(p.n, p.k, members, p.op_b == Op::none, wants_gaps) {}

  Launch shape(const Gemm<T>& p, int threads, Stream stream) const {
    const int room = a.room + b.room + RunCopy<T>::room_for(static_cast<int>(members * p.m * p.n));
    return {ceil_div(p.count, members), threads, stream, room * sizeof(T)};
  }

  int members;   ///< The last block may have fewer.
  Divisor down;  ///< The tiles of a column.
  int across;
  Divisor tiles;  ///< Of one member.
  SharedFactor<T> a;
  SharedFactor<T> b;
};

/// A block has neighbouring members, and its `workers` take turns at their tiles. `multiply` gets a member's copy, and
/// a tile's row and column in the member's grid. Unless it `NeedsGaps`, a misaligned factor gets none.
template <bool NeedsGaps, class T, class Multiply>
__device__ void for_tiles_in_shared(const Gemm<T>& problem, const WholePlan<T>& plan, int worker, int workers,
                                    Multiply multiply) {
  extern __shared__ __align__(128) int4 shared_memory[];
  const Index start = Index{blockIdx.x} * plan.members;
  const auto members = static_cast<int>(min(Index{plan.members}, problem.count - start));
  const Tile<T> first = Tile<T>::whole(problem, start);
  const int size_c = first.output.rows * first.output.columns;
  T* const room = reinterpret_cast<T*>(shared_memory);
  const RunCopy a(first.a, members * first.output.rows * first.k, room);
  const RunCopy b(first.b, members * first.k * first.output.columns, room + plan.a.room);
  const RunCopy c(first.output.c, members * size_c, room + plan.a.room + plan.b.room);
  const Courier courier;
  const int lda = a.template fetch_apart<NeedsGaps>(courier, plan.a.rows, plan.a.gap);
  const int ldb = b.template fetch_apart<NeedsGaps>(courier, plan.b.rows, plan.b.gap);
  if (first.output.beta != 0) c.fetch(courier);
  courier.await();

#pragma unroll 1
  for (int turn = worker; turn < members * plan.tiles.value; turn += workers) {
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
    multiply(member, tile - across * plan.down.value, across);
  }
  c.write_back(courier);
}

}  // namespace sheaf::cuda
