// The Hermitian eigenproblem: Householder's tridiagonalisation, and the implicit QL iteration.
#if defined(SHEAF_CPU_LAPACK_EIGEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_EIGEN_INL
#undef SHEAF_CPU_LAPACK_EIGEN_INL
#else
#define SHEAF_CPU_LAPACK_EIGEN_INL
#endif

#include "core/problems/small_matrices.hpp"
#include "cpu/lapack/spectrum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// From row and column `first` on, subtracts v w^H + w v^H from a lower triangle, and sets y = A u in the same pass.
template <class T>
HWY_INLINE void update_and_multiply(Index first, Index n, Packed<T> a, const Pack<T>* v, const Pack<T>* w,
                                    const Pack<T>* u, Pack<T>* y) {
  for (Index i = first; i < n; ++i) y[i] = pack_of<T>(0);
  for (Index j = first; j < n; ++j) {
    Pack<T>* const column = &a(0, j);
    const Pack<T> vj = v[j];
    const Pack<T> wj = w[j];
    const Pack<T> uj = u[j];
    const auto update = [&](Index i) HWY_ATTR {
      const Pack<T> x = minus_product<true>(minus_product<true>(column[i], v[i], wj), w[i], vj);
      column[i] = x;
      return x;
    };
    const auto add_term = [&](Pack<T> sum, Index i) HWY_ATTR {
      const Pack<T> x = update(i);
      y[i] = plus_product(y[i], x, uj);
      return plus_product<true>(sum, u[i], x);
    };
    Pack<T> even = y[j];
    Pack<T> odd = uj * update(j).re;
    Index i = j + 1;
    for (; i + 1 < n; i += 2) {
      even = add_term(even, i);
      odd = add_term(odd, i + 1);
    }
    y[j] = (i < n ? add_term(even, i) : even) + odd;
  }
}

/// LAPACK's hetd2 on the lower triangle. `work` has 2 n elements.
template <class T>
HWY_NOINLINE void tridiagonalise(Packed<T> a, Diagonals<Real<T>> t, Pack<T>* tau, Pack<T>* work) {
  const Index n = t.n;
  // The last reflection's update, by v and w, waits until the next reflection's product passes over the matrix.
  Pack<T>* w = work;
  Pack<T>* y = work + n;
  const Pack<T>* v = w;
  for (Index i = 0; i < n; ++i) w[i] = pack_of<T>(0);
  for (Index k = 0;; ++k) {
    Pack<T>* const u = &a(0, k);
    for (Index i = k; i < n; ++i) u[i] = minus_product<true>(minus_product<true>(u[i], v[i], w[k]), w[i], v[k]);
    t.d[k].re = u[k].re;
    t.e[k].re = all<T>(0);
    if (k + 1 == n) return;
    make_reflection(n - k - 1, u + k + 1, tau[k]);
    t.e[k].re = u[k + 1].re;
    u[k + 1] = pack_of<T>(1);
    update_and_multiply(k + 1, n, a, v, w, u, y);
    Pack<T> dot = pack_of<T>(0);
    for (Index i = k + 1; i < n; ++i) {
      y[i] = y[i] * tau[k];
      dot = plus_product<true>(dot, u[i], y[i]);
    }
    const Pack<T> correction = tau[k] * dot * all<T>(0.5);
    for (Index i = k + 1; i < n; ++i) y[i] = minus_product(y[i], u[i], correction);
    v = u;
    std::swap(w, y);
  }
}

/// Each lane's first unreduced block, and what starts a sweep over it.
template <class R>
struct QlBlock {
  Vec<R> first;        ///< n if there is none.
  Vec<R> last;         ///< 0 if there is none.
  Vec<R> shifted_end;  ///< The last diagonal element less Wilkinson's shift.
};

/// Sets negligible elements of `e` to zero. Those before `top` are zero already.
template <class R>
HWY_INLINE QlBlock<R> deflate(Diagonals<R> t, Index top, Vec<R> floor) {
  const Vec<R> zero = all<R>(0);
  QlBlock<R> block{all<R>(t.n), zero, zero};
  Vec<R> here = all<R>(t.n - 1);
  Vec<R> end = here;
  Vec<R> at_end = t.d[t.n - 1].re;
  Vec<R> corner = zero;
  Vec<R> beside = zero;
  Vec<R> below = zero;
  for (Index i = t.n - 2; i >= top; --i) {
    const Vec<R> d = t.d[i].re;
    const Vec<R> next = t.d[i + 1].re;
    const Vec<R> e = t.e[i].re;
    const Mask<R> stays = hn::Abs(e) > hn::MulAdd(hn::Abs(d) + hn::Abs(next), all<R>(machine_epsilon<R> / 2), floor);
    here = here - all<R>(1);
    t.e[i].re = hn::IfThenElseZero(stays, e);
    end = hn::IfThenElse(stays, end, here);
    at_end = hn::IfThenElse(stays, at_end, d);
    block = {hn::IfThenElse(stays, here, block.first), hn::IfThenElse(stays, end, block.last),
             hn::IfThenElse(stays, at_end, block.shifted_end)};
    corner = hn::IfThenElse(stays, d, corner);
    beside = hn::IfThenElse(stays, e, beside);
    below = hn::IfThenElse(stays, next, below);
  }
  const Vec<R> gap = (below - corner) * all<R>(0.5);
  const Vec<R> square = beside * beside;
  const Vec<R> root = hn::Sqrt(hn::MulAdd(gap, gap, square));
  block.shifted_end = block.shifted_end - corner + square / hn::IfThenElse(gap < zero, gap - root, gap + root);
  return block;
}

