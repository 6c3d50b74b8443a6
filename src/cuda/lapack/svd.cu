// The singular value decomposition by one-sided Jacobi rotations, which never form the Gram matrix. W is the matrix, or
// the adjoint of a wide one, and its columns are rotated until they are orthogonal. The left vectors are the Q of their
// QR factorisation, and so are orthonormal whatever the rank.
#include "cuda/lapack/householder.cuh"
#include "cuda/lapack/kernels.hpp"
#include "cuda/lapack/spectra.cuh"

namespace sheaf::cuda {
namespace {

/// Ill-conditioned matrices of order 128 take about 25.
constexpr int most_sweeps = 60;

/// The problem in terms of W.
struct TallSvd {
  template <class T>
  __host__ __device__ explicit TallSvd(const Svd<T>& problem)
      : is_adjoint(problem.m < problem.n),
        rows(static_cast<int>(larger(problem.m, problem.n))),
        columns(static_cast<int>(smaller(problem.m, problem.n))),
        left(static_cast<int>(is_adjoint ? problem.right_vectors : problem.left_vectors)),
        right(static_cast<int>(is_adjoint ? problem.left_vectors : problem.right_vectors)),
        lines_of_w(left > columns ? left : columns) {}

  bool is_adjoint;
  int rows;
  int columns;
  int left;  ///< The numbers of vectors.
  int right;
  int lines_of_w;
};

/// Fills the tile with W, scaled so that its largest part is near 1, and returns that part. A matrix that is not finite
/// becomes zero.
template <class T, class Group>
__device__ Real<T> load_tall(const Group& group, const TallSvd& tall, Tile<T> w, Matrix<const T> from, bool exists,
                             Real<T>* sizes) {
  using R = Real<T>;
  const int i = group.rank;
  const int end = i < tall.rows ? tall.columns : 0;
  const Matrix<const T> source = tall.is_adjoint ? from.transposed() : from;
  R size = 0;
  pipelined(
      0, end, 1, [&](int j) { return exists ? source(i, j) : T{}; },
      [&](int j, T value) {
        w(i, j) = conjugate_if(tall.is_adjoint, value);
        size = enlarged(size, value);
      });
  size = largest_of(group, size, sizes);
  const R scale = unit_scale(size);
  for (int j = 0; j < end; ++j) w(i, j) = size < infinity<R> ? scale * w(i, j) : T{};
  return size;
}

/// x becomes c x - conj(s) y, and y becomes s x + c y. It holds 1 - c, so that many small rotations keep the norms.
template <class T>
struct JacobiRotation {
  using R = Real<T>;

  /// For columns with the squared norms xx and yy, and the product xy = x^H y of this modulus.
  __device__ JacobiRotation(R xx, R yy, T xy, R size) {
    const R gap = (yy - xx) / 2;
    const R tangent = size / (gap + copysign(hypot(gap, size), gap));
    const R cosine = reciprocal_root(fma(tangent, tangent, R{1}));
    const R real_sine = tangent * cosine;
    versine = real_sine * real_sine / (1 + cosine);
    if constexpr (is_complex<T>) {
      sine = real_sine * (xy / size);
    } else {
      sine = xy < 0 ? -real_sine : real_sine;
    }
  }

  /// To every second row.
  __device__ void apply(int first, int rows, T* x, T* y) const {
    struct Row {
      T x;
      T y;
    };

    pipelined(
        first, rows, 2,
        [&](int i) {
          return Row{x[i], y[i]};
        },
        [&](int i, Row row) {
          x[i] = row.x - multiply_add(conjugate(sine), row.y, versine * row.x);
          y[i] = row.y + multiply_add(sine, row.x, -versine * row.y);
        });
  }

