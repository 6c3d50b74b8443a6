// Cholesky factorisation with a thread for each row of L, or for each column of U, which is a row of conj(L).
#include "cuda/kernels.hpp"
#include "cuda/lapack/kernels.hpp"
#include "cuda/lapack/register_line.cuh"

namespace sheaf::cuda {
namespace {

/// Divides by the square root of a positive pivot. One correction makes both the root and a quotient exact wherever
/// they can be, so that a singular matrix of small integers gets its pivot of zero.
template <class R>
struct Root {
  __device__ explicit Root(R pivot) : reciprocal(rsqrt(pivot)), value(pivot * reciprocal) {
    value = fma(fma(-value, value, pivot), reciprocal / 2, value);
  }

  template <class T>
  __device__ T divide(T x) const {
    const T estimate = reciprocal * x;
    return multiply_add(reciprocal, multiply_add(-value, estimate, x), estimate);
  }

  R reciprocal;
  R value;
};

/// Step k leaves the conjugate of column k in line k of the tile. Each thread also keeps its diagonal element apart,
/// and so can publish the next pivot at the same barrier.
template <class T, int Width>
__global__ void __launch_bounds__(small_block_threads)
    cholesky_in_registers(const __grid_constant__ CholeskyPanel<T> problem, const __grid_constant__ GroupShape shape) {
  using R = Real<T>;
  const GroupFor<Width> group(Width);
  const Member<T> member(group, shape, problem.count);
  const Tile<T> tile = member.tile();
  R* const pivots = member.template array<R>(0);
  const int n = static_cast<int>(problem.n);
  const int i = group.rank;
  const bool has_row = i < n && member.exists;
  const bool is_lower = problem.part == Triangle::lower;
  const Matrix<T> a = problem.a.member(member.index);
  const bool has_failed = problem.first > 0 && problem.info[member.index] != 0;

  RegisterLine<T, Width> row;
  R diagonal = has_row ? real_part(a(i, i)) : 1;
  if (is_lower) {
    row.gather(&a(i, 0), a.column_step, has_row ? i : 0);
  } else {
    start_staging<T>(group, tile, {a.data, 1, a.column_step}, n, n,
                     [&](int r, int column) { return r < column && member.exists; });
    finish_staging(group);
    row.load(tile.line(i), has_row ? i : 0);
  }
  if (i == 0) pivots[0] = diagonal;
  group.sync();

  // A warp needs no column after its last row.
  const int reach = group.is_block ? min(n, (i | (warp_size - 1)) + 1) : n;
  int done = n;
  for_each_step<T>(n, [&](int start, int step) {
    const int k = start + step;
    const R pivot = pivots[k];
    if (!(pivot > 0)) done = min(done, k);
    const Root<R> root(pivot);
    const T entry = root.divide(row.head(step));
    diagonal = fma(-real_part(entry), real_part(entry), diagonal);
    if constexpr (is_complex<T>) diagonal = fma(-entry.im, entry.im, diagonal);
    if (i == k + 1) pivots[i] = diagonal;
    if (i >= k && i < n) tile(i, k) = i == k ? from_real<T>(root.value) : conjugate(entry);
    group.sync();
    row.add_scaled(step, -entry, tile.line(k) + start, reach - start);
  });
  if (!has_row || has_failed) return;

  // From a pivot that is not positive on, the matrix stays as it was.
  if (is_lower) {
    pipelined(
        0, min(done, i + 1), 1, [&](int k) { return conjugate(tile(i, k)); }, [&](int k, T value) { a(i, k) = value; });
  } else if (i < done) {
    scatter(tile.line(i), i, n, &a(i, 0), a.column_step, [](T value) { return conjugate(value); });
  }
  if (i == 0) problem.info[member.index] = done == n ? 0 : static_cast<int>(problem.first) + done + 1;
}

}  // namespace

template <class T>
void run(const CholeskyPanel<T>& problem, Stream stream) {
  const auto choice = choose_lines(problem.n, problem.n, sizeof(T), Gpu::current());
  if (!choice) return run<CholeskyPanel, T>(problem, stream);
  with_width<T>(choice->width, [&](auto width) {
    launch(cholesky_in_registers<T, width>, launch_shape(choice->shape, problem.count, stream), problem, choice->shape);
  });
}

#define INSTANTIATE(T) template void run<T>(const CholeskyPanel<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