/// Chases each lane's bulge up its block, and rotates the columns of z, which has m rows. The rows from `top`
/// to `bottom` cover all the blocks, and a lane outside its own is rotated by the identity.
template <class R, class T>
HWY_INLINE void sweep(Diagonals<R> t, const QlBlock<R>& block, Index top, Index bottom, Index m, Packed<T> z) {
  const Vec<R> one = all<R>(1);
  Vec<R> c = one;
  Vec<R> s = all<R>(0);
  Vec<R> p = s;
  Vec<R> g = block.shifted_end;
  Vec<R> below = all<R>(bottom);
  for (Index i = bottom - 1; i >= top; --i, below = below - one) {
    const Mask<R> is_inside = hn::And(below > block.first, below <= block.last);
    const Vec<R> e = t.e[i].re;
    const Vec<R> f = hn::IfThenElse(below == block.last, e, s * e);
    const Vec<R> b = c * e;
    const Rotation<R> next = rotation_for<R>(g, f, is_inside);
    // The previous rotation is applied while this one's square root and divisions are under way.
    if (i + 1 < bottom) rotate_neighbours(m, z, i + 1, c, s);
    c = next.c;
    s = next.s;
    t.e[i + 1].re = hn::IfThenElse(hn::And(below >= block.first, below < block.last), next.r, t.e[i + 1].re);
    const Vec<R> d = t.d[i + 1].re - p;
    const Vec<R> r = hn::MulAdd(t.d[i].re - d, s, c * (b + b));
    p = s * r;
    t.d[i + 1].re = d + p;
    g = hn::IfThenElse(is_inside, hn::MulSub(c, r, b), g);
  }
  t.d[top].re = t.d[top].re - p;
  t.e[top].re = hn::IfThenElse(below == block.first, g, t.e[top].re);
  rotate_neighbours(m, z, top, c, s);
}

/// Diagonalises a matrix of the working size, and tells which lanes have failed. Each lane deflates at its own pace.
template <class R, class T>
HWY_NOINLINE void iterate_ql(Diagonals<R> t, Index m, Packed<T> z, Mask<R>& failed) {
  const Index most_sweeps = 30 * t.n;
  Index top = 0;
  for (Index sweeps = 0;; ++sweeps) {
    const QlBlock<R> block = deflate(t, top, all<R>(deflation_floor<R>(sweeps, most_sweeps)));
    failed = block.first < block.last;
    if (hn::AllFalse(Tag<R>(), failed) || sweeps == most_sweeps) return;
    top = static_cast<Index>(hn::GetLane(hn::MinOfLanes(Tag<R>(), block.first)));
    sweep(t, block, top, static_cast<Index>(hn::GetLane(hn::MaxOfLanes(Tag<R>(), block.last))), m, z);
  }
}

template <class T>
void run_groups(const Eigen<T>& problem, Index begin, Index end, Workspace& space) {
  using R = Real<T>;
  const Index n = problem.n;
  const Index rows = problem.vectors.batch ? n : 0;
  const Packed<T> a = by_columns(space.reserve<Pack<T>>((padded(n) + padded(rows) + 5) * n), n);
  const Packed<T> z = by_columns(&a(0, n), rows);
  Pack<T>* const tau = &z(0, n);
  auto* const diagonals = reinterpret_cast<Pack<R>*>(tau + 3 * n);
  const Diagonals<R> t{n, diagonals, diagonals + n};
  // The upper triangle is the lower one of the conjugate matrix.
  const bool is_upper = problem.part == Triangle::upper;
  for (Index first = begin; first < end; first += full_lanes<T>) {
    const Group<R> group(first, end);
    pack(group, problem.a.batch, Layout::triangle(problem.part, n, problem.a.ld), is_upper ? a.transposed() : a);
    for (Index i = 0; is_complex<T> && i < n; ++i) a(i, i) = real_pack<T>(a(i, i).re);
    Scaling<T> scaling(n, n, true, a);
    tridiagonalise(a, t, tau, tau + n);
    set_identity(rows, n, z);
    if (rows > 1) Reflections<T>{n - 1, a.from(1, 0), tau}.form(n - 1, n - 1, z.from(1, 1));
    Mask<R> failed;
    iterate_ql(t, rows, z, failed);
    scaling.fail(failed);
    sort_columns(n, t.d, true, rows, z);
    scaling.store_values(group, t.d, n, problem.values, problem.info);
    if (rows > 0) scaling.store_vectors(group, n, n, z, is_upper, problem.vectors);
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