  R versine;
  T sine;
};

/// Two threads rotate each pair of columns, and a round-robin tournament gives every thread a pair in each round.
/// Returns whether the columns have become orthogonal.
template <class T, class Group>
__device__ bool orthogonalise(const Group& group, const TallSvd& tall, Tile<T> w, Tile<T> v) {
  using R = Real<T>;
  constexpr R epsilon = machine_epsilon<R>;
  // A shorter column is left alone. Otherwise the rounding noise in a singular matrix would shrink for ever.
  constexpr R least_square = epsilon * epsilon * epsilon * epsilon;
  const R tolerance = epsilon * sqrt(static_cast<R>(tall.rows));
  const LaneGroup partners(2);
  const int table = group.rank / 2;
  const int rounds = (tall.columns - 1) | 1;

  bool is_done = false;
  for (int sweep = 0; sweep < most_sweeps && group.any_nearby(!is_done); ++sweep) {
    bool was_far = false;
    for (int round = 0; round < rounds; ++round) {
      const int first = round + table - (round + table >= rounds ? rounds : 0);
      const int second = table == 0 ? rounds : round - table + (round < table ? rounds : 0);
      const bool plays = !is_done && 2 * table < rounds && second < tall.columns;
      T* const x = w.line(first);
      T* const y = w.line(second);
      R xx = 0;
      R yy = 0;
      T xy{};
#pragma unroll 4
      for (int i = partners.rank; i < (plays ? tall.rows : 0); i += 2) {
        xx = plus_square(xx, x[i]);
        yy = plus_square(yy, y[i]);
        xy = multiply_add(conjugate(x[i]), y[i], xy);
      }
      xx = partners.sum(xx);
      yy = partners.sum(yy);
      xy = partners.sum(xy);
      if (fmin(xx, yy) > least_square) {
        const R size = modulus(xy);
        const R cosine = size * rsqrt(xx) * rsqrt(yy);
        // What a rotation's own rounding leaves does not call for another sweep.
        was_far |= cosine > 4 * tolerance;
        if (cosine > tolerance) {
          const JacobiRotation<T> rotation(xx, yy, xy, size);
          rotation.apply(partners.rank, tall.rows, x, y);
          rotation.apply(partners.rank, tall.right, v.line(first), v.line(second));
        }
      }
      group.sync();
    }
    is_done = !group.any(was_far);
  }
  return is_done;
}

template <class T>
__device__ Real<T> norm(int n, const T* x) {
  Real<T> size = 0;
  for (int i = 0; i < n; ++i) size = enlarged(size, x[i]);
  const Real<T> scale = unit_scale(size);
  Real<T> squares = 0;
  for (int i = 0; i < n; ++i) squares = plus_square(squares, scale * x[i]);
  return sqrt(squares) / scale;
}

/// Replaces the orthogonal columns, which must come longest first, by the left vectors times `signs`.
template <class T, class Group, class Column>
__device__ void form_left_vectors(const Group& group, const TallSvd& tall, Column column, T* taus, Real<T>* signs) {
  const int own = group.rank;
  for (int k = 0; k < tall.columns; ++k) {
    T* const v = column(k) + k;
    if (group.is_in_warp_of(0)) {
      const T tau = make_reflection(group.lanes(), tall.rows - k, v);
      if (own == 0) taus[k] = tau;
    }
    group.sync();
    if (own > k && own < tall.columns) reflect(tall.rows - k, v, conjugate(taus[k]), column(own) + k);
    group.sync();
  }
  signs[own] = own < tall.columns && real_part(column(own)[own]) < 0 ? -1 : 1;
  form_product(group, tall.rows, tall.left, tall.columns, taus, column);
}

template <class T, class Group, bool IsInScratch>
__global__ void __launch_bounds__(small_block_threads)
    svd_by_jacobi(const __grid_constant__ Svd<T> problem, const __grid_constant__ GroupShape shape, T* scratch) {
  using R = Real<T>;
  const Group group(shape.threads);
  const Member<T> member(group, shape, problem.count);
  const TallSvd tall(problem);
  const Tile<T> w = IsInScratch ? member.tile_in(scratch) : member.tile();
  const Tile<T> v = w.from(0, tall.lines_of_w);
  R* const norms = member.template array<R>(0);
  int* const order = member.template array<int>(1);
  R* const signs = member.template array<R>(2);
  const int own = group.rank;

  const R size = load_tall(group, tall, w, problem.a.member(member.index), member.exists, norms);
  for (int j = 0; j < tall.right && own < tall.right; ++j) v(own, j) = from_real<T>(own == j ? 1 : 0);
  const bool has_failed = !orthogonalise(group, tall, w, v) || !(size < infinity<R>);

  if (own < tall.columns) norms[own] = norm(tall.rows, w.line(own));
  group.sync();
  order[own < tall.columns ? sorted_place(own, tall.columns, norms, false) : own] = own;
  group.sync();
  const auto column = [&](int j) { return w.line(order[j]); };
  if (tall.left > 0) form_left_vectors(group, tall, column, member.template array<T>(3), signs);
  if (!member.exists) return;

  if (own == 0) problem.info[member.index] = has_failed ? 1 : 0;
  if (own < tall.columns) {
    problem.values[member.index][own] = has_failed ? not_a_number<R> : norms[order[own]] / unit_scale(size);
  }
  for (const bool is_v : {false, true}) {
    const int vectors = static_cast<int>(is_v ? problem.right_vectors : problem.left_vectors);
    if (vectors == 0) continue;
    const int length = static_cast<int>(is_v ? problem.n : problem.m);
    const bool to_adjoint = is_v && problem.stores_adjoint;
    const auto element = [&](int row, int line) {
      const int i = to_adjoint ? line : row;
      const int j = to_adjoint ? row : line;
      const T value = is_v == tall.is_adjoint ? signs[j] * column(j)[i] : v(i, order[j]);
      return has_failed ? from_real<T>(not_a_number<R>) : conjugate_if(to_adjoint, value);
    };
    write_matrix(group, (is_v ? problem.v : problem.u).member(member.index), to_adjoint ? vectors : length,
                 to_adjoint ? length : vectors, element);
  }
}

}  // namespace

template <class T>
void run(const Svd<T>& problem, Stream stream) {
  const TallSvd tall(problem);
  launch_spectrum<T, Svd<T>>(problem, choose_svd(tall.rows, tall.lines_of_w + tall.right, sizeof(T), Gpu::current()),
                             stream, svd_by_jacobi<T, LaneGroup, false>, svd_by_jacobi<T, BlockGroup, false>,
                             svd_by_jacobi<T, BlockGroup, true>);
}

#define INSTANTIATE(T) template void run(const Svd<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
