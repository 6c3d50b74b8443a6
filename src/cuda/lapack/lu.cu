// LU factorisation with a thread for each row. Rows stay with their threads, and pivoting only renames them.
#include "cuda/kernels.hpp"
#include "cuda/lapack/kernels.hpp"
#include "cuda/lapack/register_line.cuh"

namespace sheaf::cuda {
namespace {

/// Orders the candidates for a pivot as isamax does: by magnitude, and then the earlier row. A NaN comes first, and
/// a row that is no candidate last.
struct alignas(16) PivotKey {
  template <class R>
  __device__ PivotKey(R size, bool is_candidate, int position) : high(0), low(0), earliness(~position) {
    if constexpr (std::is_same_v<R, double>) low = __double2loint(size);
    if (is_candidate) high = (high_word(size) & 0x7fffffffU) + 1;
  }

  PivotKey() = default;

  __device__ bool operator>(const PivotKey& other) const {
    if (high != other.high) return high > other.high;
    return low != other.low ? low > other.low : earliness > other.earliness;
  }

  static __device__ unsigned high_word(float size) { return __float_as_uint(size); }
  static __device__ unsigned high_word(double size) { return __double2hiint(size); }

  unsigned high;
  unsigned low;
  unsigned earliness;
};

/// The first word nearly always decides.
__device__ __forceinline__ bool is_greatest(const LaneGroup& group, const PivotKey& key) {
  bool leads = key.high == group.largest(key.high);
  if (__popc(__ballot_sync(whole_warp, leads)) * group.size > warp_size) {
    leads &= key.low == group.largest(leads ? key.low : 0);
    leads &= key.earliness == group.largest(leads ? key.earliness : 0);
  }
  return leads;
}

/// A barrier must come between two calls.
__device__ __forceinline__ bool is_greatest(const BlockGroup& group, const PivotKey& key) {
  constexpr int most_warps = small_block_threads / warp_size;
  __shared__ PivotKey of_warp[most_warps];
  bool leads = is_greatest(group.lanes(), key);
  if (leads) of_warp[warp_index()] = key;
  group.sync();
#pragma unroll
  for (int warp = 0; warp < most_warps; ++warp) {
    if (warp * warp_size < group.size) leads &= !(PivotKey{of_warp[warp]} > key);
  }
  return leads;
}

/// The row that ends at some position.
struct alignas(8) Origin {
  int thread;
  int position;  ///< Just before it became a pivot row, which is what LAPACK records.
};

/// A row goes to its own line of the tile: its multipliers a pack at a time, and the rest when it becomes the pivot
/// row. That is also how the other threads see it.
template <class T, int Width>
__global__ void __launch_bounds__(small_block_threads)
    lu_in_registers(const __grid_constant__ LuPanel<T> problem, const __grid_constant__ GroupShape shape) {
  const GroupFor<Width> group(Width);
  const Member<T> member(group, shape, problem.count);
  const Tile<T> tile = member.tile();
  Origin* const origins = member.template array<Origin>(0);
  const int m = static_cast<int>(problem.m);
  const int n = static_cast<int>(problem.n);
  const bool has_row = group.rank < m;
  const bool pivots = problem.pivots.first != nullptr;
  T* const stored_row = problem.a.batch[member.index] + group.rank;

  RegisterLine<T, Width> row;
  row.gather(stored_row, problem.a.ld, has_row && member.exists ? n : 0);
  int position = group.rank;
  int first_zero = 0;
  for_each_step<T>(n, [&](int start, int step) {
    const int k = start + step;
    T& entry = row.head(step);
    T* const own_line = tile.line(group.rank) + start;
    const bool is_pivot =
        pivots ? is_greatest(group, PivotKey(magnitude(entry), has_row && position >= k, position)) : position == k;
    if (is_pivot) {
      origins[k] = {group.rank, position};
      row.store(own_line, n - start);
    }
    group.sync();
    const Origin origin = origins[k];
    position = is_pivot ? k : position == k ? origin.position : position;
    const T* const pivot_row = tile.line(origin.thread) + start;
    const T pivot = pivot_row[step];
    if (safe_scale(magnitude(pivot)) == 1) {
      entry = entry * (from_real<T>(1) / pivot);
    } else if (pivot != T{}) {
      entry = entry / pivot;
    } else if (first_zero == 0) {
      first_zero = k + 1;
    }
    if ((step == row.pack_size - 1 || k == n - 1) && has_row && position > k) row.store_head(own_line);
    row.add_scaled(step, -entry, pivot_row, n - start);
  });
  if (has_row && position >= n) origins[position].thread = group.rank;
  group.sync();
  if (!has_row || !member.exists) return;

  const Origin origin = origins[group.rank];
  scatter(tile.line(origin.thread), 0, n, stored_row, problem.a.ld, [](T value) { return value; });
  const int first = static_cast<int>(problem.first);
  if (pivots && group.rank < n) problem.pivots[member.index][first + group.rank] = first + origin.position + 1;
  if (group.rank == 0 && (first == 0 || problem.info[member.index] == 0)) {
    problem.info[member.index] = first_zero == 0 ? 0 : first + first_zero;
  }
}

}  // namespace

template <class T>
void run(const LuPanel<T>& problem, Stream stream) {
  const auto choice = choose_lines(problem.m, problem.n, sizeof(T), Gpu::current());
  if (!choice) return run<LuPanel, T>(problem, stream);
  with_width<T>(choice->width, [&](auto width) {
    launch(lu_in_registers<T, width>, launch_shape(choice->shape, problem.count, stream), problem, choice->shape);
  });
}

#define INSTANTIATE(T) template void run<T>(const LuPanel<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
