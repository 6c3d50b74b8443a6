// Householder reflections, and the QR factorisation. The columns of every matrix here are contiguous.
#if defined(SHEAF_CPU_LAPACK_QR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_QR_INL
#undef SHEAF_CPU_LAPACK_QR_INL
#else
#define SHEAF_CPU_LAPACK_QR_INL
#endif

#include "core/problems/factors.hpp"
#include "cpu/lapack/elimination-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Vec<T> sum_of_squares(Index n, const Pack<T>* x) {
  Vec<T> even = all<T>(0);
  Vec<T> odd = n % 2 == 0 ? even : plus_square(even, x[n - 1]);
  for (Index i = 0; i + 1 < n; i += 2) {
    even = plus_square(even, x[i]);
    odd = plus_square(odd, x[i + 1]);
  }
  return even + odd;
}

template <class T>
HWY_INLINE Vec<T> largest_part(Index n, const Pack<T>* x) {
  Vec<T> largest = all<T>(0);
  for (Index i = 0; i < n; ++i) largest = largest_part(largest, x[i]);
  return largest;
}

/// Above this, a sum of squares has lost nothing that matters to underflow.
template <class R>
inline constexpr R least_sound_square = least_normal<R> / (machine_epsilon<R> * machine_epsilon<R>);

/// LAPACK's larfg: replaces x by beta and the rest of the reflection's vector, and returns tau.
template <class T>
HWY_NOINLINE void make_reflection(Index n, Pack<T>* x, Pack<T>& tau) {
  using R = Real<T>;
  const Vec<T> zero = all<T>(0);
  tau = pack_of<T>(0);
  if (!is_complex<T> && n == 1) return;
  const Pack<T> given = x[0];
  Vec<T> tail = sum_of_squares(n - 1, x + 1);
  Vec<T> square = plus_square(tail, given);
  Vec<T> unit = all<T>(1);
  Mask<T> is_identity = unit == zero;
  const Mask<T> is_safe = hn::And(tail > all<T>(least_sound_square<R>), square < all<T>(largest_finite<R>));
  if (!hn::AllTrue(Tag<T>(), is_safe)) {
    const Vec<T> largest = largest_part(n - 1, x + 1);
    is_identity = hn::And(largest == zero, tail == zero);
    if constexpr (is_complex<T>) is_identity = hn::And(is_identity, given.im == zero);
    unit = hn::IfThenElse(is_safe, unit, power_of_two<T>(largest_part(largest, given)));
    for (Index i = 0; i < n; ++i) x[i] = x[i] / unit;
    square = plus_square(sum_of_squares(n - 1, x + 1), x[0]);
  }
  const Pack<T> head = x[0];
  const Vec<T> beta = hn::Neg(hn::CopySignToAbs(hn::Sqrt(square), head.re));
  const Pack<T> inverse = select(is_identity, pack_of<T>(1), reciprocal(head - real_pack<T>(beta)));
  for (Index i = 1; i < n; ++i) x[i] = select(is_identity, pack_of<T>(0), x[i] * inverse);
  x[0] = select(is_identity, given, real_pack<T>(beta * unit));
  tau = select(is_identity, pack_of<T>(0), (real_pack<T>(beta) - head) / beta);
}

/// Reflections in LAPACK's storage, whose product is Q.
template <class T>
struct Reflections {
  static constexpr int width = reflected_columns(is_complex<T>);

  Index m;
  Packed<T> v;
  Pack<T>* tau;

  /// Multiplies up to `width` columns by the product of reflections `begin` to `end`, or by its adjoint. One pass
  /// applies a reflection and takes the dot products for the next, so each load and store serves two multiply-adds.
  template <int Columns = width>
  HWY_NOINLINE void apply(bool is_adjoint, Index begin, Index end, Index columns, Pack<T>* c, Index ld) const {
    if constexpr (Columns > 1) {
      if (columns < Columns) return apply<Columns - 1>(is_adjoint, begin, end, columns, c, ld);
    }
    const Index rows = m;
    Index k = is_adjoint ? begin : end - 1;
    const Pack<T>* own = &v(0, k);
    Pack<T> dots[Columns];
    Pack<T> factors[Columns];
#pragma GCC unroll 4
    for (int j = 0; j < Columns; ++j) dots[j] = c[k + j * ld];
    for (Index i = k + 1; i < rows; ++i) {
#pragma GCC unroll 4
      for (int j = 0; j < Columns; ++j) dots[j] = plus_product<true>(dots[j], c[i + j * ld], own[i]);
    }
    for (Index left = end - begin;;) {
      const Pack<T> scale = is_adjoint ? conjugated(tau[k]) : tau[k];
#pragma GCC unroll 4
      for (int j = 0; j < Columns; ++j) {
        factors[j] = scale * dots[j];
        c[k + j * ld] = c[k + j * ld] - factors[j];
      }
      if (--left == 0) break;
      const Index next = is_adjoint ? k + 1 : k - 1;
      const Pack<T>* coming = &v(0, next);
#pragma GCC unroll 4
      for (int j = 0; j < Columns; ++j) {
        Pack<T>& head = c[next + j * ld];
        if (is_adjoint) head = minus_product(head, own[next], factors[j]);
        dots[j] = is_adjoint ? head : plus_product<true>(head, c[k + j * ld], coming[k]);
      }
      for (Index i = larger(k, next) + 1; i < rows; ++i) {
        const Pack<T> now = own[i];
        const Pack<T> then = coming[i];
#pragma GCC unroll 4
        for (int j = 0; j < Columns; ++j) {
          const Pack<T> x = minus_product(c[i + j * ld], now, factors[j]);
          c[i + j * ld] = x;
          dots[j] = plus_product<true>(dots[j], x, then);
        }
      }
      k = next;
      own = coming;
    }
    for (Index i = k + 1; i < rows; ++i) {
      const Pack<T> now = own[i];
#pragma GCC unroll 4
      for (int j = 0; j < Columns; ++j) c[i + j * ld] = minus_product(c[i + j * ld], now, factors[j]);
    }
  }

  /// Factorises the n columns of `v`, left-looking, so that the columns that change stay in L1.
  HWY_NOINLINE void factorise(Index n) const {
    const Index ld = v.column_step;
    for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
      if (begin > 0) apply(true, 0, smaller(begin, m), width, &v(0, begin), ld);
      for (Index j = begin; j < smaller(end, m); ++j) {
        make_reflection(m - j, &v(j, j), tau[j]);
        if (j + 1 < end) apply(true, j, j + 1, end - j - 1, &v(0, j + 1), ld);
      }
    }
  }

  /// Turns the first n columns of the identity into those of the product of `count` reflections.
  HWY_NOINLINE void form(Index count, Index n, Packed<T> q) const {
    for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
      apply(false, 0, smaller(end, count), end - begin, &q(0, begin), q.column_step);
    }
  }
};

template <class T>
void run_groups(const QrPanel<T>& problem, Index begin, Index end, Workspace& space) {
  const Index m = problem.m;
  const Index n = problem.n;
  const Packed<T> a = by_columns(space.reserve<Pack<T>>((padded(m) + 1) * n), m);
  const Reflections<T> q{m, a, &a(0, n)};
  const Layout layout = Layout::general(m, n, problem.a.ld);
  for (Index first = begin; first < end; first += full_lanes<T>) {
    const Group<Real<T>> group(first, end);
    pack(group, problem.a.batch.read_only(), layout, a);
    q.factorise(n);
    unpack(group, a, problem.a.batch, layout);
    unpack_vector(group, q.tau, problem.tau, smaller(m, n));
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
