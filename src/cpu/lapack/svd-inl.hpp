// The singular value decomposition: Householder's bidiagonalisation, and the implicit QR iteration of Golub and Kahan.
#if defined(SHEAF_CPU_LAPACK_SVD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_SVD_INL
#undef SHEAF_CPU_LAPACK_SVD_INL
#else
#define SHEAF_CPU_LAPACK_SVD_INL
#endif

#include <cmath>

#include "core/problems/small_matrices.hpp"
#include "cpu/lapack/spectrum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// Multiplies an m by n matrix from the right by I - tau v v^H. `work` has m elements.
template <class T>
HWY_INLINE void reflect_rows(Index m, Index n, Packed<T> a, const Pack<T>* v, Pack<T> tau, Pack<T>* work) {
  for (Index i = 0; i < m; ++i) work[i] = pack_of<T>(0);
  for (Index j = 0; j < n; ++j) {
    const Pack<T> factor = v[j] * tau;
    const Pack<T>* const column = &a(0, j);
    for (Index i = 0; i < m; ++i) work[i] = plus_product(work[i], column[i], factor);
  }
  for (Index j = n - 1; j >= 0; --j) {
    const Pack<T> factor = v[j];
    Pack<T>* const column = &a(0, j);
    for (Index i = 0; i < m; ++i) column[i] = minus_product<true>(column[i], work[i], factor);
  }
}

/// LAPACK's gebd2 on the tall matrix that `left` holds. The reflections of its rows become the columns of `right`.
template <class T>
HWY_NOINLINE void bidiagonalise(const Reflections<T>& left, const Reflections<T>& right, Diagonals<Real<T>> b,
                                Pack<T>* work) {
  const Packed<T> a = left.v;
  const Index n = b.n;
  for (Index k = 0;; ++k) {
    make_reflection(left.m - k, &a(k, k), left.tau[k]);
    b.d[k].re = a(k, k).re;
    b.e[k].re = all<T>(0);
    if (k + 1 == n) return;
    for (Index j = k + 1; j < n; j += left.width) left.apply(true, k, k + 1, n - j, &a(0, j), a.column_step);
    const Index rest = n - k - 1;
    Pack<T>* const v = &right.v(k, k);
    for (Index j = 0; j < rest; ++j) v[j] = conjugated(a(k, k + 1 + j));
    make_reflection(rest, v, right.tau[k]);
    b.e[k].re = v[0].re;
    v[0] = pack_of<T>(1);
    reflect_rows(left.m - k - 1, rest, a.from(k + 1, k + 1), v, right.tau[k], work);
  }
}

/// Each lane's last unreduced block, and what starts a sweep over it.
template <class R>
struct QrBlock {
  Vec<R> first;  ///< n if there is none.
  Vec<R> last;   ///< 0 if there is none.
  Vec<R> shift;  ///< The lesser singular value of its last two rows, or 0.
};

/// Sets negligible elements of `e` to zero. Those from `bottom` on are zero already.
template <class R>
HWY_INLINE QrBlock<R> deflate_bidiagonal(Diagonals<R> b, Index bottom, Vec<R> floor) {
  const Vec<R> zero = all<R>(0);
  const Vec<R> root_of_epsilon = all<R>(std::sqrt(machine_epsilon<R>));
  QrBlock<R> block{all<R>(b.n), zero, zero};
  Vec<R> here = zero;
  Vec<R> start = zero;
  Vec<R> d = hn::Abs(b.d[0].re);
  Vec<R> least = d;
  Vec<R> most = d;
  Vec<R> corner = zero;
  Vec<R> beside = zero;
  Vec<R> below = zero;
  for (Index i = 0; i < bottom; ++i) {
    const Vec<R> next = hn::Abs(b.d[i + 1].re);
    const Vec<R> e = hn::Abs(b.e[i].re);
    // A shift has a few rounding errors of its own, so it could not reduce an element that is as small as those.
    const Mask<R> stays = e > hn::MulAdd(d + next, all<R>(2 * machine_epsilon<R>), floor);
    here = here + all<R>(1);
    b.e[i].re = hn::IfThenElseZero(stays, b.e[i].re);
    start = hn::IfThenElse(stays, start, here);
    least = hn::IfThenElse(stays, hn::Min(least, next), next);
    most = hn::IfThenElse(stays, hn::Max(most, hn::Max(e, next)), next);
    block.first = hn::IfThenElse(stays, start, block.first);
    block.last = hn::IfThenElse(stays, here, block.last);
    corner = hn::IfThenElse(stays, d, corner);
    beside = hn::IfThenElse(stays, e, beside);
    // No shift gets past a tiny diagonal element, and a sweep without one soon splits such a block.
    below = hn::IfThenElse(stays, hn::IfThenElseZero(least > most * root_of_epsilon, next), below);
    d = next;
  }
  const auto length = [&](Vec<R> x) HWY_ATTR { return hn::Sqrt(hn::MulAdd(x, x, beside * beside)); };
  block.shift = corner * (below + below) / (length(corner + below) + length(corner - below));
  return block;
}

