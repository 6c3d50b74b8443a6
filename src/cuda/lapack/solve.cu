// Solves and inverses from LU or Cholesky factors. The factors are in shared memory, and the rows of a few right-hand
// sides are spread over a warp's lanes, so a substitution needs shuffles and no barrier.
#include "cuda/lapack/groups.cuh"
#include "cuda/lapack/kernels.hpp"

namespace sheaf::cuda {
namespace {

/// One triangle of op(tile), as a lane with up to `Rows` of its rows sees it.
template <class T, int Rows>
struct TriangleInTile {
  __device__ TriangleInTile(const LaneGroup& lanes, Tile<T> tile, int n, Op op, bool is_unit)
      : data(tile.data),
        row_step(op == Op::none ? 1 : tile.pitch),
        column_step(op == Op::none ? tile.pitch : 1),
        conjugates(op == Op::conjugate_transpose) {
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const int i = r * warp_size + lanes.rank;
      if (i < n && !is_unit) diagonal[r] = Reciprocal<T>((*this)(i, i));
    }
  }

  __device__ T operator()(int i, int j) const { return conjugate_if(conjugates, data[i * row_step + j * column_step]); }

  const T* data;
  int row_step;
  int column_step;
  bool conjugates;
  Reciprocal<T> diagonal[Rows];
};

template <bool IsForward, class T, int Rows, int Slab>
__device__ __forceinline__ void substitute(const LaneGroup& lanes, int n, const TriangleInTile<T, Rows>& a,
                                           T (&x)[Rows][Slab]) {
  const int first_lane = lane_index() - lanes.rank;
#pragma unroll
  for (int turn = 0; turn < Rows; ++turn) {
    const int r = IsForward ? turn : Rows - 1 - turn;
    const int steps = min(n - r * warp_size, warp_size);
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      const int lane = IsForward ? step : steps - 1 - step;
      const int k = r * warp_size + lane;
      T solved[Slab];
#pragma unroll
      for (int s = 0; s < Slab; ++s) solved[s] = from_lane(a.diagonal[r].times(x[r][s]), first_lane + lane);
#pragma unroll
      for (int q = IsForward ? r : 0; q < (IsForward ? Rows : r + 1); ++q) {
        const int i = q * warp_size + lanes.rank;
        if (IsForward ? i <= k || i >= n : i >= k) continue;
        const T factor = -a(i, k);
#pragma unroll
        for (int s = 0; s < Slab; ++s) x[q][s] = multiply_add(factor, solved[s], x[q][s]);
      }
    }
#pragma unroll
    for (int s = 0; s < Slab; ++s) x[r][s] = a.diagonal[r].times(x[r][s]);
  }
}

/// Where the row was that the swaps bring to position i.
__device__ int before_swaps(int i, int n, const int* others) {
  for (int k = n - 1; k >= 0; --k) {
    const int other = others[k];
    i = i == k ? other : i == other ? k : i;
  }
  return i;
}

template <class T, class Group, int Slab>
__global__ void __launch_bounds__(small_block_threads)
    solve_factored(const __grid_constant__ SolveFactored<T> problem, const __grid_constant__ GroupShape shape) {
  constexpr int rows = Group::is_block ? small_block_threads / warp_size : 1;
  const Group group(shape.threads);
  const LaneGroup lanes = group.lanes();
  const Member<T> member(group, shape, problem.count);
  const Tile<T> tile = member.tile();
  int* const swaps = member.template array<int>(0);
  int* const origins = swaps + group.size;
  const int n = static_cast<int>(problem.n);
  const int nrhs = static_cast<int>(problem.nrhs);
  const bool is_solved = member.exists && (problem.info == nullptr || problem.info[member.index] == 0);
  const auto is_in_part = [&](int i, int j) {
    return !problem.is_cholesky || (problem.part == Triangle::lower ? i >= j : i <= j);
  };

  start_staging(group, tile, problem.a.member(member.index), n, n,
                [&](int i, int j) { return is_solved && is_in_part(i, j); });
  const bool has_pivots = problem.pivots.first != nullptr;
  if (has_pivots && group.rank < n) {
    const int pivot = problem.pivots[member.index][group.rank];
    swaps[group.rank] = pivot >= 1 && pivot <= n ? pivot - 1 : group.rank;
  }
  group.sync();
  origins[group.rank] = has_pivots ? before_swaps(group.rank, n, swaps) : group.rank;
  finish_staging(group);

  const bool is_lower = problem.part == Triangle::lower;
  const Op of_lower = !problem.is_cholesky ? problem.op : is_lower ? Op::none : Op::conjugate_transpose;
  const Op of_upper = !problem.is_cholesky ? problem.op : is_lower ? Op::conjugate_transpose : Op::none;
  const bool is_transposed = problem.op != Op::none;
  const TriangleInTile<T, rows> lower(lanes, tile, n, of_lower, !problem.is_cholesky && !is_transposed);
  const TriangleInTile<T, rows> upper(lanes, tile, n, of_upper, is_transposed);
  const Matrix<T> b = problem.b.member(member.index);

  const int warps = Group::is_block ? group.size / warp_size : 1;
  for (int first = group.rank / warp_size * Slab; first < nrhs; first += warps * Slab) {
    T x[rows][Slab] = {};
    // The swaps come before a plain solve, and after a transposed one.
    const auto for_each_element = [&](bool is_swapped, auto work) {
#pragma unroll
      for (int r = 0; r < rows; ++r) {
        const int position = r * warp_size + lanes.rank;
        if (position >= n || !is_solved) continue;
        const int i = is_swapped ? origins[position] : position;
#pragma unroll
        for (int s = 0; s < Slab; ++s) {
          if (first + s < nrhs) work(i, first + s, x[r][s]);
        }
      }
    };
    for_each_element(!is_transposed,
                     [&](int i, int j, T& value) { value = problem.inverts ? from_real<T>(i == j ? 1 : 0) : b(i, j); });
    substitute<true>(lanes, n, lower, x);
    substitute<false>(lanes, n, upper, x);
    lanes.sync();
    for_each_element(is_transposed, [&](int i, int j, T value) {
      if (problem.inverts && !is_in_part(i, j)) return;
      b(i, j) = problem.inverts && problem.is_cholesky && i == j ? from_real<T>(real_part(value)) : value;
    });
  }
}

template <class T, class Group>
auto kernel_for(Index nrhs) {
  return nrhs == 1 ? solve_factored<T, Group, 1> : solve_factored<T, Group, solve_slab>;
}

}  // namespace

template <class T>
void run(const SolveFactored<T>& problem, Stream stream) {
  const GroupShape shape = choose_solve(problem.n, sizeof(T), Gpu::current());
  launch(shape.is_block ? kernel_for<T, BlockGroup>(problem.nrhs) : kernel_for<T, LaneGroup>(problem.nrhs),
         launch_shape(shape, problem.count, stream), problem, shape);
}

#define INSTANTIATE(T) template void run(const SolveFactored<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