/// The singular vectors, while they are rotated. Either may have no rows.
template <class T>
struct SingularVectors {
  Index left_rows;
  Packed<T> left;
  Index right_rows;
  Packed<T> right;
};

/// Chases each lane's bulge down its block. The rows from `top` to `bottom` cover all the blocks, and a lane outside
/// its own is rotated by the identity. Without a shift this is Demmel and Kahan's sweep, in which nothing cancels.
template <class R, class T>
HWY_INLINE void sweep(Diagonals<R> b, const QrBlock<R>& block, Index top, Index bottom, const SingularVectors<T>& z) {
  const Vec<R> zero = all<R>(0);
  const Vec<R> one = all<R>(1);
  // A step starts with the last rotation of rows still to be applied to `above` and `pivot`, which are in column i.
  Rotation<R> rows{one, zero, zero};
  Vec<R> above = zero;
  Vec<R> pivot = b.d[top].re;
  Vec<R> here = all<R>(top);
  for (Index i = top;; ++i, here = here + one) {
    const Vec<R> upper = hn::MulAdd(rows.c, above, rows.s * pivot);
    const Vec<R> d = hn::NegMulAdd(rows.s, above, rows.c * pivot);
    if (i == bottom) {
      b.e[i - 1].re = upper;
      b.d[i].re = d;
      return rotate_neighbours(z.left_rows, z.left, i - 1, rows.c, hn::Neg(rows.s));
    }
    const Mask<R> is_inside = hn::And(here >= block.first, here < block.last);
    const Mask<R> is_first = here == block.first;
    const Mask<R> is_unshifted = hn::And(is_inside, block.shift == zero);
    const Vec<R> e = b.e[i].re;
    // The first rotation is that of (d^2 - shift^2, d e), divided by |d| + shift.
    const Vec<R> size = hn::Abs(b.d[i].re);
    const Vec<R> f = hn::IfThenElse(is_first, size - block.shift, upper);
    const Vec<R> g = hn::IfThenElse(is_first, b.d[i].re / (size + block.shift), rows.s) * e;
    const Rotation<R> columns =
        rotation_for<R>(hn::IfThenElse(is_unshifted, pivot, f), hn::IfThenElse(is_unshifted, e, g), is_inside);
    // Each rotation is applied while the next one's square root and divisions are under way.
    if (i > top) {
      rotate_neighbours(z.left_rows, z.left, i - 1, rows.c, hn::Neg(rows.s));
      b.e[i - 1].re = hn::IfThenElse(is_first, upper, hn::IfThenElse(is_unshifted, rows.s * columns.r, columns.r));
    }
    const Vec<R> beside = rows.c * e;
    const Vec<R> next = b.d[i + 1].re;
    above = hn::IfThenZeroElse(is_unshifted, hn::NegMulAdd(columns.s, d, columns.c * beside));
    pivot = columns.c * next;
    rows = rotation_for<R>(hn::MulAdd(columns.c, d, columns.s * beside), columns.s * next, is_inside);
    rotate_neighbours(z.right_rows, z.right, i, columns.c, hn::Neg(columns.s));
    b.d[i].re = rows.r;
  }
}

/// Diagonalises a matrix of the working size, and tells which lanes have failed. Each lane deflates at its own pace.
template <class R, class T>
HWY_NOINLINE void iterate_qr(Diagonals<R> b, SingularVectors<T> z, Mask<R>& failed) {
  const Index most_sweeps = 30 * b.n;
  Index bottom = b.n - 1;
  for (Index sweeps = 0;; ++sweeps) {
    const QrBlock<R> block = deflate_bidiagonal(b, bottom, all<R>(deflation_floor<R>(sweeps, most_sweeps)));
    failed = block.first < block.last;
    if (hn::AllFalse(Tag<R>(), failed) || sweeps == most_sweeps) break;
    bottom = static_cast<Index>(hn::GetLane(hn::MaxOfLanes(Tag<R>(), block.last)));
    sweep(b, block, static_cast<Index>(hn::GetLane(hn::MinOfLanes(Tag<R>(), block.first))), bottom, z);
  }
  for (Index j = 0; j < b.n; ++j) {
    const Vec<R> sign = hn::IfThenElse(b.d[j].re < all<R>(0), all<R>(-1), all<R>(1));
    b.d[j] = b.d[j] * sign;
    for (Index i = 0; i < z.right_rows; ++i) z.right(i, j) = z.right(i, j) * sign;
  }
}

template <class T>
void run_groups(const Svd<T>& problem, Index begin, Index end, Workspace& space) {
  using R = Real<T>;
  // The transpose of a wide matrix has the conjugates of its vectors, on the opposite sides.
  const bool is_wide = problem.m < problem.n;
  const Index m = larger(problem.m, problem.n);
  const Index n = smaller(problem.m, problem.n);
  const Index long_vectors = is_wide ? problem.right_vectors : problem.left_vectors;
  const Index left_rows = long_vectors > 0 ? m : 0;
  const Index right_rows = is_wide ? problem.left_vectors : problem.right_vectors;
  // The vectors of one side lie under those of the other, so that they are sorted together.
  const Index rows = left_rows + right_rows;
  const Index columns = larger(long_vectors, n);
  const Packed<T> a =
      by_columns(space.reserve<Pack<T>>((padded(m) + padded(n) + 4) * n + padded(rows) * columns + m), m);
  const Packed<T> across = by_columns(&a(0, n), n);
  const Packed<T> stacked = by_columns(&across(0, n), rows);
  Pack<T>* const tau = &stacked(0, columns);
  Pack<T>* const work = tau + 2 * n;
  auto* const diagonals = reinterpret_cast<Pack<R>*>(work + m);
  const Diagonals<R> b{n, diagonals, diagonals + n};
  const Reflections<T> left{m, a, tau};
  const Reflections<T> right{n - 1, across, tau + n};
  const SingularVectors<T> z{left_rows, stacked, right_rows, stacked.from(left_rows, 0)};
  const Packed<T> u = is_wide ? z.right : z.left;
  const Packed<T> v = is_wide ? z.left : z.right;
  for (Index first = begin; first < end; first += full_lanes<T>) {
    const Group<R> group(first, end);
    pack(group, problem.a.batch, Layout::general(problem.m, problem.n, problem.a.ld), is_wide ? a.transposed() : a);
    Scaling<T> scaling(m, n, false, a);
    bidiagonalise(left, right, b, work);
    set_identity(left_rows, long_vectors, z.left);
    set_identity(right_rows, n, z.right);
    if (left_rows > 0) left.form(n, long_vectors, z.left);
    if (right_rows > 1) right.form(n - 1, n - 1, z.right.from(1, 1));
    Mask<R> failed;
    iterate_qr(b, z, failed);
    scaling.fail(failed);
    sort_columns(n, b.d, false, rows, stacked);
    scaling.store_values(group, b.d, n, problem.values, problem.info);
    if (problem.left_vectors > 0) scaling.store_vectors(group, problem.m, problem.left_vectors, u, is_wide, problem.u);
    if (problem.right_vectors == 0) continue;
    if (problem.stores_adjoint) {
      scaling.store_vectors(group, problem.right_vectors, problem.n, v.transposed(), !is_wide, problem.v);
    } else {
      scaling.store_vectors(group, problem.n, problem.right_vectors, v, is_wide, problem.v);
    }
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
